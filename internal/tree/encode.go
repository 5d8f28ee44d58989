package tree

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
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

// AppendString appends s as a JSON string. jsontext.AppendQuote would move each caller's buffer to the heap.
func AppendString(out []byte, s string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[r>>4], hex[r&0xf])
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// SortedKeys returns the keys of m in order.
func SortedKeys(m Map) []string {
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}
