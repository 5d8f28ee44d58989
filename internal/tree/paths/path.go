// Package paths names places in an object. A Path is one place, as reports
// print it; a Pattern is a set of places, as rules write it.
package paths

import (
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Absent is the index of a list item on the side that lacks it.
const Absent = -1

// Side is one of the two objects that a path runs through.
type Side int

// The two sides.
const (
	Before Side = iota
	After
)

// Step leads to a map's key or to a list's item.
type Step struct {
	Key    string
	IsItem bool
	Index  [2]int // of the item on each Side
	Filter []Term // identifies the item, if anything but its index does
}

// Term asks for one field of a list item to have a value.
type Term struct {
	Key   string
	Value any
}

// Field returns the step to a map's key.
func Field(key string) Step { return Step{Key: key} }

// Item returns the step to the item at index on both sides.
func Item(index int) Step { return Step{IsItem: true, Index: [2]int{index, index}} }

// Position is the item's index before or, for a new item, after.
func (s Step) Position() int {
	if s.Index[Before] == Absent {
		return s.Index[After]
	}
	return s.Index[Before]
}

// Path is a place in an object.
type Path []Step

// Of returns the path through these map keys.
func Of(keys ...string) Path {
	path := make(Path, len(keys))
	for i, key := range keys {
		path[i] = Field(key)
	}
	return path
}

// Under reports whether p is at or below the place that keys name; "*" stands
// for any key or item.
func (p Path) Under(keys ...string) bool {
	return len(p) >= len(keys) && p.Touches(keys...)
}

// Touches reports whether p is above, at or below the place that keys name.
func (p Path) Touches(keys ...string) bool {
	for i, key := range keys[:min(len(p), len(keys))] {
		if key != "*" && (p[i].IsItem || p[i].Key != key) {
			return false
		}
	}
	return true
}

// Get returns the value at p in the object on one side, or nil.
func (p Path) Get(v any, side Side) any {
	for _, step := range p {
		if !step.IsItem {
			v = tree.Get(v, step.Key)
			continue
		}
		list, _ := v.([]any)
		i := step.Index[side]
		if i < 0 || i >= len(list) {
			return nil
		}
		v = list[i]
	}
	return v
}

// With returns a copy of v along p, with value at its end. If p leads nowhere, it returns v.
func (p Path) With(v, value any) any {
	if len(p) == 0 {
		return value
	}
	if p[0].IsItem {
		return tree.MapItems(v, func(i int, item any) any {
			if i != p[0].Position() {
				return item
			}
			return p[1:].With(item, value)
		})
	}
	edit := tree.Edit{Map: tree.GetMap(v)}
	child, found := edit.Map[p[0].Key]
	if !found {
		return v
	}
	edit.Set(p[0].Key, p[1:].With(child, value))
	return edit.Map
}

// String returns the dotted form, which Parse reads back.
func (p Path) String() string {
	out := make([]byte, 0, 96)
	for _, step := range p {
		switch {
		case len(step.Filter) > 0:
			separator := byte('[')
			for _, term := range step.Filter {
				out = tree.AppendScalar(append(appendName(append(out, separator), term.Key), '='), term.Value)
				separator = ','
			}
			out = append(out, ']')
		case step.IsItem:
			out = append(strconv.AppendInt(append(out, '['), int64(step.Position()), 10), ']')
		case isPlain(step.Key):
			out = append(append(out, '.'), step.Key...)
		default:
			if len(out) == 0 {
				out = append(out, '.')
			}
			out = append(tree.AppendString(append(out, '['), step.Key), ']')
		}
	}
	return string(out)
}

// Pointer returns the JSON pointer (RFC 6901).
func (p Path) Pointer() string {
	out := make([]byte, 0, 96)
	for _, step := range p {
		out = append(out, '/')
		if step.IsItem {
			out = strconv.AppendInt(out, int64(step.Position()), 10)
		} else {
			out = append(out, EscapeKey(step.Key)...)
		}
	}
	return string(out)
}

// EscapeKey writes a key as a JSON pointer's token.
func EscapeKey(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
}

// UnescapeKey is the inverse of EscapeKey.
func UnescapeKey(token string) string {
	return strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
}

func appendName(out []byte, name string) []byte {
	if isPlain(name) {
		return append(out, name...)
	}
	return tree.AppendString(out, name)
}

func isPlain(key string) bool {
	return key != "" && plainPrefix(key) == len(key)
}

// plainPrefix counts the leading bytes that a dotted path need not quote.
func plainPrefix(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '_', c == '-':
		default:
			return i
		}
	}
	return len(text)
}
