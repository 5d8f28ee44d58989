package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// ErrUnknown reports a kind that a Set lacks, or a field that its kind does not declare.
var ErrUnknown = errors.New("not in the schema")

// Kind describes one version of a kind. Releases are minor versions: 25 is Kubernetes 1.25.
type Kind struct {
	Namespaced bool
	// Since is the first release that can serve the kind, but at least 15. It is 0 for a custom kind.
	Since int
	// RemovedIn is the first release that no longer can, or 0 if there is none.
	RemovedIn int
	// Successor is the apiVersion that replaces a removed one, if any does.
	Successor string
}

// Kind describes a kind. The error is [ErrUnknown].
func (s *Set) Kind(apiVersion, kind string) (Kind, error) {
	found, err := s.find(apiVersion, kind)
	if err != nil {
		return Kind{}, err
	}
	described := Kind{Namespaced: found.Namespaced}
	if served, ok := catalog.FindServed(apiVersion, kind); ok {
		described.Since = served.First
		if served.Last < release.Newest {
			described.RemovedIn, described.Successor = served.Last+1, served.Successor(release.Newest)
		}
	}
	return described, nil
}

func (s *Set) find(apiVersion, kind string) (*catalog.Kind, error) {
	if found := (*catalog.Set)(s).Kind(apiVersion, kind); found != nil {
		return found, nil
	}
	return nil, fmt.Errorf("%s %s is %w", apiVersion, kind, ErrUnknown)
}

// Field describes a field, or the items of a list.
type Field struct {
	// Type is "object", "map", "array", "string", "boolean", "integer", "number",
	// "bytes", "quantity", "int-or-string", "time", "duration" or "any".
	Type string
	// Default is what the server fills in, if that is a constant. A default that
	// depends on other fields, as imagePullPolicy's does, is not given: normalize.Object
	// fills those in.
	Default any
	// ListKeys names the fields that identify an array's items, if any do.
	ListKeys []string
	// Immutable says that the server refuses to replace one value with another.
	// Where that depends on the object, as with the data of a ConfigMap, it is the
	// answer for an object that sets nothing else; diff.Change has the exact one.
	Immutable bool
}

var typeNames = [...]string{
	catalog.Any: "any", catalog.Struct: "object", catalog.Map: "map", catalog.List: "array", catalog.String: "string",
	catalog.Bool: "boolean", catalog.Int: "integer", catalog.Float: "number", catalog.Bytes: "bytes", catalog.Quantity: "quantity",
	catalog.IntOrString: "int-or-string", catalog.Time: "time", catalog.MicroTime: "time", catalog.Duration: "duration",
}

// Field describes the field of a kind at path, which is written as in a rule or
// a report: .spec.ports[*].protocol, or /spec/ports/0/protocol. The error is
// [ErrUnknown], unless path is malformed.
func (s *Set) Field(apiVersion, kind, path string) (Field, error) {
	found, err := s.find(apiVersion, kind)
	if err != nil {
		return Field{}, err
	}
	pattern, err := paths.Parse(path)
	if err != nil {
		return Field{}, fmt.Errorf("path %q: %w", path, err)
	}
	if slices.ContainsFunc(pattern, paths.Matcher.IsDeep) {
		return Field{}, fmt.Errorf("path %q: a step at any depth names more than one field", path)
	}
	t, place, immutable := found.Root, paths.Path{}, found.Root.Immutable
	for i, key := range pattern.Keys() {
		step, declared := paths.Field(key), true
		switch {
		case t.Form == catalog.List && !pattern[i].IsKeyOnly():
			t, step = t.Item(), paths.Item(0)
		case t.Form != catalog.Any:
			t, declared = t.Child(key)
		}
		if !declared {
			return Field{}, fmt.Errorf("%s of %s %s is %w", path, apiVersion, kind, ErrUnknown)
		}
		place, immutable = append(place, step), immutable || t.Immutable
	}
	return Field{
		Type: typeNames[t.Form], Default: tree.Copy(t.Default), ListKeys: slices.Clone(t.Keys),
		Immutable: immutable || refusesChange(found, place, t),
	}, nil
}

// refusesChange tries an update between two objects that set only the value at place.
func refusesChange(kind *catalog.Kind, place paths.Path, t *catalog.Type) bool {
	if kind.Refuses == nil {
		return false
	}
	var objects [2]tree.Map
	for side := range objects {
		v := sample(t, side)
		for _, step := range slices.Backward(place) {
			if step.IsItem {
				v = []any{v}
			} else {
				v = tree.Map{step.Key: v}
			}
		}
		objects[side], _ = new(canon.Former).Object(tree.GetMap(v), nil, kind.Root)
	}
	return kind.Refuses(place, objects[paths.After], objects[paths.Before], nil)
}

// sample returns one of two values of a type, n being 0 or 1. The second is the greater.
func sample(t *catalog.Type, n int) any {
	switch t.Form {
	case catalog.Struct:
		for _, field := range t.Def.All {
			if field.Form >= catalog.String {
				return tree.Map{field.Name: sample(field, n)}
			}
		}
		return tree.Map{}
	case catalog.Map:
		return tree.Map{"key": sample(t.Elem, n)}
	case catalog.List:
		return []any{sample(t.Elem, n)}
	case catalog.Bool:
		return n == 1
	case catalog.Int, catalog.Float, catalog.IntOrString:
		return int64(n + 1)
	default:
		return fmt.Sprint(1001 + n) // also a quantity, and base64
	}
}
