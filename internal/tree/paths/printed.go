package paths

import (
	"errors"
	"strings"
)

// Printed is a place in its two written forms. Unlike a Path it is comparable.
type Printed struct {
	dotted, pointer string
}

// NewPrinted pairs a dotted path with its JSON pointer.
func NewPrinted(dotted, pointer string) Printed { return Printed{dotted, pointer} }

// Dotted returns the form of Path.String.
func (p Printed) Dotted() string { return p.dotted }

// Pointer returns the form of Path.Pointer.
func (p Printed) Pointer() string { return p.pointer }

// Print writes p in both forms. The pointer is empty if an item's index is unknown.
func (p Path) Print() Printed {
	for _, step := range p {
		if step.IsItem && step.Position() == Absent {
			return Printed{dotted: p.String()}
		}
	}
	return Printed{p.String(), p.Pointer()}
}

// Path is the inverse of Print. It is nil if the dotted form is malformed.
func (p Printed) Path() Path {
	path, _ := ParsePlace(p.dotted)
	for i, token := range strings.Split(p.pointer, "/")[1:] {
		if index, ok := parseIndex(token); ok && i < len(path) && path[i].IsItem {
			path[i].Index = [2]int{index, index}
		}
	}
	return path
}

// ParsePlace is Parse for text that names one place; "" is the whole object. An
// item that is named by its keys has the index Absent. In a JSON pointer, a
// number is taken for an index.
func ParsePlace(text string) (Path, error) {
	if text == "" {
		return nil, nil
	}
	pattern, err := Parse(text)
	if err != nil {
		return nil, err
	}
	path := make(Path, len(pattern))
	for i, m := range pattern {
		switch {
		case !m.IsDeep && (m.HasIndex() || len(m.Filter) > 0):
			path[i] = Item(m.index)
			path[i].Filter = m.Filter
		case !m.IsDeep && m.HasKey:
			path[i] = Field(m.Key)
		default:
			return nil, errors.New("a wildcard names more than one place")
		}
	}
	return path, nil
}

// Covers reports whether path is at or below one of the pattern's places. A
// filter sees only the keys by which path names an item.
func (p Pattern) Covers(path Path) bool {
	if len(p) == 0 || len(path) < len(p) {
		return len(p) == 0
	}
	return (p[0].matchesStep(path[0]) && p[1:].Covers(path[1:])) || (p[0].IsDeep && p.Covers(path[1:]))
}

func (m Matcher) matchesStep(step Step) bool {
	if !step.IsItem {
		return m.MatchesKey(step.Key)
	}
	return m.MatchesIndex(step.Position()) || m.MatchesContent(step.Keys(), func(string) any { return nil })
}

// Keys returns the step's filter as the part of an item that it describes, or nil.
func (s Step) Keys() map[string]any {
	if len(s.Filter) == 0 {
		return nil
	}
	keys := make(map[string]any, len(s.Filter))
	for _, term := range s.Filter {
		keys[term.Key] = term.Value
	}
	return keys
}
