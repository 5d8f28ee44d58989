package merge

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// indexed is a list with its index.
type indexed struct {
	items []any
	catalog.Index
}

// at returns the first item with this identity, or nil.
func (l indexed) at(id catalog.Identity) any {
	if i := l.Find(id); i != paths.Absent {
		return l.items[i]
	}
	return nil
}

func (l indexed) lacksKey(t *catalog.Type) bool {
	for i, id := range l.IDs {
		if id.IsZero() {
			if _, has := tree.GetMap(l.items[i])[t.MergeKey[0]]; !has {
				return true
			}
		}
	}
	return false
}

// groups returns the items of each identity, at the position of the first.
func (l indexed) groups() [][]any {
	groups := make([][]any, len(l.items))
	for i, item := range l.items {
		first := l.Find(l.IDs[i])
		groups[first] = append(groups[first], item)
	}
	return groups
}

// placed is an item of the merged list and its position in the live one.
type placed struct {
	item     any
	position int
}

func (s *strategic) list(desired, last []any, live any, t *catalog.Type) any {
	var buffers [3][catalog.ShortList]catalog.Identity
	liveItems := tree.GetList(live)
	want := indexed{desired, t.Index(desired, t.MergeKey, buffers[0][:])}
	have := indexed{liveItems, t.Index(liveItems, t.MergeKey, buffers[1][:])}
	had := want
	if len(last) != len(desired) || (len(last) > 0 && &last[0] != &desired[0]) {
		had = indexed{last, t.Index(last, t.MergeKey, buffers[2][:])}
	}
	// A server stores an empty name as none, so even a manifest that has every key may not merge.
	if t.MergeKey != nil && (want.lacksKey(t) || have.lacksKey(t) || had.lacksKey(t)) {
		s.BadKeys = true
	}
	if t.MergeKey == nil && isSortedCopy(desired, liveItems) && !slices.ContainsFunc(had.IDs, func(id catalog.Identity) bool { return !want.Has(id) }) {
		return live
	}
	if want.HasDuplicates || have.HasDuplicates || had.HasDuplicates {
		s.MaySkip = true
		if !s.asIntended {
			return s.listWithDuplicates(want, had, have, live, t)
		}
		for _, list := range []*indexed{&want, &had, &have} {
			list.Index = t.Index(list.items, t.Keys, nil).Numbered()
		}
	}
	if slices.Equal(want.IDs, have.IDs) {
		return tree.MapItems(live, func(i int, item any) any {
			return s.value(desired[i], had.at(want.IDs[i]), item, t.Elem)
		})
	}

	ours := make([]placed, len(desired))
	for i, id := range want.IDs {
		ours[i] = placed{desired[i], have.Find(id)}
		if ours[i].position != paths.Absent {
			ours[i].item = s.value(desired[i], had.at(id), liveItems[ours[i].position], t.Elem)
		}
	}
	return listOrSame(interleave(ours, want, had, have, t), live)
}

// isSortedCopy reports whether desired is live in sorted order. kubectl sorts a
// live list of strings before it looks for a new order, and then sees none.
func isSortedCopy(desired, live []any) bool {
	byText := func(a, b any) int { return strings.Compare(tree.GetString(a), tree.GetString(b)) }
	return len(desired) == len(live) && slices.IsSortedFunc(desired, byText) &&
		slices.EqualFunc(desired, slices.SortedFunc(slices.Values(live), byText), tree.Same)
}

// interleave adds the live items that neither the manifest nor the last one
// names. Each goes before the next of ours that it came before in the live list.
func interleave(ours []placed, want, had, have indexed, t *catalog.Type) []any {
	var theirs []placed
	removed := 0
	for i, id := range have.IDs {
		switch {
		case want.Has(id):
		case had.Has(id):
			removed++
		default:
			theirs = append(theirs, placed{have.items[i], have.Find(id)})
		}
	}
	slices.SortStableFunc(theirs, func(a, b placed) int { return a.position - b.position })

	out := make([]any, 0, len(ours)+len(theirs))
	for _, next := range ours {
		// The server edits the live list in place, so a new item that reuses a removed item's
		// slot sorts as if it had been last.
		if next.position == paths.Absent && removed > 0 && t.MergeKey != nil {
			next.position = len(have.items)
			removed--
		}
		for len(theirs) > 0 && theirs[0].position < next.position {
			out, theirs = append(out, theirs[0].item), theirs[1:]
		}
		out = append(out, next.item)
	}
	for _, next := range theirs {
		out = append(out, next.item)
	}
	return out
}
