package compare

import (
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Excuse is why a difference does not count.
type Excuse uint8

// The excuses.
const (
	Counts Excuse = iota
	Ignored
	IgnoredManager
	Order
	Spelling
	RuleDefault
	Null
	// Unknown marks values that may or may not differ.
	Unknown
	// Retyped marks a subtree that a rule's type put in canonical form.
	Retyped
)

// ruleExcuse returns why a rule dismisses all that differs at a place.
func (w *walker) ruleExcuse(before, after any, at place) (Excuse, *rules.Rule) {
	if len(at.rules) > 0 {
		if directive := at.rules.At(rules.Ignore); directive != nil {
			return Ignored, directive.Rule
		}
		if at.isDefault(before) && at.isDefault(after) {
			return RuleDefault, at.rules.At(rules.Default).Rule
		}
	}
	if w.Rules.IgnoresManagers() && before != absent {
		for _, claim := range at.claims.All {
			held := claim.HoldsAll(at.typ, before) || (after == absent && w.atItem() && claim.Node.IsMember())
			if !held {
				continue
			}
			rule := w.Rules.ForManager(claim.Manager, false)
			if rule != nil && rule.CountsRemovals && w.isRemoval(after) {
				rule = w.Rules.ForManager(claim.Manager, true)
			}
			if rule != nil {
				return IgnoredManager, rule
			}
		}
	}
	return Counts, nil
}

// valueExcuse returns why two differently written values are equivalent.
func (w *walker) valueExcuse(before, after any, at place) (Excuse, *rules.Rule) {
	if w.Literal {
		return Counts, nil
	}
	key := w.path[len(w.path)-1].Key
	if rule := w.Rules.InjectedCABundle; rule != nil && object.IsInjected(key) && awaitsInjection(after, at.typ) && !w.authorDropped(at) {
		return Ignored, rule
	}
	if before == absent || after == absent {
		if (before == nil || after == nil) && (object.IsNullFromGenerators(key) || (w.NullIsAbsent && !w.storesNull(before))) {
			return Null, nil
		}
		return Counts, nil
	}
	if isQuantity, rule := w.isQuantity(at); isQuantity && tree.EqualQuantities(before, after) {
		return Spelling, rule
	}
	return Counts, nil
}

// awaitsInjection reports whether a value is left for a controller to fill. A
// built-in kind stores an empty one as absent; in a custom resource, absent means removed.
func awaitsInjection(v any, t *catalog.Type) bool {
	if t.Custom {
		return object.IsInjectionPlaceholder(v)
	}
	return object.IsInjected(t.Name) && (v == absent || object.IsInjectionPlaceholder(v))
}
