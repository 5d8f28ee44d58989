// Package openapi reads the constraints in a CRD's schema.
package openapi

import (
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/livediff/livediff/internal/tree"
)

// Schema holds the constraints on the value at one place. It is immutable.
type Schema struct {
	Type     string // "" allows any
	Format   string
	Nullable bool
	Enum     *Enum

	IntOrString bool
	// IsResource says that the value has an apiVersion, a kind and metadata.
	IsResource bool

	Minimum, Maximum                   any // a number, or nil
	ExclusiveMinimum, ExclusiveMaximum bool
	MultipleOf                         float64

	Length  Bounds // in characters
	Pattern *Pattern

	Items     *Schema
	ItemCount Bounds
	IsSet     bool
	Keys      []string // of a map list

	Properties    map[string]*Schema
	Values        *Schema // of a map
	Closed        bool    // additionalProperties is false
	PropertyCount Bounds
	Required      []string

	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema

	Rules []Rule

	// ForCEL caches the schema in the form that package diff/cel needs.
	ForCEL atomic.Value
}

// Bounds limits a count. Max is negative if there is no upper limit.
type Bounds struct{ Min, Max int64 }

// Pattern is a regular expression that is compiled on first use.
type Pattern struct {
	Text    string
	Compile func() (*regexp.Regexp, error)
}

// Rule is an item of x-kubernetes-validations.
type Rule struct {
	Expression        string
	Message           string
	MessageExpression string
	Reason            string
	FieldPath         string
	OptionalOldSelf   bool
	// ForbidsChange says that the rule is self == oldSelf.
	ForbidsChange bool
}

// Child returns the schema of the value under key, or nil.
func (s *Schema) Child(key string) *Schema {
	if child := s.Properties[key]; child != nil {
		return child
	}
	return s.Values
}

// Parse reads a resource's schema from JSON.
func Parse(text string) (*Schema, error) {
	root, err := tree.ParseLike(text, nil)
	if err != nil {
		return nil, err
	}
	schema := Read(tree.GetMap(root))
	if schema != nil {
		schema.IsResource = true
	}
	return schema, nil
}

// Read reads the schema of any value. It returns nil for nil.
func Read(schema tree.Map) *Schema { return reader{}.read(schema) }

// reader shares the patterns that a schema repeats.
type reader map[string]*Pattern

func (r reader) read(m tree.Map) *Schema {
	if m == nil {
		return nil
	}
	s := &Schema{
		Type:             tree.GetString(m, "type"),
		Format:           tree.GetString(m, "format"),
		Nullable:         m["nullable"] == true,
		Enum:             readEnum(tree.GetList(m, "enum")),
		IntOrString:      m["x-kubernetes-int-or-string"] == true,
		IsResource:       m["x-kubernetes-embedded-resource"] == true,
		Minimum:          number(m["minimum"]),
		Maximum:          number(m["maximum"]),
		ExclusiveMinimum: m["exclusiveMinimum"] == true,
		ExclusiveMaximum: m["exclusiveMaximum"] == true,
		MultipleOf:       Float(m["multipleOf"]),
		Length:           bounds(m["minLength"], m["maxLength"]),
		Pattern:          r.pattern(tree.GetString(m, "pattern")),
		Items:            r.read(tree.GetMap(m, "items")),
		ItemCount:        bounds(m["minItems"], m["maxItems"]),
		IsSet:            m["x-kubernetes-list-type"] == "set" || m["uniqueItems"] == true,
		Values:           r.read(tree.GetMap(m, "additionalProperties")),
		Closed:           m["additionalProperties"] == false,
		PropertyCount:    bounds(m["minProperties"], m["maxProperties"]),
		Required:         texts(m["required"]),
		AllOf:            r.list(m["allOf"]),
		AnyOf:            r.list(m["anyOf"]),
		OneOf:            r.list(m["oneOf"]),
		Not:              r.read(tree.GetMap(m, "not")),
	}
	if m["x-kubernetes-list-type"] == "map" {
		s.Keys = texts(m["x-kubernetes-list-map-keys"])
	}
	if properties := tree.GetMap(m, "properties"); len(properties) > 0 {
		s.Properties = make(map[string]*Schema, len(properties))
		for name := range properties {
			if property := r.read(tree.GetMap(properties, name)); property != nil {
				s.Properties[name] = property
			}
		}
	}
	for _, rule := range tree.GetList(m, "x-kubernetes-validations") {
		s.Rules = append(s.Rules, Rule{
			Expression:        tree.GetString(rule, "rule"),
			Message:           tree.GetString(rule, "message"),
			MessageExpression: tree.GetString(rule, "messageExpression"),
			Reason:            tree.GetString(rule, "reason"),
			FieldPath:         tree.GetString(rule, "fieldPath"),
			OptionalOldSelf:   tree.Get(rule, "optionalOldSelf") == true,
			ForbidsChange:     ForbidsChange(tree.GetString(rule, "rule")),
		})
	}
	return s
}

func (r reader) list(v any) (schemas []*Schema) {
	for _, item := range tree.GetList(v) {
		if schema := r.read(tree.GetMap(item)); schema != nil {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

func (r reader) pattern(text string) *Pattern {
	if text != "" && r[text] == nil {
		r[text] = &Pattern{text, sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(text) })}
	}
	return r[text]
}

func bounds(least, most any) Bounds {
	b := Bounds{Max: -1}
	b.Min, _ = least.(int64)
	if most, ok := most.(int64); ok {
		b.Max = most
	}
	return b
}

func texts(v any) (out []string) {
	for _, item := range tree.GetList(v) {
		out = append(out, tree.GetString(item))
	}
	return out
}

func number(v any) any {
	switch v.(type) {
	case int64, float64:
		return v
	}
	return nil
}

// Float returns a number as a float, and anything else as 0.
func Float(v any) float64 {
	if whole, ok := v.(int64); ok {
		return float64(whole)
	}
	fraction, _ := v.(float64)
	return fraction
}

// Identity returns what tells a list's item from the others: the values of
// keys or, with none, the whole item.
func Identity(item any, keys []string) string {
	if keys == nil {
		return string(tree.AppendJSON(nil, item))
	}
	var text []byte
	for _, key := range keys {
		text = append(tree.AppendJSON(text, tree.Get(item, key)), ',')
	}
	return string(text)
}

// ForbidsChange reports whether a rule's expression makes a value immutable.
func ForbidsChange(expression string) bool {
	expression = strings.Join(strings.Fields(expression), "")
	return expression == "self==oldSelf" || expression == "oldSelf==self"
}
