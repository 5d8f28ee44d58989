package merge

import (
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// listWithDuplicates follows what the patch does when a merge key repeats, as
// with 53/TCP and 53/UDP: kubectl pairs the items of one key from the last to
// the first, and the server applies every patch to the first.
func (s *strategic) listWithDuplicates(want, had, have indexed, live any, t *catalog.Type) any {
	wantGroups, hadGroups, haveGroups := want.groups(), had.groups(), have.groups()
	group := func(groups [][]any, position int) []any {
		if position == paths.Absent {
			return nil
		}
		return groups[position]
	}
	patched := !slices.Equal(want.IDs, have.IDs)
	var ours []placed
	adds := false
	for i, wanted := range wantGroups {
		if wanted == nil {
			continue
		}
		position := have.Find(want.IDs[i])
		merged, changed := s.mergeGroup(wanted, group(hadGroups, had.Find(want.IDs[i])), group(haveGroups, position), t)
		patched, adds = patched || changed, adds || (changed && merged != nil)
		for _, item := range merged {
			ours = append(ours, placed{item, position})
		}
	}
	if !patched {
		return live
	}
	merged := interleave(ours, want, had, have, t)
	if t.MergeKey == nil && adds {
		merged = slices.CompactFunc(merged, tree.Same) // adding to a list of scalars removes its repeats
	}
	return listOrSame(merged, live)
}

// mergeGroup merges the items of the list type t that share one key, and reports
// whether kubectl would send a patch for them.
func (s *strategic) mergeGroup(wanted, recorded, live []any, t *catalog.Type) (merged []any, patched bool) {
	wiped := len(recorded) > len(wanted) // a deletion takes every item of its key
	if t.MergeKey == nil {
		switch {
		case wiped:
			return nil, true
		case len(wanted) > len(live):
			return wanted, true
		}
		return live, false
	}
	removals, settings, last := s.groupPatch(wanted, recorded, live, t.Elem)
	if len(removals) == 0 {
		if wiped {
			return nil, true // the fields to set are merged into the delete directive, and lost
		}
		if len(settings) == 0 {
			return live, false
		}
		removals = []tree.Map{{}}
	}
	if merged = slices.Clone(live); wiped || len(live) == 0 {
		merged = []any{tree.Map{t.MergeKey[0]: tree.Get(wanted[0], t.MergeKey...)}}
	}
	item := *t.Elem
	item.RetainKeys = false
	maps.Copy(removals[0], settings)
	for _, patch := range removals {
		merged[0], last = s.object(patch, last, tree.GetMap(merged[0]), &item), nil
	}
	return merged, true
}

// groupPatch returns kubectl's patch for the items of one key: each item's removed
// fields as nulls, the fields to set, and their last-applied values.
func (s *strategic) groupPatch(wanted, recorded, live []any, t *catalog.Type) (removals []tree.Map, settings, last tree.Map) {
	fromEnd := func(items []any, n int) tree.Map {
		if n < len(items) {
			return tree.GetMap(items[len(items)-1-n])
		}
		return nil
	}
	settings, last = tree.Map{}, tree.Map{}
	for n := range wanted {
		want, had, have := fromEnd(wanted, n), fromEnd(recorded, n), fromEnd(live, n)
		removed := tree.Map{}
		for key := range had {
			if _, kept := want[key]; !kept {
				removed[key] = nil
			}
		}
		if len(removed) > 0 {
			removals = append(removals, removed)
		}
		for key, v := range want {
			if child := t.Field(key); !tree.Same(s.value(v, had[key], have[key], child), have[key]) {
				settings[key], last[key] = v, had[key]
			}
		}
	}
	return removals, settings, last
}
