package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const maxAnnotationBytes = 256 << 10

// validate judges the object by its own content. It never refuses a value that the
// server already holds.
func (w *write) validate() {
	w.checkPreconditions()
	w.checkBuiltinRules()
	if w.request.Kind.Custom != nil {
		w.checkCRDRules()
	}
	w.checkImmutable()
}

// judged returns the object that validation sees. A new one lacks what the server adds,
// since the rules are about what a client may send.
func (w *write) judged() tree.Map {
	if w.old() == nil {
		return w.response.Requested
	}
	return w.response.Object
}

// checkBuiltinRules applies the rules for metadata, and for built-in kinds.
func (w *write) checkBuiltinRules() {
	r := &w.request
	request := validate.Request{
		Object: w.withLastAppliedIfLarge(w.judged()), Old: w.old(), OldStatus: r.Live.Status(),
		OldIsTerminating: r.Live.Metadata["deletionTimestamp"] != nil, Release: w.server.Release, Violations: custom.Violations,
		CheckExpression: w.server.CEL.Check,
	}
	if !r.Kind.Inferred {
		request.Kind = r.Kind
	}
	if !r.FromGoType {
		request.Sent, request.OldSent = w.response.Merged, r.Live.AsRead
	}
	if r.Live.IsEarlier && r.Live.APIVersion != r.Manifest.APIVersion && r.Kind.Builtin {
		request.Old, request.OldStatus = nil, nil // its fields may mean something else
	}
	for _, refusal := range validate.Object(request) {
		if w.isDenied(refusal.Path) {
			continue // admission has named the cause, such as a LimitRange's default
		}
		if refusal.Reason != validate.TooNew || r.FieldValidation == Strict {
			w.refuseIn(w.judged(), refusal.Path, refusal.Reason, refusal.Message)
		}
	}
}

// withLastAppliedIfLarge adds the annotation that the client sends, if its size can matter.
func (w *write) withLastAppliedIfLarge(obj tree.Map) tree.Map {
	r := &w.request
	if !r.setsLastApplied() || r.lastAppliedSurelyFits(obj) {
		return obj
	}
	text, err := r.nextLastApplied()
	if w.fail(err); r.LastApplied == SetLastApplied {
		return withLastApplied(obj, text)
	}
	if len(text) > maxAnnotationBytes {
		w.skip(nil, "the manifest is too large for a client-side apply, and nothing tells how it is applied")
	}
	return obj
}

// lastAppliedSurelyFits spares most objects the cost of encoding it.
func (r *Request) lastAppliedSurelyFits(obj tree.Map) bool {
	if r.Manifest.FromCluster() || r.Manifest.Root["status"] != nil {
		return false // it would hold more than was measured
	}
	most := canon.MaxExpansion * r.Manifest.Checked.Bytes
	for key, value := range tree.GetMap(obj, "metadata", "annotations") {
		most += len(key) + len(tree.GetString(value))
	}
	return most < maxAnnotationBytes/2
}

// checkCRDRules applies the constraints and CEL rules of the kind's CRD.
func (w *write) checkCRDRules() {
	r := &w.request
	request := custom.Request{Object: w.judged(), Old: w.old(), Kind: r.Kind.Custom, CEL: w.server.CEL}
	// Rules for the whole object may read its status.
	var status any
	if w.old() != nil {
		if status = canonicalStatus(r.Live.Object, r.Kind); status != nil {
			request.Old = tree.With(request.Old, status, "status")
		}
	}
	if !r.Kind.Custom.HasStatusSubresource && r.Manifest.Root["status"] != nil {
		status = canonicalStatus(*r.Manifest.Object, r.Kind)
	}
	if status != nil {
		request.Object = tree.With(request.Object, status, "status")
	}
	request.Quotable = r.Observer.Quotable(request.Old, request.Object)
	verdict := custom.Object(request)
	for _, refusal := range verdict.Refusals {
		w.refuseIn(request.Object, refusal.Path, refusal.Reason, refusal.Message)
	}
	for _, skipped := range verdict.Unchecked {
		w.skipIn(request.Object, skipped.Path, skipped.Message)
	}
}

// canonicalStatus returns nil if the object has no status that fits its kind.
func canonicalStatus(obj object.Object, kind *catalog.Kind) any {
	t, declared := kind.Root.Child("status")
	checked, err := canon.Check(obj.Root["status"], t)
	if err != nil || checked.Value == nil || !declared && !kind.Root.Def.Open {
		return nil
	}
	formed, _ := new(canon.Canonicalizer).Form(checked.Value, nil, t)
	return formed
}

func (w *write) checkImmutable() {
	r, next := &w.request, w.response.Object
	// With CEL, a custom kind's rules have given their own words.
	if w.old() == nil || tree.SameMap(w.old(), next) || (r.Kind.Custom != nil && w.server.CEL != nil) || (r.Kind.Custom == nil && r.Kind.Refuses == nil) {
		return
	}
	changes, err := r.Observer.Changes(w.old(), next)
	w.fail(err)
	for _, change := range changes {
		switch {
		case !w.server.IsImmutable(r.Kind, change, next, r.Live):
		case change.Reorders:
			w.refuse(change.Path, Immutable, "an update may not reorder this list")
		default:
			w.refuse(change.Path, Immutable, "an update may not make this change: the object must be deleted and created again")
		}
	}
}

// IsImmutable reports whether the server refuses to update live to next, for one of the changes.
func (s *Server) IsImmutable(kind *catalog.Kind, change Change, next tree.Map, live *Live) bool {
	return change.Frozen || (kind.Refuses != nil && kind.Refuses(change.Path, next, live.Canonical, live.Status(), s.Release))
}
