package merge

import (
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// Release undoes one manager's updates: it removes from merged the fields in held that
// desired omits and none of others holds.
func Release(merged, desired tree.Map, t *catalog.Type, held ownership.Node, others []ownership.Node) tree.Map {
	return pruner{others: others, releasing: true}.run(merged, desired, t, held).Merged
}

type pruner struct {
	state
	// releasing says that the fields were written by an update, not an apply.
	releasing bool
	others    []ownership.Node
	// trail leads to the current place. The others' sets are followed along it
	// only when something is about to be pruned, which is rare.
	trail []hop
}

var trails = sync.Pool{New: func() any { return new([16]hop) }}

func (p pruner) run(merged, desired tree.Map, t *catalog.Type, ours ownership.Node) Outcome {
	trail := trails.Get().(*[16]hop)
	p.trail = trail[:0]
	p.Merged = p.object(merged, desired, t, ours)
	trails.Put(trail)
	return p.Outcome
}

// Above this many managers, one union of their sets is cheaper than a lookup in each.
const maxAskedInTurn = 16

type hop struct {
	key  string
	list *catalog.Type // nil for a map's key
	item any
}

// heldByOthers reports whether another manager holds the current place. A
// declared field counts as held if anything inside it is.
func (p *pruner) heldByOthers(isDeclaredField bool) bool {
	if len(p.others) > maxAskedInTurn {
		p.others = []ownership.Node{ownership.Union(p.others)}
	}
	for _, node := range p.others {
		for _, hop := range p.trail {
			if hop.list == nil {
				node = node.Field(hop.key)
			} else {
				node = node.Item(hop.list, hop.item)
			}
		}
		if node.IsMember() || (isDeclaredField && node != nil) {
			return true
		}
	}
	return false
}

// value prunes inside v. A map or list that is left with nothing becomes null.
func (p *pruner) value(v, desired any, t *catalog.Type, ours ownership.Node) any {
	// What is just as the manifest has it loses nothing, and its record need not be read.
	if tree.Equal(v, desired) || len(ours) == 0 {
		return v
	}
	out := v
	switch typed := v.(type) {
	case tree.Map:
		if !t.Atomic {
			out = p.object(typed, tree.GetMap(desired), t, ours)
		}
	case []any:
		if t.IsAssociative() {
			var followed bool
			if out, followed = p.list(v, tree.GetList(desired), t, ours); !followed {
				respelled, sound := ours.Respelled(t)
				out, _ = p.list(v, tree.GetList(desired), t, respelled)
				p.BadRecord = p.BadRecord || !sound
			}
		}
	}
	if tree.IsZero(out) && !tree.IsZero(v) && (!p.releasing || t.Form == catalog.List) && !holdsNull(tree.GetMap(v), t) {
		return nil
	}
	return out
}

// holdsNull reports whether m, as the server encodes it, has a null member.
func holdsNull(m tree.Map, t *catalog.Type) bool {
	return t.Form == catalog.Struct && slices.ContainsFunc(t.Def.All, func(field *catalog.Type) bool {
		return field.BlankIsNull && m[field.Name] == nil
	})
}

func (p *pruner) object(m, desired tree.Map, t *catalog.Type, ours ownership.Node) tree.Map {
	edit := tree.Edit{Map: m}
	for element, child := range ours {
		key, isField := strings.CutPrefix(element, "f:")
		node, isNode := child.(tree.Map)
		if !isNode || !ownership.IsKey(element) {
			p.BadRecord = true
			continue
		}
		want, wanted := desired[key]
		if !isField || (want != nil && p.keeps(want, node)) {
			continue
		}
		have, present := m[key]
		if !present || (p.releasing && wanted && want == nil && have == nil) {
			continue
		}
		childType, declared := t.Child(key)
		declared = declared && t.Form == catalog.Struct
		// Applying an empty associative list gives no ownership of it.
		if items, isList := want.([]any); isList && len(items) == 0 && childType.IsAssociative() {
			wanted = false
		}
		p.trail = append(p.trail, hop{key: key})
		if p.releasing {
			p.release(&edit, key, want, childType, node)
		} else if !wanted && (ownership.Node(node).IsMember() || declared) && !p.heldByOthers(declared) {
			edit.Delete(key) // a struct field goes whole if we held any part of it
		} else if pruned := p.value(have, want, childType, node); !tree.Same(pruned, have) {
			edit.Set(key, pruned)
		}
		p.trail = p.trail[:len(p.trail)-1]
	}
	if p.releasing {
		return edit.Map
	}
	return p.settleAliases(edit.Map, desired, t, func(keys ...string) bool { return ours.Under(keys...) != nil })
}

// keeps reports whether a value that the manifest sets has nothing to prune inside it. It reads
// the node last: most are those of scalars, and fetching them would be a third of the walk.
func (p *pruner) keeps(want any, ours ownership.Node) bool {
	if p.releasing {
		return len(ours) == 0 && !tree.IsContainer(want)
	}
	return !tree.IsContainer(want) || len(ours) == 0
}

// release takes out of one field what an update set there and the manifest lacks.
func (p *pruner) release(edit *tree.Edit, key string, want any, t *catalog.Type, ours ownership.Node) {
	have := edit.Map[key]
	_, isMap := have.(tree.Map)
	// Others may have added to a map or a keyed list, and admission leaves no managedFields entry.
	hasOwnParts := t.IsAssociative() || (isMap && !t.Atomic && (t.Form == catalog.Map || (t.Custom && !ours.IsLeaf())))
	isWhole := ours.IsLeaf() && (t.Atomic || (!isMap && !t.IsAssociative()))
	switch {
	case want == nil && !hasOwnParts && ours.IsMember() && !p.heldByOthers(true):
		edit.Delete(key)
	case want != nil && isWhole:
		if !tree.Equal(want, have) && (!t.OrAny || !contains(have, want)) && !p.heldByOthers(true) {
			edit.Set(key, WithoutNulls(want))
		}
	default:
		pruned := p.value(have, want, t, ours)
		if want == nil && tree.IsZero(pruned) && tree.IsContainer(have) && ours.IsMember() && !p.heldByOthers(true) {
			edit.Delete(key)
		} else if !tree.Same(pruned, have) {
			edit.Set(key, pruned)
		}
	}
}

// list also reports whether it found an item for each of our node's keys.
func (p *pruner) list(v any, desired []any, t *catalog.Type, ours ownership.Node) (_ any, followed bool) {
	unfound := len(ours)
	if ours["."] != nil {
		unfound--
	}
	var buffer [catalog.ShortList]catalog.Identity
	items := tree.GetList(v)
	want := indexed{desired, t.Index(desired, t.Keys, buffer[:])}
	var out []any // nil until something changes
	for i, item := range items {
		pruned, kept := item, true
		if node := ours.Item(t, item); node != nil {
			unfound--
			p.trail = append(p.trail, hop{list: t, item: item})
			wanted := want.at(t.Identify(item, t.Keys))
			if kept = wanted != nil || !node.IsMember() || p.heldByOthers(false); kept {
				pruned = p.value(item, wanted, t.Elem, node)
			}
			p.trail = p.trail[:len(p.trail)-1]
		}
		if out == nil && (!kept || !tree.Same(pruned, item)) {
			out = append(make([]any, 0, len(items)), items[:i]...)
		}
		if out != nil && kept {
			out = append(out, pruned)
		}
	}
	if out == nil {
		return v, unfound <= 0
	}
	return out, unfound <= 0
}
