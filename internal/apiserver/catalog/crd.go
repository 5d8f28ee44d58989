package catalog

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/openapi"
	"github.com/livediff/livediff/internal/tree"
)

// CRDGroup and CRDKind name the kind that defines custom kinds.
const (
	CRDGroup = "apiextensions.k8s.io"
	CRDKind  = "CustomResourceDefinition"
)

// Builder adds custom kinds to a copy of a set.
type Builder struct {
	set     Set
	scratch []byte
}

// Builder returns a builder that starts with the kinds of s.
func (s *Set) Builder() *Builder {
	b := &Builder{set: Set{custom: map[groupKind]*definition{}}}
	if s != nil {
		maps.Copy(b.set.custom, s.custom)
		b.set.passwords = slices.Clip(s.passwords)
	}
	return b
}

// Set returns the result. The builder must not be used again.
func (b *Builder) Set() *Set { return &b.set }

// Defines returns the group and kind that a CRD defines.
func Defines(crd tree.Map) (group, kind string) {
	return tree.GetString(crd, "spec", "group"), tree.GetString(crd, "spec", "names", "kind")
}

// Add reads a CRD, v1 or v1beta1, whose shape has been checked. It replaces an
// earlier definition of the kind, and keeps no reference to crd.
func (b *Builder) Add(crd tree.Map) error {
	spec := tree.GetMap(crd, "spec")
	group, kind := Defines(crd)
	if group == "" || kind == "" {
		return errors.New(".spec.group and .spec.names.kind are required")
	}
	versions := tree.GetList(spec, "versions")
	if name := tree.GetString(spec, "version"); len(versions) == 0 && name != "" {
		versions = []any{tree.Map{"name": name}}
	}
	if len(versions) == 0 {
		return errors.New(".spec.versions: at least one version is required")
	}
	preserve, isSet := spec["preserveUnknownFields"].(bool)
	reader := crdReader{keepsUnknown: preserve || (!isSet && crd["apiVersion"] == CRDGroup+"/v1beta1"), meta: objectMeta()}
	reader.meta.Custom = true // the server prunes metadata whatever the schema preserves
	custom := &definition{namespaced: spec["scope"] != "Cluster", versions: map[string]customVersion{}}
	hasPasswords := false
	for i, version := range versions {
		name := tree.GetString(version, "name")
		if name == "" {
			return fmt.Errorf(".spec.versions[%d].name is required", i)
		}
		schema := tree.GetMap(version, "schema", "openAPIV3Schema")
		if schema == nil {
			schema = tree.GetMap(spec, "validation", "openAPIV3Schema")
		}
		var text string
		if schema != nil {
			b.scratch = openapi.AppendCompact(b.scratch[:0], schema)
			text = string(b.scratch)
			hasPasswords = hasPasswords || strings.Contains(text, `"format":"password"`)
		}
		custom.versions[name] = reader.version(text, Kind{
			Namespaced: custom.namespaced,
			Plural:     tree.GetString(spec, "names", "plural"),
			Converted:  tree.Get(spec, "conversion", "strategy") == "Webhook",
			Custom:     readCustom(spec, version, text),
		})
	}
	b.set.custom[groupKind{group, kind}] = custom
	if hasPasswords {
		b.set.passwords = append(b.set.passwords, PasswordsOf(crd))
	}
	return nil
}

// Schemaless returns the type of an object of which only the metadata is known.
var Schemaless = sync.OnceValue(func() *Type { return crdReader{meta: objectMeta()}.resource(nil, true) })

type crdReader struct {
	keepsUnknown bool
	meta         *Type
}

// customVersion is one of a CRD's versions.
type customVersion struct {
	*Custom
	kind func() *Kind
}

// version keeps a schema as text until its kind is used. Most of a cluster's
// CRDs never are, and types take many times the memory of their text.
func (r crdReader) version(schemaText string, kind Kind) customVersion {
	return customVersion{kind.Custom, sync.OnceValue(func() *Kind {
		schema, _ := tree.ParseLike(schemaText, nil) // we wrote the text, so it fails only if there is no schema
		kind.Root = r.resource(tree.GetMap(schema), schema == nil)
		return &kind
	})}
}

// resource reads the schema of a whole or embedded object, whose apiVersion,
// kind and metadata the server knows whatever the schema says.
func (r crdReader) resource(schema tree.Map, open bool) *Type {
	declared := r.object(schema, open)
	t := &Type{Form: Struct, Custom: true, Atomic: declared.Atomic, Def: &Fields{Open: declared.Def == nil || declared.Def.Open}}
	t.Def.Default = nullMetadataIsEmpty
	t.Def.add(r.meta)
	if declared.Def != nil {
		for _, field := range declared.Def.All {
			if field.Name == "status" {
				field.Default = nil
			}
			if field.Name != "metadata" {
				t.Def.add(field)
			}
		}
	}
	for _, name := range []string{"apiVersion", "kind"} {
		if t.Def.Find(name) == nil {
			t.Def.add(&Type{Name: name, Form: String, Custom: true})
		}
	}
	return t
}

func nullMetadataIsEmpty(resource tree.Map) tree.Map {
	if metadata, present := resource["metadata"]; present && metadata == nil {
		return tree.With(resource, tree.Map{}, "metadata")
	}
	return resource
}

// read converts one schema. open says that its parent, a list, keeps unknown fields.
func (r crdReader) read(schema tree.Map, open bool) *Type {
	t := &Type{Custom: true}
	switch schema["type"] {
	case "object":
		if schema["x-kubernetes-embedded-resource"] == true {
			t = r.resource(schema, open)
		} else {
			t = r.object(schema, open)
		}
	case "array":
		t = r.list(schema, open)
	case "string":
		t.Form = String
	case "boolean":
		t.Form = Bool
	case "integer":
		t.Form = Int
	case "number":
		t.Form = Float
	default:
		if schema["x-kubernetes-int-or-string"] == true {
			t.Form = IntOrString
		} else if schema["properties"] != nil {
			t = r.object(schema, open)
			t.OrAny = true
		}
	}
	if t.Default = schema["default"]; t.Default != nil {
		t.DefaultBytes = len(tree.AppendJSON(nil, t.Default))
	}
	t.Nullable, t.Password = schema["nullable"] == true, schema["format"] == "password"
	t.QuantityPattern = strings.Contains(tree.GetString(schema, "pattern"), "[KMGTPE]i")
	t.Immutable = slices.ContainsFunc(tree.GetList(schema, "x-kubernetes-validations"), forbidsChange)
	return t
}

func forbidsChange(validation any) bool {
	return openapi.ForbidsChange(tree.GetString(validation, "rule"))
}

func preservesUnknown(schema tree.Map) bool {
	return schema["x-kubernetes-preserve-unknown-fields"] == true
}

func (r crdReader) object(schema tree.Map, open bool) *Type {
	t := &Type{Custom: true, Atomic: schema["x-kubernetes-map-type"] == "atomic"}
	properties := tree.GetMap(schema, "properties")
	if values := tree.GetMap(schema, "additionalProperties"); values != nil && len(properties) == 0 {
		t.Form, t.Elem = Map, r.read(values, false)
		return t
	}
	t.Form = Struct
	t.Def = &Fields{Open: open || r.keepsUnknown || preservesUnknown(schema) || schema["additionalProperties"] == true}
	for _, name := range tree.SortedKeys(properties) {
		field := r.read(tree.GetMap(properties, name), false)
		field.Name = name
		if field.Form == List && orderAlwaysCounts(name) {
			field.Unordered = false
		}
		t.Def.add(field)
	}
	return t
}

func (r crdReader) list(schema tree.Map, open bool) *Type {
	t := &Type{Form: List, Custom: true, Elem: r.read(tree.GetMap(schema, "items"), open || preservesUnknown(schema))}
	switch schema["x-kubernetes-list-type"] {
	case "set":
		t.IsSet = true
	case "map":
		for _, key := range tree.GetList(schema, "x-kubernetes-list-map-keys") {
			t.Keys = append(t.Keys, tree.GetString(key))
		}
	}
	t.Unordered = t.IsAssociative()
	return t
}

// orderAlwaysCounts names the lists whose order has an effect even where a
// schema calls them a set or a map.
func orderAlwaysCounts(name string) bool {
	switch name {
	case "args", "command", "env", "containers", "initContainers":
		return true
	}
	return false
}
