package rules

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
)

// Masks is the directives that make some place secret.
type Masks struct{ set Set }

// Masks returns the set's masking directives, and one for each field with the format password.
func (s Set) Masks(schemas *catalog.Set) Masks {
	var masking []*Rule
	for _, rule := range s.rules {
		if directives := slices.DeleteFunc(slices.Clone(rule.directives), func(d *Directive) bool { return !d.masks() }); len(directives) > 0 {
			masking = append(masking, &Rule{match: rule.match, directives: directives})
		}
	}
	for _, fields := range schemas.Passwords() {
		rule := &Rule{match: Selector{Groups: []string{fields.Group}, Kinds: []string{fields.Kind}}}
		for _, text := range fields.Paths {
			rule.directives = append(rule.directives, rule.mask(text))
		}
		masking = append(masking, rule)
	}
	return Masks{newSet(masking)}
}

func (d *Directive) masks() bool {
	return d.Action == Mask || (d.Action == Retype && d.Type.Form == catalog.Struct && d.Type.Def.HoldsSecrets)
}

// For returns the state at the root of a pair.
func (m Masks) For(subject *Subject) (root State) {
	for g := range m.set.selecting(subject) {
		root = g.tries.start(root)
	}
	return subject.withBuiltSecrets(root)
}

var builtSecretRule = &Rule{Label: "substituted from a Secret"}

// withBuiltSecrets masks the places into which a deployer has put a Secret's value.
func (s *Subject) withBuiltSecrets(root State) State {
	if s.Desired.Built == nil {
		return root
	}
	var added tries
	for _, text := range s.Desired.Built.SecretPaths {
		added.add(builtSecretRule.mask(text), bothSides)
	}
	return added.start(root)
}

// mask returns the directive for a path that livediff wrote itself.
func (r *Rule) mask(text string) *Directive {
	directive, err := r.directive(text, Mask)
	if err != nil {
		directive, _ = r.directive(".*", Mask) // when in doubt, mask
	}
	return directive
}

// IsMasked reports whether a directive makes the place itself secret.
func (s State) IsMasked() bool {
	return slices.ContainsFunc(s, func(n *node) bool { return slices.ContainsFunc(n.ends, (*Directive).masks) })
}

// IsNamedIn reports whether text has all the keys of some directive's path. If not, no
// path can match in it.
func (s State) IsNamedIn(text string) bool {
	return slices.ContainsFunc(s, func(n *node) bool {
		if n.step.HasKey && n.step.IsKeyOnly() && !strings.Contains(text, n.step.Key) {
			return false
		}
		return len(n.ends) > 0 || State(n.next).IsNamedIn(text) || (n.deep != nil && State(n.deep.next).IsNamedIn(text))
	})
}
