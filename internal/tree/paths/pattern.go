package paths

import (
	"github.com/livediff/livediff/internal/base/glob"
	"github.com/livediff/livediff/internal/tree"
)

// Pattern is a set of places.
type Pattern []Matcher

// Matcher is one step of a Pattern.
type Matcher struct {
	any    bool
	key    string
	hasKey bool
	glob   string // of keys
	deep   bool   // it applies at any depth below the step before
	index  int    // Absent if it accepts no item by index
	filter []Term
}

// MatchesKey reports whether m accepts a map's key.
func (m Matcher) MatchesKey(key string) bool {
	return m.any || (m.hasKey && m.key == key) || (m.glob != "" && glob.Match(m.glob, key))
}

// IsAny reports whether m accepts every key and every item.
func (m Matcher) IsAny() bool { return m.any }

// FirstTerm returns the first term of m's filter, if it has one.
func (m Matcher) FirstTerm() (Term, bool) {
	if len(m.filter) == 0 {
		return Term{}, false
	}
	return m.filter[0], true
}

// IsDeep reports whether any number of steps may come before the one that m accepts.
func (m Matcher) IsDeep() bool { return m.deep }

// Key returns the one map key that m accepts, if there is just one.
func (m Matcher) Key() (string, bool) { return m.key, m.hasKey }

// MatchesIndex reports whether m names this list index.
func (m Matcher) MatchesIndex(index int) bool {
	return index != Absent && m.index == index
}

// MatchesContent reports whether m accepts a list item at any index. fallback gives the
// value of a field that the item leaves out.
func (m Matcher) MatchesContent(item any, fallback func(key string) any) bool {
	if m.any {
		return true
	}
	fields, isMap := item.(tree.Map)
	for _, term := range m.filter {
		have := fields[term.Key]
		if have == nil && isMap {
			have = fallback(term.Key)
		}
		if !tree.Same(have, term.Value) && !spelledAlike(have, term.Value) {
			return false
		}
	}
	return len(m.filter) > 0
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
		keys[i] = m.key
	}
	return keys
}

// IsKeyOnly reports whether m accepts a map's key and no list item.
func (m Matcher) IsKeyOnly() bool { return (m.hasKey || m.glob != "") && m.index == Absent }

// HasIndex reports whether m accepts an item by its index.
func (m Matcher) HasIndex() bool { return m.index != Absent }
