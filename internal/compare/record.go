package compare

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Record tells the author's edits from the cluster's, since a preset dismisses only the
// cluster's. It is asked only at a difference that a rule would dismiss.
type Record interface {
	// Written returns the manifest that was last applied and the new one, as
	// written. Either is nil if it is not known.
	Written() (last, next tree.Map)
	// Holds reports whether a manager's entry is the deployer's own.
	Holds(manager string) bool
}

// written is what one manifest has at the walker's place.
type written struct {
	// known says that there is a manifest, and present that it has the path.
	known, present bool
	value          any
}

func (w *walker) written(side paths.Side) written {
	if w.Record != nil && !w.hasManifests {
		w.manifests[paths.Before], w.manifests[paths.After] = w.Record.Written()
		w.hasManifests = true
	}
	manifest := w.manifests[side]
	if manifest == nil {
		return written{}
	}
	found, v := Follow(w.path, side, manifest, w.Type)
	return written{known: true, present: len(found) == len(w.path), value: v}
}

// orderExcuse returns the rule by which a list's new order does not count, or nil.
// unexplained says that nothing shows who made that order.
func (w *walker) orderExcuse(at place) (rule *rules.Rule, unexplained bool) {
	if rule = w.unordered(at); rule == nil || at.rules.At(rules.Unordered) != nil {
		return rule, false
	}
	if w.Rules.AnySetOrder != nil {
		return w.Rules.AnySetOrder, false
	}
	if w.inPodTemplate() {
		return nil, false
	}
	// A CRD declares keys for merging, and the order may still be a priority.
	if !at.typ.Custom || len(at.typ.Keys) == 0 {
		return rule, false
	}
	last, next := w.written(paths.Before), w.written(paths.After)
	if !last.present || !next.known {
		return rule, true
	}
	if !sameOrder(tree.GetList(last.value), tree.GetList(next.value), at.typ) {
		return nil, false
	}
	return rule, false
}

// inPodTemplate reports whether the path is in a pod template. Controllers compare
// templates whole, so even a new order restarts pods or is refused.
func (w *walker) inPodTemplate() bool {
	v := w.after
	for i := range w.path {
		if v = w.path[i:i+1].Get(v, paths.After); strategy.IsPodTemplate(v) {
			return true
		}
	}
	return false
}

// sameOrder reports whether the items that two lists share are in one order.
func sameOrder(last, next []any, t *catalog.Type) bool {
	before, previous := t.Index(last, t.Keys, nil).Numbered(), paths.Absent
	for _, id := range t.Index(next, t.Keys, nil).Numbered().IDs {
		i := before.Find(id)
		if i != paths.Absent && i < previous {
			return false
		}
		previous = max(previous, i)
	}
	return true
}

// authorDropped reports whether the last apply set an injected field, such as caBundle,
// that the new manifest omits, or has as null or a placeholder.
func (w *walker) authorDropped(at place) bool {
	if next := w.written(paths.After); !next.known || (next.present && next.value != nil && !object.IsInjectionPlaceholder(next.value)) {
		return false
	}
	if last := w.written(paths.Before); last.known {
		return last.value != nil && !object.IsInjectionPlaceholder(last.value)
	}
	return slices.ContainsFunc(at.claims.All, func(claim ownership.Claim) bool { return w.Record.Holds(claim.Manager) })
}

// isRemoval reports whether the manifest omits the field, even if the server defaults it.
func (w *walker) isRemoval(after any) bool {
	if after == absent {
		return true
	}
	next := w.written(paths.After)
	return next.known && !next.present
}

// storesNull reports whether a null counts in a kind with no schema. Most CRDs prune
// nulls, but not in Helm values, and a null in a live object was clearly kept.
func (w *walker) storesNull(before any) bool {
	return (before == nil && w.BeforeIsStored) ||
		slices.ContainsFunc(w.path[:len(w.path)-1], func(step paths.Step) bool { return object.IsFreeForm(step.Key) })
}
