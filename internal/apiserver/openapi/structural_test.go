package openapi

import (
	"testing"

	"github.com/livediff/livediff/internal/tree"
)

func FuzzStructural(f *testing.F) {
	f.Add(`{"properties": {"a": {"$ref": "#/d/a"}, "b": {"type": ["null"], "const": 1}}, "d": {"a": {"items": {"allOf": [{"$ref": "#/d/a"}]}}}}`)
	f.Add(`{"$ref": "#", "properties": 1, "anyOf": [1], "exclusiveMaximum": 2}`)
	f.Add(`{"items": {"$ref": "#/d", "allOf": [{"$ref": "#/d"}]}, "d": {}}`)
	f.Fuzz(func(t *testing.T, text string) {
		value, _ := tree.ParseLike(text, nil)
		untouched := tree.Copy(value)
		if root := tree.GetMap(value); root != nil {
			if converted, err := Structural(root, root); err == nil && Read(converted) == nil || !tree.Equal(value, untouched) {
				t.Errorf("%s gave no schema and no error, or was modified", text)
			}
		}
	})
}
