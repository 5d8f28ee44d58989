package diff

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree/paths"
)

// mode returns Auto unless there are two objects.
func (p *pair) mode() Mode {
	switch {
	case p.desiredSource == nil || p.liveSource == nil:
		return Auto
	case p.Manifests:
		return Manifests
	}
	return modes[p.plan.Mode]
}

// verdict compares the live object with the prediction.
func (p *pair) verdict(warn *warnings) (Status, []Change) {
	switch {
	case p.liveSource == nil:
		return Missing, nil
	case p.desiredSource == nil:
		return Extraneous, nil
	}
	outcome := p.fullConfig().Compare(p.live.Canonical, p.predicted)
	if len(outcome.Changes) > 0 {
		outcome.Changes = p.withoutRewritten(outcome.Changes, warn)
	}
	for _, misfit := range outcome.Misfits {
		warn.add(WarnInvalid, misfit.Path, misfit.Cause.Error()+", so it is compared as written")
	}
	for _, list := range outcome.Reordered {
		if p.isImmutable(apiserver.Change{Path: list}) {
			warn.add(WarnInvalid, list, "the new order does not count, but the field is immutable, so the server would refuse it")
		}
	}
	for _, list := range outcome.Unexplained {
		warn.add(WarnOrder, list, "the order differs, and nothing shows who changed it, so it does not count")
	}
	if p.unknown = outcome.Unknowns; len(outcome.Changes) == 0 && !p.plan.LosesData {
		return InSync, nil
	}
	return OutOfSync, p.changes(outcome.Changes)
}

// changes adds to each difference what the server would make of it.
func (p *pair) changes(differences []compare.Difference) []Change {
	changes, restarts := make([]Change, len(differences)), p.kind.Restarts
	if !p.kind.Builtin {
		restarts = strategy.CustomRestarts(p.Group, p.Kind)
	}
	for i, d := range differences {
		change := p.conceal.change(d)
		change.Immutable = p.isImmutable(apiserver.Change{Path: d.Path, Frozen: d.Immutable})
		change.RestartsPods = restarts != nil && restarts(d.Path, p.predicted, p.live.Canonical, p.live.Status())
		if p.options().Locate != nil {
			change.Position = p.call.differ.locate(p.desiredSource, inManifest(d.Path, p.desired, p.kind.Root).Pointer())
		}
		changes[i] = change
	}
	return changes
}

func (p *pair) isImmutable(change apiserver.Change) bool {
	return !p.plan.AlwaysCreates && p.call.server.IsImmutable(p.kind, change, p.predicted, &p.live)
}

// inManifest follows a change's path through the manifest, for as far as it leads.
func inManifest(path paths.Path, manifest any, t *catalog.Type) paths.Path {
	found, _ := compare.Follow(path, paths.After, manifest, t)
	return found
}
