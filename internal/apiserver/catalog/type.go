// Package catalog is what the server knows about each kind: the types of its
// fields, their defaults, and how their lists merge. Built-in kinds are read
// on first use from builtin.txt, which hack/schemagen writes; custom kinds come
// from CRDs.
package catalog

import (
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Form is the sort of value that a type holds.
type Form uint8

// The forms. Those from String on are scalars.
const (
	Any Form = iota
	Struct
	Map
	List
	String
	Bool
	Int
	Float
	Bytes
	Quantity
	IntOrString
	Time
	MicroTime
	Duration
)

// Type describes the value at one place. It is immutable once built.
type Type struct {
	Form Form
	Name string  // of the field, if it is one
	Def  *Fields // of a Struct
	Elem *Type   // of a Map or List

	// Default is what the server fills in where the value is unset.
	Default any
	// DefaultBytes is the size of a CRD's Default as JSON.
	DefaultBytes int
	// Blank is what Go's encoding writes for a field that is unset and has no
	// default; nil if it writes nothing.
	Blank any
	// BlankIsNull says that it writes null, which the canonical form leaves out.
	BlankIsNull bool
	// ZeroIsUnset says that the Go type cannot tell a zero value from none.
	ZeroIsUnset bool
	// Custom says that the value is stored as written, with no Go type behind it.
	Custom bool
	// Nullable says that a null is stored.
	Nullable bool
	// OrAny says that a value of another form is kept as it is.
	OrAny bool
	// Milli says that a quantity is rounded up to thousandths.
	Milli bool
	// QuantityPattern says that a CRD validates the value as a quantity.
	QuantityPattern bool
	// Password says that a CRD gives the value the format password.
	Password bool
	// Immutable says that a CRD has the rule self == oldSelf here.
	Immutable bool

	// How client-side apply patches the value.
	PatchMerge, PatchReplace, RetainKeys bool
	MergeKey                             []string // none, or one

	// How server-side apply merges it. A list is atomic unless it has Keys or IsSet.
	Atomic bool
	IsSet  bool
	Keys   []string

	// Unordered says that the order of a list's items means nothing.
	Unordered bool
}

// Unknown is the type of a value that no schema describes.
var Unknown = &Type{Custom: true, Nullable: true}

// Child returns the type of the value under key, and whether a schema declares it.
func (t *Type) Child(key string) (child *Type, declared bool) {
	switch t.Form {
	case Struct:
		if child = t.Def.Find(key); child != nil {
			return child, true
		}
	case Map:
		return t.Elem, true
	}
	return Unknown, false
}

// Field is Child for those who need only the type.
func (t *Type) Field(key string) *Type {
	child, _ := t.Child(key)
	return child
}

// At returns the type at the end of a path.
func (t *Type) At(path ...paths.Step) *Type {
	for _, step := range path {
		if step.IsItem {
			t = t.Item()
		} else {
			t = t.Field(step.Key)
		}
	}
	return t
}

// OtherName returns the struct's other field for the value under key, such as
// stringData for data, or "".
func (t *Type) OtherName(key string) string {
	if t.Form != Struct {
		return ""
	}
	for field, alias := range t.Def.Aliases {
		if key == alias {
			return field
		}
	}
	return t.Def.Aliases[key]
}

// Item returns the type of a list's items.
func (t *Type) Item() *Type {
	if t.Form == List {
		return t.Elem
	}
	return Unknown
}

// IsFilled reports whether the server gives the field a value where it is unset.
func (t *Type) IsFilled() bool { return t.Default != nil || t.Blank != nil }

// IsAssociative reports whether server-side apply merges a list item by item.
func (t *Type) IsAssociative() bool { return t.IsSet || len(t.Keys) > 0 }

// Unset returns the value that the server gives a struct's field if a manifest
// leaves it out.
func (t *Type) Unset(key string) any {
	switch child := t.Field(key); {
	case child.Default != nil:
		return child.Default
	case child.ZeroIsUnset && child.Form == String:
		return ""
	default:
		return child.Blank
	}
}

// HasShapeOf reports whether t and other declare the same fields with the same
// forms: all of them if v is nil, and otherwise those that v uses.
func (t *Type) HasShapeOf(other *Type, v any) bool {
	if t.Form != other.Form {
		return false
	}
	switch v := v.(type) {
	case tree.Map:
		for key, value := range v {
			if value != nil && !t.Field(key).HasShapeOf(other.Field(key), value) {
				return false
			}
		}
	case []any:
		for _, item := range v {
			if item != nil && !t.Item().HasShapeOf(other.Item(), item) {
				return false
			}
		}
	case nil:
		return t.sameDeclaration(other)
	}
	return true
}

// sameDeclaration is for the types of CRDs, which cannot be recursive.
func (t *Type) sameDeclaration(other *Type) bool {
	if t.Elem != nil {
		return t.Elem.HasShapeOf(other.Elem, nil)
	}
	if t.Def == other.Def {
		return true
	}
	for _, field := range t.Def.All {
		if twin := other.Def.Find(field.Name); twin == nil || !field.HasShapeOf(twin, nil) {
			return false
		}
	}
	return len(t.Def.All) == len(other.Def.All)
}
