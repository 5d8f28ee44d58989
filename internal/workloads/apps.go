package workloads

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func deployment(w workload) []Children {
	replicas, labels := w.number(1, "replicas"), tree.Map{"pod-template-hash": hash}
	name := w.name()[:min(len(w.name()), 242)] + "-" + hash
	pods := w.pods(strategy.GeneratedName(name+"-"), replicas, labels)
	// A paused Deployment only scales.
	pods.Kept, pods.Unavailable = w.spec["paused"] == true, w.maxUnavailable("strategy", "Recreate", replicas)

	template := tree.With(tree.GetMap(w.spec, "template"), hash, "metadata", "labels", "pod-template-hash")
	spec := tree.Map{"replicas": replicas, "selector": w.spec["selector"], "template": template}
	set := w.child("apps/v1", "ReplicaSet", name, tree.Map{"metadata": tree.Map{"labels": tree.Get(template, "metadata", "labels")}, "spec": spec}, nil)
	if pods.Kept {
		return []Children{pods}
	}
	return []Children{{Manifest: set, Count: 1}, pods}
}

// maxUnavailable reads a strategy, of which allAtOnce is the type that has no rolling update.
func (w workload) maxUnavailable(field, allAtOnce string, replicas int64) int64 {
	update := tree.GetMap(w.spec, field)
	if update["type"] == allAtOnce {
		return replicas
	}
	scaled := func(name string, roundUp bool) int64 {
		value := intstr.Parse(string(tree.AppendScalar(nil, tree.Get(update, "rollingUpdate", name))))
		if text := tree.GetString(update, "rollingUpdate", name); text != "" {
			value = intstr.FromString(text)
		}
		n, _ := intstr.GetScaledValueFromIntOrPercent(&value, int(replicas), roundUp) // validation reports a bad one
		return int64(n)
	}
	// A DaemonSet rounds up. With no room either way, a controller takes one.
	if unavailable := scaled("maxUnavailable", w.Kind == "DaemonSet"); unavailable > 0 || scaled("maxSurge", true) > 0 {
		return unavailable
	}
	return 1
}

func replicaSet(w workload) []Children {
	pods := w.pods(strategy.GeneratedName(w.name()+"-"), w.number(1, "replicas"), nil)
	pods.Kept = true
	return []Children{pods}
}

func statefulSet(w workload) []Children {
	replicas := w.number(1, "replicas")
	ordinal := strconv.FormatInt(w.number(0, "ordinals", "start")+max(replicas-1, 0), 10)
	name := w.name() + "-" + ordinal
	pods := w.pods(name, replicas, tree.Map{
		"controller-revision-hash": w.name() + "-" + hash, "statefulset.kubernetes.io/pod-name": name, "apps.kubernetes.io/pod-index": ordinal,
	})
	pods.Unavailable, pods.Kept, pods.ScalesFirst = 1, w.leavesOldPods(), true

	var children []Children
	volumes := slices.Clone(tree.GetList(pods.Manifest, "spec", "volumes"))
	indexOf := map[string]int{}
	for i, volume := range slices.Backward(volumes) {
		indexOf[tree.GetString(volume, "name")] = i
	}
	for i, template := range tree.GetList(w.spec, "volumeClaimTemplates") {
		volume := tree.GetString(template, "metadata", "name")
		claim := w.child("v1", "PersistentVolumeClaim", volume+"-"+name, tree.GetMap(template), tree.GetMap(w.spec, "selector", "matchLabels"))
		children = append(children, Children{Manifest: claim, Source: append(paths.Of("spec", "volumeClaimTemplates"), paths.Item(i)), Count: replicas, Kept: true})
		// The claim takes the place of a volume of its name, so that indexes stay those of the template.
		mounted := tree.Map{"name": volume, "persistentVolumeClaim": tree.Map{"claimName": volume + "-" + name}}
		if at, found := indexOf[volume]; found {
			volumes[at] = mounted
		} else {
			indexOf[volume], volumes = len(volumes), append(volumes, mounted)
		}
	}
	spec := tree.With(tree.With(tree.GetMap(pods.Manifest, "spec"), name, "hostname"), w.spec["serviceName"], "subdomain")
	pods.Manifest["spec"] = tree.With(spec, volumes, "volumes")
	return append(children, pods)
}

// leavesOldPods reports whether a StatefulSet or DaemonSet replaces no Pod for a new template.
func (w workload) leavesOldPods() bool {
	partition := w.number(0, "updateStrategy", "rollingUpdate", "partition")
	return tree.Get(w.spec, "updateStrategy", "type") == "OnDelete" || (partition > 0 && partition >= w.number(1, "replicas"))
}

// daemonSet takes a new DaemonSet to run on one node, which is the least that it is meant for.
func daemonSet(w workload) []Children {
	nodes, isKnown := tree.Get(w.root, "status", "desiredNumberScheduled").(int64)
	if !isKnown || nodes == 0 {
		nodes = 1
	}
	pods := w.pods(strategy.GeneratedName(w.name()+"-"), nodes, tree.Map{"controller-revision-hash": hash, "pod-template-generation": "1"})
	pods.Unavailable, pods.Kept = w.maxUnavailable("updateStrategy", "OnDelete", nodes), w.leavesOldPods()
	return []Children{pods}
}
