package health

import (
	"cmp"
	"slices"
)

// link is a child of a member in the tree.
type link struct {
	*member
	isCause bool
}

// explainAll explains each member after those that it rests on. In a cycle that cannot be, so
// some links are left out: never one from an owner, and otherwise those from the worse to the better.
func (set *index) explainAll(members []*member) {
	for _, m := range members {
		set.followReferences(m)
	}
	eachComponent(members, (*member).dependsOn, nameCycle)
	eachComponent(members, (*member).restsOn, func(component []*member) {
		slices.SortFunc(component, func(a, b *member) int {
			return cmp.Or(cmp.Compare(a.generations, b.generations), Compare(b.Result.Status, a.Result.Status), cmp.Compare(b.place, a.place))
		})
		for _, m := range component {
			set.explain(m)
		}
	})
}

// restsOn returns the members whose causes m may share.
func (m *member) restsOn() []*member {
	all := slices.Clone(m.owned)
	for _, r := range m.referred {
		all = append(all, r.target)
	}
	if s := m.selection; s != nil && s.firstUser == m {
		all = append(all, s.members...)
	} else if s != nil {
		all = append(all, s.firstUser) // Listing the Pods again for each Service would be quadratic.
	}
	return all
}

// explain fills in m's branches and causes.
func (set *index) explain(m *member) {
	m.links = append(m.dependents(), m.referenceLinks()...)
	for _, l := range m.links {
		if l.isFoldable() {
			m.height = max(m.height, l.height+1)
		}
	}
	m.Branches = fold(m.links)
	switch {
	case m.Deleting:
		set.noteHolders(m)
	case m.Is("", "Service"):
		m.Branches = append(m.Branches, set.backends(m)...)
	case m.Is("", "Pod"):
		set.noteCrashLoop(m)
	case m.selection != nil:
		m.Branches = append(m.Branches, m.selection.troubled()...)
	}
	// The Events of a healthy object are obsolete.
	switch status := m.Result.Status; {
	case status != Healthy && status != Suspended || slices.ContainsFunc(m.Branches, func(b *Branch) bool { return b.IsCause }):
	case status == Healthy && m.Is("batch", "CronJob"):
		m.events = m.missedRuns()
	default:
		m.events = nil
	}
	m.remarks = append(m.remarks, m.currentEvents()...)
	m.Branches = append(remarkBranches([]*member{m}), m.Branches...)
	m.causes = causesAmong(m.Branches)
	m.explained = true
}

// remark is what the set shows about a member and its own status does not: a Warning Event,
// or a fault such as a port that leads nowhere.
type remark struct {
	status          Status
	reason, message string
	event           bool
}

func (m *member) note(status Status, reason, message string) {
	m.remarks = append(m.remarks, remark{status: status, reason: reason, message: oneLine(message, maxMessage)})
}

func (m *member) isTroubled() bool { return Compare(m.Result.Status, Suspended) > 0 }

// worst returns the worst of m's verdict and its causes'.
func (m *member) worst() Status { return Worst(m.Result.Status, m.causes.worst().Status) }

// eachComponent calls visit for each strongly connected component, after those that it leads to.
// It is Tarjan's algorithm.
func eachComponent(members []*member, next func(*member) []*member, visit func([]*member)) {
	done := len(members) + 1
	lowest := make([]int, len(members)) // the lowest place on the stack that a member reaches, from 1
	var stack []*member
	var walk func(*member)
	walk = func(m *member) {
		stack = append(stack, m)
		own := len(stack)
		lowest[m.place] = own
		for _, other := range next(m) {
			if lowest[other.place] == 0 {
				walk(other)
			}
			lowest[m.place] = min(lowest[m.place], lowest[other.place])
		}
		if lowest[m.place] < own {
			return
		}
		component := stack[own-1:]
		stack = stack[:own-1]
		for _, other := range component {
			lowest[other.place] = done
		}
		visit(component)
	}
	for _, m := range members {
		if lowest[m.place] == 0 {
			walk(m)
		}
	}
}
