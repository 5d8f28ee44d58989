package health

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
)

func pod(o *object) Result {
	status := o.root.Map("status")
	phase := status.String("phase")
	switch phase {
	case "":
		return noStatus()
	case "Succeeded":
		return verdict(Healthy, "Completed", "")
	case "Failed":
		return failedPod(status)
	case "Pending", "Running":
	default:
		return verdict(Unknown, cmp.Or(status.String("reason"), "PodUnknown"), cmp.Or(status.String("message"), "the pod's phase is "+phase))
	}
	policy := cmp.Or(o.root.Map("spec").String("restartPolicy"), "Always")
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
	if c := findCondition(status, "PodScheduled"); c.IsFalse() {
		return because(c, Progressing)
	}
	// Under OnFailure a crash is only Progressing, but it explains the delay.
	if result, ok := failingContainer(status.List("containerStatuses"), "container ", true, true); ok && policy == "OnFailure" {
		result.Status = Progressing
		return result
	}
	switch ready := findCondition(status, "Ready"); {
	case ready.Type != "" && !ready.IsTrue():
		return because(ready, Progressing)
	case phase == "Pending" || !ready.IsTrue():
		return verdict(Progressing, phase, "the pod is not ready yet")
	case policy != "Always" && !isLongRunning(o):
		return verdict(Progressing, phase, "the pod has not run to completion yet")
	}
	return Result{Status: Healthy}
}

// isLongRunning reports whether a pod that is never restarted is marked as a
// service rather than a task. A hook is a task whatever it says.
func isLongRunning(o *object) bool {
	return o.annotation("argocd.argoproj.io/ignore-restart-policy") == "true" &&
		o.annotation("argocd.argoproj.io/hook") == "" && o.annotation("helm.sh/hook") == ""
}

// failingContainer finds a container that cannot start or, if crashes count,
// one that keeps exiting.
func failingContainer(containers fields.List, noun string, restarts, crashesCount bool) (Result, bool) {
	for i := range containers.Len() {
		container := containers.At(i)
		if container.Bool("ready") {
			continue
		}
		name, state := noun+container.String("name"), container.Map("state")
		waiting := state.Map("waiting")
		reason := waiting.String("reason")
		// Between back-offs a crashing container is briefly running or terminated.
		exit := state.Map("terminated")
		if (restarts || reason == "CrashLoopBackOff") && !state.Has("terminated") {
			exit = container.Map("lastState").Map("terminated")
		}
		backsOff := crashesCount && reason == "CrashLoopBackOff"
		switch {
		case cannotStart(reason), backsOff && len(exit.Fields()) == 0:
			return verdict(Degraded, reason, name+": "+cmp.Or(waiting.String("message"), reason)+restartCount(&container)), true
		case backsOff:
			return verdict(Degraded, reason, name+howItExited(exit)+restartCount(&container)), true
		case crashesCount && (exit.Int("exitCode") != 0 || exit.String("reason") == "OOMKilled"):
			return verdict(Degraded, cmp.Or(exit.String("reason"), "Error"), name+howItExited(exit)+restartCount(&container)), true
		}
	}
	return Result{}, false
}

// cannotStart matches the kubelet's reasons, such as ErrImagePull,
// CreateContainerConfigError and PostStartHookError.
func cannotStart(reason string) bool {
	switch reason {
	case "ImagePullBackOff", "InvalidImageName", "RegistryUnavailable", "SignatureValidationFailed":
		return true
	}
	return strings.HasPrefix(reason, "Err") || strings.HasSuffix(reason, "Error")
}

// howItExited leaves out the termination message, which may be the tail of the log.
func howItExited(exit *fields.Map) string {
	text := " exited with code " + itoa(exit.Int("exitCode"))
	if reason := exit.String("reason"); reason != "" {
		text += " (" + reason + ")"
	}
	return text
}

// restartsLead starts a message's restart count, which fold ignores to group Pods.
const restartsLead = "; restarted "

func restartCount(container *fields.Map) string {
	switch n := container.Int("restartCount"); n {
	case 0:
		return ""
	case 1:
		return restartsLead + "1 time"
	default:
		return restartsLead + itoa(n) + " times"
	}
}

func hasRunningContainer(status *fields.Map) bool {
	containers := status.List("containerStatuses")
	for i := range containers.Len() {
		if container := containers.At(i); container.Map("state").Has("running") {
			return true
		}
	}
	return false
}

func failedPod(status *fields.Map) Result {
	reason := cmp.Or(status.String("reason"), "PodFailed")
	if message := status.String("message"); message != "" {
		return verdict(Degraded, reason, message)
	}
	if result, ok := failingContainer(status.List("initContainerStatuses"), "init container ", false, true); ok {
		return result
	}
	if result, ok := failingContainer(status.List("containerStatuses"), "container ", false, true); ok {
		return result
	}
	return verdict(Degraded, reason, "the pod has failed")
}
