package kinds

import (
	"cmp"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

func pod(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	phase := status.String("phase")
	switch phase {
	case "":
		return verdict.NoStatus()
	case "Succeeded":
		return verdict.Healthy.With("Completed", "")
	case "Failed":
		return failedPod(status)
	case "Pending", "Running":
	default:
		return verdict.Unknown.With(cmp.Or(status.String("reason"), "PodUnknown"), cmp.Or(status.String("message"), "the pod's phase is "+phase))
	}
	policy := cmp.Or(o.Root.Map("spec").String("restartPolicy"), "Always")
	if result, ok := failingContainer(status.List("initContainerStatuses"), "init container ", policy != "Never", true); ok {
		return result
	}
	// Under OnFailure, a crash and a retry are how the pod is meant to finish.
	if result, ok := failingContainer(status.List("containerStatuses"), "container ", policy == "Always", policy == "Always"); ok {
		return result
	}
	if result, ok := trailing(o, status); ok {
		return result
	}
	if c := status.FindCondition("PodScheduled"); c.IsFalse() {
		return verdict.Progressing.Because(c)
	}
	// Under OnFailure a crash is only Progressing, but it explains the delay.
	if result, ok := failingContainer(status.List("containerStatuses"), "container ", true, true); ok && policy == "OnFailure" {
		result.Status = verdict.Progressing
		return result
	}
	switch ready := status.FindCondition("Ready"); {
	case ready.Type != "" && !ready.IsTrue():
		return verdict.Progressing.Because(whyNotReady(status, ready))
	case phase == "Pending" && status.FindCondition("Initialized").IsFalse():
		return verdict.Progressing.Because(status.FindCondition("Initialized"))
	case phase == "Pending" || !ready.IsTrue():
		return verdict.Progressing.With(phase, "the pod is not ready yet")
	case policy != "Always" && !isLongRunning(o):
		return verdict.Progressing.With(phase, "the pod has not run to completion yet")
	}
	if crash, ok := LastCrash(status); ok {
		return verdict.Healthy.With(Restarted, crash.Message)
	}
	return verdict.Result{Status: verdict.Healthy}
}

// whyNotReady returns the condition behind a false Ready, which itself only lists the main
// containers or the readiness gates.
func whyNotReady(status *fields.Map, ready fields.Condition) fields.Condition {
	if c := status.FindCondition("Initialized"); c.IsFalse() {
		return c
	}
	if ready.Reason != "ReadinessGatesNotReady" {
		return ready
	}
	for _, c := range status.Conditions() {
		if !c.IsTrue() && c.Reason+c.Message != "" && strings.Contains(ready.Message, `"`+c.Type+`"`) {
			c.Message = "readiness gate " + c.Type + ": " + cmp.Or(c.Message, c.Reason)
			return c
		}
	}
	return ready
}

// Restarted is the reason of a Healthy Pod whose container has crashed again and again.
const Restarted = "Restarted"

// BackOffReset is how long a container must run before the kubelet forgets its crashes.
const BackOffReset = 10 * time.Minute

// Crash is the last exit of a container that is running again.
type Crash struct {
	Message          string
	Ended, Restarted time.Time
}

// LastCrash finds a container with many restarts whose last run was short or ran out of memory.
func LastCrash(status *fields.Map) (Crash, bool) {
	const manyRestarts = 5
	for _, list := range [...]string{"containerStatuses", "initContainerStatuses"} {
		for container := range status.List(list).All {
			if container.Int("restartCount") < manyRestarts {
				continue
			}
			exit, running := container.Map("lastState").Map("terminated"), container.Map("state").Map("running")
			wasShort := exit.Time("finishedAt").Sub(exit.Time("startedAt")) < BackOffReset
			if running.Fields() != nil && (exit.Int("exitCode") != 0 && wasShort || exit.String("reason") == "OOMKilled") {
				message := "container " + container.String("name") + " last" + verdict.HowItExited(exit) + restartCount(&container)
				return Crash{message, exit.Time("finishedAt"), running.Time("startedAt")}, true
			}
		}
	}
	return Crash{}, false
}

// isLongRunning reports whether a pod that is never restarted is marked as a
// service rather than a task. A hook is a task whatever it says.
func isLongRunning(o *fields.Object) bool {
	return o.Annotation("argocd.argoproj.io/ignore-restart-policy") == "true" &&
		o.Annotation("argocd.argoproj.io/hook") == "" && o.Annotation("helm.sh/hook") == ""
}

// failingContainer finds a container that cannot start or, if crashes count,
// one that keeps exiting.
func failingContainer(containers fields.List, noun string, restarts, crashesCount bool) (verdict.Result, bool) {
	for container := range containers.All {
		if container.Bool("ready") {
			continue
		}
		name, state := noun+container.String("name"), container.Map("state")
		waiting := state.Map("waiting")
		reason := waiting.String("reason")
		if reason == "PodInitializing" { // It only waits for an init container, whatever its last run did.
			continue
		}
		// Between back-offs a crashing container is briefly running or terminated.
		exit := state.Map("terminated")
		if (restarts || reason == "CrashLoopBackOff") && !state.Has("terminated") {
			exit = container.Map("lastState").Map("terminated")
		}
		backsOff := crashesCount && reason == "CrashLoopBackOff"
		switch {
		case verdict.CannotStart(reason), backsOff && len(exit.Fields()) == 0:
			return verdict.Degraded.With(reason, name+": "+cmp.Or(waiting.String("message"), reason)+restartCount(&container)), true
		case backsOff:
			return verdict.Degraded.With(reason, name+verdict.HowItExited(exit)+restartCount(&container)), true
		case crashesCount && (exit.Int("exitCode") != 0 || exit.String("reason") == "OOMKilled"):
			return verdict.Degraded.With(cmp.Or(exit.String("reason"), "Error"), name+verdict.HowItExited(exit)+restartCount(&container)), true
		}
	}
	return verdict.Result{}, false
}

// RestartsLead starts a message's restart count, which fold ignores to group Pods.
const RestartsLead = "; restarted "

func restartCount(container *fields.Map) string {
	switch n := container.Int("restartCount"); n {
	case 0:
		return ""
	case 1:
		return RestartsLead + "1 time"
	default:
		return RestartsLead + verdict.Itoa(n) + " times"
	}
}

func failedPod(status *fields.Map) verdict.Result {
	reason := cmp.Or(status.String("reason"), "PodFailed")
	if message := status.String("message"); message != "" {
		return verdict.Degraded.With(reason, message)
	}
	if result, ok := failingContainer(status.List("initContainerStatuses"), "init container ", false, true); ok {
		return result
	}
	if result, ok := failingContainer(status.List("containerStatuses"), "container ", false, true); ok {
		return result
	}
	return verdict.Degraded.With(reason, "the pod has failed")
}
