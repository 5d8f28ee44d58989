package health

import (
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/internal/object"
)

func (set *index) fileUnderOwners(m *member) {
	for _, ref := range m.owners {
		owner := set.find(ref.reference)
		if owner == nil && ref.kind == "ReplicaSet" {
			owner = set.deploymentOf(m, ref.reference)
		}
		// A Node owns its mirror Pods, but they are not causes of its health.
		if owner != nil && !owner.Is("", "Node") {
			owner.owned = append(owner.owned, m)
			if ref.isController {
				m.controller = owner
			}
		}
	}
}

// deploymentOf finds a Pod's Deployment when the set lacks its ReplicaSet, which is
// named DEPLOYMENT-HASH.
func (set *index) deploymentOf(pod *member, replicaSet reference) *member {
	end := strings.LastIndexByte(replicaSet.name, '-')
	if end < 0 || set.byAddress[replicaSet.address] != nil {
		return nil
	}
	owner := set.get(object.ID{Group: "apps", Kind: "Deployment", Namespace: pod.Namespace, Name: replicaSet.name[:end]})
	if owner == nil || !selects(owner.Root.Map("spec").Map("selector").Map("matchLabels"), labelsOf(&pod.Root)) {
		return nil
	}
	return owner
}

// settleOwners cuts any cycle of owners under m, and sets Owner and generations.
func (m *member) settleOwners() {
	const underWay = -1
	if m.generations != 0 {
		return
	}
	m.generations = underWay
	below := 0
	m.owned = slices.DeleteFunc(m.owned, func(dependent *member) bool {
		if dependent.settleOwners(); dependent.generations == underWay {
			return true
		}
		if dependent.Owner == nil || dependent.controller == m {
			dependent.Owner = &m.Assessment
		}
		below = max(below, dependent.generations)
		return false
	})
	m.generations = below + 1
}

// markSuperseded finds the finished Pods and Jobs that no longer say how their workload is.
func markSuperseded(members []*member) {
	// The newest Job of each CronJob, and the newest Pod that works of each other workload.
	newest := map[address]time.Time{}
	for _, m := range members {
		if workload, ok := m.workload(); ok && (m.Kind == "Job" || m.isReadyPod() || m.Result.Status == Healthy) {
			if last, known := newest[workload]; !known || m.created().After(last) {
				newest[workload] = m.created()
			}
		}
	}
	for _, m := range members {
		if m.Result.Status != Degraded || !m.isFinished() {
			continue
		}
		workload, ok := m.workload()
		last, known := newest[workload]
		isReplaced := ok && known && (last.After(m.created()) || m.Kind == "Pod" && last.Equal(m.created()))
		m.Superseded = isReplaced || m.Owner != nil && (m.Owner.Result.Status == Healthy || m.Owner.Result.Status == Suspended)
	}
	for _, m := range members {
		if m.Owner != nil && m.Owner.Superseded && m.Kind == "Pod" && m.Result.Status == Degraded && m.isFinished() {
			m.Superseded = true
		}
	}
}

// workload returns the owner of a Pod or a Job, in the set or not, if it is one that replaces what fails.
func (m *member) workload() (address, bool) {
	if len(m.owners) == 0 {
		return address{}, false
	}
	owner := m.owners[0].address
	switch owner.kind {
	case "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job":
		return owner, m.Is("", "Pod")
	}
	return owner, owner.kind == "CronJob" && m.Is("batch", "Job")
}

func (m *member) dependents() []link {
	links := make([]link, len(m.owned))
	for i, dependent := range m.owned {
		links[i] = link{dependent, troubles(dependent, m)}
	}
	return links
}

// troubles reports whether a dependent is among the causes of its owner or deployer.
func troubles(m, owner *member) bool {
	switch {
	case m.Superseded || m.isRunningTask():
		return false
	case owner.isTroubled():
		return Compare(m.worst(), Healthy) > 0
	}
	// A healthy owner is not troubled by what is being deleted.
	return !m.Deleting && Compare(m.worst(), Suspended) > 0
}

// isFinished reports whether m is a Pod or a Job that has ended, well or badly.
func (m *member) isFinished() bool {
	status := m.Root.Map("status")
	if m.Is("batch", "Job") {
		return status.FindCondition("Failed").IsTrue() || status.FindCondition("Complete").IsTrue()
	}
	return m.Is("", "Pod") && (status.Text("phase") == "Failed" || status.Text("phase") == "Succeeded")
}

// isRunningTask reports whether m is Progressing only because it has yet to finish.
func (m *member) isRunningTask() bool {
	if m.Result.Status != Progressing || m.Result.Reason != "Running" || len(m.causes) > 0 {
		return false
	}
	return m.Is("batch", "Job") || m.isReadyPod()
}

func (m *member) isReadyPod() bool {
	return m.Is("", "Pod") && m.Root.Map("status").FindCondition("Ready").IsTrue()
}

func (m *member) created() time.Time { return m.Root.Map("metadata").Time("creationTimestamp") }

func labelsOf(holder *fields.Map) *fields.Map { return holder.Map("metadata").Map("labels") }
