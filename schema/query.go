package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

// Kinds lists each version of each kind, sorted by apiVersion and then by kind. It
// includes the versions that have been removed.
func (s *Set) Kinds() (kinds []metav1.TypeMeta) {
	for apiVersion, kind := range (*catalog.Set)(s).All {
		kinds = append(kinds, metav1.TypeMeta{APIVersion: apiVersion, Kind: kind})
	}
	slices.SortFunc(kinds, func(a, b metav1.TypeMeta) int {
		return cmp.Or(cmp.Compare(a.APIVersion, b.APIVersion), cmp.Compare(a.Kind, b.Kind))
	})
	return kinds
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
// [ErrUnknown], unless path is malformed. The status of a built-in kind is as in
// Kubernetes 1.34, and has no fields in a version that 1.34 lacks.
func (s *Set) Field(apiVersion, kind, path string) (Field, error) {
	found, err := s.locate(apiVersion, kind, path)
	if err != nil {
		return Field{}, err
	}
	return found.describe(), nil
}

// Fields describes each field of the object at path, by name. The path is as for
// [Set.Field], or "" for the whole object. What is not of the type "object" has no fields:
// for a list's items, end the path in [*].
func (s *Set) Fields(apiVersion, kind, path string) (map[string]Field, error) {
	found, err := s.locate(apiVersion, kind, path)
	if err != nil || found.typ.Form != catalog.Struct {
		return nil, err
	}
	fields := make(map[string]Field, len(found.typ.Def.All))
	for _, field := range found.typ.Def.All {
		fields[field.Name] = found.step(paths.Field(field.Name), field).describe()
	}
	return fields, nil
}

// place is one field of a kind.
type place struct {
	kind *catalog.Kind
	// status is the type of a built-in kind's status, which the kind's own type leaves open.
	status *catalog.Type
	path   paths.Path
	typ    *catalog.Type
	// frozen says that a CRD has the rule self == oldSelf here or above.
	frozen bool
}

func (s *Set) locate(apiVersion, kind, path string) (place, error) {
	found, err := s.find(apiVersion, kind)
	if err != nil {
		return place{}, err
	}
	at := place{kind: found, typ: found.Root, frozen: found.Root.Immutable}
	if found.Builtin {
		at.status = catalog.StatusOf(apiVersion, kind)
	}
	if path == "" {
		return at, nil
	}
	pattern, err := paths.Parse(path)
	if err != nil {
		return place{}, fmt.Errorf("path %q: %w", path, err)
	}
	if slices.ContainsFunc(pattern, func(step paths.Matcher) bool { return step.IsDeep }) {
		return place{}, fmt.Errorf("path %q: a step at any depth names more than one field", path)
	}
	for i, key := range pattern.Keys() {
		switch child, declared := at.typ.Child(key); {
		case at.typ.Form == catalog.List && !pattern[i].IsKeyOnly():
			at = at.step(paths.Item(0), at.typ.Item())
		case declared:
			at = at.step(paths.Field(key), child)
		case at.typ.Form == catalog.Any:
			at = at.step(paths.Field(key), at.typ)
		default:
			return place{}, fmt.Errorf("%s of %s %s is %w", path, apiVersion, kind, ErrUnknown)
		}
	}
	return at, nil
}

func (p place) step(step paths.Step, t *catalog.Type) place {
	if len(p.path) == 0 && step.Key == "status" && p.status != nil {
		t = p.status
	}
	p.path, p.typ, p.frozen = append(slices.Clip(p.path), step), t, p.frozen || t.Immutable
	return p
}

// identity holds the fields that no update of any kind may change.
var identity = []string{".kind", ".metadata.name", ".metadata.namespace", ".metadata.uid", ".metadata.deletionTimestamp", ".metadata.deletionGracePeriodSeconds"}

func (p place) describe() Field {
	isContent := len(p.path) > 0 && !p.path.Under("status")
	return Field{
		Type: typeNames[p.typ.Form], Default: tree.Copy(p.typ.Default), ListKeys: slices.Clone(p.typ.Keys),
		Immutable: p.frozen || slices.Contains(identity, p.path.String()) || (isContent && refusesChange(p.kind, p.path, p.typ)),
	}
}

// refusesChange tries an update between two objects that set only the value at path.
func refusesChange(kind *catalog.Kind, path paths.Path, t *catalog.Type) bool {
	if kind.Refuses == nil {
		return false
	}
	var objects [2]tree.Map
	for side := range objects {
		v := sample(t, side)
		for _, step := range slices.Backward(path) {
			if step.IsItem {
				v = []any{v}
			} else {
				v = tree.Map{step.Key: v}
			}
		}
		objects[side], _ = new(canon.Canonicalizer).Object(tree.GetMap(v), nil, kind.Root)
	}
	return kind.Refuses(path, objects[paths.After], objects[paths.Before], nil, release.Release{})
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
