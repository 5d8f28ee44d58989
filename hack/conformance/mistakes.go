package main

import (
	"slices"
	"strings"
)

// mistakes are those of a manifest's author. None is repaired, and the
// server accepts many, so they try livediff's refusals in both directions.
var mistakes = []edit{
	{"bad-text", 12, (*generator).badText},
	{"bad-number", 6, (*generator).badNumber},
	{"bad-key", 2, (*generator).badKey},
	{"recase", 4, (*generator).recase},
	{"wrong-type", 2, (*generator).wrongType},
	{"misspell", 2, (*generator).misspell},
	{"drop", 8, (*generator).drop},
	{"zero", 4, (*generator).zero},
	{"copy-item", 4, (*generator).copyItem},
	{"add-field", 4, (*generator).addField},
}

// mistakesOfCreate adds the one mistake that would make an update another object's.
var mistakesOfCreate = append(slices.Clip(mistakes), edit{"bad-name", 2, (*generator).badName})

var (
	badTexts   = []any{"Not Valid!", "under_score", "-dash", "dotted.name", "a/b/c", "../up", "*", "9", strings.Repeat("a", 64), strings.Repeat("a", 254)}
	badNumbers = []any{int64(-1), int64(0), int64(101), int64(70000), int64(1) << 31}
	badAmounts = []any{"-1", "0", "1GB", "lots", "150%", "5"}
)

func (g *generator) badText(e editing) path {
	return g.somewhere(e, func(s site) bool { return s.shape.typ == "string" },
		func(s site) { set(e.obj, s.at, pick(g, badTexts)) })
}

func (g *generator) badName(e editing) path {
	at := path{"metadata", "name"}
	set(e.obj, at, pick(g, slices.DeleteFunc(slices.Clone(badTexts), func(text any) bool {
		// The client would not send a name that is no path segment.
		return strings.Contains(get[string](text), "/")
	})))
	return at
}

func (g *generator) badNumber(e editing) path {
	choices := map[string][]any{
		"integer": badNumbers, "number": badNumbers, "quantity": badAmounts, "int-or-string": slices.Concat(badNumbers, badAmounts),
	}
	return g.somewhere(g.withAbsent(e), func(s site) bool { return choices[s.shape.typ] != nil },
		func(s site) { set(e.obj, s.at, pick(g, choices[s.shape.typ])) })
}

func (g *generator) badKey(e editing) path {
	return g.somewhere(e, func(s site) bool { return s.shape.values != nil && get[object](s.value) != nil },
		func(s site) { set(e.obj, s.at.with(pick(g, badTexts)), g.value(s.field, s.shape.values)) })
}

// recase spoils a constant such as IfNotPresent.
func (g *generator) recase(e editing) path {
	lower := func(s site) string { return strings.ToLower(get[string](s.value)) }
	return g.somewhere(e, func(s site) bool { return lower(s) != get[string](s.value) },
		func(s site) { set(e.obj, s.at, lower(s)) })
}

func (g *generator) wrongType(e editing) path {
	wrong := object{"string": int64(1), "integer": "1", "boolean": "true", "array": object{"name": "alpha"}, "object": []any{"alpha"}}
	return g.somewhere(e, func(s site) bool { return wrong[s.shape.typ] != nil },
		func(s site) { set(e.obj, s.at, clone(wrong[s.shape.typ])) })
}

func (g *generator) misspell(e editing) path {
	if g.minor < strictSince {
		return nil // kubectl would find it by itself, which the suite does not imitate
	}
	return g.somewhere(e, func(s site) bool { return s.at[len(s.at)-1] == s.field.name }, func(s site) {
		remove(e.obj, s.at)
		set(e.obj, s.at[:len(s.at)-1].with(s.field.name+"e"), s.value)
	})
}
