// Package rules compiles normalize.Rule, and tracks which rules bear on each
// place of a walk.
package rules

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Rule is a compiled rule.
type Rule struct {
	// Label is the rule's name or, if it has none, its place in the list.
	Label string
	// CountsRemovals says that the removal of an ignored manager's field still counts.
	CountsRemovals bool
	match          Selector
	directives     []*Directive
	group          *group
	managers       []string
	preset         string
	optional       bool
	ignoreFunc     func(*unstructured.Unstructured) ([]string, error)
}

// Action is what a directive does at its path.
type Action uint8

// The actions.
const (
	Ignore Action = iota
	Unordered
	Default
	Retype
	Mask
)

// Directive is one path of a rule, and what to do there.
type Directive struct {
	Rule    *Rule
	Action  Action
	Value   any           // for Default
	Type    *catalog.Type // for Retype
	text    string
	pattern paths.Pattern
	// order is its index among the Set's directives. The lowest that applies wins.
	order int
}

// Error is a fault in a rule.
type Error struct {
	Index int
	Name  string
	// Field is the JSON key of the faulty part. Item is its index there, or -1;
	// Key is its key there, or "".
	Field string
	Item  int
	Key   string
	Err   error
}

func (e *Error) Error() string {
	place := fmt.Sprintf("rules[%d]", e.Index)
	if e.Name != "" {
		place += fmt.Sprintf(" (%s)", e.Name)
	}
	switch {
	case e.Item >= 0:
		place += fmt.Sprintf(": %s[%d]", e.Field, e.Item)
	case e.Key != "":
		place += fmt.Sprintf(": %s[%q]", e.Field, e.Key)
	case e.Field != "":
		place += ": " + e.Field
	}
	return place + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Compile compiles a list of normalize.Rule. It keeps no reference into them.
// Its error is an *Error.
func Compile(sources []Spec) (Set, error) {
	set, directives := make([]*Rule, len(sources)), 0
	for i, from := range sources {
		rule := &Rule{
			Label: from.Name, CountsRemovals: from.CountRemovals, match: NewSelector(from.Match), managers: slices.Clone(from.IgnoreManagers),
			preset: from.Preset, optional: from.Optional || from.Preset != "", ignoreFunc: from.IgnoreFunc,
		}
		if rule.Label == "" {
			rule.Label = fmt.Sprintf("rules[%d]", i)
		}
		c := compiler{rule: rule}
		c.list("ignore", from.Ignore, Ignore)
		c.list("unordered", from.Unordered, Unordered)
		c.list("mask", from.Mask, Mask)
		c.defaults(from.Defaults)
		c.types(from.Types)
		c.checkRest()
		if c.err != nil {
			c.err.Index, c.err.Name = i, from.Name
			return Set{}, c.err
		}
		for _, directive := range rule.directives {
			directive.order = directives
			directives++
		}
		set[i] = rule
	}
	return newSet(set), nil
}

// compiler keeps the first error.
type compiler struct {
	rule *Rule
	err  *Error
}

func (c *compiler) check(field string, item int, key string, err error) {
	if c.err == nil && err != nil {
		c.err = &Error{Field: field, Item: item, Key: key, Err: err}
	}
}

func (r *Rule) directive(text string, action Action) (*Directive, error) {
	pattern, err := paths.Parse(text)
	if err != nil {
		err = fmt.Errorf("bad path %.200q: %w", text, err)
	}
	return &Directive{Rule: r, Action: action, text: text, pattern: pattern, order: math.MaxInt}, err
}

func (c *compiler) add(field string, item int, key, text string, action Action) *Directive {
	directive, err := c.rule.directive(text, action)
	c.check(field, item, key, err)
	c.rule.directives = append(c.rule.directives, directive)
	return directive
}

func (c *compiler) list(field string, texts []string, action Action) {
	for i, text := range texts {
		c.add(field, i, "", text, action)
	}
}

func (c *compiler) defaults(values map[string]any) {
	for _, text := range slices.Sorted(maps.Keys(values)) {
		checked, err := canon.Check(values[text], catalog.Unknown)
		c.check("defaults", -1, text, err)
		c.add("defaults", -1, text, text, Default).Value = tree.Copy(checked.Value)
	}
}

func (c *compiler) types(names map[string]string) {
	for _, text := range slices.Sorted(maps.Keys(names)) {
		t := catalog.Named(names[text])
		if t == nil {
			c.check("types", -1, text, fmt.Errorf("unknown type %.100q: use Quantity, Duration, or a type of the API such as core/v1/PodSpec", names[text]))
		}
		c.add("types", -1, text, text, Retype).Type = t
	}
}

func (c *compiler) checkRest() {
	rule := c.rule
	if i := slices.Index(rule.managers, ""); i >= 0 {
		c.check("ignoreManagers", i, "", errors.New("a manager's name is empty"))
	}
	if rule.CountsRemovals && len(rule.managers) == 0 {
		c.check("countRemovals", -1, "", errors.New("it needs ignoreManagers"))
	}
	if rule.preset != "" && !slices.Contains(presets(), rule.preset) {
		c.check("preset", -1, "", fmt.Errorf("unknown preset %.100q: use one of %q", rule.preset, presets()))
	}
}

// Misfit returns the error for a value that lacks the shape of a Retype's type.
func (d *Directive) Misfit() error {
	return fmt.Errorf("rule %s: the value at %s does not fit the type that the rule gives it", d.Rule.Label, d.text)
}
