package compare

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Follow looks up a difference's path in one side's manifest, whose lists may lack
// items. It returns the part of the path that exists, with the manifest's keys and
// indexes, and the value if all of it does.
func Follow(path paths.Path, side paths.Side, manifest any, t *catalog.Type) (found paths.Path, value any) {
	found = slices.Grow(found, len(path))
	for i, step := range path {
		if step.IsItem {
			items := tree.GetList(manifest)
			index := findItem(step, side, items, t)
			if index == paths.Absent {
				return found, nil
			}
			step, manifest, t = paths.Item(index), items[index], t.Item()
		} else {
			step.Key = writtenAs(path[i:], manifest, t)
			if manifest = lookup(manifest, step.Key); manifest == absent {
				return found, nil
			}
			t = t.Field(step.Key)
		}
		found = append(found, step)
	}
	return found, manifest
}

// maxSearch keeps many changes in a long list linear.
const maxSearch = 256

// findItem looks for an item by its keys, outwards from its index.
func findItem(step paths.Step, side paths.Side, items []any, t *catalog.Type) int {
	start := min(step.Index[side], len(items)-1)
	if step.Filter == nil {
		return start
	}
	start = max(start, 0)
	differs := func(i int) bool {
		return i < 0 || i >= len(items) ||
			slices.ContainsFunc(step.Filter, func(term paths.Term) bool { return !tree.Same(t.KeyValue(items[i], term.Key), term.Value) })
	}
	for distance := range min(maxSearch, len(items)) {
		for _, i := range [...]int{start - distance, start + distance} {
			if !differs(i) {
				return i
			}
		}
	}
	return paths.Absent
}

// writtenAs returns the key under which a manifest sets the start of path: a
// Secret's data may be written as stringData.
func writtenAs(path paths.Path, manifest any, t *catalog.Type) string {
	key := path[0].Key
	if other := t.OtherName(key); other != "" && path.Get(manifest, paths.After) == nil && path[1:].Get(tree.Get(manifest, other), paths.After) != nil {
		return other
	}
	return key
}
