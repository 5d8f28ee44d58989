package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// listWithDuplicates follows what the patch does when a merge key repeats, as
// with 53/TCP and 53/UDP: kubectl pairs the items of one key in the order of its
// sort, and the server applies every patch to the first.
func (s *strategic) listWithDuplicates(want, had, have indexed, live any, t *catalog.Type) any {
	wantGroups, hadGroups, haveGroups, stored := want.paired(t), had.paired(t), have.paired(t), have.groups()
	group := func(groups [][]any, position int) []any {
		if position == paths.Absent {
			return nil
		}
		return groups[position]
	}
	patched := !slices.Equal(want.IDs, have.IDs)
	var ours []placed
	adds, unmatched := false, want.IDs
	for i, wanted := range wantGroups {
		if wanted == nil {
			continue
		}
		position := have.Find(want.IDs[i])
		patch := s.groupPatch(wanted, group(hadGroups, had.Find(want.IDs[i])), group(haveGroups, position), t.Elem)
		// The patch has the items of one key side by side, and is refused unless the manifest has them in that order.
		for n := 0; n < patch.sent && len(have.items) > 0 && !s.BadKeys; n++ {
			at := slices.Index(unmatched, want.IDs[i])
			unmatched, s.BadKeys = unmatched[at+1:], at < 0
		}
		merged, changed := s.mergeGroup(wanted, group(stored, position), patch, t)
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
func (s *strategic) mergeGroup(wanted, live []any, patch groupPatch, t *catalog.Type) (merged []any, patched bool) {
	removals, settings, last, wiped := patch.removals, patch.settings, patch.last, patch.wipes
	if t.MergeKey == nil {
		switch {
		case wiped:
			return nil, true
		case len(wanted) > len(live):
			return wanted, true
		}
		return live, false
	}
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
	for _, removal := range removals {
		merged[0], last = s.object(removal, last, tree.GetMap(merged[0]), &item), nil
	}
	return merged, true
}

// groupPatch is kubectl's patch for the items of one key.
type groupPatch struct {
	// removals has each item's removed fields as nulls.
	removals []tree.Map
	// settings has the fields to set, and last their last-applied values.
	settings, last tree.Map
	// sent counts the items that have a field to set.
	sent int
	// wipes says that an item is deleted, which takes every item of its key.
	wipes bool
}

func (s *strategic) groupPatch(wanted, recorded, live []any, t *catalog.Type) groupPatch {
	patch := groupPatch{settings: tree.Map{}, last: tree.Map{}, wipes: len(recorded) > len(wanted)}
	for n, item := range wanted {
		at := paths.Path{paths.Item(n)}
		want, had, have := tree.GetMap(item), tree.GetMap(at.Get(recorded, paths.Before)), tree.GetMap(at.Get(live, paths.Before))
		removed, isSent := tree.Map{}, false
		for key := range had {
			if _, kept := want[key]; !kept {
				removed[key] = nil
			}
		}
		if len(removed) > 0 {
			patch.removals = append(patch.removals, removed)
		}
		for key, v := range want {
			if child := t.Field(key); !tree.Same(s.value(v, had[key], have[key], child), have[key]) {
				patch.settings[key], patch.last[key], isSent = v, had[key], true
			}
		}
		if isSent {
			patch.sent++
		}
	}
	return patch
}

// paired is groups in the order in which kubectl pairs items. It sorts them by key, and takes
// each for less than its equal, which reverses the groups of a short list and mixes those of a long one.
func (l indexed) paired(t *catalog.Type) [][]any {
	order, keys := make([]int, len(l.items)), make([]string, len(l.items))
	for i, item := range l.items {
		order[i], keys[i] = i, fmt.Sprint(tree.Get(item, t.MergeKey...))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(strings.Compare(keys[a], keys[b]), -1) })
	groups := make([][]any, len(l.items))
	for _, i := range order {
		first := l.Find(l.IDs[i])
		groups[first] = append(groups[first], l.items[i])
	}
	return groups
}
