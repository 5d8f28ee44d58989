package rules

import (
	"slices"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/paths"
)

// State is the directives whose paths lead to or through one place. It is
// empty, and free to advance, wherever no rule reaches.
type State []cursor

type cursor struct {
	*Directive
	matched int // steps of the pattern
}

func (c cursor) remaining() int      { return len(c.pattern) - c.matched }
func (c cursor) next() paths.Matcher { return c.pattern[c.matched] }

// At returns the first directive with this action for the place itself, or nil.
func (s State) At(action Action) *Directive {
	for _, c := range s {
		if c.Action == action && c.remaining() == 0 {
			return c.Directive
		}
	}
	return nil
}

// ReachesInside reports whether a directive's path goes on below the place.
func (s State) ReachesInside() bool {
	return slices.ContainsFunc(s, func(c cursor) bool { return c.remaining() > 0 })
}

// ReachesInto is ReachesInside for a place that holds v. A path of any depth
// goes on everywhere, so it counts only if v has what it names.
func (s State) ReachesInto(v any) bool {
	return slices.ContainsFunc(s, func(c cursor) bool {
		return c.remaining() > 0 && (!c.next().IsDeep() || c.pattern[c.matched:].Matches(v, true))
	})
}

// Field advances to a map's key.
func (s State) Field(key string) State {
	return s.advance(func(c cursor) (passes, waits bool) { return c.next().MatchesKey(key), false })
}

// advance moves on the cursors whose next step passes, and keeps those that wait
// for a later one. It returns s itself if all just wait.
func (s State) advance(try func(cursor) (passes, waits bool)) State {
	var out State
	same := true
	for i, c := range s {
		var passes, waits bool
		if c.remaining() > 0 {
			passes, waits = try(c)
			waits = waits || c.next().IsDeep()
		}
		if same && waits && !passes {
			continue
		}
		if same {
			same, out = false, s[:i:i]
		}
		// A directive's cursors are in order, so two that meet are neighbours.
		if waits && (len(out) == 0 || out[len(out)-1] != c) {
			out = append(out, c)
		}
		if passes {
			out = append(out, cursor{c.Directive, c.matched + 1})
		}
	}
	if same {
		return s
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
	return s.advance(func(c cursor) (passes, waits bool) {
		passes = c.picks(t, item) ||
			(c.sides == bothSides && c.next().MatchesIndex(paths.Step{Index: item.Index}.Position())) ||
			(c.Action == Mask && c.next().MatchesIndex(item.Index[paths.After])) // when in doubt, mask
		return passes, c.Action == Retype && c.next().IsKeyOnly() // a type's path passes through lists
	})
}

// picks reports whether the next step accepts the item whatever it is paired with.
func (c cursor) picks(t *catalog.Type, item Item) bool {
	for side, counts := range c.sides {
		if !counts || item.Index[side] == paths.Absent {
			continue
		}
		if c.next().MatchesContent(item.Value[side], t.Item().Unset) || (!c.sides[1-side] && c.next().MatchesIndex(item.Index[side])) {
			return true
		}
	}
	return false
}

// WithoutIndexes returns s less the directives that pick an item, at any depth,
// by its index in a report.
func (s State) WithoutIndexes() State {
	byIndex := func(c cursor) bool {
		return c.sides == bothSides && slices.ContainsFunc(c.pattern[c.matched:], paths.Matcher.HasIndex)
	}
	if !slices.ContainsFunc(s, byIndex) {
		return s
	}
	return slices.DeleteFunc(slices.Clone(s), byIndex)
}

// Skips returns a rule that ignores a whole item of a list of type t whatever
// it would be paired with, or nil.
func (s State) Skips(t *catalog.Type, item Item) *Rule {
	for _, c := range s {
		if c.Action == Ignore && c.remaining() == 1 && c.picks(t, item) {
			return c.Rule
		}
	}
	return nil
}

// TouchesKeys reports whether a directive is about one of these fields of a
// list's items, or masks whole items. The fields then cannot name an item.
func (s State) TouchesKeys(keys []string) bool {
	return slices.ContainsFunc(s, func(c cursor) bool {
		switch c.remaining() {
		case 1:
			return (c.Action == Mask && !c.next().IsKeyOnly()) || (c.next().IsDeep() && slices.ContainsFunc(keys, c.next().MatchesKey))
		case 2:
			return !c.next().IsKeyOnly() && slices.ContainsFunc(keys, c.pattern[c.matched+1].MatchesKey)
		}
		return false
	})
}
