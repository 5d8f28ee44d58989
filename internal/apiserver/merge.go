package apiserver

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// merge brings the body together with the stored object.
func (w *write) merge() {
	r, out := &w.request, &w.response.Outcome
	in := merge.Input{Desired: r.Body, Live: r.Live.Canonical, Type: r.Kind.Root, AsIntended: r.AsIntended}
	if r.Patched != nil {
		in.Live = r.Patched
	}
	switch {
	case !r.Live.TakesMerge() && r.setsLastApplied():
		out.Merged = tree.GetMap(merge.WithoutNulls(merge.AsKubectlSends(r.Body)))
	case !r.Live.TakesMerge() || r.Verb == Create || r.Verb == Put:
		out.Merged = r.Body
	case r.Verb == StrategicMergePatch:
		*out = merge.Strategic(in, r.Original)
	case r.Verb == MergePatch:
		*out = merge.JSONMerge(in, r.Original, r.OwnsList)
	case r.Verb == TwoWayMergePatch:
		*out = merge.TwoWay(in, r.Original)
	default:
		*out = r.apply(in)
	}
	if r.Removals != nil {
		out.Merged = r.Removals(out.Merged)
	}
}

// apply merges whether or not there is a conflict.
func (r *Request) apply(in merge.Input) merge.Outcome {
	ours, others := ownership.Split(r.Live.Managers, r.isOurs)
	var err error
	if len(r.Live.Managers) == 0 && r.Original != nil {
		ours, err = ownership.NodeOf(ownership.Applied(r.Original, r.Kind.Root))
	}
	if r.Kind.Inferred {
		in.Desired = tree.GetMap(merge.CompleteKeys(in.Desired, in.Live, in.Type, ours))
	}
	out := merge.ServerSide(in, ours, others)
	out.BadRecord = out.BadRecord || err != nil
	return out
}

// isOurs reports whether an Apply replaces an entry of managedFields.
func (r *Request) isOurs(entry *ownership.Entry) bool {
	return (entry.IsApply && entry.Manager == r.FieldManager && entry.Subresource == "") || (r.Adopts != nil && r.Adopts(entry))
}

// checkMerge finds what the merge itself refuses.
func (w *write) checkMerge() {
	r := &w.request
	if w.response.BadKeys && r.Verb == StrategicMergePatch {
		w.checkKeys(nil, r.Manifest.Checked.Map(), r.Kind.Root)
	}
	if w.response.BadKeys && !slices.ContainsFunc(w.response.Refusals, func(f Refusal) bool { return f.Reason == Duplicate }) {
		w.refuse(nil, Invalid, "a list has items that lack their key or repeat it, in the manifest or the live object, so it cannot be merged: look for an empty name, as in imagePullSecrets")
	}
	if r.Verb == StrategicMergePatch && r.FieldValidation == Strict && w.old() != nil && !r.Live.IsEarlier {
		w.checkRetainKeys(make(paths.Path, 0, 8), r.Body, r.Original, w.old(), r.Kind.Root)
	}
	// Beside an earlier render, what another manager holds may fill a null.
	if r.Verb != Apply || (r.Live.IsEarlier && w.old() != nil) {
		return
	}
	if !r.Force && w.old() != nil {
		w.checkConflicts()
	}
	if r.Kind.Builtin {
		w.checkNamelessSecrets()
	}
	if r.Kind.Custom != nil {
		for _, path := range RefusedNulls(w.response.Merged, r.Kind.Root) {
			w.refuseIn(w.response.Object, path, WrongType,
				"server-side apply would leave null here, as written or after removing the last field, and the CRD does not allow null")
		}
	}
}

// checkNamelessSecrets finds the one list whose items a server stores without their key,
// and can then no longer merge: a ServiceAccount's secrets.
func (w *write) checkNamelessSecrets() {
	isNameless := func(secret any) bool { return tree.Get(secret, "name") == nil }
	if r := &w.request; slices.ContainsFunc(slices.Concat(tree.GetList(r.Body, "secrets"), tree.GetList(w.old(), "secrets")), isNameless) {
		w.refuse(paths.Of("secrets"), Invalid, "server-side apply needs a name in each item, of the manifest and of the live object")
	}
}

func (w *write) checkConflicts() {
	r := &w.request
	// Most objects are in sync and have one writer, and are spared the second merge.
	isOther := func(entry ownership.Entry) bool { return entry.Subresource == "" && !r.isOurs(&entry) }
	if tree.SameMap(w.response.Merged, w.old()) && !slices.ContainsFunc(r.Live.Managers, isOther) {
		return
	}
	changed := r.applyDelta().Set
	if r.migratesLastApplied() {
		changed = changed.Difference(r.unchangedSinceLastApplied())
	}
	conflicts, err := ownership.Conflicts(r.Live.Managers, r.isOurs, changed, w.response.Merged, r.Kind.Root)
	w.fail(err)
	for _, conflict := range conflicts {
		w.refuseIn(w.response.Object, conflict.Path, Conflict,
			"conflict with "+conflict.Manager+", which holds this field: leave it out of the manifest, or force conflicts")
	}
}

// applyDelta returns what a server-side apply changes. The server merges with live as its Go
// type encodes it, so an atomic value changes if the manifest lacks a null that the type writes.
func (r *Request) applyDelta() ownership.Delta {
	before := r.encoded(r.Live.Canonical)
	return ownership.Between(before, r.apply(merge.Input{Desired: r.tracked(r.Body), Live: before, Type: r.Kind.Root}).Merged, r.Kind.Root)
}

// unchangedSinceLastApplied returns the fields that still have the value that
// last-applied gives them. The server lets kubectl take those from anyone.
func (r *Request) unchangedSinceLastApplied() *fieldpath.Set {
	last, err := r.Live.LastApplied(nil)
	if err == nil && last != nil {
		if checked, err := canon.Check(last, r.Kind.Root); err == nil {
			delta := ownership.Between(checked.Map(), r.encoded(r.Live.Canonical), r.Kind.Root)
			return ownership.Applied(checked.Map(), r.Kind.Root).Difference(delta.Set).Difference(delta.Removed)
		}
	}
	return fieldpath.NewSet() // the server, too, allows nothing for a record that it cannot read
}

// RefusedNulls finds the nulls that a server-side apply leaves in a custom resource.
// Any other request has them dropped as it is decoded.
func RefusedNulls(merged tree.Map, t *catalog.Type) []paths.Path {
	return appendNulls(nil, nil, merged, t)
}

func appendNulls(found []paths.Path, path paths.Path, merged any, t *catalog.Type) []paths.Path {
	for i, item := range tree.GetList(merged) {
		found = appendNulls(found, append(path, paths.Item(i)), item, t.Item())
	}
	for key, v := range tree.GetMap(merged) {
		switch child := t.Field(key); {
		case key == "metadata" && child.Form == catalog.Struct && child.Def.GoType != "", child.Form == catalog.Any:
		case v != nil:
			found = appendNulls(found, append(path, paths.Field(key)), v, child)
		case !child.Nullable && !child.OrAny && child.Default == nil:
			found = append(found, append(slices.Clone(path), paths.Field(key)))
		}
	}
	return found
}
