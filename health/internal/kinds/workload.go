package kinds

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

func deployment(o *fields.Object) verdict.Result {
	spec, status := o.Root.Map("spec"), o.Root.Map("status")
	if spec.Bool("paused") {
		return verdict.Suspended.With("DeploymentPaused", "the rollout is paused")
	}
	progress := status.FindCondition("Progressing")
	// The controller reports this failure without updating observedGeneration.
	if progress.Reason == "ReplicaSetCreateError" {
		return verdict.Degraded.Because(progress)
	}
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want, total := spec.IntOr("replicas", 1), status.Int("replicas")
	updated, available := status.Int("updatedReplicas"), availableOf(status, "availableReplicas", "readyReplicas")
	if c := status.FindCondition("ReplicaFailure"); c.IsTrue() {
		return verdict.Degraded.Because(c)
	}
	switch {
	case progress.Reason == "ProgressDeadlineExceeded":
		message := verdict.OutOf(available, want, "replicas available")
		if updated < want || total > updated {
			message += ", " + verdict.Itoa(updated) + " updated, " + verdict.Itoa(max(total-updated, 0)) + " old"
		}
		return verdict.Degraded.With(progress.Reason, message)
	case updated < want:
		return verdict.Progressing.With("Updating", verdict.OutOf(updated, want, "replicas updated"))
	case total > updated:
		return verdict.Progressing.With("Updating", verdict.OutOf(total-updated, total, "replicas are old and still running"))
	case available < want || total > want:
		return replicaCounts(want, total, available)
	case progress.IsFalse():
		return verdict.Progressing.Because(progress)
	}
	if c := status.FindCondition("Available"); c.IsFalse() && want > 0 {
		return verdict.Progressing.Because(c)
	}
	return verdict.Result{Status: verdict.Healthy}
}

func replicaSet(o *fields.Object) verdict.Result {
	spec, status := o.Root.Map("spec"), o.Root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	if c := status.FindCondition("ReplicaFailure"); c.IsTrue() {
		return verdict.Degraded.Because(c)
	}
	return replicaCounts(spec.IntOr("replicas", 1), status.Int("replicas"), availableOf(status, "availableReplicas", "readyReplicas"))
}

func statefulSet(o *fields.Object) verdict.Result {
	spec, status := o.Root.Map("spec"), o.Root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want, ready := spec.IntOr("replicas", 1), status.Int("readyReplicas")
	// Servers before 1.22 do not count available replicas.
	available := min(ready, status.IntOr("availableReplicas", ready))
	counts := replicaCounts(want, status.Int("replicas"), available)
	strategy := spec.Map("updateStrategy")
	if counts.Status != verdict.Healthy || want == 0 || isOnDelete(strategy) {
		return counts
	}
	partition := strategy.Map("rollingUpdate").Int("partition")
	updated := status.Int("updatedReplicas")
	settled := status.String("currentRevision") == status.String("updateRevision")
	if settled && !status.Has("updatedReplicas") {
		// Old controllers clear updatedReplicas when a rollout ends.
		updated = status.IntOr("currentReplicas", want)
	}
	switch {
	case updated < want-partition:
		return verdict.Progressing.With("Updating", verdict.OutOf(updated, want-partition, "replicas updated"))
	case partition == 0 && !settled:
		return verdict.Progressing.With("Updating", "waiting for revision "+status.String("updateRevision")+" to become current")
	}
	return counts
}

func daemonSet(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want := status.Int("desiredNumberScheduled")
	updated, available := status.Int("updatedNumberScheduled"), availableOf(status, "numberAvailable", "numberReady")
	switch {
	case updated < want && !isOnDelete(o.Root.Map("spec").Map("updateStrategy")):
		return verdict.Progressing.With("Updating", verdict.OutOf(updated, want, "pods updated"))
	case available < want:
		return verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(available, want, "pods available"))
	}
	return verdict.Result{Status: verdict.Healthy}
}

// availableOf counts the pods that are both available and ready.
func availableOf(status *fields.Map, availableKey, readyKey string) int64 {
	available := status.Int(availableKey)
	return min(available, status.IntOr(readyKey, available))
}

// isOnDelete reports whether old pods stay until someone deletes them, so that
// waiting for an update would never end.
func isOnDelete(strategy *fields.Map) bool {
	return strategy.String("type") == "OnDelete"
}

func replicaCounts(want, total, available int64) verdict.Result {
	switch {
	case available < want:
		return verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(available, want, "replicas available"))
	case total > want:
		return verdict.Progressing.With("ScalingDown", "scaling down from "+verdict.Itoa(total)+" to "+verdict.Itoa(want)+" replicas")
	}
	return verdict.Result{Status: verdict.Healthy}
}
