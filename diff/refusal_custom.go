package diff

import (
	"sync"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/custom"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// CEL evaluates the CEL rules of CRDs. Package diff/cel makes one.
type CEL custom.CEL

// checkCustom applies the constraints and rules of the kind's CRD.
func (r *review) checkCustom() {
	request := custom.Request{Object: r.merged, Old: r.old, Kind: r.kind.Custom, CEL: (*custom.CEL)(r.differ.options.CEL)}
	// Rules for the whole object may read its status.
	var status any
	if r.old != nil {
		if status = r.formStatus(r.Live); status != nil {
			request.Old = tree.With(r.old, status, "status")
		}
	}
	if !r.kind.Custom.HasStatusSubresource && r.Desired.Root["status"] != nil {
		status = r.formStatus(r.Desired)
	}
	if status != nil {
		request.Object = tree.With(r.merged, status, "status")
	}
	request.Quotable = r.quotable(request.Old, request.Object)
	verdict := custom.Object(request)
	for _, refusal := range verdict.Refusals {
		r.refuse(request.Object, refusal.Path, RefusalReason(refusal.Reason), refusal.Message)
	}
	for _, skipped := range verdict.Unchecked {
		named, _ := r.config.Name(skipped.Path, request.Object)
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

// quotable tells where nothing is masked. A message that a rule computes from a
// masked value may hold any part of it in any spelling, so no search would find it.
func (r *review) quotable(old, next tree.Map) func(paths.Path) bool {
	masked := sync.OnceValues(func() (after tree.Map, oldHasSecrets bool) {
		before, after := r.conceal.secrets.Objects(r.fullConfig.Masked(old, nil, paths.Before), r.fullConfig.Masked(next, nil, paths.After))
		return after, !tree.Equal(before, old)
	})
	return func(path paths.Path) bool {
		after, oldHasSecrets := masked()
		return !oldHasSecrets && tree.Equal(path.Get(after, paths.After), path.Get(next, paths.After))
	}
}

// checkNulls finds the nulls that a server-side apply leaves in a custom resource.
// Any other request has them dropped as it is decoded.
func (r *review) checkNulls(path paths.Path, merged any, t *catalog.Type) {
	for i, item := range tree.GetList(merged) {
		r.checkNulls(append(path, paths.Item(i)), item, t.Item())
	}
	for key, v := range tree.GetMap(merged) {
		switch child, _ := t.Child(key); {
		case key == "metadata" && child.Form == catalog.Struct && child.Def.GoType != "", child.Form == catalog.Any:
		case v != nil:
			r.checkNulls(append(path, paths.Field(key)), v, child)
		case !child.Nullable && !child.OrAny && child.Default == nil:
			r.refuse(r.merged, append(path, paths.Field(key)), RefusedWrongType,
				"server-side apply would leave null here, as written or after removing the last field, and the CRD does not allow null")
		}
	}
}
