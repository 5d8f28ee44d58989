package paths

import (
	"github.com/livediff/livediff/internal/base/glob"
	"github.com/livediff/livediff/internal/tree"
)

// Pattern is a set of places.
type Pattern []Matcher

// Matcher is one step of a Pattern.
type Matcher struct {
	// IsAny says that it accepts every key and every item.
	IsAny bool
	// IsDeep says that any number of steps may come before the one that it accepts.
	IsDeep bool
	// Key is the one map key that it accepts, if HasKey.
	Key    string
	HasKey bool
	Filter []Term
	glob   string // of keys
	index  int    // Absent if it accepts no item by index
}

// MatchesKey reports whether m accepts a map's key.
func (m Matcher) MatchesKey(key string) bool {
	return m.IsAny || (m.HasKey && m.Key == key) || (m.glob != "" && glob.Match(m.glob, key))
}

// MatchesIndex reports whether m names this list index.
func (m Matcher) MatchesIndex(index int) bool {
	return index != Absent && m.index == index
}

// MatchesContent reports whether m accepts a list item at any index. fallback gives the
// value of a field that the item leaves out.
func (m Matcher) MatchesContent(item any, fallback func(key string) any) bool {
	if m.IsAny {
		return true
	}
	fields, isMap := item.(tree.Map)
	for _, term := range m.Filter {
		have := fields[term.Key]
		if have == nil && isMap {
			have = fallback(term.Key)
		}
		if !tree.Same(have, term.Value) && !spelledAlike(have, term.Value) {
			return false
		}
	}
	return len(m.Filter) > 0
}

// spelledAlike lets [port="80"] find 80, and [name=1] find "1".
func spelledAlike(a, b any) bool {
	if _, ok := a.(string); ok {
		a, b = b, a
	}
	text, ok := b.(string)
	switch a.(type) {
	case int64, bool:
		return ok && string(tree.AppendScalar(nil, a)) == text
	}
	return false
}

// Keys returns the map key that each step names, or "" where it names none.
func (p Pattern) Keys() []string {
	keys := make([]string, len(p))
	for i, m := range p {
		keys[i] = m.Key
	}
	return keys
}

// IsKeyOnly reports whether m accepts a map's key and no list item.
func (m Matcher) IsKeyOnly() bool { return (m.HasKey || m.glob != "") && m.index == Absent }

// HasIndex reports whether m accepts an item by its index.
func (m Matcher) HasIndex() bool { return m.index != Absent }
