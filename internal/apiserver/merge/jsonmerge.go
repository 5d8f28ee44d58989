package merge

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

// JSONMerge merges as kubectl apply does for a custom resource: like Strategic,
// but every list is replaced whole. last may be nil, and is unchecked.
//
// untouched, which may be nil, reports whether nobody has written the list
// under keys since the last apply. If the manifest has not changed it either,
// what the live list has in addition can only be defaults, and it is kept.
func JSONMerge(in Input, last tree.Map, untouched func(keys []string) bool) Outcome {
	m := jsonMerger{untouched: untouched}
	// A custom resource's metadata is an ObjectMeta too, which drops empty annotations.
	desired := in.Desired
	if tree.Get(in.Live, "metadata", "annotations") == nil && tree.IsZero(tree.Get(desired, "metadata", "annotations")) {
		desired = tree.Without(desired, "metadata", "annotations")
	}
	return Outcome{Merged: m.object(desired, last, in.Live)}
}

type jsonMerger struct {
	untouched func(keys []string) bool
	keys      []string // the current path, tracked only if untouched is set
}

func (m *jsonMerger) object(desired, last, live tree.Map) tree.Map {
	edit := tree.Edit{Map: live}
	for key, want := range desired {
		have, had := live[key], last[key]
		if want == nil {
			// A null goes into the patch only where it differs from the last manifest.
			if _, recorded := last[key]; had != nil || !recorded {
				edit.Delete(key)
			}
			continue
		}
		if tree.Same(want, have) {
			continue
		}
		if m.untouched != nil {
			m.keys = append(m.keys, key)
		}
		if merged := m.value(want, had, have); !tree.Same(merged, have) {
			edit.Set(key, merged)
		}
		if m.untouched != nil {
			m.keys = m.keys[:len(m.keys)-1]
		}
	}
	if !tree.SameMap(desired, last) {
		deleteAllBut(&edit, last, desired)
	}
	return edit.Map
}

func (m *jsonMerger) value(desired, last, live any) any {
	switch want := desired.(type) {
	case tree.Map:
		have, isMap := live.(tree.Map)
		merged := m.object(want, tree.GetMap(last), have)
		switch {
		case isMap || merged != nil:
			return merged
		case len(want) > 0 && tree.Equal(desired, last):
			return live // it holds only nulls, none of which is sent
		}
		return tree.Map{}
	case []any:
		if tree.Equal(desired, live) || (m.untouched != nil && tree.Equal(desired, last) && contains(live, desired) && m.untouched(m.keys)) {
			return live
		}
		return WithoutNulls(desired)
	}
	return desired
}

// contains reports whether whole has all that part has, item for item.
func contains(whole, part any) bool {
	switch part := part.(type) {
	case tree.Map:
		fields, isMap := whole.(tree.Map)
		for key, child := range part {
			if child != nil && !contains(fields[key], child) {
				return false
			}
		}
		return isMap
	case []any:
		items, isList := whole.([]any)
		return isList && slices.EqualFunc(items, part, contains)
	}
	return tree.Same(whole, part)
}
