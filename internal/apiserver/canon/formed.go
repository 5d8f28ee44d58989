package canon

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// IsFormed reports whether Check would find nothing in m and Form would change
// nothing. That is so for nearly every object from a server, and this takes
// one walk in place of their two. When in doubt it says no.
func IsFormed(m tree.Map, t *catalog.Type) bool {
	s := scan{budget: tree.MaxBytes}
	return s.value(m, t, 1)
}

type scan struct {
	budget int
}

func (s *scan) value(v any, t *catalog.Type, depth int) bool {
	if s.budget -= costOfValue; s.budget < 0 {
		return false
	}
	switch typed := v.(type) {
	case string:
		if s.budget -= len(typed); t.Form == catalog.String {
			return s.budget >= 0
		}
	case int64, bool:
	case nil:
		return t.Nullable
	case tree.Map:
		if typed == nil || depth > tree.MaxDepth {
			return false
		}
		if t.Form == catalog.Struct {
			return s.structure(typed, t.Def, depth)
		}
		return (t.Form == catalog.Map || t.Form == catalog.Any) && s.dictionary(typed, t, depth)
	case []any:
		if typed == nil || depth > tree.MaxDepth || (t.Form != catalog.List && t.Form != catalog.Any) {
			return false
		}
		for _, item := range typed {
			if !s.value(item, t.Item(), depth+1) {
				return false
			}
		}
		return true
	default:
		return false
	}
	if t.Form == catalog.Any || t.OrAny {
		return s.budget >= 0
	}
	spelled, err := decode(v, t)
	return s.budget >= 0 && t.Form >= catalog.String && err == nil && tree.Same(spelled, v)
}

func (s *scan) dictionary(m tree.Map, t *catalog.Type, depth int) bool {
	for key, child := range m {
		s.budget -= len(key)
		if elem := t.Field(key); !s.value(child, elem, depth+1) {
			return false
		}
	}
	return true
}

func (s *scan) structure(m tree.Map, def *catalog.Fields, depth int) bool {
	filled := 0
	for key, child := range m {
		s.budget -= len(key)
		field := def.Find(key)
		// Most values are strings where strings belong.
		if text, _ := child.(string); text != "" && field != nil && field.Form == catalog.String && !field.IsFilled() {
			s.budget -= costOfValue + len(text)
			continue
		}
		switch {
		case field == nil && def.Open:
			field = catalog.Unknown
		case field == nil:
			return false
		case isUnset(child, field) && (field.Default != nil || field.Blank == nil):
			return false
		case field.IsFilled():
			filled++
		}
		if !s.value(child, field, depth+1) {
			return false
		}
	}
	return s.budget >= 0 && filled == len(def.Filled) && (def.Default == nil || tree.SameMap(def.Default(m), m))
}
