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
	set := w
	set.apiVersion, set.Kind, set.Name = "apps/v1", "ReplicaSet", w.Name[:min(len(w.Name), 242)]+"-"+hash
	pods := podsOf(replicas, func() tree.Map { return set.pod(tree.Map{"pod-template-hash": hash}) })
	// A paused Deployment only scales.
	pods.Kept, pods.Unavailable = w.spec["paused"] == true, w.maxUnavailable("strategy", "Recreate", replicas)
	if pods.Kept {
		return []Children{pods}
	}
	return []Children{{Kind: set.Kind, Manifest: func() tree.Map { return w.replicaSet(set.Name, replicas) }, Count: 1}, pods}
}

func (w workload) replicaSet(name string, replicas int64) tree.Map {
	template := tree.With(tree.GetMap(w.spec, "template"), hash, "metadata", "labels", "pod-template-hash")
	return w.child("apps/v1", "ReplicaSet", name, tree.Map{
		"metadata": tree.Map{
			"labels":      tree.Get(template, "metadata", "labels"),
			"annotations": tree.With(tree.GetMap(w.root, "metadata", "annotations"), "1", "deployment.kubernetes.io/revision"),
		},
		"spec": tree.Map{"replicas": replicas, "template": template, "selector": tree.With(tree.GetMap(w.spec, "selector"), hash, "matchLabels", "pod-template-hash")},
	}, nil)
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
	pods := podsOf(w.number(1, "replicas"), func() tree.Map { return w.pod(nil) })
	pods.Kept = true
	return []Children{pods}
}

func statefulSet(w workload) (children []Children) {
	replicas := w.number(1, "replicas")
	ordinal := strconv.FormatInt(w.number(0, "ordinals", "start")+max(replicas-1, 0), 10)
	for i, template := range tree.GetList(w.spec, "volumeClaimTemplates") {
		volume := tree.GetString(template, "metadata", "name")
		claim := func() tree.Map {
			owned := w.child("v1", claimKind, volume+"-"+w.Name+"-"+ordinal, tree.GetMap(template), tree.GetMap(w.spec, "selector", "matchLabels"))
			return tree.Without(owned, "metadata", "ownerReferences") // it outlives the StatefulSet
		}
		children = append(children, Children{Kind: claimKind, Manifest: claim, Source: append(paths.Of("spec", "volumeClaimTemplates"), paths.Item(i)), Count: replicas, Kept: true, volume: volume})
	}
	pods := podsOf(replicas, func() tree.Map { return w.statefulPod(ordinal) })
	pods.Unavailable, pods.Kept, pods.ScalesFirst = 1, w.leavesOldPods(), true
	return append(children, pods)
}

func (w workload) statefulPod(ordinal string) tree.Map {
	name := w.Name + "-" + ordinal
	pod := w.pod(tree.Map{"controller-revision-hash": w.Name + "-" + hash, "statefulset.kubernetes.io/pod-name": name, "apps.kubernetes.io/pod-index": ordinal})
	volumes := slices.Clone(tree.GetList(pod, "spec", "volumes"))
	indexOf := map[string]int{}
	for i, volume := range slices.Backward(volumes) {
		indexOf[tree.GetString(volume, "name")] = i
	}
	for _, template := range tree.GetList(w.spec, "volumeClaimTemplates") {
		volume := tree.GetString(template, "metadata", "name")
		// The claim takes the place of a volume of its name, so that indexes stay those of the template.
		mounted := tree.Map{"name": volume, "persistentVolumeClaim": tree.Map{"claimName": volume + "-" + name}}
		if at, found := indexOf[volume]; found {
			volumes[at] = mounted
		} else {
			indexOf[volume], volumes = len(volumes), append(volumes, mounted)
		}
	}
	pod["spec"] = tree.With(tree.With(tree.With(tree.GetMap(pod, "spec"), name, "hostname"), w.spec["serviceName"], "subdomain"), volumes, "volumes")
	tree.GetMap(pod, "metadata")["name"] = name
	return pod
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
	pods := podsOf(nodes, func() tree.Map {
		pod := w.pod(tree.Map{"controller-revision-hash": hash, "pod-template-generation": "1"})
		pod["spec"] = pinnedToNode(tree.GetMap(pod, "spec"))
		return pod
	})
	pods.Unavailable, pods.Kept = w.maxUnavailable("updateStrategy", "OnDelete", nodes), w.leavesOldPods()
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
