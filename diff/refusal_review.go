package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// review gathers the refusals of one create or update from every source.
type review struct {
	*comparison
	// old is what the server holds, in canonical form. It is nil for a create.
	old tree.Map
	// merged is what the server would be asked to store. Unlike the prediction,
	// it is the same under Strict.
	merged tree.Map
	// sent is merged before canonical form, with its nulls and empty lists.
	sent      tree.Map
	refusals  []Refusal
	unchecked warnings
}

// review returns the comparison's refusals, which it finds once.
func (c *comparison) review() *review {
	if done := c.reviewed.Load(); done != nil {
		return done
	}
	r := &review{comparison: c}
	if !c.plan.Anew {
		r.old = c.live.Canonical
	}
	if r.gather(); c.plan.Recreates && r.old != nil && len(r.refusals) > 0 {
		r = &review{comparison: c}
		r.gather()
	}
	// Sources overlap, and the first to speak of a place is the most precise.
	slices.SortStableFunc(r.refusals, func(a, b Refusal) int { return comparePointers(a.Path.Pointer(), b.Path.Pointer()) })
	r.refusals = slices.CompactFunc(r.refusals, func(a, b Refusal) bool {
		return a.Path == b.Path && (a.Message == b.Message || a.Reason == RefusedWrongType || b.Reason == RefusedWrongType)
	})
	c.conceal.refusals(r.refusals)
	c.conceal.warnings(r.unchecked)
	c.reviewed.Store(r)
	return r
}

// comparePointers orders item 2 before item 10.
func comparePointers(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(a, b string) int {
		if strings.Trim(a+b, "0123456789") == "" {
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
		return cmp.Compare(a, b)
	})
}

func (r *review) gather() {
	// Of two dumps, a server has accepted both.
	if r.desiredSource == nil || r.Manifests && r.Desired.FromCluster() && (r.liveSource == nil || r.Live.FromCluster()) {
		return
	}
	if err := guard.Run(r.check); err != nil {
		r.unchecked.add(WarnUnchecked, nil, "the checks did not finish: "+err.Error())
	}
}

// check goes in the server's order: find the kind, decode, merge, validate, admit.
func (r *review) check() error {
	if !r.checkServed() {
		return nil
	}
	r.checkDecoding()
	if err := r.merge(); err != nil {
		return err
	}
	lastApplied, err := r.lastApplied()
	if err != nil {
		return err
	}
	r.checkRules(lastApplied)
	if r.kind.Custom != nil {
		r.checkCustom()
	}
	r.checkOthers()
	return r.checkImmutable()
}

// merges reports whether the manifest is merged into a cluster's object.
func (r *review) merges() bool { return r.old != nil && !r.Manifests }

// merge sets r.merged, and finds what the merge itself refuses.
func (r *review) merge() (err error) {
	r.sent = r.desired
	switch {
	case r.merges():
		r.merged, r.sent = r.outcome.Validated, r.outcome.Merged
		r.checkMerge(r.outcome.Notes)
		err = r.checkDeployer(&r.outcome)
	case r.liveSource == nil || r.Manifests:
		r.merged = r.predicted
	default: // the live object is deleted first
		r.merged, _, err = r.formDesired()
	}
	// Between renders, what another manager holds may fill a null.
	if r.kind.Custom != nil && r.plan.Way == deployer.ServerSide && (r.merges() || r.old == nil) {
		r.checkNulls(nil, r.sent, r.kind.Root)
	}
	return err
}

// lastApplied returns the annotation that the apply writes, or "" if there is none
// or its size cannot matter.
func (r *review) lastApplied() (string, error) {
	switch {
	case !r.plan.WritesLastApplied() || r.lastAppliedSurelyFits():
		return "", nil
	case r.merges():
		return apply.LastApplied(&r.request, &r.outcome)
	}
	create := apply.Request{Manifest: &r.Desired, Desired: r.desired, Live: &apply.Target{}, Kind: r.kind, Plan: r.plan}
	outcome, err := apply.Run(&create)
	if err != nil {
		return "", err
	}
	return apply.LastApplied(&create, &outcome)
}

// lastAppliedSurelyFits spares most objects the cost of encoding it.
func (r *review) lastAppliedSurelyFits() bool {
	if r.Desired.FromCluster() || r.Desired.Root["status"] != nil {
		return false // it would hold more than was measured
	}
	most := canon.MaxExpansion * r.checked.Bytes
	for key, value := range tree.GetMap(r.merged, "metadata", "annotations") {
		most += len(key) + len(tree.GetString(value))
	}
	return most < maxAnnotationBytes/2
}

func (r *review) checkMerge(notes []apply.Note) {
	for _, note := range notes {
		if note.Problem == apply.BadKeys && !slices.ContainsFunc(r.refusals, func(f Refusal) bool { return f.Reason == RefusedDuplicate }) {
			r.refuseNamed(note.Path, RefusedInvalid, "a list has items that lack their key or repeat it, so it cannot be merged")
		}
	}
}

// checkRules applies the server's rules for metadata and for built-in kinds.
func (r *review) checkRules(lastApplied string) {
	request := validate.Request{Object: r.merged, Old: r.old, Release: r.differ.release, Violations: custom.Violations}
	if !r.kind.Inferred {
		request.Kind = r.kind
	}
	// A trip through a Go type loses the empty lists.
	if r.plan.Way != deployer.Update && !r.plan.UsesGoType(r.ID, r.kind) {
		request.Sent, request.OldSent = r.sent, r.liveAsRead
	}
	if r.Manifests && r.Live.APIVersion != r.Desired.APIVersion && r.kind.Builtin {
		request.Old = nil // its fields may mean something else
	}
	if request.Old != nil {
		request.OldStatus = r.liveStatus()
	}
	switch {
	case lastApplied != "" && r.isKnownClientSide():
		request.Object = tree.With(r.merged, lastApplied, "metadata", "annotations", object.LastAppliedAnnotation)
	case len(lastApplied) > maxAnnotationBytes:
		r.unchecked.add(WarnUnchecked, nil, "the manifest is too large for a client-side apply, and nothing tells how it is applied")
	}
	for _, refusal := range validate.Object(request) {
		if refusal.Reason != validate.TooNew {
			r.refuse(r.merged, refusal.Path, RefusalReason(refusal.Reason), refusal.Message)
		} else if r.refusesUnknownFields() {
			r.refuseUnknownField(r.merged, refusal.Path, refusal.Message)
		}
	}
}

const maxAnnotationBytes = 256 << 10

// isKnownClientSide reports whether a plan's client-side apply is more than a default.
func (r *review) isKnownClientSide() bool {
	switch options := &r.differ.options; {
	case cmp.Or(r.policy.Mode, options.Mode) == ClientSide, cmp.Or(r.policy.Deployer, options.Deployer) == Kubectl:
		return true
	case r.Manifests:
		return false
	case r.liveSource != nil:
		return r.Live.Annotations()[object.LastAppliedAnnotation] != nil
	}
	return r.differ.atHand != nil && r.differ.atHand.usualPlan() != nil && r.differ.atHand.usualPlan().Way == deployer.ClientSide
}

func (r *review) checkImmutable() error {
	// With CEL, a custom kind's rules have given their own words.
	if r.old == nil || r.kind.Custom != nil && r.differ.options.CEL != nil {
		return nil
	}
	if r.kind.Custom == nil && r.kind.Refuses == nil {
		return nil
	}
	config, err := r.configFor(r.old, r.merged)
	if err != nil {
		return err
	}
	config.PathsOnly = true
	outcome, status := config.Compare(r.old, r.merged), r.liveStatus()
	for _, d := range outcome.Changes {
		if r.isImmutable(d, r.merged, status) {
			r.refuseNamed(d.Path, RefusedImmutable, "an update may not make this change: the object must be deleted and created again")
		}
	}
	for _, list := range outcome.Reordered {
		if r.isImmutable(compare.Difference{Path: list}, r.merged, status) {
			r.refuseNamed(list, RefusedImmutable, "an update may not reorder this list")
		}
	}
	return nil
}

// refuse records a refusal at a path into content, which is the manifest or the merged object.
func (r *review) refuse(content tree.Map, path paths.Path, reason RefusalReason, message string) {
	named, _ := r.config.Name(path, content)
	r.refuseNamed(named, reason, message)
}

func (r *review) refuseNamed(path paths.Path, reason RefusalReason, message string) {
	refusal := Refusal{Path: pathOf(path), Reason: reason, Message: message}
	if r.differ.options.Locate != nil {
		written := inManifest(path, r.desired, r.kind.Root)
		// The search stops before a null, and before status.
		if len(written) < len(path) && !path[len(written)].IsItem {
			written = append(written, path[len(written)])
		}
		refusal.Position = r.differ.locate(r.desiredSource, written.Pointer())
	}
	r.refusals = append(r.refusals, refusal)
}
