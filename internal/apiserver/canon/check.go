package canon

import (
	"errors"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Checked is a value that is safe to walk: it has only a tree's types, is within
// the limits, and has maps and lists where its type says.
type Checked struct {
	Value any
	// Invalid holds the scalars that the server would refuse.
	Invalid []Finding
	// Placeholders holds the masks and unknown values that would be Invalid as text.
	Placeholders []Finding
	// Undeclared holds the fields that the type lacks.
	Undeclared FieldSet
	// Bytes is about the least that the value takes as JSON. The most is MaxExpansion times that.
	Bytes int
}

// MaxExpansion bounds how far Checked.Bytes falls short, which is most for a long number.
const MaxExpansion = 13

// Check vets v against t. Its error is a Finding.
func Check(v any, t *catalog.Type) (Checked, error) {
	c := checker{budget: tree.MaxBytes}
	v, _ = c.value(v, t, 1)
	if c.budget < 0 {
		// The walk stopped at a place that depends on map order, so none is named.
		cause := tree.ErrTooLarge
		if slices.ContainsFunc(c.findings, func(f Finding) bool { return errors.Is(f.Cause, tree.ErrTooDeep) }) {
			cause = tree.ErrTooDeep
		}
		return Checked{}, Finding{Cause: cause}
	}
	findings := c.take()
	if len(findings) > 0 && findings[0].Problem == Malformed {
		first := findings[0]
		if errors.Is(first.Cause, tree.ErrTooDeep) {
			first.Path = first.Path[:min(len(first.Path), shownOfDeepPath)]
		}
		return Checked{}, first
	}
	invalid := slices.IndexFunc(findings, func(f Finding) bool { return f.Problem == Placeholder })
	if invalid < 0 {
		invalid = len(findings)
	}
	return Checked{Value: v, Invalid: findings[:invalid:invalid], Placeholders: findings[invalid:], Undeclared: c.undeclared, Bytes: tree.MaxBytes - c.budget}, nil
}

const (
	shownOfDeepPath = 4
	// A value that is too deep is charged heavily, to end the walk of a cycle early.
	costOfTooDeep = 16 << 10
	// The least that a value and its separator take as JSON.
	costOfValue = 2
)

type checker struct {
	trail
	budget     int // bytes left; it also bounds a tree built in Go that shares subtrees
	undeclared FieldSet
}

func (c *checker) value(v any, t *catalog.Type, depth int) (out any, changed bool) {
	if c.budget -= costOfValue; c.budget < 0 {
		return v, false
	}
	switch typed := v.(type) {
	case string:
		c.budget -= len(typed)
		if t.Form != catalog.String && t.Form != catalog.Any {
			c.scalar(v, t)
		}
		return v, false
	case int64, bool:
		c.scalar(v, t)
		return v, false
	case nil:
		return nil, false
	case tree.Map:
		if typed != nil {
			return c.object(typed, t, depth)
		}
	case []any:
		if typed != nil {
			return c.list(v, typed, t, depth)
		}
	}
	coerced, err := tree.Coerce(v)
	if err != nil {
		c.report(Malformed, err)
		return nil, true
	}
	if _, fractional := coerced.(float64); fractional {
		c.scalar(coerced, t)
		return coerced, !tree.Same(v, coerced)
	}
	out, _ = c.value(coerced, t, depth)
	return out, true
}

// enter reports whether the container v may be walked as t, and the type to use.
func (c *checker) enter(v any, fits bool, t *catalog.Type, depth int) (*catalog.Type, bool) {
	switch {
	case depth > tree.MaxDepth:
		c.budget -= costOfTooDeep
		c.report(Malformed, tree.ErrTooDeep)
		return nil, false
	case fits:
		return t, true
	case t.Form == catalog.Any || t.OrAny:
		return catalog.Unknown, true
	}
	c.report(Malformed, mismatch(v, t))
	return nil, false
}

func (c *checker) object(m tree.Map, t *catalog.Type, depth int) (any, bool) {
	t, ok := c.enter(m, t.Form == catalog.Struct || t.Form == catalog.Map, t, depth)
	if !ok {
		return m, false
	}
	edit, edited := tree.Edit{Map: m}, false
	for key, child := range m {
		c.budget -= len(key)
		childType, declared := t.Child(key)
		// Most values are strings where strings belong.
		if text, isString := child.(string); isString && childType.Form == catalog.String {
			c.budget -= costOfValue + len(text)
			continue
		}
		if !declared && t.Form == catalog.Struct && !t.Def.Open {
			if c.undeclared == nil {
				c.undeclared = FieldSet{}
			}
			c.undeclared[Field{t.Def, key}] = true
		}
		mark := len(c.findings)
		if out, changed := c.value(child, childType, depth+1); changed {
			edit.Set(key, out)
			edited = true
		}
		c.underKey(mark, key)
	}
	return edit.Map, edited
}

func (c *checker) list(v any, items []any, t *catalog.Type, depth int) (any, bool) {
	t, ok := c.enter(v, t.Form == catalog.List, t, depth)
	if !ok {
		return v, false
	}
	var out []any
	for i, item := range items {
		mark := len(c.findings)
		if checked, changed := c.value(item, t.Item(), depth+1); changed {
			if out == nil {
				out = slices.Clone(items)
			}
			out[i] = checked
		}
		c.underItem(mark, i)
	}
	if out == nil {
		return v, false
	}
	return out, true
}

func (c *checker) scalar(v any, t *catalog.Type) {
	if t.Form == catalog.Any || t.OrAny {
		return
	}
	if t.Form < catalog.String {
		c.report(Malformed, mismatch(v, t))
		return
	}
	_, err := decode(v, t)
	switch {
	case err == nil:
	case tree.IsPlaceholder(v):
		c.report(Placeholder, err)
	case errors.Is(err, tree.ErrQuantityLimit):
		c.report(Malformed, err)
	default:
		c.report(Invalid, err)
	}
}

func mismatch(v any, t *catalog.Type) error {
	want := "a string"
	switch t.Form {
	case catalog.Struct, catalog.Map:
		want = "a map"
	case catalog.List:
		want = "a list"
	case catalog.Bool:
		want = "a boolean"
	case catalog.Int:
		want = "an integer"
	case catalog.Float:
		want = "a number"
	case catalog.IntOrString:
		want = "an integer or a string"
	case catalog.Quantity:
		want = "a quantity"
	}
	return Mismatch{want, tree.Describe(v)}
}

// Map returns the value of an object.
func (c Checked) Map() tree.Map { return tree.GetMap(c.Value) }
