package workloads

import (
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func deployment(w workload) []Children {
	replicas := w.number(1, "replicas")
	template := tree.With(tree.GetMap(w.spec, "template"), hash, "metadata", "labels", "pod-template-hash")
	set := w.child("apps/v1", "ReplicaSet", w.name()[:min(len(w.name()), 242)]+"-"+hash, tree.Map{
		"metadata": tree.Map{
			"labels":      tree.Get(template, "metadata", "labels"),
			"annotations": tree.With(tree.GetMap(w.root, "metadata", "annotations"), "1", "deployment.kubernetes.io/revision"),
		},
		"spec": tree.Map{"replicas": replicas, "template": template, "selector": tree.With(tree.GetMap(w.spec, "selector"), hash, "matchLabels", "pod-template-hash")},
	}, nil)
	pods := asWorkload(set).pods(replicas, nil)
	// A paused Deployment only scales.
	pods.Kept, pods.Unavailable = w.spec["paused"] == true, w.maxUnavailable("strategy", "Recreate", replicas)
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
	pods := w.pods(w.number(1, "replicas"), nil)
	pods.Kept = true
	return []Children{pods}
}

func statefulSet(w workload) []Children {
	replicas := w.number(1, "replicas")
	ordinal := strconv.FormatInt(w.number(0, "ordinals", "start")+max(replicas-1, 0), 10)
	name := w.name() + "-" + ordinal
	pods := w.pods(replicas, tree.Map{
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
		claim = tree.Without(claim, "metadata", "ownerReferences") // it outlives the StatefulSet
		children = append(children, Children{Manifest: claim, Source: append(paths.Of("spec", "volumeClaimTemplates"), paths.Item(i)), Count: replicas, Kept: true, volume: volume})
		// The claim takes the place of a volume of its name, so that indexes stay those of the template.
		mounted := tree.Map{"name": volume, "persistentVolumeClaim": tree.Map{"claimName": volume + "-" + name}}
		if at, found := indexOf[volume]; found {
			volumes[at] = mounted
		} else {
			indexOf[volume], volumes = len(volumes), append(volumes, mounted)
		}
	}
	spec := tree.With(tree.With(tree.GetMap(pods.Manifest, "spec"), name, "hostname"), w.spec["serviceName"], "subdomain")
	pods.Manifest = tree.With(tree.With(pods.Manifest, tree.With(spec, volumes, "volumes"), "spec"), name, "metadata", "name")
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
	pods := w.pods(nodes, tree.Map{"controller-revision-hash": hash, "pod-template-generation": "1"})
	pods.Unavailable, pods.Kept = w.maxUnavailable("updateStrategy", "OnDelete", nodes), w.leavesOldPods()
	pods.Manifest["spec"] = pinnedToNode(tree.GetMap(pods.Manifest, "spec"))
	return []Children{pods}
}

// pinnedToNode gives a DaemonSet's Pod the affinity and the tolerations that keep it on its node.
func pinnedToNode(spec tree.Map) tree.Map {
	tolerations := slices.Clone(tree.GetList(spec, "tolerations"))
	tolerate := func(effect string, conditions ...string) {
		for _, condition := range conditions {
			toleration := tree.Map{"key": "node.kubernetes.io/" + condition, "operator": "Exists", "effect": effect}
			if !slices.ContainsFunc(tolerations, func(own any) bool { return tree.Equal(own, toleration) }) {
				tolerations = append(tolerations, toleration)
			}
		}
	}
	tolerate("NoExecute", "not-ready", "unreachable")
	tolerate("NoSchedule", "disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
	if spec["hostNetwork"] == true {
		tolerate("NoSchedule", "network-unavailable")
	}
	terms := []any{tree.Map{"matchFields": []any{tree.Map{"key": "metadata.name", "operator": "In", "values": []any{"node"}}}}}
	return tree.With(tree.With(spec, tolerations, "tolerations"), terms, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
}
