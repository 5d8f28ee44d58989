package compare

import (
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Amend edits a manifest as it is written, only where its outcome is not the one that
// is wanted. Both of those are in canonical form.
func Amend(written, outcome, wanted tree.Map, t *catalog.Type) tree.Map {
	return amendment{}.object(written, outcome, wanted, t)
}

// Omit is Amend, but leaves such a place out.
func Omit(written, outcome, wanted tree.Map, t *catalog.Type) tree.Map {
	return amendment{omits: true}.object(written, outcome, wanted, t)
}

type amendment struct {
	// omits says to leave such a place out, instead of writing the wanted value.
	omits bool
}

func (a amendment) object(written, outcome, wanted tree.Map, t *catalog.Type) tree.Map {
	keys := tree.Map{}
	maps.Copy(keys, outcome)
	maps.Copy(keys, wanted)
	edit := tree.Edit{Map: written}
	for key := range keys {
		if tree.Equal(outcome[key], wanted[key]) {
			continue
		}
		if v := a.value(written[key], outcome[key], wanted[key], t.Field(key)); v == nil {
			edit.Delete(key)
		} else {
			edit.Set(key, v)
		}
		// What is written under the field's other name, such as stringData, would win.
		if other := t.OtherName(key); other != "" && tree.GetMap(written, other) != nil {
			rest := maps.Clone(tree.GetMap(written, other))
			maps.DeleteFunc(rest, func(name string, _ any) bool {
				return !tree.Equal(tree.Get(outcome, key, name), tree.Get(wanted, key, name))
			})
			if edit.Set(other, rest); len(rest) == 0 {
				edit.Delete(other)
			}
		}
	}
	return edit.Map
}

// value returns nil for a value that is to be left out.
func (a amendment) value(written, outcome, wanted any, t *catalog.Type) any {
	if tree.Equal(outcome, wanted) {
		return written
	}
	if fields := tree.GetMap(wanted); len(fields) > 0 || (fields != nil && outcome != nil) {
		if amended := a.object(tree.GetMap(written), tree.GetMap(outcome), fields, t); amended != nil {
			return amended
		}
		return nil
	}
	if items, ok := a.items(tree.GetList(written), tree.GetList(outcome), tree.GetList(wanted), t); ok {
		return items
	}
	if a.omits {
		return nil
	}
	return wanted
}

// items amends a list item by item, if keys tell its items apart.
func (a amendment) items(written, outcome, wanted []any, t *catalog.Type) (amended []any, ok bool) {
	inWritten, inOutcome, inWanted := t.Index(written, t.Keys, nil), t.Index(outcome, t.Keys, nil), t.Index(wanted, t.Keys, nil)
	if len(t.Keys) == 0 || inWritten.HasDuplicates || inOutcome.HasDuplicates || inWanted.HasDuplicates {
		return nil, false
	}
	for i, id := range inWanted.IDs {
		own, found := itemAt(written, inWritten.Find(id)), itemAt(outcome, inOutcome.Find(id))
		if own != nil {
			amended = append(amended, a.value(own, found, wanted[i], t.Item()))
		} else if !a.omits && !tree.Equal(found, wanted[i]) {
			amended = append(amended, wanted[i])
		}
	}
	return slices.DeleteFunc(amended, func(item any) bool { return item == nil }), len(amended) > 0
}

func itemAt(items []any, index int) any {
	if index == paths.Absent {
		return nil
	}
	return items[index]
}
