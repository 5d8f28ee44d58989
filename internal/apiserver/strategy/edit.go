package strategy

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

// unordered is a type with set-like lists and no other behaviour.
func unordered(fields ...string) Type { return Type{Unordered: fields} }

// fill sets an unset pointer field, and keeps an explicit zero.
func fill(m tree.Map, field string, v any) tree.Map {
	if m[field] != nil {
		return m
	}
	return tree.With(m, v, field)
}

// fillZero sets a field whose zero value means unset.
func fillZero(m tree.Map, field string, v any) tree.Map {
	if !tree.IsZero(m[field]) {
		return m
	}
	return tree.With(m, v, field)
}

// fillKeys adds to the map under field each entry of from whose key it lacks.
func fillKeys(m tree.Map, field string, from tree.Map) tree.Map {
	before := tree.GetMap(m, field)
	edit := tree.Edit{Map: before}
	for key, v := range from {
		if _, ok := before[key]; !ok {
			edit.Set(key, v)
		}
	}
	if tree.SameMap(edit.Map, before) {
		return m
	}
	return tree.With(m, edit.Map, field)
}

// keep copies the value under keys from live to next, or removes it if live has none.
func keep(next, live tree.Map, keys ...string) tree.Map {
	return tree.With(next, tree.Get(live, keys...), keys...)
}

// within passes the map under field, if there is one, through change.
func within(m tree.Map, field string, change func(tree.Map) tree.Map) tree.Map {
	child, ok := m[field].(tree.Map)
	if !ok {
		return m
	}
	return tree.With(m, change(child), field)
}

// eachItem passes each map in the list under field through change.
func eachItem(m tree.Map, field string, change func(tree.Map) tree.Map) tree.Map {
	if tree.GetList(m, field) == nil {
		return m
	}
	return tree.With(m, tree.MapItems(m[field], func(_ int, item any) any {
		if fields, ok := item.(tree.Map); ok {
			return change(fields)
		}
		return item
	}), field)
}

// withoutAnnotations returns an object or a template less these annotations.
func withoutAnnotations(object tree.Map, names ...string) tree.Map {
	annotations := tree.GetMap(object, "metadata", "annotations")
	for _, name := range names {
		if _, ok := annotations[name]; ok {
			object = tree.Without(object, "metadata", "annotations", name)
		}
	}
	return object
}

// itemAt returns a list's item, or nil if it has none at this index.
func itemAt(list any, index int) any {
	if items, _ := list.([]any); index >= 0 && index < len(items) {
		return items[index]
	}
	return nil
}

func isTrue(v any) bool { return v == true }

// HasCondition reports whether a status has a condition of this type that is True.
func HasCondition(status tree.Map, conditionType string) bool {
	return slices.ContainsFunc(tree.GetList(status, "conditions"), func(condition any) bool {
		return tree.GetString(condition, "type") == conditionType && tree.GetString(condition, "status") == "True"
	})
}
