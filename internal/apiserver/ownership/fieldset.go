package ownership

import (
	"bytes"
	"errors"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Set returns the node as a field set.
func (n Node) Set() (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	if len(n) > 0 && set.FromJSON(bytes.NewReader(tree.AppendJSON(nil, tree.Map(n)))) != nil {
		return nil, errMalformedSet // the library's error may quote a key
	}
	return set, nil
}

var errMalformedSet = errors.New("a field set in managedFields is malformed")

// NodeOf returns a field set as managedFields holds it.
func NodeOf(set *fieldpath.Set) (Node, error) {
	text, err := set.ToJSON()
	if err != nil {
		return nil, errMalformedSet
	}
	node, err := tree.ParseLike(string(text), nil)
	return tree.GetMap(node), err
}

// Applied returns the fields that a server-side apply of manifest holds.
func Applied(manifest tree.Map, t *catalog.Type) *fieldpath.Set {
	set := fieldpath.NewSet()
	addApplied(set, nil, manifest, t)
	return set.Difference(unowned)
}

// unowned holds the fields that the server strips from every entry.
var unowned = fieldpath.NewSet(
	fieldpath.MakePathOrDie("apiVersion"), fieldpath.MakePathOrDie("kind"), fieldpath.MakePathOrDie("metadata"),
	fieldpath.MakePathOrDie("metadata", "name"), fieldpath.MakePathOrDie("metadata", "namespace"),
	fieldpath.MakePathOrDie("metadata", "creationTimestamp"),
)

func addApplied(set *fieldpath.Set, at fieldpath.Path, v any, t *catalog.Type) {
	fields, isMap := v.(tree.Map)
	items, isList := v.([]any)
	switch {
	case isMap && !t.Atomic && len(fields) > 0:
		for key, child := range fields {
			childType, declared := t.Child(key)
			path := append(at, fieldpath.PathElement{FieldName: &key}) //nolint:gocritic // Insert keeps no path
			if addApplied(set, path, child, childType); !declared || t.Form != catalog.Struct {
				set.Insert(path)
			}
		}
	case isList && t.IsAssociative():
		for _, item := range items {
			path := append(at, element(t, item)) //nolint:gocritic // as above
			addApplied(set, path, item, t.Elem)
			set.Insert(path)
		}
	default:
		set.Insert(at)
	}
}

// element names an item of the associative list type t.
func element(t *catalog.Type, item any) fieldpath.PathElement {
	if t.IsSet {
		v := value.NewValueInterface(item)
		return fieldpath.PathElement{Value: &v}
	}
	var key value.FieldList
	for _, name := range t.Keys {
		if v := t.KeyValue(item, name); v != nil {
			key = append(key, value.Field{Name: name, Value: value.NewValueInterface(v)})
		}
	}
	key.Sort()
	return fieldpath.PathElement{Key: &key}
}

// Delta is what a write does to an object, as the server's field manager sees it.
type Delta struct {
	// Set holds the fields that are added or modified.
	Set     *fieldpath.Set
	Removed *fieldpath.Set
}

// Between returns the delta from before to after.
func Between(before, after tree.Map, t *catalog.Type) Delta {
	d := Delta{fieldpath.NewSet(), fieldpath.NewSet()}
	d.object(nil, before, after, t)
	return Delta{d.Set.Difference(unowned), d.Removed}
}

func (d Delta) object(at fieldpath.Path, before, after tree.Map, t *catalog.Type) {
	visit := func(key string) {
		old, had := before[key]
		next, has := after[key]
		d.value(append(at, fieldpath.PathElement{FieldName: &key}), old, next, had, has, t.Field(key))
	}
	for key := range after {
		visit(key)
	}
	for key := range before {
		if _, has := after[key]; !has {
			visit(key)
		}
	}
}

func (d Delta) value(at fieldpath.Path, before, after any, had, has bool, t *catalog.Type) {
	oldFields, nextFields := tree.GetMap(before), tree.GetMap(after)
	switch {
	case had && has && tree.Equal(before, after):
		return
	case !t.Atomic && len(oldFields)+len(nextFields) > 0:
		d.object(at, oldFields, nextFields, t)
		if (oldFields == nil && before != nil) || (nextFields == nil && after != nil) {
			d.Set.Insert(at) // a schemaless value changes its type
		}
	case t.IsAssociative() && len(tree.GetList(before))+len(tree.GetList(after)) > 0:
		d.list(at, tree.GetList(before), tree.GetList(after), t)
	case has:
		d.Set.Insert(at)
	}
	switch {
	case !had:
		d.Set.Insert(at)
	case !has:
		d.Removed.Insert(at)
	}
}

// list takes the items that repeat a key as one atomic value, as the server does.
func (d Delta) list(at fieldpath.Path, before, after []any, t *catalog.Type) {
	groups := map[catalog.Identity]*[2][]any{}
	for side, items := range [2][]any{paths.Before: before, paths.After: after} {
		for _, item := range items {
			id := t.Identify(item, t.Keys)
			if groups[id] == nil {
				groups[id] = new([2][]any)
			}
			groups[id][side] = append(groups[id][side], item)
		}
	}
	for _, group := range groups {
		old, next := group[paths.Before], group[paths.After]
		path := append(at, element(t, first(next, old))) //nolint:gocritic // Insert keeps no path
		if len(old) <= 1 && len(next) <= 1 {
			d.value(path, first(old), first(next), old != nil, next != nil, t.Elem)
			continue
		}
		if len(old) == 1 {
			d.value(path, old[0], nil, true, false, t.Elem)
		}
		if len(next) == 1 {
			d.value(path, nil, next[0], false, true, t.Elem)
		} else {
			d.value(path, old, next, old != nil, next != nil, catalog.Unknown)
		}
	}
}

func first(lists ...[]any) any {
	for _, items := range lists {
		if len(items) > 0 {
			return items[0]
		}
	}
	return nil
}

// Resolve returns a field set's path as a path into obj, up to the first missing item.
func Resolve(path fieldpath.Path, obj any, t *catalog.Type) paths.Path {
	var resolved paths.Path
	for _, step := range path {
		if step.FieldName != nil {
			resolved, obj = append(resolved, paths.Field(*step.FieldName)), tree.Get(obj, *step.FieldName)
			t = t.Field(*step.FieldName)
			continue
		}
		items, index := tree.GetList(obj), 0
		for index < len(items) && !element(t, items[index]).Equals(step) {
			index++
		}
		if index == len(items) {
			break
		}
		resolved, obj, t = append(resolved, paths.Item(index)), items[index], t.Item()
	}
	return resolved
}
