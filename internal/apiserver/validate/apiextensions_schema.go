package validate

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// schemaRules are the rules of a CRD's schemas.
type schemaRules struct {
	// keywords apply to every schema, and structure to those that declare a value.
	// nested is for the rest: those under allOf, anyOf, oneOf and not.
	keywords, structure, nested map[string]rule
}

// rootSchema takes a version of a CRD.
func rootSchema() check {
	rules := newSchemaRules()
	root := all{
		fields{"type": enum{"object"}, "properties": fields{"metadata": check(checkMetadataSchema)}},
		forbidden{"nullable", "additionalProperties"}, resourceSchema(),
	}
	withStatus := provided(func(schema *place) bool { return schema.parent.parent.has("subresources", "status") }, "at the root when there is a status subresource", forbidden{
		"default", "enum", "maxProperties", "minProperties", "allOf", "anyOf", "oneOf", "not",
		"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string", "x-kubernetes-map-type",
	})
	return func(version *place) {
		if schema := version.at("schema", "openAPIV3Schema"); schema.has() {
			all{root, withStatus}.apply(schema)
			rules.checkDeclared(schema)
			checkJunctorsComplete(schema, schema.value)
			for _, field := range [...]string{"apiVersion", "kind", "metadata"} {
				checkNoDefaults(schema.at("properties", field))
			}
		}
	}
}

// newSchemaRules keys each rule by the keyword that calls for it, since a CRD has
// thousands of schemas with few keywords each. A rule is applied to the schema.
func newSchemaRules() *schemaRules {
	const listType, mapType, mapKeys = "x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-list-map-keys"
	const preserves, embedded, intOrString = "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource", "x-kubernetes-int-or-string"
	ofType := func(keyword, name string) rule { return with(keyword, required{"type"}, fields{"type": enum{name}}) }
	rules := &schemaRules{
		keywords: map[string]rule{
			"pattern": fields{"pattern": format{func(s string) bool { _, err := syntax.Parse(s, syntax.Perl); return err == nil }, "a regular expression in Go's syntax"}},
			// The server reads a scalar or an empty list as no schema.
			"items": onlyIf(func(schema *place) bool { return schema.text("type") == "array" || len(schema.list("items")) > 0 }, fields{"items": check(checkIsObject)}),
			"additionalProperties": fields{"additionalProperties": check(func(p *place) {
				_, isBool := p.value.(bool)
				_, isSchema := p.value.(tree.Map)
				p.refuseIf(!isBool && !isSchema, Invalid, "must be a schema, true or false")
			})},
			preserves: fields{preserves: check(checkNotFalse)},
		},
		structure: map[string]rule{
			"type":                 all{fields{"type": enum{"object", "array", "string", "integer", "number", "boolean"}}, when("type", "array", required{"items"})},
			"additionalProperties": unless("additionalProperties", true, atMostOne{"properties", "additionalProperties"}),
			"default":              check(checkDefault),
			intOrString:            with(intOrString, notTrue(preserves), notTrue(embedded)),
			embedded: all{
				ofType(embedded, "object"), with(embedded, forbidden{"additionalProperties"}, atLeastOne{"properties", preserves}), resourceSchema(),
			},
			mapType: all{ofType(mapType, "object"), fields{mapType: enum{"granular", "atomic"}}},
			listType: all{
				ofType(listType, "array"), fields{listType: enum{"atomic", "set", "map"}},
				when(listType, "map", required{mapKeys}, fields{"items": all{required{"type"}, forbidden{"nullable"}, fields{"type": enum{"object"}}}}),
				when(listType, "set", fields{"items": all{
					forbidden{"nullable"}, fields{listType: enum{"atomic"}, mapType: enum{"atomic"}}, when("type", "object", required{mapType}),
				}}),
			},
			mapKeys:                    all{unless(listType, "map", forbidden{mapKeys}), fields{mapKeys: all{unique{}, check(checkListKeys)}}},
			"x-kubernetes-validations": fields{"x-kubernetes-validations": each(check(walkStruct), check(checkValidationRule))},
		},
		nested: map[string]rule{},
	}
	for _, keyword := range []string{"id", "$schema", "$ref", "definitions", "dependencies", "patternProperties", "additionalItems", "uniqueItems"} {
		rules.keywords[keyword] = always("in a CRD", forbidden{keyword})
	}
	for _, keyword := range []string{
		"type", "title", "description", "default", "nullable", "additionalProperties",
		preserves, embedded, intOrString, listType, mapType, mapKeys, "x-kubernetes-validations",
	} {
		rules.nested[keyword] = always("under allOf, anyOf, oneOf or not", forbidden{keyword})
	}
	return rules
}

func (r *schemaRules) checkDeclared(schema *place) {
	if _, ok := schema.value.(tree.Map); !ok {
		return
	}
	if !schema.has("type") && !schema.isTrue("x-kubernetes-int-or-string") && !schema.isTrue("x-kubernetes-preserve-unknown-fields") {
		schema.at("type").refuse(Required, "is required, unless x-kubernetes-int-or-string or x-kubernetes-preserve-unknown-fields is true")
	}
	r.checkKeywords(schema, r.structure, r.checkDeclared)
}

func (r *schemaRules) checkNested(schema *place) {
	if schema.has("properties", "metadata") {
		schema.at("properties", "metadata").refuse(Forbidden, "must not be set under allOf, anyOf, oneOf or not")
	}
	r.checkKeywords(schema, r.nested, r.checkNested)
}

// checkKeywords applies own beside the common rules, and passes the schemas of the value's parts to checkPart.
func (r *schemaRules) checkKeywords(schema *place, own map[string]rule, checkPart check) {
	noEmpty{"dependencies"}.apply(schema)
	for keyword := range tree.GetMap(schema.value) {
		for _, table := range [...]map[string]rule{r.keywords, own} {
			if found := table[keyword]; found != nil {
				found.apply(schema)
			}
		}
		switch keyword {
		case "properties":
			for property := range schema.entries(keyword) {
				checkPart(property)
			}
		case "items", "additionalProperties":
			checkPart(schema.at(keyword))
		case "not":
			r.checkNested(schema.at(keyword))
		case "allOf", "anyOf", "oneOf":
			if keyword != "anyOf" || !isIntOrStringChoice(schema.list(keyword)) {
				for choice := range schema.items(keyword) {
					r.checkNested(choice)
				}
			}
		}
	}
}

// isIntOrStringChoice recognises the one anyOf that may name types.
func isIntOrStringChoice(choices []any) bool {
	return tree.Equal(choices, []any{tree.Map{"type": "integer"}, tree.Map{"type": "string"}})
}

// checkJunctorsComplete asks that what the root's junctors constrain be declared outside them too.
func checkJunctorsComplete(schema *place, declared any) {
	choices := slices.Concat(slices.Collect(schema.items("allOf")), slices.Collect(schema.items("anyOf")), slices.Collect(schema.items("oneOf")))
	if schema.has("not") {
		choices = append(choices, schema.at("not"))
	}
	for _, choice := range choices {
		checkDeclaredOutside(choice, declared)
	}
}

func checkDeclaredOutside(nested *place, declared any) {
	if declared == nil {
		nested.refuse(Required, "must also be declared outside allOf, anyOf, oneOf and not")
		return
	}
	checkJunctorsComplete(nested, declared)
	if nested.has("items") {
		checkDeclaredOutside(nested.at("items"), tree.Get(declared, "items"))
	}
	for property := range nested.entries("properties") {
		checkDeclaredOutside(property, tree.Get(declared, "properties", property.key))
	}
}

// resourceSchema is for the schema of a whole object.
func resourceSchema() rule {
	ofType := func(name string) rule { return all{required{"type"}, fields{"type": enum{name}}} }
	return fields{"properties": fields{"apiVersion": ofType("string"), "kind": ofType("string"), "metadata": ofType("object")}}
}

func checkMetadataSchema(metadata *place) {
	const message = "the schema of metadata may restrict only name and generateName"
	for keyword := range metadata.entries() {
		if keyword.key == "items" && !tree.IsContainer(keyword.value) {
			continue // it reads as no schema
		}
		// The server drops these two keywords before it compares.
		keyword.refuseIf(!slices.Contains([]string{"type", "properties", "example", "externalDocs"}, keyword.key), Forbidden, message)
	}
	for property := range metadata.entries("properties") {
		property.refuseIf(property.key != "name" && property.key != "generateName", Forbidden, message)
	}
}

func checkNoDefaults(schema *place) {
	schema.at("default").refuseIf(schema.has("default"), Forbidden, "must not be set for an object's apiVersion, kind or metadata")
	for property := range schema.entries("properties") {
		checkNoDefaults(property)
	}
}

func checkListKeys(keys *place) {
	items := keys.parent.at("items")
	isRequired := setOf(items.list("required"))
	for key := range keys.items() {
		switch property := items.at("properties", key.text()); {
		case !property.has() || property.text("type") == "object" || property.text("type") == "array":
			key.refuse(Invalid, "must name a property of the items that is neither an object nor an array")
		case property.isTrue("nullable"):
			key.refuse(Invalid, "must name a property that is not nullable")
		case !property.has("default") && !isRequired[key.text()]:
			key.refuse(Invalid, "must name a property that is required or has a default")
		}
	}
}

func checkValidationRule(rule *place) {
	schema := rule.parent.parent.value
	onSelf := expression{"self": schema, "oldSelf": nil}
	fields{"rule": onSelf.condition(), "messageExpression": onSelf, "message": oneLine}.apply(rule)
	if strings.ContainsAny(strings.TrimSpace(rule.text("rule")), "\r\n") && !rule.has("message") {
		rule.at("message").refuse(Required, "is required for a rule of several lines")
	}
	if path := rule.at("fieldPath"); path.has() {
		field, isKnown := schemaAt(schema, path.text())
		path.refuseIf(isKnown && field == nil, Invalid, "must be a path like .spec.color to a field of the schema")
	}
	rule.refuseIf(!hasCELType(schema), Invalid, "needs a type in its schema, and in that of a list's items or a map's values")
	if rule.has("optionalOldSelf") && !strings.Contains(rule.text("rule"), "oldSelf") {
		rule.at("optionalOldSelf").refuse(Forbidden, "must not be set unless the rule uses oldSelf")
	}
}

// hasCELType is false of a value that CEL cannot see.
func hasCELType(schema any) bool {
	for _, keyword := range [...]string{"items", "additionalProperties"} {
		if part := tree.GetMap(schema, keyword); part != nil && !hasCELType(part) {
			return false
		}
	}
	return tree.Get(schema, "type") != nil || tree.Get(schema, "x-kubernetes-int-or-string") == true
}

func checkDefault(schema *place) {
	value := schema.at("default")
	// The metadata of an embedded object needs no declaration.
	if schema.key != "metadata" {
		checkNothingPruned(value, schema.value)
	}
	if schema.Violations == nil {
		return
	}
	for _, refusal := range schema.Violations(value.value, tree.GetMap(schema.value)) {
		refusal.Path = append(value.path(), refusal.Path...)
		schema.refusals = append(schema.refusals, refusal)
	}
}

func checkNothingPruned(value *place, schema any) {
	if schema == nil || schema == true || tree.Get(schema, "x-kubernetes-preserve-unknown-fields") == true || tree.Get(schema, "x-kubernetes-embedded-resource") == true {
		return
	}
	for item := range value.items() {
		checkNothingPruned(item, tree.Get(schema, "items"))
	}
	for field := range value.entries() {
		declared := propertyOf(schema, field.key)
		field.refuseIf(declared == nil, Forbidden, "the schema of this default does not declare the field")
		checkNothingPruned(field, declared)
	}
}
