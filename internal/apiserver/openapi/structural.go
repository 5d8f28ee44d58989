package openapi

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxSchemas bounds what references expand to.
const maxSchemas = 200_000

// keywords are those that mean the same in a CRD, and hold no schema.
var keywords = []string{
	"type", "format", "nullable", "default", "enum", "required", "pattern", "minLength", "maxLength", "minimum", "maximum",
	"exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties",
	"x-kubernetes-int-or-string", "x-kubernetes-embedded-resource", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-validations",
	"x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-map-type",
}

// Structural turns a resource's JSON schema, or its schema in an OpenAPI
// document, back into a CRD's. References are followed within document.
func Structural(schema, document tree.Map) (tree.Map, error) {
	c := converter{document: document}
	if tree.Get(schema, "properties", "metadata", "properties") == nil {
		schema = tree.With(schema, tree.Map{"type": "object"}, "properties", "metadata") // the server knows it
	}
	return c.convert(schema, false), c.err
}

type converter struct {
	document tree.Map
	open     []string // the references being followed
	count    int
	err      error
}

// convert takes a schema, or with isBranch one that only constrains another, as in anyOf.
func (c *converter) convert(in tree.Map, isBranch bool) tree.Map {
	if c.count++; c.count > maxSchemas || len(c.open) > tree.MaxDepth {
		c.err = errors.New("the schema is too large once its references are expanded")
	}
	if c.err != nil {
		return nil
	}
	// OpenAPI wraps a reference in allOf, so that a default may stand beside it.
	if all := tree.GetList(in, "allOf"); len(all) == 1 && tree.Get(all[0], "$ref") != nil {
		in = tree.With(tree.Without(in, "allOf"), tree.Get(all[0], "$ref"), "$ref")
	}
	if ref := tree.GetString(in, "$ref"); ref != "" {
		return c.follow(ref, in, isBranch)
	}
	out := tree.Map{}
	for _, key := range keywords {
		if value, has := in[key]; has {
			out[key] = value
		}
	}
	fromLaterDrafts(in, out)
	c.children(in, out, isBranch)
	switch {
	case isBranch:
	case out["format"] == "int-or-string":
		out["x-kubernetes-int-or-string"] = true
		delete(out, "format")
		delete(out, "type")
	case out["properties"] != nil && out["type"] == nil:
		out["type"] = "object"
	case out["type"] == "object" && out["properties"] == nil && out["additionalProperties"] == nil, in["additionalProperties"] == true, in["patternProperties"] != nil:
		out["x-kubernetes-preserve-unknown-fields"] = true
	}
	return out
}

func (c *converter) children(in, out tree.Map, isBranch bool) {
	// kubeconform's converter adds "additionalProperties": false even where unknown fields
	// are kept, and among the properties if one is named "properties". Pruning does its job.
	for _, key := range []string{"items", "additionalProperties", "not"} {
		if child := tree.GetMap(in, key); child != nil {
			out[key] = c.convert(child, isBranch || key == "not")
		}
	}
	properties := tree.Map{}
	for name, value := range tree.GetMap(in, "properties") {
		if value != false {
			properties[name] = c.convert(tree.GetMap(value), isBranch)
		}
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		for _, branch := range tree.GetList(in, key) {
			out[key] = append(tree.GetList(out, key), c.convert(tree.GetMap(branch), true))
		}
	}
}

func (c *converter) follow(ref string, in tree.Map, isBranch bool) tree.Map {
	if slices.Contains(c.open, ref) {
		return tree.Map{"x-kubernetes-preserve-unknown-fields": true} // a CRD's schema cannot hold itself
	}
	keys := strings.Split(ref, "/")
	for i, key := range keys {
		keys[i] = paths.UnescapeKey(key)
	}
	target := maps.Clone(tree.GetMap(c.document, keys[1:]...))
	if keys[0] != "#" || target == nil {
		c.err = errors.New("the schema has a $ref to something that is not in its file: use a standalone schema")
		return nil
	}
	for key, value := range in {
		if key != "$ref" && key != "default" { // that default is Go's zero value, which no server sets
			target[key] = value
		}
	}
	c.open = append(c.open, ref)
	defer func() { c.open = c.open[:len(c.open)-1] }()
	return c.convert(target, isBranch)
}

// fromLaterDrafts rewrites what JSON Schema spells otherwise than OpenAPI 3.0.
func fromLaterDrafts(in, out tree.Map) {
	if types, isList := in["type"].([]any); isList {
		delete(out, "type")
		named := slices.DeleteFunc(slices.Clone(types), func(t any) bool { return t == "null" })
		if out["nullable"] = len(named) < len(types); len(named) == 1 {
			out["type"] = named[0]
		}
	}
	if value, has := in["const"]; has {
		out["enum"] = []any{value}
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if limit := number(in[exclusive]); limit != nil {
			out[bound], out[exclusive] = limit, true
		}
	}
}
