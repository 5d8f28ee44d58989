package workloads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// KubeletObstacles yields why no kubelet would start a Pod's containers, whatever else the cluster has.
func KubeletObstacles(pod tree.Map, yield func(path paths.Path, message string)) {
	for c := range admit.ContainersOf(pod) {
		setting := func(name string) any {
			if own := tree.Get(c.Map, "securityContext", name); own != nil {
				return own
			}
			return tree.Get(pod, "spec", "securityContext", name)
		}
		if setting("runAsNonRoot") == true && setting("runAsUser") == int64(0) {
			yield(c.Path("securityContext", "runAsUser"),
				"container "+c.Name()+" runs as user 0 under runAsNonRoot, so the kubelet never starts it: set runAsNonRoot to false for it, or pick another user")
		}
		if hasEmptyPart(tree.GetString(c.Map, "image")) {
			yield(c.Path("image"), "container "+c.Name()+" has an image with an empty registry, tag or digest, which no kubelet can pull: set the missing value")
		}
	}
}

// hasEmptyPart detects what a template leaves of an image when a value is not set.
func hasEmptyPart(image string) bool {
	return image != strings.Trim(image, ":@/") || strings.Contains(image, "<nil>") || strings.Contains(image, "<no value>")
}

// WaitsOnBrokenPod reports whether a StatefulSet's controller would not roll out next,
// because it replaces no Pod while one is not ready. pods are those of its namespace.
func WaitsOnBrokenPod(id object.ID, old, next tree.Map, pods []tree.Map) bool {
	w, status := workloadOf(id, next), tree.GetMap(old, "status")
	replicas, _ := status["replicas"].(int64)
	ready, _ := status["readyReplicas"].(int64)
	if id.Stored().Group != "apps" || id.Kind != "StatefulSet" || ready >= replicas || w.spec["podManagementPolicy"] == "Parallel" ||
		w.leavesOldPods() || w.number(1, "replicas") < replicas || tree.Equal(tree.Get(old, "spec", "template"), w.spec["template"]) {
		return false
	}
	// A Pod may only be starting, unless an earlier rollout has not ended or the Pod says why.
	return !tree.Equal(status["currentRevision"], status["updateRevision"]) || slices.ContainsFunc(pods, func(pod tree.Map) bool {
		return tree.GetString(pod, "metadata", "generateName") == id.Name+"-" && isBroken(pod)
	})
}

func isBroken(pod tree.Map) bool {
	return slices.ContainsFunc(slices.Concat(tree.GetList(pod, "status", "initContainerStatuses"), tree.GetList(pod, "status", "containerStatuses")), func(c any) bool {
		reason := cmp.Or(tree.GetString(c, "state", "waiting", "reason"), "PodInitializing")
		return reason != "PodInitializing" && reason != "ContainerCreating"
	})
}
