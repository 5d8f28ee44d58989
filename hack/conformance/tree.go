package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// The suite has its own tree helpers, so that a fault in livediff's cannot
// hide itself.

type object = map[string]any

// path holds a string for each key and an int for each index.
type path []any

func (p path) with(step any) path { return append(slices.Clip(p), step) }

// String returns the JSON pointer.
func (p path) String() string {
	var pointer string
	for _, step := range p {
		pointer += "/" + strings.ReplaceAll(strings.ReplaceAll(fmt.Sprint(step), "~", "~0"), "/", "~1")
	}
	return pointer
}

// general returns the pointer with * for each index.
func (p path) general() string {
	p = slices.Clone(p)
	for i, step := range p {
		if _, isIndex := step.(int); isIndex {
			p[i] = "*"
		}
	}
	return p.String()
}

func pathOfPointer(pointer string) path {
	var at path
	for _, step := range strings.Split(pointer, "/")[1:] {
		if index, err := strconv.Atoi(step); err == nil && index >= 0 {
			at = append(at, index)
		} else {
			at = append(at, strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~"))
		}
	}
	return at
}

// leaves returns the place of each scalar, in order.
func leaves(at path, value any) (found []path) {
	switch value := value.(type) {
	case object:
		for _, key := range sortedKeys(value) {
			found = append(found, leaves(at.with(key), value[key])...)
		}
	case []any:
		for i, item := range value {
			found = append(found, leaves(at.with(i), item)...)
		}
	default:
		found = []path{at}
	}
	return found
}

func lookup(value any, at ...any) (any, bool) {
	for _, step := range at {
		switch step := step.(type) {
		case string:
			members, _ := value.(object)
			child, ok := members[step]
			if !ok {
				return nil, false
			}
			value = child
		case int:
			items, _ := value.([]any)
			if step >= len(items) {
				return nil, false
			}
			value = items[step]
		}
	}
	return value, true
}

// get returns the zero value unless a T is at the path.
func get[T any](value any, at ...any) T {
	found, _ := lookup(value, at...)
	typed, _ := found.(T)
	return typed
}

// set does nothing unless the parent exists.
func set(root object, at path, value any) {
	parent := at[:len(at)-1]
	switch step := at[len(at)-1].(type) {
	case string:
		if members := get[object](root, parent...); members != nil {
			members[step] = value
		}
	case int:
		if items := get[[]any](root, parent...); step < len(items) {
			items[step] = value
		}
	}
}

func remove(root object, at path) {
	parent := at[:len(at)-1]
	switch step := at[len(at)-1].(type) {
	case string:
		delete(get[object](root, parent...), step)
	case int:
		set(root, parent, slices.Delete(get[[]any](root, parent...), step, step+1))
	}
}

func clone[T any](value T) T {
	copied, _ := runtime.DeepCopyJSONValue(value).(T)
	return copied
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// encode is for trees that came from JSON, which always encode.
func encode(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func decode(text []byte) (obj object, err error) {
	err = json.Unmarshal(text, &obj)
	return obj, err
}

func dropNulls(value any) {
	switch value := value.(type) {
	case object:
		maps.DeleteFunc(value, func(_ string, child any) bool { return child == nil })
		for _, child := range value {
			dropNulls(child)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case nil:
		return true
	case object:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return reflect.ValueOf(value).IsZero()
}

// difference is a place where two trees differ. A side that lacks it is nil.
type difference struct {
	at       path
	from, to any
}

func (d difference) describe(from, to string) string {
	return fmt.Sprintf("at %v, %s has %.300s and %s has %.300s", d.at, from, encode(d.from), to, encode(d.to))
}

// differences descends lists only where their lengths are equal.
func differences(at path, from, to any) []difference {
	if reflect.DeepEqual(from, to) {
		return nil
	}
	var found []difference
	fromMembers, fromIsMap := from.(object)
	toMembers, toIsMap := to.(object)
	fromItems, _ := from.([]any)
	toItems, _ := to.([]any)
	switch {
	case fromIsMap && toIsMap:
		both := maps.Clone(fromMembers)
		maps.Copy(both, toMembers)
		for _, key := range sortedKeys(both) {
			fromChild, inFrom := fromMembers[key]
			toChild, inTo := toMembers[key]
			if inFrom != inTo {
				found = append(found, difference{at.with(key), fromChild, toChild})
				continue
			}
			found = append(found, differences(at.with(key), fromChild, toChild)...)
		}
	case len(fromItems) > 0 && len(fromItems) == len(toItems):
		for i := range fromItems {
			found = append(found, differences(at.with(i), fromItems[i], toItems[i])...)
		}
	default:
		found = append(found, difference{at, from, to})
	}
	return found
}
