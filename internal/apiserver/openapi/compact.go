package openapi

import "github.com/livediff/livediff/internal/tree"

// AppendCompact appends a schema as JSON, without the prose that makes up most of it.
func AppendCompact(out []byte, schema tree.Map) []byte {
	return appendObject(out, schema, func(out []byte, key string, v any) []byte {
		nested, isMap := v.(tree.Map)
		switch {
		case isMap && (key == "items" || key == "additionalProperties"):
			return AppendCompact(out, nested)
		case isMap && key == "properties":
			return appendObject(out, nested, func(out []byte, _ string, property any) []byte {
				return AppendCompact(out, tree.GetMap(property))
			})
		}
		return tree.AppendJSON(out, v)
	})
}

func appendObject(out []byte, m tree.Map, appendValue func(out []byte, key string, v any) []byte) []byte {
	out = append(out, '{')
	start := len(out)
	for key, v := range m {
		if _, isText := v.(string); isText && key == "description" {
			continue
		}
		if len(out) > start {
			out = append(out, ',')
		}
		out = appendValue(append(tree.AppendString(out, key), ':'), key, v)
	}
	return append(out, '}')
}
