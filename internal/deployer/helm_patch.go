package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// buildHelmPatch patches as Helm 3 does, from the release's manifest.
func (c *client) buildHelmPatch() {
	r := &c.request
	// For a kind that its client has no Go type for, Helm does not look at the live object.
	twoWay := !r.Kind.Builtin || r.Manifest.Group == "apiregistration.k8s.io"
	r.Verb, r.FieldValidation, c.outcome.LeavesDrift = apiserver.StrategicMergePatch, apiserver.Ignore, twoWay
	if !r.Live.TakesMerge() {
		return
	}
	if r.Original = c.released(); c.plan.helm.isAdopted {
		r.Original = r.Body
	}
	switch {
	case r.Original == nil:
		c.inferHelmPatch(twoWay)
	case twoWay && (r.AsIntended || c.plan.helm.mergesLive):
		// What others add inside a list is no drift: Helm does not send a list that the chart has not changed.
		r.Verb, r.OwnsList = apiserver.MergePatch, func([]string) bool { return true }
	case twoWay:
		r.Verb, c.maySkip = apiserver.TwoWayMergePatch, true
	}
}

// released returns the object's content in the record of its Helm release, or nil.
func (c *client) released() tree.Map {
	content, isSound := c.plan.releasedAs(c.request.Live)
	if !isSound {
		c.note(BadRecord, nil, "this object's manifest in Helm's release record is malformed, and is not used")
	}
	return content
}

func (p *Plan) releasedAs(live *apiserver.Live) (content tree.Map, isSound bool) {
	if p.helm.released == nil || p.AlwaysCreates {
		return nil, true
	}
	return recordedAs(p.helm.released, live)
}

// recordedAs returns the content of a record's manifest in the live object's version.
func recordedAs(recorded tree.Map, live *apiserver.Live) (content tree.Map, isSound bool) {
	manifest, err := object.Read(recorded)
	if err != nil {
		return nil, false
	}
	// The record is the server's input no longer, so its types are not checked.
	checked, err := canon.Check(manifest.Content(live.APIVersion, tree.GetString(live.Canonical, "metadata", "namespace")), catalog.Unknown)
	return checked.Map(), err == nil
}

// inferHelmPatch lets Helm's entry in managedFields stand in for the release's record.
func (c *client) inferHelmPatch(twoWay bool) {
	r, plan := &c.request, c.plan
	switch {
	case !c.hasManagedRecord():
		c.note(NoRecord, nil, "neither Helm's release record nor its entry in managedFields is at hand"+removalsUnseen)
	case !plan.AlwaysCreates:
		c.note(NoRecord, nil, "Helm's release record is not at hand, so removals are inferred from managedFields")
	}
	if twoWay {
		// If Helm holds a list and the defaults are known, the chart has dropped what the manifest lacks.
		isOurs := heldOnlyBy(r.Live, plan.Holds)
		r.Verb, r.Original = apiserver.MergePatch, r.Body
		r.OwnsList = func(keys []string) bool { return r.Kind.Inferred || !isOurs(keys) }
	}
	r.Removals = func(patched tree.Map) tree.Map {
		merged := c.withoutDropped(patched, r.Body)
		if plan.KeepsFinalizers {
			merged = tree.With(merged, tree.Get(patched, "metadata", "finalizers"), "metadata", "finalizers")
		}
		if plan.AlwaysCreates || r.AsIntended {
			return merged
		}
		if kept := withAliased(merged, patched, r.Body, r.Kind); !tree.SameMap(kept, merged) {
			merged, c.maySkip = kept, true
		}
		return merged
	}
}

// withAliased puts back in merged each map of patched that the manifest writes only
// under its other name. A patch that drops a key of stringData leaves it in data.
func withAliased(merged, patched, manifest tree.Map, kind *catalog.Kind) tree.Map {
	if kind.Root.Def == nil {
		return merged
	}
	for field, alias := range kind.Root.Def.Aliases {
		if tree.GetMap(manifest, field) != nil && manifest[alias] == nil && !tree.Equal(merged[alias], patched[alias]) {
			merged = tree.With(merged, patched[alias], alias)
		}
	}
	return merged
}

// sendHelm notes where an inferred patch changes a field that another manager set last.
func sendHelm(c *client) {
	if c.plan.Mode == Put {
		c.request.FieldValidation = c.plan.helm.putValidation
	}
	c.write()
	r, next := &c.request, c.outcome.Object
	if r.Removals == nil || r.Verb != apiserver.MergePatch || r.AsIntended || c.plan.AlwaysCreates || tree.SameMap(next, r.Live.Canonical) {
		return
	}
	conflicts, err := ownership.Conflicts(r.Live.Managers, c.plan.Holds, ownership.Between(r.Live.Canonical, next, r.Kind.Root).Set, next, r.Kind.Root)
	if err != nil {
		c.note(BadRecord, managedFieldsPath, err.Error())
	}
	for _, conflict := range conflicts {
		c.note(Skipped, conflict.Path, "client-side Helm sends only what the chart changes, so it may leave this as "+conflict.Manager+" set it")
	}
}

// findLeftovers finds the object in failed revisions. A patch starts from the deployed
// revision, so it leaves what only those set. A server-side apply removes it.
func (e *Evidence) findLeftovers(p *Plan) {
	last := e.upgrade.release.last
	p.FollowsFailure = last.status() == "failed" || last.isPending()
	if p.Mode != ClientSide || e.Live.Root == nil {
		return
	}
	for _, failed := range e.upgrade.release.failed {
		if manifest := failed.get(e.Live.ID); manifest != nil {
			p.helm.failed = append(p.helm.failed, manifest.Root)
		}
	}
}

// withoutLeftovers takes out of applied what a failed revision set and the manifest lacks,
// unless someone else holds it now.
func (c *client) withoutLeftovers(applied tree.Map) tree.Map {
	live, kind := c.request.Live, c.request.Kind
	_, others := ownership.Split(live.Managers, c.plan.Holds)
	for _, failed := range c.plan.helm.failed {
		content, isSound := recordedAs(failed, live)
		held, err := ownership.NodeOf(ownership.Applied(withImplied(content, kind), kind.Root))
		if !isSound || err != nil {
			c.note(BadRecord, nil, "this object's manifest in a failed revision is malformed, and is not used")
			continue
		}
		applied = merge.Release(applied, withImplied(c.request.Body, kind), kind.Root, held, others)
	}
	return applied
}
