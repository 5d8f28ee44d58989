package main

import (
	"fmt"
	"os"
	"path"
	"strings"
)

// statusRelease describes each kind's status. It is the release that validation takes as its standard.
const statusRelease release = "34.3"

func readStatuses() ([]byte, error) {
	dir, err := (&workspace{dir: os.TempDir()}).download("k8s.io/kubernetes", statusRelease.String())
	if err != nil {
		return nil, err
	}
	spec, err := readOpenAPI(dir)
	if err != nil {
		return nil, err
	}
	return spec.statuses(), nil
}

// statuses returns the text of builtin_status.txt. It has the format of builtin.txt, and
// a kind's type is that of its status.
func (spec *openAPI) statuses() []byte {
	out, bodies := []byte(header), map[string]string{}
	for _, name := range sortedKeys(spec.Definitions) {
		definition := spec.Definitions[name]
		if status := definition.Properties["status"]; status.Ref != "" && len(definition.Kinds) == 1 {
			out = fmt.Appendf(out, "kind\t%s\t-\t%s\n", operation{On: definition.Kinds[0]}.id(), spec.shapeOf(status.valueType, bodies))
		}
	}
	for _, name := range sortedKeys(bodies) {
		out = fmt.Appendf(out, "type\t%s\n%s", name, bodies[name])
	}
	return out
}

var scalarShapes = map[string]string{
	"string": "string", "boolean": "bool", "integer": "int", "number": "float",
	"Quantity": "quantity", "IntOrString": "intorstring", "Time": "time", "MicroTime": "microtime", "RawExtension": "any",
}

// shapeOf adds to bodies the structs that a type uses.
func (spec *openAPI) shapeOf(t valueType, bodies map[string]string) string {
	switch {
	case t.Type == "array":
		return "[]" + spec.shapeOf(*t.Items, bodies)
	case t.AdditionalProperties != nil:
		return "map[" + spec.shapeOf(*t.AdditionalProperties, bodies) + "]"
	case t.Format == "byte":
		return "bytes"
	case t.Ref == "":
		return scalarShapes[t.Type]
	}
	full := path.Base(t.Ref)
	parts := strings.Split(full, ".")
	if shape := scalarShapes[parts[len(parts)-1]]; shape != "" {
		return shape
	}
	name := strings.Join(parts[len(parts)-3:], ".")
	if _, known := bodies[name]; !known {
		bodies[name] = ""
		properties, body := spec.Definitions[full].Properties, ""
		for _, field := range sortedKeys(properties) {
			body += "\t" + field + "\t" + spec.shapeOf(properties[field].valueType, bodies)
			if keys := properties[field].ListKeys; len(keys) > 0 {
				body += "\tkeys=" + strings.Join(keys, ",")
			}
			body += "\n"
		}
		bodies[name] = body
	}
	return name
}
