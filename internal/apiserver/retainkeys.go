package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// checkRetainKeys finds a list item that loses a field and is not live, as a volume is that
// a feature gate has dropped. kubectl's patch for it has the directive $retainKeys, which the
// server adds with the item and then refuses as an unknown field.
func (w *write) checkRetainKeys(path paths.Path, desired, last, live any, t *catalog.Type) {
	if last == nil || tree.Same(desired, last) {
		return
	}
	for key, value := range tree.GetMap(desired) {
		if tree.IsContainer(value) && key != "metadata" {
			w.checkRetainKeys(append(path, paths.Field(key)), value, tree.Get(last, key), tree.Get(live, key), t.Field(key))
		}
	}
	if !t.Item().RetainKeys {
		return
	}
	want, had, have := t.Index(tree.GetList(desired), t.MergeKey, nil), t.Index(tree.GetList(last), t.MergeKey, nil), t.Index(tree.GetList(live), t.MergeKey, nil)
	for i, id := range want.IDs {
		if had.Has(id) && !have.Has(id) && losesField(tree.GetList(last)[had.Find(id)], tree.GetList(desired)[i]) {
			w.refuseIn(w.request.Body, append(path, paths.Item(i)), Invalid,
				"kubectl's patch removes a field from this item, which the live object lacks: rename the item, or apply server-side")
		}
	}
}

func losesField(before, after any) bool {
	fields, isMap := after.(tree.Map)
	for key, value := range tree.GetMap(before) {
		if kept, found := fields[key]; isMap && (!found || losesField(value, kept)) {
			return true
		}
	}
	return false
}
