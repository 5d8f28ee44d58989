package rules

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// path is a place, or a set of places, as a rule wrote it.
type path struct {
	text    string
	pattern paths.Pattern
	keys    []string
}

// hit is a value that a path leads to, and the map that holds it, if one does.
type hit struct {
	value  any
	holder map[string]any
}

// find returns the values at p that are not null, in a fixed order.
func (p *path) find(root any) []hit {
	return p.walk(nil, hit{value: root}, 0, 0)
}

// walk collects hits. depth counts the matched steps, and level the depth in the object.
func (p *path) walk(hits []hit, at hit, depth, level int) []hit {
	if at.value = fields.Plain(at.value); at.value == nil {
		return hits
	}
	if depth == len(p.pattern) {
		return append(hits, at)
	}
	step := p.pattern[depth]
	switch v := at.value.(type) {
	case map[string]any:
		if key := p.keys[depth]; key != "" && !step.IsDeep {
			return p.walk(hits, hit{v[key], v}, depth+1, level+1)
		}
		for _, key := range tree.SortedKeys(v) {
			if step.MatchesKey(key) {
				hits = p.walk(hits, hit{v[key], v}, depth+1, level+1)
			}
		}
	case []any:
		for i, item := range v {
			if step.MatchesIndex(i) || step.MatchesContent(plainItem(item), func(string) any { return nil }) {
				hits = p.walk(hits, hit{value: item}, depth+1, level+1)
			}
		}
	}
	if step.IsDeep && level < tree.MaxDepth {
		for _, child := range children(at.value) {
			hits = p.walk(hits, hit{value: child}, depth, level+1)
		}
	}
	return hits
}

// plainItem converts a list item's own fields, which a filter compares.
func plainItem(item any) any {
	entry, ok := fields.Plain(item).(map[string]any)
	if !ok {
		return item
	}
	plain := make(map[string]any, len(entry))
	for key, value := range entry {
		plain[key] = fields.Plain(value)
	}
	return plain
}

// template is a message with {.paths} in it.
type template []segment

// segment is literal text or, if field is set, a value.
type segment struct {
	text  string
	field *path
}

// maxFilled is well above what a Result keeps.
const maxFilled = 4096

func (t template) fill(root *scope) string {
	var message strings.Builder
	for _, s := range t {
		switch {
		case message.Len() > maxFilled:
			return message.String()
		case s.field == nil:
			message.WriteString(s.text)
		case root.subject.IsSecret():
			message.WriteString("***")
		default:
			if hits := s.field.find(root.value); len(hits) > 0 {
				text, _ := fields.Text(hits[0].value)
				message.WriteString(text)
			}
		}
	}
	return message.String()
}

// children returns a list's items, or a map's values in the order of their keys.
func children(v any) []any {
	entries, isMap := v.(map[string]any)
	if !isMap {
		items, _ := v.([]any)
		return items
	}
	values := make([]any, 0, len(entries))
	for _, key := range tree.SortedKeys(entries) {
		values = append(values, entries[key])
	}
	return values
}
