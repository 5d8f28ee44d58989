package apiserver

import (
	"maps"
	"math"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/gated"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// fillDefaults puts the merged object in canonical form.
func (w *write) fillDefaults() {
	like := w.request.Like
	if like == nil {
		like = w.old()
	}
	r, merged := &w.request, w.response.Merged
	// The result of a merge is converted to its Go type, and is not decoded.
	if r.Kind.Builtin && (r.Verb == Apply || r.Verb == StrategicMergePatch && r.Live.TakesMerge()) {
		merged = tree.GetMap(mapFields(merged, like, r.Kind.Root, wrapInt32))
	}
	w.response.Requested, w.response.Findings = w.canonical(merged, like)
}

// mapFields passes the value of each field through change, except in what v shares with done.
func mapFields(v, done any, t *catalog.Type, change func(parent *catalog.Type, key string, v any) any) any {
	if !tree.IsContainer(v) || t.Custom || tree.Same(v, done) {
		return v
	}
	if fields, isMap := v.(tree.Map); isMap {
		return tree.MapValues(fields, func(key string, child any) any {
			return mapFields(change(t, key, child), tree.Get(done, key), t.Field(key), change)
		})
	}
	return tree.MapItems(v, func(i int, item any) any {
		return mapFields(item, paths.Path{paths.Item(i)}.Get(done, paths.Before), t.Item(), change)
	})
}

// wrapInt32 cuts a number that is too large for its field, as a conversion does without an error.
func wrapInt32(parent *catalog.Type, key string, v any) any {
	switch n, _ := v.(int64); {
	case tree.GetList(v) != nil && parent.Field(key).Item().Form == catalog.Int:
		return tree.MapItems(v, func(_ int, item any) any { return wrapInt32(parent, key, item) })
	case (n < math.MinInt32 || n > math.MaxInt32) && parent.Field(key).Form != catalog.IntOrString && validate.IsInt32(parent, key):
		return int64(int32(n)) //nolint:gosec // the overflow is the point
	}
	return v
}

// dropDisabled takes out what the release does not store. The field manager has seen it.
func (w *write) dropDisabled() {
	r := w.request
	w.response.Decoded = w.response.Requested
	kept, findings := w.server.DropDisabled(r.Kind, w.response.Decoded, w.old(), r.FieldValidation)
	if len(findings) == 0 {
		return
	}
	w.response.Requested, _ = w.canonical(kept, w.old())
	w.response.Findings = append(w.response.Findings, findings...)
	for _, finding := range findings {
		if finding.Problem == canon.Undeclared && r.Until != Predict {
			w.refuseIn(w.response.Decoded, finding.Path, UnknownField, finding.Cause.Error())
		}
	}
}

// DropDisabled returns a canonical object less the fields whose feature gate is known to be off,
// unless old uses the feature, and a finding for each. old may be nil.
func (s *Server) DropDisabled(kind *catalog.Kind, obj, old tree.Map, validation FieldValidation) (tree.Map, []canon.Finding) {
	if !kind.Builtin || !s.Release.KnowsGates() {
		return obj, nil
	}
	return gated.Drop(gated.Request{Object: obj, Old: old, Root: kind.Root, Release: s.Release, RefusesTooNew: validation == Strict})
}

// prepare runs the kind's strategy: what the server adds to a new object, and what an
// update keeps of the old one.
func (w *write) prepare() {
	kind, live, requested := w.request.Kind, w.request.Live, w.response.Requested
	prepared := requested
	if kind.GatedDefault != nil && !live.IsEarlier {
		prepared = kind.GatedDefault(prepared, live.Canonical, w.server.Release)
	}
	switch {
	case live.Canonical == nil && kind.Create != nil:
		prepared = kind.Create(prepared)
	case live.TakesMerge() && kind.Update != nil && !tree.SameMap(requested, live.Canonical):
		prepared = kind.Update(prepared, live.Canonical)
	}
	if like := live.Canonical; !tree.SameMap(prepared, requested) {
		if like == nil {
			like = requested
		}
		prepared, _ = w.canonical(prepared, like)
	}
	w.response.Object = prepared
}

func (w *write) canonical(obj, like tree.Map) (tree.Map, []canon.Finding) {
	canonicalizer := canon.Canonicalizer{Accepted: w.accepted(), DropsUndeclared: w.request.FieldValidation == Ignore}
	formed, findings := canonicalizer.Object(obj, like, w.request.Kind.Root)
	w.fail(canonicalizer.Err())
	return formed, findings
}

// accepted returns the undeclared fields that the server stores: those that the live object
// has, and the manifest's that only a later release has removed.
func (w *write) accepted() canon.FieldSet {
	accepted := w.request.Live.Accepted
	if w.request.Manifest == nil {
		return accepted
	}
	for field := range w.request.Manifest.Checked.Undeclared {
		if !accepted[field] && validate.HadField(field.Parent, field.Name, w.server.Release) {
			more := canon.FieldSet{field: true}
			maps.Copy(more, accepted)
			accepted = more
		}
	}
	return accepted
}
