package rules

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Set is compiled rules, arranged so that an object pays only for those that
// select it. The zero value has none.
type Set struct {
	rules  []*Rule
	groups []*group
	// Each group is in the index of one field that it asks for, or else in unindexed.
	indexes   map[field]*prefixIndex
	unindexed []int
}

// group is the rules that have one selector.
type group struct {
	match Selector
	tries tries
	// special holds the rules that have more than paths.
	special []*Rule
}

func newSet(all []*Rule) Set {
	s := Set{rules: all, indexes: map[field]*prefixIndex{}}
	bySelector := map[string]*group{}
	for _, rule := range all {
		key := rule.match.String()
		g := bySelector[key]
		if g == nil {
			g = &group{match: rule.match}
			bySelector[key] = g
			s.add(g)
		}
		for _, directive := range rule.directives {
			g.tries.add(directive, bothSides)
		}
		if len(rule.managers) > 0 || rule.ignoreFunc != nil || rule.preset != "" {
			g.special = append(g.special, rule)
		}
		rule.group = g
	}
	return s
}

// field is a part of an object that a selector can ask for: its name, namespace
// or kind, or the label with this key.
type field struct {
	part  part
	label string
}

type part uint8

const (
	name part = iota
	label
	namespace
	kind
)

func (f field) valuesIn(subject *Subject) [2]string {
	if f.part == label {
		return [2]string{tree.GetString(subject.Desired.Labels()[f.label]), tree.GetString(subject.Live.Labels()[f.label])}
	}
	return [2]string{[...]string{name: subject.Name, namespace: subject.Namespace, kind: subject.Kind}[f.part]}
}

// fields yields what a selector asks for, the most selective first.
func (s Selector) fields() iter.Seq2[field, []string] {
	return func(yield func(field, []string) bool) {
		more := yield(field{part: name}, s.Names)
		for _, key := range slices.Sorted(maps.Keys(s.Labels)) {
			more = more && yield(field{label, key}, []string{s.Labels[key]})
		}
		_ = more && yield(field{part: namespace}, s.Namespaces) && yield(field{part: kind}, s.Kinds)
	}
}

// prefixIndex finds groups by the text that their globs start with.
type prefixIndex struct {
	groups  map[string][]int
	lengths []int
}

func literalPrefix(pattern string) string { return pattern[:strings.IndexAny(pattern+"*", "*?")] }

func (s *Set) add(g *group) {
	i := len(s.groups)
	s.groups = append(s.groups, g)
	for f, patterns := range g.match.fields() {
		if len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool { return literalPrefix(pattern) == "" }) {
			continue
		}
		if s.indexes[f] == nil {
			s.indexes[f] = &prefixIndex{groups: map[string][]int{}}
		}
		for _, pattern := range patterns {
			index, prefix := s.indexes[f], literalPrefix(pattern)
			if index.groups[prefix] = append(index.groups[prefix], i); !slices.Contains(index.lengths, len(prefix)) {
				index.lengths = append(index.lengths, len(prefix))
			}
		}
		return
	}
	s.unindexed = append(s.unindexed, i)
}

// selecting yields the groups that select subject, in their order.
func (s Set) selecting(subject *Subject) iter.Seq[*group] {
	return func(yield func(*group) bool) {
		found := slices.Clip(s.unindexed)
		for f, index := range s.indexes {
			for _, value := range f.valuesIn(subject) {
				for _, n := range index.lengths {
					if n <= len(value) {
						found = append(found, index.groups[value[:n]]...)
					}
				}
			}
		}
		if len(found) > len(s.unindexed) {
			slices.Sort(found)
			found = slices.Compact(found)
		}
		for _, i := range found {
			if g := s.groups[i]; g.match.Matches(subject) && !yield(g) {
				return
			}
		}
	}
}
