// Package tree handles JSON-shaped values: maps, lists, string, int64,
// float64, bool and nil.
//
// Trees are never modified. An edit copies the maps on its way and shares the
// rest, so Same can tell in constant time that a subtree was left alone.
package tree

import (
	"maps"
	"slices"
	"unsafe"
)

// Map is a JSON object.
type Map = map[string]any

// Same reports whether a and b are one map, one list, or equal scalars.
func Same(a, b any) bool {
	switch a := a.(type) {
	case string:
		b, ok := b.(string)
		return ok && a == b
	case Map:
		b, ok := b.(Map)
		return ok && SameMap(a, b)
	case []any:
		b, ok := b.([]any)
		return ok && len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
	case int64, float64, bool, nil:
		return a == b
	}
	return false
}

// MapID tells a map from all others, as its address does.
type MapID struct{ address unsafe.Pointer }

// IDOf returns a map's identity. A map is a pointer, and asking reflect for it would cost 3% of a comparison.
func IDOf(m Map) MapID { return MapID{*(*unsafe.Pointer)(unsafe.Pointer(&m))} }

// SameMap reports whether a and b are one map.
func SameMap(a, b Map) bool { return IDOf(a) == IDOf(b) }

// Equal reports whether two trees hold the same values.
func Equal(a, b any) bool {
	if Same(a, b) {
		return true
	}
	switch a := a.(type) {
	case Map:
		b, ok := b.(Map)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	}
	return false
}

// Copy returns a tree that shares no map or list with v.
func Copy(v any) any {
	switch v := v.(type) {
	case Map:
		out := make(Map, len(v))
		for key, child := range v {
			out[key] = Copy(child)
		}
		return out
	case []any:
		out := make([]any, len(v))
		for i, child := range v {
			out[i] = Copy(child)
		}
		return out
	}
	return v
}

// IsZero reports whether v is null, "", 0, false, or an empty map or list.
func IsZero(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case int64:
		return v == 0
	case float64:
		return v == 0
	case bool:
		return !v
	case Map:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return v == nil
}

// IsContainer reports whether v is a map or a list.
func IsContainer(v any) bool {
	switch v.(type) {
	case Map, []any:
		return true
	}
	return false
}

// Get returns the value under keys, or nil.
func Get(v any, keys ...string) any {
	for _, key := range keys {
		m, _ := v.(Map)
		v = m[key]
	}
	return v
}

// GetMap returns the map under keys, or nil.
func GetMap(v any, keys ...string) Map {
	m, _ := Get(v, keys...).(Map)
	return m
}

// GetList returns the list under keys, or nil.
func GetList(v any, keys ...string) []any {
	list, _ := Get(v, keys...).([]any)
	return list
}

// GetString returns the string under keys, or "".
func GetString(v any, keys ...string) string {
	s, _ := Get(v, keys...).(string)
	return s
}

// Describe names the JSON type of v, for messages that must not quote it.
func Describe(v any) string {
	switch v.(type) {
	case Map:
		return "a map"
	case []any:
		return "a list"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case nil:
		return "null"
	}
	return "a number"
}
