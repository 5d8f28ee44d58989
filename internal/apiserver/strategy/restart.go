package strategy

import (
	"math"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Restarts reports whether the change at a path replaces running pods. status is
// live's, or nil if live is only an earlier manifest.
type Restarts func(change paths.Path, next, live, status tree.Map) bool

// rollout describes a controller that replaces its pods when their template changes.
type rollout struct {
	// template is the field of the spec that the pods are made from.
	template string
	// running and updated name the counts in status of all pods and of the current ones.
	running, updated string
}

var (
	replicated = rollout{template: "template", running: "replicas", updated: "updatedReplicas"}
	perNode    = rollout{template: "template", running: "currentNumberScheduled", updated: "updatedNumberScheduled"}
)

// customRollouts holds the custom kinds that differ from the usual form, by group and kind.
var customRollouts = map[[2]string]Restarts{
	{"argoproj.io", "Rollout"}: func(change paths.Path, next, live, status tree.Map) bool {
		asksForRestart := change.Under("spec", "restartAt") && tree.Get(next, "spec", "restartAt") != nil && reach(live, live) > 0
		return asksForRestart || replicated.restarts(change, next, live, status)
	},
	{"apps.kruise.io", "DaemonSet"}:                 perNode.restarts,
	{"leaderworkerset.x-k8s.io", "LeaderWorkerSet"}: rollout{template: "leaderWorkerTemplate"}.restarts,
}

// CustomRestarts returns the Restarts of a custom kind. One with a pod template at
// spec.template is taken to roll like a Deployment, unless its pods run to completion.
func CustomRestarts(group, kind string) Restarts {
	if restarts := customRollouts[[2]string{group, kind}]; restarts != nil {
		return restarts
	}
	return func(change paths.Path, next, live, status tree.Map) bool {
		template := tree.Get(next, "spec", "template")
		policy := tree.GetString(template, "spec", "restartPolicy")
		return IsPodTemplate(template) && (policy == "" || policy == "Always") && replicated.restarts(change, next, live, status)
	}
}

// IsPodTemplate tells a pod template by its shape, in any kind.
func IsPodTemplate(v any) bool { return tree.GetList(v, "spec", "containers") != nil }

func (r rollout) restarts(change paths.Path, next, live, status tree.Map) bool {
	if change.Under("spec", r.template) {
		return reach(next, live) > 0
	}
	// Unpausing, or lowering a partition, rolls out a pending template.
	if !change.Under("spec", "paused") && !change.Under("spec", "updateStrategy") {
		return false
	}
	due := reach(next, live)
	if running, counted := count(status[r.running]); counted {
		due = min(due, running)
	}
	updated, _ := count(status[r.updated])
	return status["observedGeneration"] != nil && updated < due && reach(next, live) > reach(live, live) && liftsHold(change)
}

// count reads a number of status, which unlike the rest of an object is unchecked.
func count(v any) (n int64, ok bool) {
	v, _ = tree.Coerce(v) // what cannot be converted is no number
	n, ok = v.(int64)
	return n, ok
}

// liftsHold tells the fields that hold a rollout back from those that only pace it.
func liftsHold(change paths.Path) bool {
	switch change[len(change)-1].Key {
	case "paused", "partition", "type", "rollingUpdate", "updateStrategy":
		return true
	}
	return false
}

// reach counts how many of live's pods the workload would replace for a new template.
func reach(workload, live tree.Map) int64 {
	spec := tree.GetMap(workload, "spec")
	strategy := tree.GetMap(spec, "updateStrategy")
	rolling := tree.GetMap(strategy, "rollingUpdate")
	if isTrue(spec["paused"]) || isTrue(strategy["paused"]) || isTrue(rolling["paused"]) || tree.GetString(strategy, "type") == "OnDelete" {
		return 0
	}
	pods := int64(math.MaxInt32) // a DaemonSet names no number
	for _, replicas := range [...]any{spec["replicas"], tree.Get(live, "spec", "replicas")} {
		if n, ok := replicas.(int64); ok {
			pods = min(pods, n)
		}
	}
	// Pods below the partition keep their revision.
	for _, partition := range [...]any{rolling["partition"], strategy["partition"]} {
		if n, ok := partition.(int64); ok {
			return max(pods-n, 0)
		}
	}
	return pods
}

// restartStamp is what kubectl rollout restart writes.
var restartStamp = []string{"spec", "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"}

// KeepActions copies live's restartedAt annotation to manifest, so that kubectl rollout
// restart is not undone as a hand edit.
func KeepActions(manifest, live tree.Map) tree.Map { return keep(manifest, live, restartStamp...) }
