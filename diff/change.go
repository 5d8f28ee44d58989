package diff

import (
	"slices"

	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
)

// changes adds to each difference what the server would make of it.
func (c *comparison) changes(differences []compare.Difference) []Change {
	changes, status := make([]Change, len(differences)), c.liveStatus()
	for i, d := range differences {
		change := Change{Op: Op(d.Op), Path: pathOf(d.Path), From: d.From, To: d.To, Masked: d.Masked, Manager: d.Manager}
		change.Immutable = c.isImmutable(d, c.predicted, status)
		change.RestartsPods = c.kind.Restarts != nil && c.kind.Restarts(d.Path, c.predicted)
		if c.differ.options.Locate != nil {
			change.Position = c.differ.locate(c.desiredSource, inManifest(d.Path, c.desired, c.kind.Root).Pointer())
		}
		changes[i] = change
	}
	return changes
}

// isImmutable reports whether the server refuses an update to next for this difference.
func (p *pair) isImmutable(d compare.Difference, next, status tree.Map) bool {
	return !p.plan.Anew && (d.Immutable || (p.kind.Refuses != nil && p.kind.Refuses(d.Path, next, p.live.Canonical, status)))
}

// inManifest follows a change's path through the manifest, whose lists may lack
// items that the predicted ones have, for as far as it leads.
func inManifest(path paths.Path, manifest any, t *catalog.Type) paths.Path {
	var found paths.Path
	for i, step := range path {
		if step.IsItem {
			step = paths.Item(manifestIndex(step, tree.GetList(manifest), t))
			t = t.Item()
		} else {
			step.Key = writtenAs(path[i:], manifest, t)
			t, _ = t.Child(step.Key)
		}
		if manifest = (paths.Path{step}).Get(manifest, paths.After); manifest == nil {
			break
		}
		found = append(found, step)
	}
	return found
}

// maxSearch keeps many changes in a long list linear. Past it, the position is the list's.
const maxSearch = 256

func manifestIndex(step paths.Step, items []any, t *catalog.Type) int {
	start := min(step.Index[paths.After], len(items)-1)
	for i := start; i >= max(0, start-maxSearch); i-- {
		if !slices.ContainsFunc(step.Filter, func(term paths.Term) bool { return !tree.Same(t.KeyValue(items[i], term.Key), term.Value) }) {
			return i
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
