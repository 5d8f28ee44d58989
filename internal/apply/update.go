package apply

import (
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// update merges for a controller that reads the object, sets its fields and writes
// it back. A null is how its Go type writes a field that it has not set.
func (r *Request) update(sent tree.Map, found *notes) merge.Outcome {
	ours, others := r.split(found)
	if ours == nil {
		found.add(NoRecord, nil, "managedFields has no entry of "+r.Plan.Manager+removalsUnseen)
	}
	in := r.mergeInput(tree.GetMap(withoutNewNulls(sent, r.Live.Canonical)))
	var outcome merge.Outcome
	if r.Kind.Inferred {
		outcome = merge.JSONMerge(in, in.Desired, r.Live.heldOnlyBy(r.Plan.Holds))
	} else {
		outcome.Merged = merge.ServerSide(in, nil, nil).Merged // an update may repeat a key
	}
	outcome.Merged = r.withoutDropped(outcome.Merged, in.Desired, ours, others, found)
	return outcome
}

// withoutNewNulls drops the null members of v, except where live stores one.
func withoutNewNulls(v, live any) any {
	fields, isMap := v.(tree.Map)
	if !isMap {
		items := tree.GetList(live)
		return tree.MapItems(v, func(i int, item any) any {
			if i >= len(items) {
				return merge.WithoutNulls(item)
			}
			return withoutNewNulls(item, items[i])
		})
	}
	edit := tree.Edit{Map: fields}
	for key, child := range fields {
		if stored, isStored := tree.GetMap(live)[key]; child == nil && (!isStored || stored != nil) {
			edit.Delete(key)
		} else if kept := withoutNewNulls(child, stored); !tree.Same(kept, child) {
			edit.Set(key, kept)
		}
	}
	return edit.Map
}

// withoutDropped removes what our updates set and the manifest now lacks. Their
// entry also holds the server's defaults, which the server fills in again.
func (r *Request) withoutDropped(merged, sent tree.Map, ours ownership.Node, others []ownership.Node, found *notes) tree.Map {
	wanted := r.wanted(sent)
	released := merge.Release(merged, wanted, r.Kind.Root, ours, others)
	if !r.Kind.Inferred {
		return released
	}
	// Taking an unknown default for a removal would show drift after every deploy.
	sure := tree.With(merged, released["metadata"], "metadata")
	if !tree.Equal(sure, released) {
		found.add(NoRecord, nil, r.Plan.Manager+" holds fields that the manifest lacks; without the CRD, a removal cannot be told from a default")
	}
	return sure
}

// wanted returns a manifest with the values that it asks for indirectly: under a
// field's other name, or as labels that the server derives.
func (r *Request) wanted(manifest tree.Map) tree.Map {
	root := r.Kind.Root.Def
	switch {
	case root == nil || root.Default == nil:
		return manifest
	case root.Aliases != nil:
		return root.Default(manifest)
	}
	return tree.With(manifest, root.Default(manifest)["metadata"], "metadata")
}
