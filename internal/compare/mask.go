package compare

import (
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// masker copies a value with its secrets replaced.
type masker struct {
	side paths.Side
	// marks labels a masked value as before or after if the sides differ.
	marks  bool
	masked bool
}

func (c *Config) shown(v any, side paths.Side, at place) (shown any, masked bool) {
	if v == absent {
		return nil, false
	}
	if c.ShowSecrets {
		return tree.Copy(v), false
	}
	m := masker{side: side}
	at.claims = ownership.Claims{}
	return m.value(v, nil, at), m.masked
}

// Masked returns a copy of one side with its secrets masked. If other is not nil, a
// secret that differs there is labelled with its side.
func (c *Config) Masked(content, other tree.Map, side paths.Side) tree.Map {
	if content == nil {
		return nil
	}
	if c.ShowSecrets {
		return tree.GetMap(tree.Copy(content))
	}
	m := masker{side: side, marks: other != nil}
	return tree.GetMap(m.value(content, other, c.root()))
}

func (m *masker) value(v, other any, at place) any {
	if fields, isMap := v.(tree.Map); isMap {
		others := tree.GetMap(other)
		out := make(tree.Map, len(fields))
		for key, child := range fields {
			out[key] = m.value(child, others[key], at.field(key, fields, others))
		}
		return out
	}
	items, isList := v.([]any)
	if at.secrecy == object.Secret && v != nil && !isList {
		m.masked = true
		if m.marks && other != nil && !tree.Equal(v, other) {
			return [...]string{tree.MaskedBefore, tree.MaskedAfter}[m.side]
		}
		return tree.Masked
	}
	if !isList {
		return v
	}
	out := make([]any, len(items))
	counterpart := counterparts(tree.GetList(other), at)
	for i, item := range items {
		out[i] = m.value(item, counterpart(i, item), at.item(rules.Only(m.side, i, item)))
	}
	return out
}

// counterparts finds the other side's item by name, or else by index.
func counterparts(others []any, at place) func(index int, item any) any {
	if len(others) == 0 {
		return func(int, any) any { return nil }
	}
	byName := at.typ.Index(others, nameKey, nil)
	return func(index int, item any) any {
		if id := at.typ.Identify(item, nameKey); !id.IsZero() && !byName.HasDuplicates {
			index = byName.Find(id)
		}
		if index < 0 || index >= len(others) {
			return nil
		}
		return others[index]
	}
}

// CallFuncs adds to c's rules the paths that their functions find in one side.
func (c *Config) CallFuncs(content tree.Map, side paths.Side) (err error) {
	c.Rules, err = c.Rules.CallFuncs(content, side, func() bool {
		_, masked := c.shown(content, side, c.root())
		return masked
	})
	return err
}
