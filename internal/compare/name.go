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
	for i, step := range named {
		parent := v
		v = paths.Path{step}.Get(parent, paths.After)
		if !step.IsItem {
			at = at.field(step.Key, tree.GetMap(parent), nil)
		} else {
			if at.secrecy != object.Secret && !at.rules.TouchesKeys(at.typ.Keys) {
				named[i].Filter = at.typ.Filter(v, at.typ.Keys)
			}
			at = at.item(rules.Only(paths.After, step.Index[paths.After], v))
		}
		ignored = ignored || at.rules.At(rules.Ignore) != nil
	}
	return named, ignored
}
