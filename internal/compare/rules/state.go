package rules

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// State is the directives whose paths lead to or through one place. Where no rule
// reaches it is empty, and costs nothing.
type State []*node

// enter adds a node that a walk has reached.
func (s State) enter(n *node) State {
	if len(n.ends)+len(n.next) > 0 {
		s = append(s, n)
	}
	if n.deep != nil && !slices.Contains(s, n.deep) {
		s = append(s, n.deep)
	}
	return s
}

// At returns the first directive with this action for the place itself, or nil.
func (s State) At(action Action) (first *Directive) {
	for _, n := range s {
		if n.action == action && len(n.ends) > 0 && (first == nil || n.ends[0].order < first.order) {
			first = n.ends[0]
		}
	}
	return first
}

// ReachesInside reports whether a directive's path goes on below the place.
func (s State) ReachesInside() bool {
	return slices.ContainsFunc(s, func(n *node) bool { return len(n.next) > 0 })
}

// ReachesInto is ReachesInside for a place that holds v. A ".." path counts only if it
// matches something in v.
func (s State) ReachesInto(v any) (reaches bool) {
	if slices.ContainsFunc(s, func(n *node) bool { return len(n.next) > 0 && !n.isDeep }) {
		return true
	}
	s.eachBelow(v, func([]*Directive) { reaches = true })
	return reaches
}

// eachBelow passes to found the directives that end at each place inside v, a checked tree.
func (s State) eachBelow(v any, found func([]*Directive)) {
	visit := func(next State, child any) {
		for _, n := range next {
			if len(n.ends) > 0 {
				found(n.ends)
			}
		}
		next.eachBelow(child, found)
	}
	if !s.ReachesInside() {
		return
	}
	for key, child := range tree.GetMap(v) {
		visit(s.Field(key), child)
	}
	for i, item := range tree.GetList(v) {
		visit(s.Item(catalog.Unknown, Only(paths.Before, i, item)), item)
	}
}

// staying returns the ".." nodes, in a slice that is safe to append to.
func (s State) staying() State {
	if !slices.ContainsFunc(s, func(n *node) bool { return !n.isDeep }) {
		return slices.Clip(s)
	}
	var out State
	for _, n := range s {
		if n.isDeep {
			out = append(out, n)
		}
	}
	return out
}

// Field advances to a map's key.
func (s State) Field(key string) State {
	out := s.staying()
	for _, n := range s {
		if child := n.byKey[key]; child != nil {
			out = out.enter(child)
		}
		for _, child := range n.unindexed {
			if child.step.MatchesKey(key) {
				out = out.enter(child)
			}
		}
	}
	return out
}

// Item is a list's item on both sides. Where a side lacks it, Index is paths.Absent.
type Item struct {
	Value [2]any
	Index [2]int
}

// Only returns the item that one side has.
func Only(side paths.Side, index int, value any) Item {
	item := Item{Index: [2]int{paths.Absent, paths.Absent}}
	item.Index[side], item.Value[side] = index, value
	return item
}

// Item advances to an item of a list of type t.
func (s State) Item(t *catalog.Type, item Item) State {
	out := s.staying()
	for _, n := range s {
		for _, child := range n.candidates(t, item) {
			if child.picks(t, item) ||
				(n.sides == bothSides && child.step.MatchesIndex(paths.Step{Index: item.Index}.Position())) ||
				(n.action == Mask && child.step.MatchesIndex(item.Index[paths.After])) { // when in doubt, mask
				out = out.enter(child)
			}
		}
		// A path in Rule.Types need not name a list's items.
		if n.action == Retype && !n.isDeep {
			out = out.enter(n.keysOnly())
		}
	}
	return out
}

// candidates returns the nodes below n whose steps may accept an item.
func (n *node) candidates(t *catalog.Type, item Item) []*node {
	found := slices.Clip(n.unindexed)
	for key, byValue := range n.byTerm {
		for _, v := range item.Value {
			have := tree.Get(v, key)
			if have == nil {
				have = t.Item().Unset(key)
			}
			for _, child := range byValue[termText(have)] {
				if !slices.Contains(found[len(n.unindexed):], child) {
					found = append(found, child)
				}
			}
		}
	}
	return found
}

// picks reports whether n's step accepts the item whatever it is paired with.
func (n *node) picks(t *catalog.Type, item Item) bool {
	for side, counts := range n.sides {
		if !counts || item.Index[side] == paths.Absent {
			continue
		}
		if n.step.MatchesContent(item.Value[side], t.Item().Unset) || (!n.sides[1-side] && n.step.MatchesIndex(item.Index[side])) {
			return true
		}
	}
	return false
}

// WithoutIndexes returns s less the directives that pick an item, at any depth,
// by its index in a report.
func (s State) WithoutIndexes() State {
	byIndex := func(n *node) bool { return n.sides == bothSides && n.indexBelow }
	if !slices.ContainsFunc(s, byIndex) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), byIndex)
}

// Skips returns a rule that ignores a whole item of a list of type t whatever
// it would be paired with, or nil.
func (s State) Skips(t *catalog.Type, item Item) *Rule {
	for _, n := range s {
		if n.action != Ignore {
			continue
		}
		for _, child := range n.candidates(t, item) {
			if len(child.ends) > 0 && child.picks(t, item) {
				return child.ends[0].Rule
			}
		}
	}
	return nil
}

// TouchesKeys reports whether a directive is about one of these fields of a
// list's items, or masks whole items. The fields then cannot name an item.
func (s State) TouchesKeys(keys []string) bool {
	endsAtKey := func(n *node) bool {
		return n != nil && slices.ContainsFunc(keys, func(key string) bool {
			child := n.byKey[key]
			return (child != nil && len(child.ends) > 0) ||
				slices.ContainsFunc(n.unindexed, func(child *node) bool { return len(child.ends) > 0 && child.step.MatchesKey(key) })
		})
	}
	return slices.ContainsFunc(s, func(n *node) bool {
		return (n.isDeep && endsAtKey(n)) || (len(n.next) > len(n.byKey) && slices.ContainsFunc(n.next, func(child *node) bool {
			return !child.step.IsKeyOnly() && ((n.action == Mask && len(child.ends) > 0) || endsAtKey(child) || endsAtKey(child.deep))
		}))
	})
}
