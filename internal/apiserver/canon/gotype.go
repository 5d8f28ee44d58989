package canon

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// ThroughGoType returns a checked object as it comes out when it is decoded into
// its Go type and encoded again: without omitted zeros, with the blanks and nulls
// that the type writes, and with no defaults. Undeclared fields stay, for a Canonicalizer to report.
func ThroughGoType(m tree.Map, t *catalog.Type) tree.Map {
	return tree.GetMap(throughGoType(m, t))
}

func throughGoType(v any, t *catalog.Type) any {
	switch typed := v.(type) {
	case tree.Map:
		if t.Form == catalog.Struct && !t.Custom {
			return structThroughGoType(typed, t.Def)
		}
		return tree.MapValues(typed, func(key string, child any) any {
			return elementThroughGoType(child, t.Field(key))
		})
	case []any:
		return tree.MapItems(v, func(_ int, child any) any { return elementThroughGoType(child, t.Item()) })
	default:
		if v != nil && t.Form >= catalog.Bytes {
			unrounded := *t
			unrounded.Milli = false
			v, _ = respell(v, &unrounded) // Check has reported a value that cannot be respelled
		}
	}
	return v
}

func elementThroughGoType(v any, t *catalog.Type) any {
	if t.Custom {
		return v
	}
	if v == nil {
		v = t.Blank
	}
	return throughGoType(v, t)
}

func structThroughGoType(m tree.Map, def *catalog.Fields) tree.Map {
	out := make(tree.Map, len(m))
	for key, v := range m {
		if def.Find(key) == nil {
			out[key] = v
		}
	}
	for _, field := range def.All {
		v := m[field.Name]
		_, isList := v.([]any)
		switch {
		case !isUnset(v, field) || (isList && field.BlankIsNull):
			out[field.Name] = throughGoType(v, field)
		case field.Blank != nil:
			out[field.Name] = throughGoType(field.Blank, field)
		case field.BlankIsNull:
			out[field.Name] = nil
		}
	}
	return out
}
