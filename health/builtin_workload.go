package health

import "github.com/livediff/livediff/health/internal/fields"

func deployment(o *object) Result {
	spec, status := o.root.Map("spec"), o.root.Map("status")
	if spec.Bool("paused") {
		return verdict(Suspended, "DeploymentPaused", "the rollout is paused")
	}
	progress := findCondition(status, "Progressing")
	// The controller reports this failure without updating observedGeneration.
	if progress.Reason == "ReplicaSetCreateError" {
		return because(progress, Degraded)
	}
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want, total := spec.IntOr("replicas", 1), status.Int("replicas")
	updated, available := status.Int("updatedReplicas"), availableOf(status, "availableReplicas", "readyReplicas")
	if c := findCondition(status, "ReplicaFailure"); c.IsTrue() {
		return because(c, Degraded)
	}
	switch {
	case progress.Reason == "ProgressDeadlineExceeded":
		message := outOf(available, want, "replicas available")
		if updated < want || total > updated {
			message += ", " + itoa(updated) + " updated, " + itoa(max(total-updated, 0)) + " old"
		}
		return verdict(Degraded, progress.Reason, message)
	case updated < want:
		return verdict(Progressing, "Updating", outOf(updated, want, "replicas updated"))
	case total > updated:
		return verdict(Progressing, "Updating", outOf(total-updated, total, "replicas are old and still running"))
	case available < want || total > want:
		return replicaCounts(want, total, available)
	case progress.IsFalse():
		return because(progress, Progressing)
	}
	if c := findCondition(status, "Available"); c.IsFalse() && want > 0 {
		return because(c, Progressing)
	}
	return Result{Status: Healthy}
}

func replicaSet(o *object) Result {
	spec, status := o.root.Map("spec"), o.root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	if c := findCondition(status, "ReplicaFailure"); c.IsTrue() {
		return because(c, Degraded)
	}
	return replicaCounts(spec.IntOr("replicas", 1), status.Int("replicas"), availableOf(status, "availableReplicas", "readyReplicas"))
}

func statefulSet(o *object) Result {
	spec, status := o.root.Map("spec"), o.root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want, ready := spec.IntOr("replicas", 1), status.Int("readyReplicas")
	// Servers before 1.22 do not count available replicas.
	available := min(ready, status.IntOr("availableReplicas", ready))
	counts := replicaCounts(want, status.Int("replicas"), available)
	strategy := spec.Map("updateStrategy")
	if counts.Status != Healthy || want == 0 || isOnDelete(strategy) {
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
		return verdict(Progressing, "Updating", outOf(updated, want-partition, "replicas updated"))
	case partition == 0 && !settled:
		return verdict(Progressing, "Updating", "waiting for revision "+status.String("updateRevision")+" to become current")
	}
	return counts
}

func daemonSet(o *object) Result {
	status := o.root.Map("status")
	if result, ok := unobserved(o, status); ok {
		return result
	}
	want := status.Int("desiredNumberScheduled")
	updated, available := status.Int("updatedNumberScheduled"), availableOf(status, "numberAvailable", "numberReady")
	switch {
	case updated < want && !isOnDelete(o.root.Map("spec").Map("updateStrategy")):
		return verdict(Progressing, "Updating", outOf(updated, want, "pods updated"))
	case available < want:
		return verdict(Progressing, "ReplicasUnavailable", outOf(available, want, "pods available"))
	}
	return Result{Status: Healthy}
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

func replicaCounts(want, total, available int64) Result {
	switch {
	case available < want:
		return verdict(Progressing, "ReplicasUnavailable", outOf(available, want, "replicas available"))
	case total > want:
		return verdict(Progressing, "ScalingDown", "scaling down from "+itoa(total)+" to "+itoa(want)+" replicas")
	}
	return Result{Status: Healthy}
}
