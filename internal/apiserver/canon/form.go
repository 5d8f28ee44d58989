package canon

import (
	"errors"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

var (
	errUndeclared = errors.New("this kind has no such field: a typo, or a field that is newer or behind a feature gate")
	errPruned     = errors.New("the CRD does not declare this field, so the server drops it")
)

// Canonicalizer puts checked values in canonical form. It never reorders a list or
// drops an item, so an index means the same before and after.
type Canonicalizer struct {
	// Accepted holds undeclared fields that the live object has. The server
	// evidently stores them, so they are neither pruned nor reported.
	Accepted FieldSet
	// DropsUndeclared says that the other undeclared fields are reported and dropped,
	// as the server does unless it is asked to validate strictly.
	DropsUndeclared bool
	trail
	defaultBytes int
}

// Err returns an error if defaults, which multiply when they nest, have grown a
// value past the limit. They were then not all filled.
func (f *Canonicalizer) Err() error {
	if f.defaultBytes > tree.MaxBytes {
		return fmt.Errorf("with its defaults, the object is %w", tree.ErrTooLarge)
	}
	return nil
}

// Form returns v in canonical form. done, which may be nil, is a similar value
// that is already canonical: what v shares with it is not walked, and what
// comes out equal to it is shared again.
func (f *Canonicalizer) Form(v, done any, t *catalog.Type) (any, []Finding) {
	out := f.value(v, done, t)
	return out, f.take()
}

// Object is Form for a whole object.
func (f *Canonicalizer) Object(m, done tree.Map, t *catalog.Type) (tree.Map, []Finding) {
	out, findings := f.Form(m, done, t)
	return tree.GetMap(out), findings
}

func (f *Canonicalizer) value(v, done any, t *catalog.Type) any {
	if t.Form == catalog.Any || (done != nil && tree.Same(v, done)) {
		return v
	}
	switch typed := v.(type) {
	case tree.Map:
		doneMap, _ := done.(tree.Map)
		switch t.Form {
		case catalog.Struct:
			return f.structure(typed, doneMap, t)
		case catalog.Map:
			return f.dictionary(typed, doneMap, t.Elem)
		}
	case []any:
		if t.Form == catalog.List {
			return f.list(v, done, t.Elem)
		}
	default:
		if t.Form >= catalog.Bytes {
			// Check has reported a value that cannot be respelled.
			v, _ = respell(v, t)
		}
	}
	return v
}

func (f *Canonicalizer) structure(m, done tree.Map, t *catalog.Type) tree.Map {
	def := t.Def
	if def.Default != nil {
		m = def.Default(m)
	}
	var buffer [16]tree.Member
	members, filled, isChanged := buffer[:0], 0, false
	for key, child := range m {
		mark, out := len(f.findings), child
		field := def.Find(key)
		isKept := field != nil && !isUnset(child, field)
		if isKept && field.IsFilled() {
			filled++
		}
		switch {
		case field == nil:
			isKept = f.keepsUndeclared(key, child, t)
		case isKept && field.Form != catalog.String:
			out = f.value(child, done[key], field)
			isKept = !field.ZeroIsUnset || field.Form != catalog.Map || !tree.IsZero(out)
			isChanged = isChanged || !tree.Same(out, child)
		}
		if f.underKey(mark, key); isKept {
			members = append(members, tree.Member{Key: key, Value: out})
		}
	}
	for i := 0; filled < len(def.Filled); i++ {
		field := def.Filled[i]
		if have, present := m[field.Name]; !present || isUnset(have, field) {
			out := f.unset(field, done[field.Name])
			members = append(members, tree.Member{Key: field.Name, Value: out})
			filled, isChanged = filled+1, isChanged || !tree.Same(out, have)
		}
	}
	return mapOf(members, m, done, isChanged)
}

// mapOf returns the members that m has become. It makes a map only if they are not those of done or of m.
func mapOf(members []tree.Member, m, done tree.Map, isChanged bool) tree.Map {
	differs := func(member tree.Member) bool {
		v, found := done[member.Key]
		return !found || !tree.Same(v, member.Value)
	}
	switch {
	case done != nil && len(done) == len(members) && !slices.ContainsFunc(members, differs):
		return done
	case isChanged || len(members) != len(m):
		return tree.MapOf(members)
	}
	return m
}

// unset returns the canonical form of what the server puts in an unset place.
func (f *Canonicalizer) unset(t *catalog.Type, done any) any {
	v := t.Default
	if f.defaultBytes += t.DefaultBytes; v == nil || f.defaultBytes > tree.MaxBytes {
		v = t.Blank
	}
	// What is wrong in a CRD's default is not the manifest's fault.
	mark := len(f.findings)
	v = f.value(v, done, t)
	f.findings = f.findings[:mark]
	return v
}

func isUnset(v any, t *catalog.Type) bool {
	if v == nil {
		return !t.Nullable
	}
	// An int-or-string that holds "" is a string, not Go's zero value.
	return t.ZeroIsUnset && tree.IsZero(v) && t.Form != catalog.IntOrString && t.Form != catalog.Quantity && isZeroOf(v, t.Form)
}

// isZeroOf is false of a zero of the wrong type, such as false for a string, which
// must not be dropped as unset.
func isZeroOf(v any, form catalog.Form) bool {
	switch v.(type) {
	case bool:
		return form == catalog.Bool
	case int64:
		return form == catalog.Int || form == catalog.Float
	case string:
		return form == catalog.String || form == catalog.Bytes
	}
	return true
}

func (f *Canonicalizer) keepsUndeclared(key string, v any, t *catalog.Type) bool {
	switch {
	case t.Def.Open:
		return true
	case v == nil:
		return false
	case f.Accepted[Field{t.Def, key}]:
		return true
	case t.Custom:
		f.report(Pruned, errPruned)
		return false
	}
	f.report(Undeclared, errUndeclared)
	// Whatever its Go type, a built-in field does not store an empty list.
	items, isList := v.([]any)
	return !f.DropsUndeclared && (!isList || len(items) > 0)
}

// element forms a map's value or a list's item, where Go decodes null as zero.
func (f *Canonicalizer) element(v, done any, t *catalog.Type) any {
	if v == nil && !t.Nullable {
		return f.unset(t, done)
	}
	return f.value(v, done, t)
}

func (f *Canonicalizer) dictionary(m, done tree.Map, elem *catalog.Type) tree.Map {
	var buffer [16]tree.Member
	members, isChanged := buffer[:0], false
	for key, child := range m {
		out := child
		if child == nil || elem.Form != catalog.String {
			mark := len(f.findings)
			out = f.element(child, done[key], elem)
			f.underKey(mark, key)
			isChanged = isChanged || !tree.Same(out, child)
		}
		// A null for a CRD's property decodes as an empty schema, which is refused.
		// Only a client that drops the null gets the manifest applied.
		blankSchema := child == nil && elem.Form == catalog.Struct && !elem.Custom && tree.IsZero(out)
		if (out != nil || elem.Nullable) && !blankSchema {
			members = append(members, tree.Member{Key: key, Value: out})
		}
	}
	return mapOf(members, m, done, isChanged)
}

func (f *Canonicalizer) list(v, done any, elem *catalog.Type) any {
	doneItems, doneIsList := done.([]any)
	shared := 0
	out := tree.MapItems(v, func(i int, item any) any {
		var doneItem any
		if i < len(doneItems) {
			doneItem = doneItems[i]
		}
		mark := len(f.findings)
		item = f.element(item, doneItem, elem)
		f.underItem(mark, i)
		if doneIsList && tree.Same(item, doneItem) {
			shared++
		}
		return item
	})
	if doneIsList && shared == len(doneItems) && shared == len(tree.GetList(out)) {
		return done
	}
	return out
}
