package compare

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// place is the state of a walk at one path.
type place struct {
	typ       *catalog.Type
	rules     rules.State
	claims    ownership.Claims
	secrecy   object.Secrecy
	resources object.ResourceStep
	immutable bool
}

func (c *Config) root() place {
	return place{typ: c.Type, rules: c.Rules.Root}
}

// field descends to a key. before and after are the parent map on each side.
func (at place) field(key string, before, after tree.Map) place {
	child := at.typ.Field(key)
	next := place{
		typ: child, rules: at.rules.Field(key), claims: at.claims.Field(at.typ, before, key),
		secrecy: at.secrecy.Field(key, before, after), resources: at.resources.Field(key), immutable: at.immutable,
	}
	return next.withMask()
}

func (at place) item(item rules.Item) place {
	next := place{
		typ: at.typ.Item(), rules: at.rules.Item(at.typ, item), claims: at.claims.Item(at.typ, item.Value[0]),
		secrecy: at.secrecy, immutable: at.immutable,
	}
	return next.withMask()
}

func (at place) withMask() place {
	if at.typ.Password || at.rules.IsMasked() {
		at.secrecy = object.Secret
	}
	return at
}

// unordered returns the rule by which a list's order does not count, or nil.
func (c *Config) unordered(at place) *rules.Rule {
	if directive := at.rules.At(rules.Unordered); directive != nil {
		return directive.Rule
	}
	if at.typ.Unordered {
		return c.Rules.SetOrder
	}
	return nil
}

// isQuantity reports whether a scalar is compared by its amount, and by which
// rule if one says so.
func (c *Config) isQuantity(at place) (bool, *rules.Rule) {
	if at.typ.Custom && (at.typ.QuantityPattern || at.resources == object.AtResourceQuantity) {
		return c.Rules.QuantitySpelling != nil, c.Rules.QuantitySpelling
	}
	return at.typ.Form == catalog.Quantity, nil
}

// isDefault reports whether a rule gives the place a default, and v is unset or equal to it.
func (at place) isDefault(v any) bool {
	directive := at.rules.At(rules.Default)
	if directive == nil {
		return false
	}
	if v == absent || v == nil || tree.Equal(v, directive.Value) {
		return true
	}
	typed := at.rules.At(rules.Retype)
	if typed == nil {
		return false
	}
	formed, _, err := retype(v, typed.Type)
	formedDefault, _, defaultErr := retype(directive.Value, typed.Type)
	return err == nil && defaultErr == nil && tree.Equal(formed, formedDefault)
}

// retype returns v in the canonical form of the type that a rule gives it.
func retype(v any, t *catalog.Type) (any, *catalog.Type, error) {
	if _, isList := v.([]any); isList {
		t = &catalog.Type{Form: catalog.List, Elem: t}
	}
	if v == nil || v == absent {
		return absent, t, nil
	}
	checked, err := canon.Check(v, t)
	if err != nil {
		return nil, nil, err
	}
	if !tree.IsContainer(v) && len(checked.Invalid) > 0 {
		return nil, nil, checked.Invalid[0]
	}
	// Undeclared fields are no error: only the rule gives the value this type.
	formed, _ := new(canon.Canonicalizer).Form(v, nil, t)
	return formed, t, nil
}
