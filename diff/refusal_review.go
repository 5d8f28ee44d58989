package diff

import (
	"slices"

	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/canon"
	"github.com/livediff/livediff/internal/custom"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/unknown"
	"github.com/livediff/livediff/internal/validate"
)

// review gathers the refusals of one comparison from every source.
type review struct {
	*comparison
	// merged is what the server would be asked to store. Unlike the prediction,
	// it is the same under Strict.
	merged    tree.Map
	refusals  []Refusal
	unchecked warnings
}

// refuse records a refusal at a path into content, which is the manifest or the merged object.
func (r *review) refuse(content tree.Map, path paths.Path, reason RefusalReason, message string) {
	named, _ := r.config.Name(path, content)
	r.refuseNamed(named, reason, message)
}

func (r *review) refuseNamed(path paths.Path, reason RefusalReason, message string) {
	refusal := Refusal{Path: pathOf(path), Reason: reason, Message: message}
	if r.differ.options.Locate != nil {
		refusal.Position = r.differ.locate(r.desiredSource, inManifest(path, r.desired, r.kind.Root).Pointer())
	}
	r.refusals = append(r.refusals, refusal)
}

func (r *review) refuseAll(refusals []validate.Refusal) {
	for _, refusal := range refusals {
		r.refuse(r.merged, refusal.Path, RefusalReason(refusal.Reason), refusal.Message)
	}
}

func (r *review) run() error {
	// Of two dumps, a server has accepted both.
	if r.desiredSource == nil || r.Manifests && r.Desired.FromCluster() && (r.liveSource == nil || r.Live.FromCluster()) {
		return nil
	}
	if !r.checkServed() {
		return nil
	}
	if err := r.checkDecoding(); err != nil {
		return err
	}
	r.merged = r.predicted
	if r.request.Live != nil {
		outcome, err := apply.Run(&r.request)
		if err != nil {
			return err
		}
		r.merged = outcome.Object
		r.checkNotes(outcome.Notes)
		if err := r.checkDeployer(&outcome); err != nil {
			return err
		}
	}
	request := validate.Request{Object: r.withRecord(), Old: r.live.Canonical, OldStatus: r.liveStatus(), Release: r.differ.release}
	if !r.kind.Inferred {
		request.Kind = r.kind
	}
	if r.Manifests && r.Live.APIVersion != r.Desired.APIVersion && r.kind.Builtin {
		request.Old = nil // its fields may mean something else
	}
	r.refuseAll(validate.Object(request))
	if r.kind.Custom != nil {
		r.checkCustom()
	}
	r.checkExpansion()
	return r.checkImmutable()
}

// checkDecoding finds the scalars of a wrong type, and the unknown fields.
func (r *review) checkDecoding() error {
	checked, err := canon.Check(r.desired, r.kind.Root)
	if err != nil {
		return err
	}
	for _, finding := range checked.Invalid {
		// The merged object of a custom kind is checked as a whole, with what it held before.
		if r.kind.Custom == nil || finding.Path.Under("metadata") || r.liveSource == nil {
			r.refuse(r.desired, finding.Path, RefusedWrongType, withAdvice(finding.Cause))
		}
	}
	if len(checked.Undeclared) > 0 && r.refusesUnknownFields() {
		r.checkUnknownFields()
	}
	return nil
}

func (r *review) checkUnknownFields() {
	for _, path := range unknown.Fields(r.desired, r.liveAsRead, r.kind.Root) {
		// In a patch, a null only deletes.
		deletes := path.Get(r.desired, paths.After) == nil && r.liveSource != nil && r.request.Plan.Way != deployer.ServerSide
		// To ignore a field is the way to say that the cluster has it.
		if named, ignored := r.config.Name(path, r.desired); !ignored && !deletes {
			message := "unknown field"
			if advice := unknown.Advice(path, r.desired, r.kind.Root); advice != "" {
				message += ": " + advice
			}
			r.refuseNamed(named, RefusedUnknownField, message)
		}
	}
}

func (r *review) refusesUnknownFields() bool { return true }

func (r *review) checkNotes(notes []apply.Note) {
	for _, note := range notes {
		if note.Problem == apply.BadKeys {
			r.refuseNamed(note.Path, RefusedDuplicate, note.Message)
		}
	}
}

// withRecord returns the merged object with the annotation that a client-side
// apply adds, if the apply is known to be one.
func (r *review) withRecord() tree.Map {
	asked := r.differ.options.Mode == ClientSide || r.policy.Mode == ClientSide
	seen := r.request.Plan.Way == deployer.ClientSide && r.Live.Annotations()[object.LastAppliedAnnotation] != nil
	if !asked && !seen {
		return r.merged
	}
	return tree.With(r.merged, string(tree.AppendJSON(nil, r.desired)), "metadata", "annotations", object.LastAppliedAnnotation)
}

func (r *review) checkCustom() {
	request := custom.Request{Object: r.merged, Old: r.live.Canonical, Kind: r.kind.Custom, CEL: (*custom.CEL)(r.differ.options.CEL), Quotable: r.isQuotable}
	// Rules for the whole object may read its status.
	status := r.formStatus(r.Live)
	if status != nil && request.Old != nil {
		request.Old = tree.With(request.Old, status, "status")
	}
	if !r.kind.Custom.HasStatusSubresource && r.Desired.Root["status"] != nil {
		status = r.formStatus(r.Desired)
	}
	if status != nil {
		request.Object = tree.With(request.Object, status, "status")
	}
	verdict := custom.Object(request)
	r.refuseAll(verdict.Refusals)
	for _, skipped := range verdict.Unchecked {
		named, _ := r.config.Name(skipped.Path, r.merged)
		r.unchecked.add(WarnUnchecked, named, skipped.Message)
	}
}

// formStatus returns an object's status in canonical form, or nil if it has none that fits.
func (r *review) formStatus(obj object.Object) any {
	t, declared := r.kind.Root.Child("status")
	checked, err := canon.Check(obj.Root["status"], t)
	if err != nil || checked.Value == nil || !declared && !r.kind.Root.Def.Open {
		return nil
	}
	formed, _ := new(canon.Former).Form(checked.Value, nil, t)
	return formed
}

// isQuotable reports whether nothing is masked at or below a path, before or after.
func (r *review) isQuotable(path paths.Path) bool {
	masked := r.fullConfig.Masked(r.merged, nil, paths.After)
	return tree.Equal(path.Get(masked, paths.After), path.Get(r.merged, paths.After)) &&
		tree.Equal(r.fullConfig.Masked(r.live.Canonical, nil, paths.Before), r.live.Canonical)
}

func (r *review) checkImmutable() error {
	// With CEL, a custom kind's rules have given their own words.
	if r.liveSource == nil || r.plan.Anew || r.plan.Recreates || r.kind.Custom != nil && r.differ.options.CEL != nil {
		return nil
	}
	config, err := r.configFor(r.live.Canonical, r.merged)
	if err != nil {
		return err
	}
	outcome, status := config.Compare(r.live.Canonical, r.merged), r.liveStatus()
	refuses := func(path paths.Path) bool {
		return r.kind.Refuses != nil && r.kind.Refuses(path, r.merged, r.live.Canonical, status)
	}
	for _, d := range outcome.Changes {
		if d.Immutable || refuses(d.Path) {
			r.refuseNamed(d.Path, RefusedImmutable, "an update may not make this change: the object must be deleted and created again")
		}
	}
	for _, list := range slices.DeleteFunc(outcome.Reordered, func(list paths.Path) bool { return !refuses(list) }) {
		r.refuseNamed(list, RefusedImmutable, "an update may not reorder this list")
	}
	return nil
}
