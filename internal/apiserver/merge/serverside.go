package merge

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// ServerSide merges as a forced server-side apply does: it lays the manifest
// over the live object, then prunes what ours held, the manifest omits and none
// of others holds. ours may be nil.
func ServerSide(in Input, ours ownership.Node, others []ownership.Node) Outcome {
	o := overlay{state{asIntended: in.AsIntended}}
	merged := o.object(in.Desired, in.Live, in.Type)
	return pruner{state: o.state, others: others}.run(merged, in.Desired, in.Type, ours)
}

type overlay struct {
	state
}

func (o *overlay) value(desired, live any, t *catalog.Type) any {
	// A null or empty value replaces only what is atomic or itself empty.
	switch have := live.(type) {
	case tree.Map:
		if want, ok := desired.(tree.Map); (ok || desired == nil) && !t.Atomic && len(have) > 0 {
			return o.object(want, have, t)
		}
	case []any:
		if want, ok := desired.([]any); (ok || desired == nil) && t.IsAssociative() && len(have) > 0 {
			return o.list(want, live, t)
		}
	}
	return reuse(desired, live)
}

func (o *overlay) object(desired, live tree.Map, t *catalog.Type) tree.Map {
	edit := tree.Edit{Map: live}
	for key, want := range desired {
		have, present := live[key]
		if present && tree.Same(want, have) {
			continue
		}
		if merged := o.value(want, have, t.Field(key)); !present || !tree.Same(merged, have) {
			edit.Set(key, merged)
		}
	}
	return edit.Map
}

// list puts the manifest's items in its order. A live item that it lacks keeps
// its place after the shared item that it followed.
func (o *overlay) list(desired []any, live any, t *catalog.Type) any {
	var buffers [2][catalog.ShortList]catalog.Identity
	liveItems := tree.GetList(live)
	want, have := t.Index(desired, t.Keys, buffers[0][:]), t.Index(liveItems, t.Keys, buffers[1][:])
	if want.HasDuplicates {
		o.BadKeys = true
		want, have = want.Numbered(), have.Numbered()
	}
	if slices.Equal(want.IDs, have.IDs) {
		return tree.MapItems(live, func(i int, item any) any { return o.value(desired[i], item, t.Elem) })
	}

	// The server replaces live items with duplicate keys instead of merging them.
	counterparts := make([]any, len(desired))
	isShared := make([]bool, len(desired))
	for j, id := range have.IDs {
		if i := want.Find(id); i != paths.Absent {
			if counterparts[i] = liveItems[j]; isShared[i] {
				counterparts[i] = nil
			}
			isShared[i] = true
		}
	}
	out := make([]any, 0, len(desired)+len(liveItems))
	next, nextShared := 0, 0
	emitUpTo := func(end int) {
		for ; next < end; next++ {
			out = append(out, o.value(desired[next], counterparts[next], t.Elem))
		}
	}
	for j, id := range have.IDs {
		for nextShared < len(desired) && (nextShared < next || !isShared[nextShared]) {
			nextShared++
		}
		switch i := want.Find(id); i {
		case paths.Absent:
			out = append(out, liveItems[j])
		case nextShared:
			emitUpTo(i + 1)
		}
	}
	emitUpTo(len(desired))
	return listOrSame(out, live)
}
