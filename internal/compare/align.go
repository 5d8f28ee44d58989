package compare

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// alignment says which items of two lists are the same item. It decides only
// how a difference is described: paired items are still compared in full.
type alignment struct {
	items [2][]any
	// partner holds each item's index on the other side, paths.Absent or skipped.
	partner [2][]int
	// keys identify the items; nil if they were paired by content.
	keys     []string
	repeated map[catalog.Identity]bool
}

// skipped is the partner of an item that a rule ignores.
const skipped = -2

var nameKey = []string{"name"}

// align takes time in proportion to the size of the lists.
func (c *Config) align(before, after []any, at place) alignment {
	partners := slices.Repeat([]int{paths.Absent}, len(before)+len(after))
	a := alignment{items: [2][]any{before, after}, partner: [2][]int{partners[:len(before)], partners[len(before):]}}
	if at.rules.ReachesInside() {
		for of, items := range a.items {
			for i, item := range items {
				if at.rules.Skips(at.typ, rules.Only(paths.Side(of), i, item)) != nil {
					a.partner[of][i] = skipped
				}
			}
		}
	}
	if a.byKeys(at) {
		return a
	}
	// A rule that names an index must not change which items are paired, or a
	// path pasted from a report would move the change that it names.
	at.claims, at.rules = ownership.Claims{}, at.rules.WithoutIndexes()
	var entries [2][]entry
	for of, items := range a.items {
		entries[of] = make([]entry, 0, len(items))
		for i, item := range items {
			if a.partner[of][i] != skipped {
				entries[of] = append(entries[of], entry{i, c.fingerprint(item, at.item(rules.Only(paths.Side(of), i, item)))})
			}
		}
	}
	if at.typ.IsSet || at.typ.Unordered || c.unordered(at) != nil {
		a.asSets(entries[paths.Before], entries[paths.After])
	} else {
		a.asSequences(entries[paths.Before], entries[paths.After])
	}
	return a
}

func (a *alignment) pair(i, j int) {
	a.partner[paths.Before][i], a.partner[paths.After][j] = j, i
}

func (a *alignment) inOrder() bool {
	last := paths.Absent
	for _, i := range a.partner[paths.After] {
		if i >= 0 && i < last {
			return false
		}
		last = max(last, i)
	}
	return true
}

// byKeys pairs by the type's keys or, failing those, by name if every item has a unique one.
func (a *alignment) byKeys(at place) bool {
	keys, declared := at.typ.Keys, true
	if len(keys) == 0 {
		keys, declared = nameKey, false
	}
	if at.secrecy == object.Secret || at.rules.TouchesKeys(keys) {
		return false
	}
	var buffers [2][catalog.ShortList]catalog.Identity
	before, after := at.typ.Index(a.items[paths.Before], keys, buffers[0][:]), at.typ.Index(a.items[paths.After], keys, buffers[1][:])
	if !declared && (before.HasDuplicates || after.HasDuplicates ||
		slices.ContainsFunc(before.IDs, catalog.Identity.IsZero) || slices.ContainsFunc(after.IDs, catalog.Identity.IsZero)) {
		return false
	}
	a.keys = keys
	a.noteRepeats(before)
	a.noteRepeats(after)
	before, after = before.Numbered(), after.Numbered()
	for j, id := range after.IDs {
		if i := before.Find(id); i != paths.Absent && a.partner[paths.Before][i] != skipped && a.partner[paths.After][j] != skipped {
			a.pair(i, j)
		}
	}
	return true
}

func (a *alignment) noteRepeats(index catalog.Index) {
	if !index.HasDuplicates {
		return
	}
	if a.repeated == nil {
		a.repeated = map[catalog.Identity]bool{}
	}
	for i, id := range index.IDs {
		if index.Find(id) != i {
			a.repeated[id] = true
		}
	}
}

type entry struct {
	index       int
	fingerprint uint64
}

// queues holds, for each fingerprint, the positions that have it, in order.
type queues map[uint64][]int

func queuesOf(entries []entry) queues {
	q := make(queues, len(entries))
	for position, e := range entries {
		q[e.fingerprint] = append(q[e.fingerprint], position)
	}
	return q
}

// take removes and returns the first position that is at least from.
func (q queues) take(fingerprint uint64, from int) (int, bool) {
	queue := q[fingerprint]
	skip, _ := slices.BinarySearch(queue, from)
	if skip == len(queue) {
		return 0, false
	}
	q[fingerprint] = queue[skip+1:]
	return queue[skip], true
}

// trim pairs the equal items at both ends, and returns what lies between.
func (a *alignment) trim(before, after []entry) (restBefore, restAfter []entry) {
	for len(before) > 0 && len(after) > 0 && before[0].fingerprint == after[0].fingerprint {
		a.pair(before[0].index, after[0].index)
		before, after = before[1:], after[1:]
	}
	for i, j := len(before)-1, len(after)-1; i >= 0 && j >= 0 && before[i].fingerprint == after[j].fingerprint; i, j = i-1, j-1 {
		a.pair(before[i].index, after[j].index)
		before, after = before[:i], after[:j]
	}
	return before, after
}

func (a *alignment) zip(before, after []entry) {
	for n := range min(len(before), len(after)) {
		a.pair(before[n].index, after[n].index)
	}
}

// asSequences pairs equal items in order, and those between them by position.
func (a *alignment) asSequences(before, after []entry) {
	if before, after = a.trim(before, after); len(before) == 0 || len(after) == 0 || len(before)+len(after) == 2 {
		a.zip(before, after)
		return
	}
	waiting := queuesOf(before)
	gapBefore, gapAfter := 0, 0
	for j, e := range after {
		if i, found := waiting.take(e.fingerprint, gapBefore); found {
			a.zip(before[gapBefore:i], after[gapAfter:j])
			a.pair(before[i].index, e.index)
			gapBefore, gapAfter = i+1, j+1
		}
	}
	a.zip(before[gapBefore:], after[gapAfter:])
}

// maxSimilarityPairs bounds the quadratic search that pairs edited items.
const maxSimilarityPairs = 256

// asSets pairs equal items anywhere, then edited ones with what they most resemble.
func (a *alignment) asSets(before, after []entry) {
	if before, after = a.trim(before, after); len(before) == 0 || len(after) == 0 {
		return
	}
	waiting := queuesOf(before)
	for _, e := range after {
		if i, found := waiting.take(e.fingerprint, 0); found {
			a.pair(before[i].index, e.index)
		}
	}
	before = slices.DeleteFunc(before, func(e entry) bool { return a.partner[paths.Before][e.index] >= 0 })
	after = slices.DeleteFunc(after, func(e entry) bool { return a.partner[paths.After][e.index] >= 0 })
	if len(before)*len(after) > maxSimilarityPairs {
		a.zip(before, after)
		return
	}
	type candidate struct{ i, j, shared int }
	var candidates []candidate
	for _, old := range before {
		for _, next := range after {
			if shared := sharedValues(a.items[paths.Before][old.index], a.items[paths.After][next.index]); shared > 0 {
				candidates = append(candidates, candidate{old.index, next.index, shared})
			}
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return y.shared - x.shared })
	for _, c := range candidates {
		if a.partner[paths.Before][c.i] < 0 && a.partner[paths.After][c.j] < 0 {
			a.pair(c.i, c.j)
		}
	}
}

// sharedValues counts the scalars that a and b have in the same place.
func sharedValues(a, b any) int {
	shared := 0
	switch a := a.(type) {
	case tree.Map:
		for key, child := range a {
			shared += sharedValues(child, tree.Get(b, key))
		}
	case []any:
		others := tree.GetList(b)
		for i := range min(len(a), len(others)) {
			shared += sharedValues(a[i], others[i])
		}
	default:
		if a != nil && tree.Same(a, b) {
			shared++
		}
	}
	return shared
}
