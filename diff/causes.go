package diff

import (
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
)

// Causes returns what is behind the live object's verdict, deepest first: see
// [health.AssessAll]. They are looked for among all the live objects given to
// CompareAll, compared or not, and masked like the verdict. Compare finds none.
func (r *Result) Causes() []health.Cause {
	if r.causes == nil {
		return nil
	}
	return r.causes()
}

// liveSet finds causes among the live objects, the first time that it is asked.
type liveSet struct {
	differ  *Differ
	masks   *mask.Set
	members func() map[object.ID]*liveMember
}

type liveMember struct {
	*health.Assessment
	group *group
	owner *liveMember
}

func (c *call) newLiveSet(groups []*group) *liveSet {
	d := c.differ
	return &liveSet{d, c.masks, sync.OnceValue(func() map[object.ID]*liveMember {
		objects := make([]*unstructured.Unstructured, 0, len(groups))
		ids, owners := make([]object.ID, 0, len(groups)), make([]*group, 0, len(groups))
		for _, g := range groups {
			// What cannot be read, or was given twice in conflict, explains nothing.
			if t := (task{}); len(g.live) > 0 && g.live[0].err == nil && d.choose(&t, g) == nil {
				// A cause names an object as it was given, which may be without a namespace.
				objects, ids, owners = append(objects, t.live.source), append(ids, t.live.Stored()), append(owners, g)
			}
		}
		members := make(map[object.ID]*liveMember, len(objects))
		of := make(map[*health.Assessment]*liveMember, len(objects))
		for i, assessment := range health.AssessAll(objects, d.options.Health...) {
			m := &liveMember{Assessment: assessment, group: owners[i]}
			members[ids[i]], of[assessment] = m, m
		}
		for _, m := range of {
			m.owner = of[m.Owner]
		}
		return members
	})}
}

// explain returns a live object's verdict, which under Strict is that of its
// worst cause, and the way to its causes.
func (s *liveSet) explain(id object.ID, own health.Result, secrets *mask.Secrets) (health.Result, func() []health.Cause) {
	causes := func() []health.Cause { return s.causes(id, secrets) }
	if !s.differ.options.Strict {
		return own, causes
	}
	m, ok := s.members()[id.Stored()]
	if !ok || m.Strict().Basis != health.BasisCause {
		return own, causes
	}
	strict := m.Strict()
	for _, cause := range m.Causes() {
		if cause.Status == strict.Status {
			strict.Reason, strict.Message = s.conceal(cause, strict.Reason, strict.Message)
		}
	}
	return strict, causes
}

func (s *liveSet) causes(id object.ID, secrets *mask.Secrets) []health.Cause {
	m, ok := s.members()[id.Stored()]
	if !ok {
		return nil
	}
	causes := m.Causes()
	for i, cause := range causes {
		causes[i].Reason, causes[i].Message = s.conceal(cause, secrets.Message(cause.Reason), secrets.Message(cause.Message))
	}
	return causes
}

// conceal masks words about the object at fault.
func (s *liveSet) conceal(cause health.Cause, reason, message string) (shownReason, shownMessage string) {
	m := s.members()[object.ID{Group: cause.Group, Kind: cause.Kind, Namespace: cause.Namespace, Name: cause.Name}.Stored()]
	return mask.OwnedVerdict(m, s.secretsOf, reason, message)
}

func (s *liveSet) secretsOf(m *liveMember) (secrets *mask.Secrets, owner *liveMember) {
	var t task
	if m != nil {
		owner, t.id, t.err = m.owner, m.group.id, s.differ.choose(&t, m.group) // it is a member because this gives no error
	}
	return s.masks.For(&rules.Subject{ID: t.id, Desired: t.desired.Object, Live: t.live.Object}), owner
}
