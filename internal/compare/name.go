package compare

import (
	"slices"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Name returns a path into content with its items named by their keys, as in a
// Difference, and whether a rule ignores the place.
func (c *Config) Name(path paths.Path, content tree.Map) (named paths.Path, ignored bool) {
	named = slices.Clone(path)
	var v any = content
	at := c.root()
	for i, step := range path {
		isNamed := step.IsItem && at.secrecy != object.Secret && !at.rules.TouchesKeys(at.typ.Keys)
		list := at.typ
		if v, at = at.follow(v, step, paths.After); isNamed {
			named[i].Filter = list.Filter(v, list.Keys)
		}
		ignored = ignored || at.rules.At(rules.Ignore) != nil
	}
	return named, ignored
}

// ShownAt returns a masked copy of what one side has at a path.
func (c *Config) ShownAt(path paths.Path, content tree.Map, side paths.Side) any {
	var v any = content
	at := c.root()
	for _, step := range path {
		v, at = at.follow(v, step, side)
	}
	shown, _ := c.shown(v, side, at)
	return shown
}

// follow takes one step from parent, which is one side's value at the place.
func (at place) follow(parent any, step paths.Step, side paths.Side) (any, place) {
	v := paths.Path{step}.Get(parent, side)
	if step.IsItem {
		return v, at.item(rules.Only(side, step.Index[side], v))
	}
	return v, at.field(step.Key, tree.GetMap(parent), nil)
}
