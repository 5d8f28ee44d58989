package health

import (
	"slices"
	"time"
)

// link is a child of a member in the tree.
type link struct {
	*member
	isCause bool
}

// explain fills in m's branches and causes, after those of its children.
func (set *index) explain(m *member) {
	if m.visit != unvisited {
		return
	}
	m.visit = visiting
	links := set.dependents(m)
	if m.Is("", "Pod") && m.isTroubled() {
		links = append(links, set.podNeeds(m)...)
	}
	if m.Is("networking.k8s.io", "Ingress") {
		links = append(links, set.deadEnds(m)...)
	}
	for _, l := range links {
		m.height = max(m.height, l.height+1)
	}
	m.links = links
	m.Branches = fold(links)
	switch {
	case m.Is("", "Service"):
		m.Branches = append(m.Branches, set.backends(m)...)
	case m.Is("policy", "PodDisruptionBudget") && m.isTroubled():
		m.Branches = append(m.Branches, set.budgeted(m)...)
	}
	// The Events of a healthy object are obsolete.
	switch status := m.Result.Status; {
	case status != Healthy && status != Suspended || slices.ContainsFunc(m.Branches, func(b *Branch) bool { return b.IsCause }):
	case status == Healthy && m.Is("batch", "CronJob"):
		m.events = m.missedRuns()
	default:
		m.events = nil
	}
	m.events = m.currentEvents()
	m.Branches = append(eventBranches([]*member{m}), m.Branches...)
	m.causes = causesAmong(m.Branches)
	m.visit = visited
}

// reach calls explain, and returns false for nil or a cycle.
func (set *index) reach(m *member) bool {
	if m == nil || m.visit == visiting {
		return false
	}
	set.explain(m)
	return true
}

func (set *index) dependents(owner *member) []link {
	var links []link
	lastRun := owner.lastRun()
	for _, o := range owner.owned {
		m := o.dependent
		if !set.reach(m) {
			continue
		}
		if m.Owner == nil || o.controller {
			m.Owner = owner.Assessment
		}
		superseded := m.isFinished() && m.Kind == "Job" && m.created().Before(lastRun)
		links = append(links, link{m, !superseded && troubles(m, owner)})
	}
	return links
}

// troubles reports whether a dependent is among its owner's causes.
func troubles(m, owner *member) bool {
	switch {
	case m.isRunningTask():
		return false
	case owner.isTroubled():
		return Compare(m.worst(), Healthy) > 0
	}
	// A healthy owner is not troubled by evicted Pods, failed attempts or objects being deleted.
	over := m.Deleting || m.isFinished() && owner.Result.Status != None
	return !over && Compare(m.worst(), Suspended) > 0
}

// podNeeds returns the Pod's claims and its Node, where they are in trouble.
func (set *index) podNeeds(pod *member) []link {
	spec := pod.Root.Map("spec")
	needs := []*member{set.findCore("Node", "", spec.Text("nodeName"))}
	volumes := spec.List("volumes")
	for i := range volumes.Len() {
		volume := volumes.At(i)
		if name := volume.Map("persistentVolumeClaim").Text("claimName"); name != "" {
			needs = append(needs, set.findCore("PersistentVolumeClaim", pod.namespace, name))
		}
	}
	var links []link
	for _, m := range needs {
		if set.reach(m) && m.isTroubled() {
			links = append(links, link{m, true})
		}
	}
	return links
}

func (m *member) isTroubled() bool { return Compare(m.Result.Status, Suspended) > 0 }

// worst returns the worst of m's verdict and its causes'.
func (m *member) worst() Status { return Worst(m.Result.Status, m.causes.status()) }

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

// lastRun returns when a CronJob made its newest Job, and zero for other kinds.
func (m *member) lastRun() time.Time {
	var last time.Time
	if m.Is("batch", "CronJob") {
		for _, o := range m.owned {
			if created := o.dependent.created(); created.After(last) {
				last = created
			}
		}
	}
	return last
}

func (m *member) created() time.Time { return m.Root.Map("metadata").Time("creationTimestamp") }
