package tree

import (
	"maps"
	"slices"
)

// Edit changes a map by copying it at the first write.
type Edit struct {
	Map Map
	// Owned says that Map is a copy already.
	Owned bool
}

// Set stores v under key.
func (e *Edit) Set(key string, v any) {
	e.own()
	e.Map[key] = v
}

// Delete removes key.
func (e *Edit) Delete(key string) {
	if _, ok := e.Map[key]; ok {
		e.own()
		delete(e.Map, key)
	}
}

func (e *Edit) own() {
	if e.Owned {
		return
	}
	e.Owned = true
	if e.Map = maps.Clone(e.Map); e.Map == nil {
		e.Map = Map{}
	}
}

// Member is one entry of a map. A walk that seldom needs a new map collects these on its stack.
type Member struct {
	Key   string
	Value any
}

// MapOf returns a map of members. Of a repeated key, the last counts.
func MapOf(members []Member) Map {
	out := make(Map, len(members))
	for _, m := range members {
		out[m.Key] = m.Value
	}
	return out
}

// With returns m with v under keys, creating maps on the way; a nil v removes
// the last key. It returns m itself if that changes nothing.
func With(m Map, v any, keys ...string) Map {
	key, edit := keys[0], Edit{Map: m}
	if len(keys) > 1 {
		child, _ := m[key].(Map)
		changed := With(child, v, keys[1:]...)
		if SameMap(changed, child) {
			return m
		}
		v = changed
	}
	if v == nil {
		edit.Delete(key)
	} else if !Same(m[key], v) {
		edit.Set(key, v)
	}
	return edit.Map
}

// Without returns m less the value under keys, or m itself if there is none.
func Without(m Map, keys ...string) Map {
	return With(m, nil, keys...)
}

// Removed is what a change returns to take a key out of a map.
var Removed any = removal{}

type removal struct{}

// MapValues returns m with each value passed through change, or m itself if none changes.
func MapValues(m Map, change func(key string, v any) any) Map {
	edit := Edit{Map: m}
	for key, v := range m {
		if changed := change(key, v); changed == Removed {
			edit.Delete(key)
		} else if !Same(changed, v) {
			edit.Set(key, changed)
		}
	}
	return edit.Map
}

// MapItems returns list, a []any, with each item passed through change. It
// returns list itself if no item changes or if it is not a list.
func MapItems(list any, change func(index int, item any) any) any {
	items, _ := list.([]any)
	var out []any
	for i, item := range items {
		changed := change(i, item)
		if Same(changed, item) {
			continue
		}
		if out == nil {
			out = slices.Clone(items)
		}
		out[i] = changed
	}
	if out == nil {
		return list
	}
	return out
}
