package catalog

import (
	"maps"
	"math"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/strategy"
)

// Fields is the definition of a struct, shared by the places that use it.
type Fields struct {
	// GoType names a built-in struct, like "core/v1.Container".
	GoType string

	All []*Type
	// Filled lists the fields of which IsFilled is true.
	Filled []*Type
	// Open says that a custom resource keeps undeclared fields.
	Open bool
	strategy.Type

	// Every walk finds each key's field, and this is several times faster than a
	// map. A slot holds 1 + an index into All; names that find theirs taken overflow.
	slots    [256]uint8
	overflow map[string]*Type
}

func slotOf(name string) uint8 {
	if name == "" {
		return 0
	}
	return uint8(len(name))*29 + name[0]*3 + name[len(name)/2]*13 + name[len(name)-1]*7
}

// Find returns the field with this name, or nil.
func (f *Fields) Find(name string) *Type {
	if slot := f.slots[slotOf(name)]; slot != 0 && f.All[slot-1].Name == name {
		return f.All[slot-1]
	}
	return f.overflow[name]
}

func (f *Fields) add(field *Type) {
	f.All = append(f.All, field)
	if field.IsFilled() {
		f.Filled = append(f.Filled, field)
	}
	if slot := &f.slots[slotOf(field.Name)]; *slot == 0 && len(f.All) <= math.MaxUint8 {
		*slot = uint8(len(f.All))
		return
	}
	if f.overflow == nil {
		f.overflow = map[string]*Type{}
	}
	f.overflow[field.Name] = field
}

// clone returns a copy that may be added to.
func (f *Fields) clone() *Fields {
	c := *f
	c.All, c.Filled, c.overflow = slices.Clip(f.All), slices.Clip(f.Filled), maps.Clone(f.overflow)
	return &c
}
