package merge

import (
	"cmp"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Strategic merges as kubectl apply does for a built-in kind: it removes what
// last has and the manifest lacks, and sets what the manifest has. last may be
// nil, and is unchecked.
func Strategic(in Input, last tree.Map) Outcome {
	s := strategic{state{asIntended: in.AsIntended}}
	s.Merged = s.object(in.Desired, last, in.Live, in.Type)
	return s.Outcome
}

// AsKubectlSends returns a manifest as the client-side merges take it. kubectl adds
// last-applied to it, so its annotations are never absent or removed as a whole, and it
// reads a null annotation as "".
func AsKubectlSends(desired tree.Map) tree.Map {
	annotations := tree.GetMap(desired, "metadata", "annotations")
	if annotations == nil {
		annotations = noAnnotations
	}
	return tree.With(desired, tree.MapValues(annotations, func(_ string, v any) any { return cmp.Or(v, "") }), "metadata", "annotations")
}

var noAnnotations = tree.Map{}

type strategic struct {
	state
}

func (s *strategic) value(desired, last, live any, t *catalog.Type) any {
	if last != nil && t.Form != catalog.Any && !t.OrAny && tree.IsContainer(desired) && tree.Describe(last) != tree.Describe(desired) {
		s.BadRecord = true
	}
	switch want := desired.(type) {
	case tree.Map:
		have, ok := live.(tree.Map)
		switch {
		case !ok:
			return WithoutNulls(desired)
		case !t.PatchReplace:
			return s.object(want, tree.GetMap(last), have, t)
		}
	case []any:
		switch _, ok := live.([]any); {
		case !ok:
			return WithoutNulls(desired)
		case t.PatchMerge:
			return s.list(want, tree.GetList(last), live, t)
		}
	}
	return reuse(desired, live)
}

func (s *strategic) object(desired, last, live tree.Map, t *catalog.Type) tree.Map {
	edit := tree.Edit{Map: live}
	unchanged := tree.SameMap(desired, last)
	retains := false
	for key, want := range desired {
		retains = retains || (t.RetainKeys && want != nil)
		have := live[key]
		if tree.Same(want, have) {
			continue
		}
		if want == nil {
			edit.Delete(key)
			continue
		}
		had := want
		if !unchanged {
			had = last[key]
		}
		child := t.Field(key)
		if have == nil && child.ZeroIsUnset && child.Default == nil && tree.IsContainer(want) && tree.IsZero(want) {
			continue // the server would drop it again
		}
		if merged := s.value(want, had, have, child); !tree.Same(merged, have) {
			edit.Set(key, merged)
		}
	}
	switch {
	case retains:
		deleteAllBut(&edit, live, desired)
	case !unchanged:
		deleteAllBut(&edit, last, desired)
	}
	return s.settleAliases(edit.Map, desired, t, func(keys ...string) bool { return tree.Get(last, keys...) != nil })
}

// deleteAllBut deletes each key of candidates that kept lacks.
func deleteAllBut(edit *tree.Edit, candidates, kept tree.Map) {
	for key := range candidates {
		if _, ok := kept[key]; !ok {
			edit.Delete(key)
		}
	}
}

// WithoutNulls drops null members at every level, as a patch does in a value
// that is new.
func WithoutNulls(v any) any {
	m, isMap := v.(tree.Map)
	if !isMap {
		return tree.MapItems(v, func(_ int, item any) any { return WithoutNulls(item) })
	}
	return tree.MapValues(m, func(_ string, child any) any {
		if child == nil {
			return tree.Removed
		}
		return WithoutNulls(child)
	})
}
