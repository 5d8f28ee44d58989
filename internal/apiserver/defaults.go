package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/tree"
)

// fillDefaults puts the merged object in canonical form.
func (w *write) fillDefaults() {
	like := w.request.Like
	if like == nil {
		like = w.old()
	}
	w.response.Requested, w.response.Findings = w.canonical(w.response.Merged, like)
}

// prepare runs the kind's strategy: what the server adds to a new object, and what an
// update keeps of the old one.
func (w *write) prepare() {
	kind, live, requested := w.request.Kind, w.request.Live, w.response.Requested
	prepared := requested
	switch {
	case live.Canonical == nil && kind.Create != nil:
		prepared = kind.Create(requested)
	case live.TakesMerge() && kind.Update != nil && !tree.SameMap(requested, live.Canonical):
		prepared = kind.Update(requested, live.Canonical, live.Status())
	}
	if !tree.SameMap(prepared, requested) {
		prepared, _ = w.canonical(prepared, live.Canonical)
	}
	w.response.Object = prepared
}

func (w *write) canonical(obj, like tree.Map) (tree.Map, []canon.Finding) {
	former := canon.Former{Accepted: w.request.Live.Accepted, DropsUndeclared: w.request.FieldValidation == Ignore}
	formed, findings := former.Object(obj, like, w.request.Kind.Root)
	w.fail(former.Err())
	return formed, findings
}
