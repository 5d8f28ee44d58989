package rules

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/catalog"
)

// Masks is the rules that make some place secret.
type Masks []*Rule

// Masks returns those of the set.
func (s Set) Masks() Masks {
	var masks Masks
	for _, rule := range s {
		if slices.ContainsFunc(rule.directives, (*Directive).masks) {
			masks = append(masks, rule)
		}
	}
	return masks
}

func (d *Directive) masks() bool {
	return d.Action == Mask || (d.Action == Retype && d.Type.Form == catalog.Struct && d.Type.Def.HoldsSecrets)
}

// For returns the state at the root of a pair, with only the directives that mask.
func (m Masks) For(subject *Subject) State {
	var root State
	for _, rule := range m {
		if !rule.match.Matches(subject) {
			continue
		}
		for _, directive := range rule.directives {
			if directive.masks() {
				root = append(root, cursor{Directive: directive})
			}
		}
	}
	return root
}

// IsMasked reports whether a directive makes the place itself secret.
func (s State) IsMasked() bool {
	return slices.ContainsFunc(s, func(c cursor) bool { return c.remaining() == 0 && c.masks() })
}

// IsNamedIn reports whether a text has all the keys of some directive's path, as
// a document must for the path to lead anywhere in it.
func (s State) IsNamedIn(text string) bool {
	return slices.ContainsFunc(s, func(c cursor) bool {
		for _, step := range c.pattern {
			if key, ok := step.Key(); ok && step.IsKeyOnly() && !strings.Contains(text, key) {
				return false
			}
		}
		return true
	})
}
