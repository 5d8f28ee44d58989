package cel

import (
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/livediff/livediff/internal/apiserver/openapi"
)

// schema shows a CRD's schema to the server's code that gives values their CEL
// types. It has only the methods of common.Schema which that code calls.
type schema struct {
	common.Schema
	source     *openapi.Schema
	properties map[string]common.Schema
}

func typed(s *openapi.Schema) common.Schema {
	if s == nil {
		return nil
	}
	if known, ok := s.ForCEL.Load().(*schema); ok {
		return known
	}
	t := &schema{source: s}
	if len(s.Properties) > 0 || s.IsResource {
		t.properties = map[string]common.Schema{}
	}
	for name, property := range s.Properties {
		t.properties[name] = typed(property)
	}
	if s.IsResource {
		text := &openapi.Schema{Type: "string"}
		t.properties["apiVersion"], t.properties["kind"] = typed(text), typed(text)
		t.properties["metadata"] = typed(&openapi.Schema{Type: "object", Properties: map[string]*openapi.Schema{"name": text, "generateName": text}})
	}
	s.ForCEL.Store(t)
	return t
}

func (s *schema) Type() string                              { return s.source.Type }
func (s *schema) Format() string                            { return s.source.Format }
func (s *schema) Nullable() bool                            { return s.source.Nullable }
func (s *schema) Items() common.Schema                      { return typed(s.source.Items) }
func (s *schema) Properties() map[string]common.Schema      { return s.properties }
func (s *schema) AdditionalProperties() common.SchemaOrBool { return values{s.source.Values} }
func (s *schema) IsXIntOrString() bool                      { return s.source.IntOrString }
func (s *schema) IsXEmbeddedResource() bool                 { return false } // typed has added its fields
func (s *schema) IsXPreserveUnknownFields() bool            { return s.source.Type == "" }
func (s *schema) XListMapKeys() []string                    { return s.source.Keys }

func (s *schema) XListType() string {
	switch {
	case s.source.Keys != nil:
		return "map"
	case s.source.IsSet:
		return "set"
	}
	return "atomic"
}

// values is the schema of a map's values.
type values struct{ source *openapi.Schema }

func (v values) Schema() common.Schema { return typed(v.source) }
func (v values) Allows() bool          { return v.source != nil }
