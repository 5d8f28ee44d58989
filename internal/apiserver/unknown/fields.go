// Package unknown finds the fields and kinds that no schema has, and says what a
// manifest's author may have meant.
package unknown

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// level is a value on the way to a field, with its type.
type level struct {
	path  paths.Path
	value any
	typ   *catalog.Type
}

func (l level) child(step paths.Step) level {
	typ := l.typ.Item()
	if !step.IsItem {
		typ = l.typ.Field(step.Key)
	}
	return level{append(slices.Clip(l.path), step), paths.Path{step}.Get(l.value, paths.After), typ}
}

// Field is a field that its struct does not declare.
type Field struct {
	Path   paths.Path
	Parent *catalog.Type
}

// Name returns the last key of the field's path.
func (f Field) Name() string { return f.Path[len(f.Path)-1].Key }

// Fields returns the manifest's fields that strict decoding refuses. It skips those that
// held, which may be nil, has anywhere in the same Go type.
func Fields(manifest, held tree.Map, root *catalog.Type) (found []Field) {
	type field struct {
		parent *catalog.Fields
		name   string
	}
	known := map[field]bool{}
	level{value: held, typ: root}.walk(func(parent level, name string) { known[field{parent.typ.Def, name}] = true })
	level{value: manifest, typ: root}.walk(func(parent level, name string) {
		if !known[field{parent.typ.Def, name}] {
			found = append(found, Field{parent.child(paths.Field(name)).path, parent.typ})
		}
	})
	slices.SortFunc(found, func(a, b Field) int { return strings.Compare(a.Path.Pointer(), b.Path.Pointer()) })
	return found
}

func (l level) walk(undeclared func(parent level, name string)) {
	if l.typ.Form == catalog.Any {
		return
	}
	for i := range tree.GetList(l.value) {
		l.child(paths.Item(i)).walk(undeclared)
	}
	for key, value := range tree.GetMap(l.value) {
		switch _, declared := l.typ.Child(key); {
		case !declared && l.typ.Form == catalog.Struct && !l.typ.Def.Open:
			undeclared(l, key)
		case tree.IsContainer(value) && !decodesItself(l.typ, key):
			l.child(paths.Field(key)).walk(undeclared)
		}
	}
}

// decodesItself reports whether a field's Go type has a decoder of its own, which
// is never strict. In a CRD's schema, those are the fields that take several forms.
func decodesItself(parent *catalog.Type, key string) bool {
	return parent.Form == catalog.Struct && strings.HasSuffix(parent.Def.GoType, ".JSONSchemaProps") &&
		(key == "items" || key == "additionalProperties" || key == "additionalItems" || key == "dependencies")
}
