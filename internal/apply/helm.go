package apply

import (
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
)

// helmClientSide merges as Helm 3 does, with the release's manifest as the record.
func (r *Request) helmClientSide(sent tree.Map, found *notes) merge.Outcome {
	in, twoWay := r.mergeInput(sent), r.patchesTwoWay()
	switch {
	case r.Released == nil:
		return r.helmWithoutRecord(in, twoWay, found)
	case !twoWay:
		return merge.Strategic(in, r.Released)
	case r.AsMeant:
		return merge.JSONMerge(in, r.Released, leavesAdditions)
	}
	outcome := merge.TwoWay(in, r.Released)
	outcome.MaySkip = true
	return outcome
}

func (r *Request) patchesTwoWay() bool {
	return r.Plan.Tool == deployer.Helm && r.Plan.Way == deployer.ClientSide && deployer.PatchesTwoWay(r.Manifest.ID, r.Kind)
}

// leavesAdditions says that what others add inside a list is no drift: Helm does
// not send a list that the chart has not changed.
func leavesAdditions([]string) bool { return true }

// helmWithoutRecord lets Helm's entry in managedFields stand in for the release.
func (r *Request) helmWithoutRecord(in merge.Input, twoWay bool, found *notes) merge.Outcome {
	ours, others := r.split(found)
	switch {
	case ours == nil:
		found.add(NoRecord, nil, "neither Helm's release record nor its entry in managedFields is at hand"+removalsUnseen)
	case !r.Plan.Anew:
		found.add(NoRecord, nil, "Helm's release record is not at hand, so removals are inferred from managedFields")
	}
	var outcome merge.Outcome
	if twoWay {
		outcome = merge.JSONMerge(in, in.Desired, r.defaultsInList())
	} else {
		outcome = merge.Strategic(in, nil)
	}
	patched := outcome.Merged
	outcome.Merged = r.withoutDropped(patched, in.Desired, ours, others, found)
	if r.Plan.KeepsFinalizers {
		outcome.Merged = tree.With(outcome.Merged, tree.Get(patched, "metadata", "finalizers"), "metadata", "finalizers")
	}
	if kept := r.withAliased(outcome.Merged, patched, in.Desired); !r.Plan.Anew && !r.AsMeant && !tree.SameMap(kept, outcome.Merged) {
		outcome.Merged, outcome.MaySkip = kept, true
	}
	if twoWay && !r.Plan.Anew && !r.AsMeant {
		r.noteUnreverted(outcome.Merged, found)
	}
	return outcome
}

// withAliased puts back in released each map of patched that the manifest writes only
// under its other name. A patch that drops a key of stringData leaves it in data.
func (r *Request) withAliased(released, patched, manifest tree.Map) tree.Map {
	if r.Kind.Root.Def == nil {
		return released
	}
	for field, alias := range r.Kind.Root.Def.Aliases {
		if tree.GetMap(manifest, field) != nil && manifest[alias] == nil && !tree.Equal(released[alias], patched[alias]) {
			released = tree.With(released, patched[alias], alias)
		}
	}
	return released
}

// defaultsInList tells whether what a live list has beyond the manifest's can be
// left alone. If Helm holds the list and the defaults are known, the chart dropped it.
func (r *Request) defaultsInList() func(keys []string) bool {
	isOurs := r.Live.heldOnlyBy(r.Plan.Holds)
	return func(keys []string) bool { return r.Kind.Inferred || !isOurs(keys) }
}

// noteUnreverted notes the changes to fields that another manager set last.
func (r *Request) noteUnreverted(merged tree.Map, found *notes) {
	if tree.SameMap(merged, r.Live.Canonical) {
		return
	}
	stored, err := r.Store(merged, r.Live.Canonical)
	if err != nil {
		return // Run stores the same object, and reports it
	}
	conflicts, err := r.heldByOthers(ownership.Between(r.Live.Canonical, stored.Object, r.Kind.Root).Set, stored.Object)
	if err != nil {
		found.add(BadRecord, managedFieldsPath, err.Error())
	}
	for _, conflict := range conflicts {
		found.add(Skipped, conflict.Path, "client-side Helm sends only what the chart changes, so it may leave this as "+conflict.Manager+" set it")
	}
}
