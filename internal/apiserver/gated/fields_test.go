package gated

import (
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/apiserver/catalog"
)

// A mistyped name would leave its field undropped.
func TestRowsNameRealFields(t *testing.T) {
	isDeclared := map[string]bool{}
	for name, row := range features {
		var types []*catalog.Type
		for _, version := range []string{"v1", "v2", "v1beta1"} {
			if typ := catalog.Named(name[0] + "/" + version + "/" + name[1]); typ != nil {
				types = append(types, typ)
			}
		}
		if types == nil {
			t.Errorf("there is no type %s", name)
		}
		for _, f := range row {
			for _, field := range f.fields {
				// Types with similar fields share a row, so one of them is enough.
				key := f.gate.Name + " " + field
				isDeclared[key] = isDeclared[key] || slices.ContainsFunc(types, func(typ *catalog.Type) bool { return typ.Def.Find(field) != nil })
			}
		}
	}
	for key, found := range isDeclared {
		if !found {
			t.Errorf("no type has the field of %s", key)
		}
	}
}

func TestRowsNameRealKinds(t *testing.T) {
	for key := range kinds {
		if !slices.ContainsFunc(catalog.AllServed(), func(s catalog.Served) bool {
			return strings.HasPrefix(s.APIVersion, key[0]+"/") && (key[1] == "" || key[1] == s.Kind)
		}) {
			t.Errorf("no release serves %s", key)
		}
	}
}
