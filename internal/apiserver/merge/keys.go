package merge

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// CompleteKeys fills the list keys that desired's items omit, such as protocol, from the
// matching live items, since an inferred type has no defaults. It skips a key that ours
// holds: that was applied, not defaulted.
func CompleteKeys(desired, live any, t *catalog.Type, ours ownership.Node) any {
	if want, isMap := desired.(tree.Map); isMap && t.Form == catalog.Struct {
		return tree.MapValues(want, func(key string, child any) any {
			return CompleteKeys(child, tree.Get(live, key), t.Field(key), ours.Field(key))
		})
	}
	if len(t.Keys) == 0 {
		return desired
	}
	liveItems := tree.GetList(live)
	byKeys := map[string]indexed{}
	return tree.MapItems(desired, func(_ int, item any) any {
		given := slices.DeleteFunc(slices.Clone(t.Keys), func(key string) bool { return tree.Get(item, key) == nil })
		if len(given) == 0 {
			return item
		}
		name := paths.Of(given...).Pointer()
		if _, ok := byKeys[name]; !ok {
			byKeys[name] = indexed{liveItems, t.Index(liveItems, given, nil)}
		}
		twin, completed := byKeys[name].at(t.Identify(item, given)), tree.GetMap(item)
		held := ours.Item(t, twin)
		for _, key := range t.Keys {
			if v := tree.Get(twin, key); v != nil && held.Field(key) == nil {
				completed = tree.With(completed, v, key)
			}
		}
		return CompleteKeys(completed, twin, t.Elem, held)
	})
}
