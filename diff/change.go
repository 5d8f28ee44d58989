package diff

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// changes adds to each difference what the server would make of it.
func (c *comparison) changes(differences []compare.Difference) []Change {
	changes, status := make([]Change, len(differences)), c.liveStatus()
	restarts := c.kind.Restarts
	if !c.kind.Builtin {
		restarts = strategy.CustomRestarts(c.Group, c.Kind)
	}
	for i, d := range differences {
		change := Change{Op: Op(d.Op), Path: pathOf(d.Path), From: d.From, To: d.To, Masked: d.Masked, Manager: d.Manager}
		change.Immutable = c.isImmutable(d, c.predicted, status)
		change.RestartsPods = restarts != nil && restarts(d.Path, c.predicted, c.live.Canonical, status)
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

// inManifest follows a change's path through the manifest, for as far as it leads.
func inManifest(path paths.Path, manifest any, t *catalog.Type) paths.Path {
	found, _ := compare.Follow(path, paths.After, manifest, t)
	return found
}
