// Package fields reads an object's fields, whether they were decoded from JSON
// or built by hand, and reports a field of the wrong shape where Unstructured's
// getters would return zero.
package fields

import (
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Plain returns v as nil, string, bool, int64, float64, []any or
// map[string]any. A whole number is always an int64. It converts one level only. A value
// with no JSON form comes back as it is, and so has the wrong shape for every reader.
func Plain(v any) any {
	switch v.(type) {
	case nil, string, bool, int64, []any, map[string]any:
		return v
	}
	plain, err := tree.Coerce(v)
	if err != nil {
		return v
	}
	return plain
}

// Int reads a plain value as a whole number. Digits in a string count, because
// some operators write observedGeneration that way.
func Int(v any) (int64, bool) {
	switch v := v.(type) {
	case int64:
		return v, true
	case string:
		n, err := strconv.ParseInt(v, 10, 64)
		return n, err == nil
	}
	return 0, false
}

// Text spells a plain scalar. It is false for null, a list or a map.
func Text(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case bool:
		return strconv.FormatBool(v), true
	case int64:
		return strconv.FormatInt(v, 10), true
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64), true
	}
	return "", false
}

// Empty reports whether a plain value is null, "", [] or {}.
func Empty(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil
}

// Shape names the type of a plain value, for errors that must not quote it.
func Shape(v any) string {
	if _, isScalar := Text(v); isScalar || v == nil || tree.IsContainer(v) {
		return tree.Describe(v)
	}
	return "a value with no JSON form"
}

// Ratio reads text such as 2/3.
func Ratio(text string) (have, want int64, ok bool) {
	before, after, found := strings.Cut(text, "/")
	if !found {
		return 0, 0, false
	}
	have, haveOK := Int(strings.TrimSpace(before))
	want, wantOK := Int(strings.TrimSpace(after))
	return have, want, haveOK && wantOK
}
