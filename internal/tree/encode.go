package tree

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendJSON appends v as compact JSON with sorted keys.
func AppendJSON(out []byte, v any) []byte {
	switch v := v.(type) {
	case Map:
		out = append(out, '{')
		for i, key := range SortedKeys(v) {
			if i > 0 {
				out = append(out, ',')
			}
			out = AppendJSON(append(AppendString(out, key), ':'), v[key])
		}
		return append(out, '}')
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = AppendJSON(out, item)
		}
		return append(out, ']')
	}
	return AppendScalar(out, v)
}

// AppendScalar appends a scalar as JSON, and anything else as null.
func AppendScalar(out []byte, v any) []byte {
	switch v := v.(type) {
	case string:
		return AppendString(out, v)
	case int64:
		return strconv.AppendInt(out, v, 10)
	case bool:
		return strconv.AppendBool(out, v)
	case float64:
		format := byte('f')
		if size := math.Abs(v); size < 1e-6 || size >= 1e21 {
			format = 'e'
		}
		return strconv.AppendFloat(out, v, format, -1, 64)
	}
	return append(out, "null"...)
}

// AppendString appends s as a JSON string.
func AppendString(out []byte, s string) []byte {
	out, _ = jsontext.AppendQuote(out, s) // it fails only to say that it has replaced invalid UTF-8
	return out
}

// SortedKeys returns the keys of m in order.
func SortedKeys(m Map) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}
