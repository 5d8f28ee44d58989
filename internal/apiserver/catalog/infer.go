package catalog

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Infer returns the type of an object whose CRD is not at hand, from the field
// sets in its managedFields: they show which lists are sets or have keys.
func Infer(fieldSets []tree.Map) *Type {
	root := new(*Schemaless())
	root.Def = root.Def.clone()
	for _, set := range fieldSets {
		for key, child := range set {
			if name, ok := strings.CutPrefix(key, "f:"); ok && name != "metadata" && name != "status" {
				root.learnField(name, child, 1)
			}
		}
	}
	return root
}

// No real list has more keys, and each costs time at every item.
const maxInferredKeys = 8

// noFields serves the many structs that hold only leaves.
var noFields = &Fields{Open: true}

func inferred() *Type { return &Type{Custom: true, Nullable: true, OrAny: true} }

func (t *Type) learnField(name string, node any, depth int) {
	if t.Form != Struct {
		t.Form, t.Def = Struct, noFields
	}
	if len(tree.GetMap(node)) == 0 {
		return // a leaf tells no more than that the struct is open
	}
	field := t.Def.Find(name)
	if field == nil {
		if t.Def == noFields {
			t.Def = noFields.clone()
		}
		field = inferred()
		field.Name = name
		t.Def.add(field)
	}
	field.learn(node, depth+1)
}

func (t *Type) learn(node any, depth int) {
	children, _ := node.(tree.Map)
	if depth > tree.MaxDepth {
		return
	}
	for _, key := range tree.SortedKeys(children) {
		prefix, rest, _ := strings.Cut(key, ":")
		switch {
		case prefix == "f" && (t.Form == Any || t.Form == Struct):
			t.learnField(rest, children[key], depth)
		case (prefix == "k" || prefix == "v") && (t.Form == Any || t.Form == List):
			t.learnItem(prefix == "v", rest)
			t.Elem.learn(children[key], depth+1)
		}
	}
}

func (t *Type) learnItem(isMember bool, encodedKey string) {
	if t.Form != List {
		t.Form, t.Elem, t.IsSet, t.Unordered = List, inferred(), isMember, !orderAlwaysCounts(t.Name)
	}
	// Ownership reports a key that does not parse, when it matters.
	if key, err := tree.ParseLike(encodedKey, nil); err == nil && !t.IsSet {
		for _, name := range tree.SortedKeys(tree.GetMap(key)) {
			if len(t.Keys) < maxInferredKeys && !slices.Contains(t.Keys, name) {
				t.Keys = append(t.Keys, name)
			}
		}
	}
}
