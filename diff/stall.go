package diff

import (
	"slices"
	"sync"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Admission judges requests by Pod Security and admission policies. Package diff/admission makes one.
type Admission admit.Factory

// Stall is one reason why an object that the server accepts would not take effect.
type Stall struct {
	// Path may lead to a field that the manifest lacks.
	Path   Path
	Reason StallReason
	// Message names the guard or the reference, and the fix. It holds no masked value.
	Message string
	// Position is where the manifest sets the field, or its nearest parent. It
	// needs Options.Locate.
	Position Position
}

// StallReason is the kind of a stall. Later releases may add reasons.
type StallReason string

// The reasons. Up to StalledInvalid, the server would refuse what a workload's controller sends.
const (
	StalledPodSecurity      StallReason = "pod-security"      // the Pods break the namespace's level
	StalledPolicy           StallReason = "policy"            // an admission policy denies the Pods
	StalledLimitRange       StallReason = "limit-range"       // the Pods or claims are outside a LimitRange
	StalledQuota            StallReason = "quota"             // a ResourceQuota has no room for them
	StalledNotFound         StallReason = "not-found"         // their ServiceAccount, PriorityClass or RuntimeClass is absent
	StalledInvalid          StallReason = "invalid"           // the template gives invalid Pods
	StalledMissingReference StallReason = "missing-reference" // a Secret, ConfigMap, key or claim is absent, or a Service loses its Pods
	StalledCannotStart      StallReason = "cannot-start"      // no kubelet or controller gets past it
	StalledSkipped          StallReason = "skipped"           // the apply silently leaves out a change, or the deployer holds it back
	StalledTerminating      StallReason = "terminating"       // the object is being deleted, and goes whatever is applied
)

// Stalls returns why a deploy of the object would be accepted and then not take effect,
// in order of path. It is empty if the object has a refusal. docs/admission.md lists
// what is checked.
//
// CompareAll and Validate judge the Pods that the deploy creates, and the references
// that it breaks, against the other objects. Compare knows of no other object.
// Stalls are computed on the first call, and do not affect Status.
func (r *Result) Stalls() []Stall {
	return slices.Clone(r.judgement().stalls)
}

// Contents returns the live objects that deleting a Namespace or a CRD takes along, less
// those that controllers made. It is empty unless Status is Extraneous.
func (r *Result) Contents() (keys []Key) {
	if r.stored != nil {
		return r.stored.contents
	}
	if p := r.pair(); p != nil && r.Status == Extraneous && p.member != nil {
		for _, id := range p.call.set.deploy().Contents(p.member) {
			keys = append(keys, Key(id))
		}
	}
	return keys
}

// stalls follows an accepted object to its Pods.
func (p *pair) stalls() (stalls []Stall, unchecked []apiserver.Unchecked, err error) {
	for _, skipped := range p.skipped {
		stalls = append(stalls, Stall{p.conceal.path(skipped.Path), StalledSkipped, skipped.Message, p.position(skipped.Path.steps())})
	}
	if p.Live.Metadata["deletionTimestamp"] != nil && p.desiredSource != nil && !p.Manifests && !p.plan.AlwaysCreates {
		stalls = append(stalls, Stall{pathOf(paths.Of("metadata", "deletionTimestamp")), StalledTerminating,
			"the object is being deleted, and an apply does not stop that: deploy again once it is gone", p.position(nil)})
	}
	state, member := p.deployState()
	found, err := state.Follow(member, sync.OnceValue(func() bool { return !(*observer)(p).Quotable(nil, p.stored)(nil) }))
	found.Stalls = slices.DeleteFunc(found.Stalls, func(s apiserver.Refusal) bool { return p.plan.IsUndecided(s.Path, p.stored) })
	for i := range found.Stalls {
		found.Stalls[i].Path, _ = p.config.Name(found.Stalls[i].Path, p.stored)
	}
	for _, r := range p.shown(found.Stalls) {
		stalls = append(stalls, Stall{r.Path, StallReason(r.Reason), r.Message, r.Position})
	}
	slices.SortStableFunc(stalls, func(a, b Stall) int { return comparePointers(a.Path.Pointer(), b.Path.Pointer()) })
	return stalls, found.Unchecked, err
}

// deployState returns the deploy that the pair is part of. A pair that is compared alone is all of one.
func (p *pair) deployState() (*cluster.State, *cluster.Object) {
	if p.member != nil {
		return p.call.set.deploy(), p.member
	}
	member := &cluster.Object{ID: p.ID, Live: p.Live.Root}
	p.describeTo(member)
	return cluster.New(cluster.Input{Server: p.call.server, Objects: []*cluster.Object{member}, IsListed: View{}.lists}), member
}
