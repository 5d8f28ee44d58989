package rules

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/base/glob"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

var policyRule = &Rule{Label: "policy"}

// Active is the rules that apply to one pair.
type Active struct {
	// Root is the state at the object's root.
	Root State
	// These are the rules with those presets, or nil.
	SetOrder, AnySetOrder, QuantitySpelling, InjectedCABundle *Rule

	byManager []*Rule
	byFunc    []*Rule
}

// For returns the rules that select subject, and those in its annotation.
func (s Set) For(subject *Subject) (Active, error) {
	active := Active{Root: subject.withBuiltSecrets(nil)}
	for g := range s.selecting(subject) {
		active.Root = g.tries.start(active.Root)
		for _, rule := range g.special {
			if len(rule.managers) > 0 {
				active.byManager = append(active.byManager, rule)
			}
			if rule.ignoreFunc != nil {
				active.byFunc = append(active.byFunc, rule)
			}
			if err := active.addPreset(rule, subject); err != nil {
				return active, err
			}
		}
	}
	err := active.ignoreAnnotated(subject)
	return active, err
}

// IgnoreByPolicy adds paths that the caller gave for this pair alone.
func (a *Active) IgnoreByPolicy(texts []string) error {
	return a.ignore(policyRule, bothSides, texts...)
}

func (a *Active) ignore(rule *Rule, sides [2]bool, texts ...string) error {
	var added tries
	for _, text := range texts {
		directive, err := rule.directive(text, Ignore)
		if err != nil {
			return err
		}
		added.add(directive, sides)
	}
	a.Root = added.start(a.Root)
	return nil
}

// IgnoresManagers reports whether any rule names a manager.
func (a *Active) IgnoresManagers() bool { return len(a.byManager) > 0 }

// ForManager returns a rule that ignores manager's fields, or nil. removal asks for
// one that also ignores their removal.
func (a *Active) ForManager(manager string, removal bool) *Rule {
	for _, rule := range a.byManager {
		if (!removal || !rule.CountsRemovals) && glob.Any(rule.managers, manager) {
			return rule
		}
	}
	return nil
}

// CallFuncs adds the paths that each IgnoreFunc finds in one side. If that side has
// secrets, the error omits the function's own text.
func (a Active) CallFuncs(content tree.Map, side paths.Side, hasSecrets func() bool) (Active, error) {
	a.Root = a.Root[:len(a.Root):len(a.Root)]
	for _, rule := range a.byFunc {
		texts, err := rule.ignoreFunc(&unstructured.Unstructured{Object: tree.GetMap(tree.Copy(content))})
		if err == nil {
			err = a.ignore(rule, [2]bool{side == paths.Before, side == paths.After}, texts...)
		}
		if err != nil {
			if hasSecrets() {
				err = errors.New("its function failed (the cause is withheld, as it may quote a secret)")
			}
			return a, fmt.Errorf("rule %s: %w", rule.Label, err)
		}
	}
	return a, nil
}

// Neutral keeps only the masks, types and unordered lists of a, so that nothing is ignored.
func (a Active) Neutral() Active {
	neutral := Active{SetOrder: a.SetOrder, AnySetOrder: a.AnySetOrder}
	for _, n := range a.Root {
		if n.action == Mask || n.action == Unordered || n.action == Retype {
			neutral.Root = append(neutral.Root, n)
		}
	}
	return neutral
}
