package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/kinds"
)

// maxEvents is how many of an object's Warning Events are causes.
const maxEvents = 3

// step is what an Event reports. Its fieldPath tells a Pod's containers apart.
type step struct{ reason, fieldPath string }

// warning is a Warning Event.
type warning struct {
	step
	message string
	last    time.Time
}

func (m *member) isEvent() bool { return m.Is("", "Event") || m.Is("events.k8s.io", "Event") }

// fileEvent attaches an Event, of either API group, to its involved object.
func (set *index) fileEvent(event *member) {
	root := &event.Root
	last := cmp.Or(root.Map("series").Time("lastObservedTime"), root.Time("lastTimestamp"),
		root.Time("deprecatedLastTimestamp"), root.Time("eventTime"), event.created())
	if last.After(set.lastEvent) {
		set.lastEvent = last
	}
	about := root.Map("involvedObject")
	if root.Has("regarding") {
		about = root.Map("regarding")
	}
	m := set.find(readReference(about, cmp.Or(about.Text("namespace"), event.Namespace)))
	switch reported := (step{oneLine(root.Text("reason"), maxReason), about.Text("fieldPath")}); {
	case m == nil:
	case root.Text("type") == "Warning":
		message := strings.TrimPrefix(cmp.Or(root.Text("message"), root.Text("note")), "(combined from similar events): ")
		m.events = append(m.events, warning{reported, oneLine(message, maxMessage), last})
	case last.After(m.successes[reported]):
		if m.successes == nil {
			m.successes = map[step]time.Time{}
		}
		m.successes[reported] = last
	}
}

// currentEvents returns the newest Events that still hold and add something to m's verdict.
func (m *member) currentEvents() []remark {
	slices.SortStableFunc(m.events, func(a, b warning) int { return b.last.Compare(a.last) })
	var current []remark
	tried := map[string]bool{}
	for _, w := range m.events {
		superseded := tried[w.reason]
		// Each attempt says all that is in the way, so only the newest holds.
		if w.reason == "FailedScheduling" || w.reason == "FailedCreate" {
			tried[w.reason] = true
		}
		repeated := slices.ContainsFunc(current, func(newer remark) bool { return newer.message == w.message && newer.reason == w.reason })
		restated := w.message != "" && strings.Contains(m.Result.Message, strings.TrimPrefix(w.message, "Error creating: "))
		if superseded || repeated || restated || m.hasSucceededSince(w) || m.hasOutlived(w) {
			continue
		}
		r := remark{m.Result.Status, w.reason, w.message, true}
		if m.isRefused(w) {
			r.status = Degraded
		}
		if current = append(current, r); len(current) == maxEvents {
			break
		}
	}
	return current
}

// isRefused reports whether an Event says that the server refuses what a workload creates. A
// Deployment has a condition for that, and the other kinds have only the Event.
func (m *member) isRefused(w warning) bool {
	isRace := strings.Contains(w.message, "already exists") || strings.Contains(w.message, "the object has been modified")
	return w.reason == "FailedCreate" && !isRace && (m.Group == "apps" || m.Group == "batch")
}

// mendedBy holds the Normal Events that show a failed step to have worked, where the
// names do not follow the pattern of FailedCreate and SuccessfulCreate.
var mendedBy = map[string][]string{
	"BackOff":                {"Started"},
	"Failed":                 {"Started"},
	"FailedScheduling":       {"Scheduled"},
	"SyncLoadBalancerFailed": {"EnsuredLoadBalancer"},
}

func (m *member) hasSucceededSince(w warning) bool {
	if len(m.successes) == 0 || w.last.IsZero() {
		return false
	}
	name := strings.TrimSuffix(strings.TrimPrefix(w.reason, "Failed"), "Failed")
	reasons := append([]string{"Successful" + name, name + "Successful", name + "Succeeded"}, mendedBy[w.reason]...)
	return slices.ContainsFunc(reasons, func(reason string) bool { return m.successes[step{reason, w.fieldPath}].After(w.last) })
}

// hasOutlived reports whether m's status, or what it owns, makes an Event obsolete or redundant.
func (m *member) hasOutlived(w warning) bool {
	switch {
	case m.Is("", "Pod"):
		return m.podHasOutlived(w)
	case m.Is("", "PersistentVolumeClaim"):
		return (w.reason == "ProvisioningFailed" || w.reason == "FailedBinding") && m.Root.Map("status").Text("phase") == "Bound"
	case w.reason == "FailedCreate":
		return m.hasAllPods() || !w.last.IsZero() && slices.ContainsFunc(m.owned, func(made *member) bool { return made.created().After(w.last) })
	}
	return false
}

// hasAllPods reports whether a workload's counts show that it has no Pod left to create.
func (m *member) hasAllPods() bool {
	spec, status := m.Root.Map("spec"), m.Root.Map("status")
	switch {
	case m.Is("apps", "StatefulSet"), m.Is("apps", "ReplicaSet"):
		return status.Int("replicas") >= spec.IntOr("replicas", 1)
	case m.Is("apps", "DaemonSet"):
		return status.Has("updatedNumberScheduled") && status.Int("updatedNumberScheduled") >= status.Int("desiredNumberScheduled")
	case m.Is("batch", "Job"):
		return status.Int("active") >= spec.IntOr("parallelism", 1) || m.Result.Status == Healthy
	}
	return false
}

func (m *member) podHasOutlived(w warning) bool {
	status := m.Root.Map("status")
	switch w.reason {
	case "FailedScheduling":
		return m.Root.Map("spec").Text("nodeName") != "" || status.FindCondition("PodScheduled").IsTrue()
	case "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "NetworkNotReady":
		return m.Result.Status == Degraded || m.isReadyPod() || hasRunningContainer(status)
	case "Unhealthy":
		return m.isReadyPod()
	case "BackOff":
		return m.Result.Status == Degraded || strings.Contains(w.message, "pulling image") && hasRunningContainer(status)
	case "Failed":
		// A container that still cannot start makes the Pod Degraded.
		return m.Result.Status == Degraded && (w.message == "Error: ErrImagePull" || w.message == "Error: ImagePullBackOff") ||
			m.Result.Status != Degraded && hasRunningContainer(status) ||
			m.Result.Reason == "CrashLoopBackOff" && (strings.Contains(w.message, "pull") || strings.Contains(w.message, "Pull")) ||
			strings.Contains(m.Result.Message, strings.TrimPrefix(w.message, "Error: "))
	}
	return false
}

func hasRunningContainer(status *fields.Map) bool {
	for _, list := range [...]string{"initContainerStatuses", "containerStatuses"} {
		for container := range status.List(list).All {
			if container.Map("state").Has("running") {
				return true
			}
		}
	}
	return false
}

// missedRuns returns a CronJob's Events about runs that it could not start since the last that it did.
// Its status does not show them.
func (m *member) missedRuns() []warning {
	started := m.Root.Map("status").Time("lastScheduleTime")
	return slices.DeleteFunc(m.events, func(w warning) bool {
		return w.reason != "FailedCreate" && w.reason != "MissSchedule" || !w.last.After(started)
	})
}

// noteCrashLoop gives a cause to a Pod that is Ready between crashes. Its status is the same
// whether the last crash was a minute or a month ago, so that takes a BackOff Event, and no
// Event in the set that shows the container to have stayed up since.
func (set *index) noteCrashLoop(pod *member) {
	if pod.Result.Reason != kinds.Restarted {
		return
	}
	crash, ok := kinds.LastCrash(pod.Root.Map("status"))
	backsOff := slices.ContainsFunc(pod.events, func(w warning) bool { return w.reason == "BackOff" && !w.last.Before(crash.Ended) })
	if ok && backsOff && set.lastEvent.Sub(crash.Restarted) < kinds.BackOffReset {
		pod.note(Progressing, "CrashLoopBackOff", "it is Ready between crashes: "+crash.Message)
	}
}
