package kinds

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// Operators lists the custom kinds that need arithmetic, which rules lack.
var Operators = Table{
	{"apps.kruise.io", "CloneSet"}:                    kruiseWorkload,
	{"apps.kruise.io", "StatefulSet"}:                 kruiseWorkload,
	{"apps.kruise.io", "DaemonSet"}:                   kruiseDaemonSet,
	{"game.kruise.io", "GameServerSet"}:               kruiseWorkload,
	{"elasticsearch.k8s.elastic.co", "Elasticsearch"}: elasticsearch,
	{"external-secrets.io", "ExternalSecret"}:         externalSecret,
	{"external-secrets.io", "PushSecret"}:             pushSecret,
	{"opentelemetry.io", "OpenTelemetryCollector"}:    telemetryCollector,
}

func kruiseWorkload(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	want := o.Root.Map("spec").IntOr("replicas", 1)
	ready := status.IntOr("updatedReadyReplicas", min(status.Int("updatedReplicas"), status.Int("availableReplicas")))
	updated := status.IntOr("updatedReplicas", ready)
	if result, ok := kruiseRollout(o, want, updated); ok {
		return result
	}
	if updated < want {
		ready = status.Int("readyReplicas") // Old pods are meant to stay.
	}
	return replicaCounts(want, status.Int("replicas"), ready)
}

func kruiseDaemonSet(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	if result, ok := kruiseRollout(o, status.Int("desiredNumberScheduled"), status.Int("updatedNumberScheduled")); ok {
		return result
	}
	return daemonSet(o)
}

// kruiseRollout judges a rollout that is paused, failing or unfinished. A
// partition is the number of pods, or their share, to keep at the old revision.
func kruiseRollout(o *fields.Object, want, updated int64) (verdict.Result, bool) {
	status, strategy := o.Root.Map("status"), o.Root.Map("spec").Map("updateStrategy")
	onDelete := isOnDelete(strategy)
	if strategy.Has("rollingUpdate") {
		strategy = strategy.Map("rollingUpdate")
	}
	if strategy.Bool("paused") {
		return verdict.Suspended.With("Paused", "the rollout is paused"), true
	}
	if result, ok := unobserved(o, status); ok {
		return result, true
	}
	for _, c := range status.Conditions() {
		if c.IsTrue() && strings.HasPrefix(c.Type, "Failed") || c.Reason == "ProgressDeadlineExceeded" {
			return verdict.Degraded.Because(c), true
		}
	}
	switch kept := partition(strategy, want); {
	case updated >= want || onDelete:
		return verdict.Result{}, false
	case updated < want-kept:
		return verdict.Progressing.With("Updating", verdict.OutOf(updated, want-kept, "pods updated")), true
	}
	return verdict.Suspended.With("Partitioned", verdict.OutOf(updated, want, "pods updated; the partition holds back the rest")), true
}

func partition(strategy *fields.Map, replicas int64) int64 {
	if text, ok := strings.CutSuffix(strategy.Text("partition"), "%"); ok {
		if percent, err := strconv.ParseInt(text, 10, 64); err == nil {
			return (replicas*percent + 99) / 100
		}
	}
	return strategy.Int("partition")
}

func elasticsearch(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	var want int64
	for nodeSet := range o.Root.Map("spec").List("nodeSets").All {
		want += nodeSet.Int("count")
	}
	phase, colour, available := status.String("phase"), status.String("health"), status.Int("availableNodes")
	switch {
	case o.Annotation("eck.k8s.elastic.co/managed") == "false" || o.Annotation("eck.k8s.elastic.co/pause-orchestration") == "true":
		return verdict.Suspended.With("Paused", "the operator is paused by an annotation")
	case phase == "Invalid" || phase == "Stalled":
		return verdict.Degraded.With(phase, "the operator cannot apply the spec; see the object's events")
	case phase == "":
		return verdict.NoStatus()
	case phase == "Ready" && colour == "red":
		return verdict.Degraded.With("Red", "some primary shards are unassigned")
	case available < want:
		return verdict.Progressing.With("NodesUnavailable", verdict.OutOf(available, want, "nodes available"))
	case phase != "Ready":
		return verdict.Progressing.With(phase, "the phase is "+phase)
	case colour == "yellow":
		return verdict.Progressing.With("Yellow", "some replica shards are unassigned")
	case colour != "green":
		return verdict.Unknown.With("HealthUnknown", "the cluster's health is "+cmp.Or(colour, "not reported"))
	}
	return verdict.Result{Status: verdict.Healthy}
}

func externalSecret(o *fields.Object) verdict.Result {
	return secretSync(o, syncsAgain(o.Root.Map("spec")))
}

func pushSecret(o *fields.Object) verdict.Result { return secretSync(o, true) }

// secretSync judges a kind that has no observedGeneration, but records
// "generation-hash" in syncedResourceVersion at each successful sync.
func secretSync(o *fields.Object, followsEdits bool) verdict.Result {
	status := o.Root.Map("status")
	ready := status.FindCondition("Ready")
	switch {
	case ready.Type == "":
		return verdict.NoStatus()
	case ready.IsFalse():
		return verdict.Degraded.Because(ready)
	case !ready.IsTrue(), ready.Reason == "SecretMissing", ready.Reason == "ResourceMissing":
		// Under creationPolicy Merge, Ready is true while there is nothing to merge into.
		return verdict.Progressing.Because(ready)
	}
	prefix, _, found := strings.Cut(status.Text("syncedResourceVersion"), "-")
	if synced, ok := fields.Int(prefix); found && ok && synced < o.Generation && followsEdits {
		return verdict.Stale(synced, o.Generation)
	}
	return verdict.Healthy.Because(ready)
}

// syncsAgain reports whether an ExternalSecret that has synced once acts on a new spec.
func syncsAgain(spec *fields.Map) bool {
	switch spec.String("refreshPolicy") {
	case "CreatedOnce":
		return false
	case "OnChange":
		return true
	}
	interval, err := time.ParseDuration(spec.Text("refreshInterval"))
	// An interval that is left out is an hour.
	return (err != nil || interval > 0) && !spec.Map("target").Bool("immutable")
}

func telemetryCollector(o *fields.Object) verdict.Result {
	if o.Root.Map("spec").String("mode") == "sidecar" {
		return verdict.Result{Status: verdict.Healthy} // It has no pods of its own.
	}
	scale := o.Root.Map("status").Map("scale")
	text := scale.String("statusReplicas")
	ready, want, ok := fields.Ratio(text)
	switch {
	case text == "":
		return verdict.NoStatus()
	case !ok:
		scale.Reject("statusReplicas", "a ratio such as 2/3")
	case ready == 0 && want > 0:
		return verdict.Degraded.With("ReplicasUnavailable", verdict.OutOf(ready, want, "replicas ready"))
	}
	return replicaCounts(want, want, ready)
}
