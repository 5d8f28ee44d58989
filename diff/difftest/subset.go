package difftest

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/schema"
)

// asserts reports whether a golden object, as written, covers a change's path under Options.Subset.
func asserts(written tree.Map, change diff.Change) bool {
	var v any = written
	steps := paths.Printed(change.Path).Path()
	for i, step := range steps {
		if items, isList := v.([]any); v == nil || (isList && len(items) == 0) {
			return true
		}
		fields, items := tree.GetMap(v), tree.GetList(v)
		child, found := fields[step.Key]
		switch {
		case step.IsItem && step.Filter != nil:
			at := slices.IndexFunc(items, func(item any) bool { return hasKeys(item, step.Filter) })
			if found = at >= 0 && (change.Op != diff.Add || i < len(steps)-1); found {
				child = items[at]
			}
		case step.IsItem && step.Position() < len(items):
			child, found = items[step.Position()], true
		case step.IsItem:
			return true // a list without keys is given whole
		case i == 0 && step.Key == "data" && written["stringData"] != nil && asserts(tree.Map{"data": written["stringData"]}, change):
			return true
		}
		if !found {
			return false
		}
		v = child
	}
	return true
}

// hasKeys allows for a key that an item leaves to its default.
func hasKeys(item any, keys []paths.Term) bool {
	return !slices.ContainsFunc(keys, func(key paths.Term) bool {
		written := tree.Get(item, key.Key)
		return written != nil && !tree.Same(written, key.Value)
	})
}

// writtenNulls finds the fields that a subset has as null and an object writes with their
// default, which the canonical form cannot tell. It matters: replicas: 1 scales down what an
// autoscaler scaled up. known holds the changes that were found already.
func writtenNulls(want tree.Map, got member, schemas *schema.Set, known []diff.Change) (found []diff.Change) {
	kind := (*catalog.Set)(schemas).Kind(tree.GetString(got.hidden, "apiVersion"), tree.GetString(got.hidden, "kind"))
	if kind == nil {
		return nil // no defaults are known
	}
	var walk func(path paths.Path, want any, t *catalog.Type)
	walk = func(path paths.Path, want any, t *catalog.Type) {
		for i, item := range tree.GetList(want) {
			step := paths.Item(i)
			if len(t.Keys) > 0 {
				step.Filter = t.Filter(item, t.Keys)
			}
			walk(append(path, step), item, t.Item())
		}
		for _, key := range tree.SortedKeys(tree.GetMap(want)) {
			child := t.Field(key)
			walk(append(path, paths.Field(key)), tree.Get(want, key), child)
		}
		if want != nil {
			return
		}
		_, written := compare.Follow(path, paths.After, got.written, kind.Root)
		_, kept := compare.Follow(path, paths.After, got.hidden, kind.Root)
		isKnown := func(c diff.Change) bool { return strings.HasPrefix(c.Path.String(), path.String()) }
		// A Go struct writes zero values for some fields that are not set.
		if kept != nil && !tree.IsZero(written) && !slices.ContainsFunc(known, isKnown) {
			found = append(found, diff.Change{Op: diff.Add, Path: diff.Path(path.Print()), To: kept})
		}
	}
	walk(nil, want, kind.Root)
	return found
}
