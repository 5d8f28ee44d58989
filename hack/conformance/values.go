package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// generator makes values and edits for one kind.
type generator struct {
	*subject
	random *rand.Rand
	hints  object
	// learned holds the values that the server's refusals named as supported.
	learned map[*field][]any
	// tries counts the attempts to add each field, so that rare ones get their turn.
	tries map[*field]int
	// reached holds the fields that an update has stored.
	reached map[*field]bool
	routes  [][]*field
}

func pick[T any](g *generator, from []T) T { return from[g.random.IntN(len(from))] }

func (g *generator) chance(percent int) bool { return g.random.IntN(100) < percent }

var (
	words      = []any{"alpha", "beta", "gamma"}
	integers   = []any{int64(1), int64(2), int64(3), int64(10), int64(30)}
	quantities = []any{"1", "500m", "0.25", "1Gi", "1536Mi", "2G", "1e3", "100u", int64(2), 1.5}
	freeValues = []any{"alpha", int64(1), 2.5, true, nil, object{}, object{"size": int64(2)}, []any{}, []any{"alpha", "beta"}, []any{object{"name": "alpha"}}}
)

// hinted returns the known good values for a field that have the wanted shape.
func (g *generator) hinted(f *field, s *shape) []any {
	hints := get[[]any](g.hints, f.owner+"."+f.name)
	if hints == nil {
		hints = get[[]any](g.hints, f.name)
	}
	return slices.DeleteFunc(slices.Clone(hints), func(hint any) bool {
		switch hint.(type) {
		case string:
			return s.typ != "string" && s.typ != "quantity" && s.typ != "int-or-string"
		case int64:
			return s.typ != "integer" && s.typ != "int-or-string"
		}
		return s.fields == nil && !s.open
	})
}

// value makes a small value of shape s, which is f's or that of something in f.
func (g *generator) value(f *field, s *shape) any {
	if f.shape.values == nil {
		if hints := g.hinted(f, s); len(hints) > 0 && (s.fields != nil || len(f.enum) == 0 || g.chance(80)) {
			hint := clone(pick(g, hints))
			s.prune(hint)
			return hint
		}
	}
	switch {
	case isSchemaUnion(s):
		return object{"type": pick(g, []any{"string", "integer"})}
	case s.items != nil:
		return []any{g.value(f, s.items)}
	case s.values != nil:
		return object{g.key(f): g.value(f, s.values)}
	case s.fields != nil:
		return g.structure(s)
	case s.typ == "object":
		return object{g.key(f): clone(pick(g, freeValues))}
	case len(g.learned[f]) > 0:
		return pick(g, g.learned[f])
	case len(f.enum) > 0:
		return pick(g, f.enum)
	}
	return clone(pick(g, plainValues(s)))
}

func (g *generator) structure(s *shape) object {
	result := object{}
	for _, name := range s.required {
		if f := s.fields[name]; f != nil {
			result[name] = g.value(f, f.shape)
		}
	}
	if len(s.fields) == 0 {
		return result
	}
	if f := s.fields[pick(g, sortedKeys(s.fields))]; f.editable() && g.chance(60) {
		result[f.name] = g.value(f, f.shape)
	}
	for _, name := range sortedKeys(s.fields) {
		// Few rules tie a flag to anything else, so flags come cheaply.
		if f := s.fields[name]; f.shape.typ == "boolean" && f.editable() && g.chance(25) {
			result[name] = g.value(f, f.shape)
		}
	}
	return result
}

func (g *generator) key(f *field) string {
	if hints := g.hinted(f, &shape{typ: "string"}); len(hints) > 0 {
		return fmt.Sprint(pick(g, hints))
	}
	return fmt.Sprint(pick(g, words))
}

func plainValues(s *shape) []any {
	switch {
	case s.typ == "quantity":
		return quantities
	case s.typ == "int-or-string":
		return []any{int64(1), int64(2), "25%", "50%"}
	case s.typ == "integer":
		return integers
	case s.typ == "number":
		return []any{int64(1), 2.5, 0.1}
	case s.typ == "boolean":
		return []any{true, true, false}
	case s.name == "MicroTime":
		return []any{"2024-05-06T07:08:09.000000Z", "2025-01-02T03:04:05.678000+02:00"}
	case s.format == "date-time":
		return []any{"2024-05-06T07:08:09Z", "2025-01-02T03:04:05+02:00"}
	case s.format == "byte":
		return []any{"YWxwaGE=", "YmV0YQ=="}
	case s.typ == "string":
		return words
	}
	return freeValues
}
