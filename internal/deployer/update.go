package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// buildUpdate is for a controller that reads the object, sets its fields and writes
// it back. A null is how its Go type writes a field that it has not set.
func (c *client) buildUpdate() {
	r := &c.request
	r.Verb, r.FieldValidation, r.FromGoType = apiserver.Put, apiserver.Ignore, true
	if !r.Live.TakesMerge() {
		return
	}
	if !c.hasManagedRecord() {
		c.note(NoRecord, nil, "managedFields has no entry of "+c.plan.Manager+removalsUnseen)
	}
	in := merge.Input{Desired: tree.GetMap(withoutNewNulls(r.Body, r.Live.Canonical, r.Kind.Root)), Live: r.Live.Canonical, Type: r.Kind.Root, AsIntended: r.AsIntended}
	if r.Kind.Inferred {
		r.Body = merge.JSONMerge(in, in.Desired, heldOnlyBy(r.Live, c.plan.Holds)).Merged
	} else {
		r.Body = merge.ServerSide(in, nil, nil).Merged // an update may repeat a key
	}
	r.Body = c.withoutDropped(r.Body, in.Desired)
}

// withoutNewNulls drops the null members of v, except where live stores one. In a
// built-in kind's map a null is no unset field, and the server reads it as zero.
func withoutNewNulls(v, live any, t *catalog.Type) any {
	fields, isMap := v.(tree.Map)
	if !isMap {
		return tree.MapItems(v, func(i int, item any) any {
			return withoutNewNulls(item, paths.Path{paths.Item(i)}.Get(live, paths.Before), t.Item())
		})
	}
	return tree.MapValues(fields, func(key string, child any) any {
		switch stored, isStored := tree.GetMap(live)[key]; {
		case child != nil || isStored && stored == nil:
			return withoutNewNulls(child, stored, t.Field(key))
		case t.Form == catalog.Map && t.Elem.Form >= catalog.String && t.Elem.Blank != nil:
			return t.Elem.Blank
		}
		return tree.Removed
	})
}

// withoutDropped removes what our updates set and the manifest now lacks. Their
// entry also holds the server's defaults, which the server fills in again.
func (c *client) withoutDropped(merged, sent tree.Map) tree.Map {
	kind := c.request.Kind
	ours, others := ownership.Split(c.request.Live.Managers, c.plan.Holds)
	released := merge.Release(merged, withImplied(sent, kind), kind.Root, ours, others)
	if !kind.Inferred {
		return released
	}
	// Taking an unknown default for a removal would show drift after every deploy.
	sure := tree.With(merged, released["metadata"], "metadata")
	if !tree.Equal(sure, released) {
		c.note(NoRecord, nil, c.plan.Manager+" holds fields that the manifest lacks; without the CRD, a removal cannot be told from a default")
	}
	return sure
}

// withImplied returns a manifest with the values that it asks for indirectly: under a
// field's other name, or as labels that the server derives.
func withImplied(manifest tree.Map, kind *catalog.Kind) tree.Map {
	root := kind.Root.Def
	switch {
	case root == nil || root.Default == nil:
		return manifest
	case root.Aliases != nil:
		return root.Default(manifest)
	}
	return tree.With(manifest, root.Default(manifest)["metadata"], "metadata")
}
