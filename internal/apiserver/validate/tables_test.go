package validate

import (
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
)

// standardTypes returns the types in constraints.txt, by names like "core/v1.Pod".
func standardTypes(t *testing.T) map[string]*catalog.Type {
	types := map[string]*catalog.Type{}
	for line := range strings.Lines(constraintsLines()) {
		if name, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "type\t"); ok {
			if types[name] = catalog.Named(strings.Replace(name, ".", "/", 1)); types[name] == nil {
				t.Fatalf("the catalog lacks %s", name)
			}
		}
	}
	return types
}

// The parser trusts the file, so nothing in it may be unknown to the parser.
func TestConstraintsTextIsWellFormed(t *testing.T) {
	types := standardTypes(t)
	var owner *catalog.Type
	for line := range strings.Lines(constraintsLines()) {
		switch columns := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); {
		case columns[0] == "type":
			owner = types[columns[1]]
		case columns[0] == "" && len(columns) > 2:
			if _, declared := owner.Child(columns[1]); !declared && !strings.Contains(line, "until=") {
				t.Errorf("%s lacks %s", owner.Def.GoType, columns[1])
			}
			for _, attribute := range columns[2:] {
				if name, _, _ := strings.Cut(attribute, "="); !slices.Contains([]string{"required", "int32", "enum", "since", "until"}, name) {
					t.Errorf("%q: bad attribute", line)
				}
			}
		case !strings.HasPrefix(line, "#"):
			t.Errorf("%q is no type or field", line)
		}
	}
}

// A mistyped name in a row would switch its rule off, or refuse every object.
func TestRowsNameRealTypesAndFields(t *testing.T) {
	typesOfRow := map[[2]string][]*catalog.Type{}
	for name, typ := range standardTypes(t) {
		groupName, versioned, _ := strings.Cut(name, "/")
		_, plain, _ := strings.Cut(versioned, ".")
		for _, key := range []string{versioned, plain} {
			typesOfRow[[2]string{groupName, key}] = append(typesOfRow[[2]string{groupName, key}], typ)
		}
	}
	unknown := map[string]bool{}
	for groupName, build := range groups() {
		for key, row := range build() {
			types := typesOfRow[[2]string{groupName, key}]
			if types == nil {
				t.Errorf("%s has no type %s", groupName, key)
			}
			eachNamedField(row, types, func(field string, isDeclared bool) {
				// Types with similar fields share a rule, so one of them is enough.
				wasUnknown, seen := unknown[groupName+" "+field]
				unknown[groupName+" "+field] = !isDeclared && (wasUnknown || !seen)
			})
		}
	}
	for field, isUnknown := range unknown {
		if isUnknown {
			t.Errorf("a row names the field %s, which its type lacks", field)
		}
	}
}

func eachNamedField(r rule, types []*catalog.Type, visit func(field string, isDeclared bool)) {
	child := func(name string) (children []*catalog.Type) {
		for _, typ := range types {
			if field, declared := typ.Child(name); declared {
				children = append(children, field)
			}
		}
		wasRemoved := slices.ContainsFunc(types, func(typ *catalog.Type) bool { return HadField(typ.Def, name, release.Release{}) })
		visit(name, children != nil || wasRemoved || types == nil)
		return children
	}
	var names []string
	switch r := r.(type) {
	case all:
		for _, part := range r {
			eachNamedField(part, types, visit)
		}
	case fields:
		for name, part := range r {
			eachNamedField(part, child(name), visit)
		}
	case required:
		names = r
	case forbidden:
		names = r
	case noEmpty:
		names = r
	case atMostOne:
		names = r
	case atLeastOne:
		names = r
	}
	for _, name := range names {
		child(name)
	}
}
