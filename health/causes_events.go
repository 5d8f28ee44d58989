package health

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
)

// maxEvents is how many of an object's Warning Events are causes.
const maxEvents = 3

// warning is a Warning Event.
type warning struct {
	reason, message string
	last            time.Time
}

func (m *member) isEvent() bool { return m.Is("", "Event") || m.Is("events.k8s.io", "Event") }

// fileEvent attaches a Warning Event, of either API group, to its involved object.
func (set *index) fileEvent(event *member) {
	root := &event.Root
	if root.Text("type") != "Warning" {
		return
	}
	about := root.Map("involvedObject")
	if root.Has("regarding") {
		about = root.Map("regarding")
	}
	m := set.find(readReference(about, cmp.Or(about.Text("namespace"), event.namespace)))
	if m == nil {
		return
	}
	m.events = append(m.events, warning{
		reason:  oneLine(root.Text("reason"), maxReason),
		message: oneLine(cmp.Or(root.Text("message"), root.Text("note")), maxMessage),
		last: cmp.Or(root.Map("series").Time("lastObservedTime"), root.Time("lastTimestamp"),
			root.Time("deprecatedLastTimestamp"), root.Time("eventTime"), event.created()),
	})
}

// currentEvents returns the newest Events that add something to m's verdict.
func (m *member) currentEvents() []warning {
	slices.SortStableFunc(m.events, func(a, b warning) int { return b.last.Compare(a.last) })
	var current []warning
	tried := map[string]bool{}
	for _, w := range m.events {
		superseded := tried[w.reason]
		// Each attempt says all that is in the way, so only the newest holds.
		if w.reason == "FailedScheduling" || w.reason == "FailedCreate" {
			tried[w.reason] = true
		}
		repeated := slices.ContainsFunc(current, func(newer warning) bool { return newer.message == w.message && newer.reason == w.reason })
		restated := w.message != "" && strings.Contains(m.Result.Message, strings.TrimPrefix(w.message, "Error creating: "))
		if superseded || repeated || restated || m.Is("", "Pod") && m.hasOutlived(w) || m.Is("batch", "Job") && m.hasCreatedSince(w) {
			continue
		}
		if current = append(current, w); len(current) == maxEvents {
			break
		}
	}
	return current
}

// hasCreatedSince reports whether m has made a Pod after an Event which says that it could not.
func (m *member) hasCreatedSince(w warning) bool {
	return w.reason == "FailedCreate" && !w.last.IsZero() &&
		slices.ContainsFunc(m.owned, func(o ownership) bool { return o.dependent.created().After(w.last) })
}

// missedRuns returns a CronJob's Events about runs that it could not start since the last that it did.
// Its status does not show them.
func (m *member) missedRuns() []warning {
	started := m.Root.Map("status").Time("lastScheduleTime")
	return slices.DeleteFunc(m.events, func(w warning) bool {
		return w.reason != "FailedCreate" && w.reason != "MissSchedule" || !w.last.After(started)
	})
}

// hasOutlived reports whether a Pod's status makes an Event obsolete or redundant.
func (m *member) hasOutlived(w warning) bool {
	status := m.Root.Map("status")
	switch w.reason {
	case "FailedScheduling":
		return m.Root.Map("spec").Text("nodeName") != "" || status.FindCondition("PodScheduled").IsTrue()
	case "FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox", "NetworkNotReady":
		return m.Result.Status == Degraded || m.isReadyPod() || status.Text("phase") == "Running" && hasRunningContainer(status)
	case "Unhealthy":
		return m.isReadyPod()
	case "BackOff":
		return m.Result.Status == Degraded
	case "Failed":
		return m.Result.Status == Degraded && (w.message == "Error: ErrImagePull" || w.message == "Error: ImagePullBackOff") ||
			strings.Contains(m.Result.Message, strings.TrimPrefix(w.message, "Error: "))
	}
	return false
}

// eventBranches returns the Events of a group, one branch for similar ones.
func eventBranches(group []*member) []*Branch {
	var branches []*Branch
	alike := map[likeness]*Branch{}
	for _, m := range group {
		for _, w := range m.events {
			key := likeness{family: w.reason, words: m.anonymous(w.message)}
			if b := alike[key]; b != nil {
				b.Count++
				continue
			}
			b := &Branch{Cause: m.cause(w.reason, w.message), IsCause: true}
			b.Event = true
			alike[key], branches = b, append(branches, b)
		}
	}
	return branches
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
