package apply

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

var lastAppliedKeys = []string{"metadata", "annotations", object.LastAppliedAnnotation}

// Whole returns an outcome's object as the server would store it: with live's
// status and bookkeeping, and the next last-applied and managedFields.
func Whole(r *Request, outcome *Outcome) (tree.Map, error) {
	whole := outcome.Object
	if r.Live.Root != nil {
		live, err := canon.Check(r.Live.Root, catalog.Unknown)
		if err != nil {
			return nil, err
		}
		if outcome.unwritten {
			return live.Map(), nil
		}
		whole = withBookkeeping(outcome.Object, live.Map(), r.Live.Object)
		if generation, counted := tree.Get(whole, "metadata", "generation").(int64); counted && changesSpec(r.Live.Canonical, outcome.Object) {
			whole = tree.With(whole, generation+1, "metadata", "generation")
		}
	}
	lastApplied, err := LastApplied(r, outcome)
	if err != nil {
		return nil, err
	}
	whole = withLastApplied(whole, lastApplied)
	if r.Plan.Way != deployer.ServerSide && r.Live.FromCluster() && len(r.Live.Managers) == 0 {
		return whole, nil // only an apply starts to track an object that is not tracked
	}
	managers, err := r.nextManagers(outcome, lastApplied)
	if err != nil {
		return nil, err
	}
	return tree.With(whole, managers, "metadata", "managedFields"), nil
}

// withBookkeeping copies to content the status and bookkeeping of root, which is obj's.
func withBookkeeping(content, root tree.Map, obj object.Object) tree.Map {
	for _, keys := range obj.Bookkeeping() {
		content = tree.With(content, tree.Get(root, keys...), keys...)
	}
	return content
}

func changesSpec(before, after tree.Map) bool {
	return !tree.Equal(tree.Without(before, "metadata"), tree.Without(after, "metadata"))
}

func withLastApplied(obj tree.Map, text string) tree.Map {
	if text != "" {
		return tree.With(obj, text, lastAppliedKeys...)
	}
	if obj = tree.Without(obj, lastAppliedKeys...); len(tree.GetMap(obj, lastAppliedKeys[:2]...)) == 0 {
		return tree.Without(obj, lastAppliedKeys[:2]...)
	}
	return obj
}

func (t *Target) lastAppliedText() string {
	return tree.GetString(t.Annotations(), object.LastAppliedAnnotation)
}

// LastApplied returns the last-applied annotation that the apply leaves, or "".
func LastApplied(r *Request, outcome *Outcome) (string, error) {
	current := r.Live.lastAppliedText()
	manifest := outcome.sent
	switch {
	case r.Plan.DiscardsLastApplied():
		return "", nil
	case r.Plan.WritesLastApplied():
		manifest = merge.AsKubectlSends(manifest)
	case current == "" || !r.Plan.MigratesLastApplied():
		return current, nil
	}
	written, err := canon.Check(r.Manifest.Root, catalog.Unknown)
	if err != nil {
		return "", err
	}
	manifest = tree.Without(withBookkeeping(manifest, written.Map(), *r.Manifest), lastAppliedKeys...)
	text, err := json.Marshal(manifest)
	if err != nil {
		return "", fmt.Errorf("writing last-applied: %w", err)
	}
	return string(text) + "\n", nil
}

// nextManagers does what the server's field manager does. It returns nil for no entries.
func (r *Request) nextManagers(outcome *Outcome, lastApplied string) (any, error) {
	ledger, err := ownership.NewLedger(r.Live.Managers)
	if err != nil {
		return nil, err
	}
	ours := ownership.Entry{Manager: r.Plan.Manager, IsApply: r.Plan.Way == deployer.ServerSide, APIVersion: tree.GetString(outcome.Object, "apiVersion")}
	current := r.Live.lastAppliedText()
	before := r.encoded(withLastApplied(r.Live.Canonical, current))
	if !ours.IsApply {
		after := outcome.Requested
		if r.Kind.Tracked != nil {
			after = r.Kind.Tracked(after, outcome.Merged, r.Live.Canonical)
		}
		ledger.Update(ours, ownership.Between(before, r.encoded(withLastApplied(after, lastApplied)), r.Kind.Root))
		return ledger.ManagedFields()
	}
	if r.Live.Root != nil && len(r.Live.Managers) == 0 {
		untracked := ownership.Entry{Manager: ownership.BeforeFirstApply, APIVersion: ours.APIVersion}
		ledger.Update(untracked, ownership.Between(r.encoded(nil), before, r.Kind.Root))
	}
	// Taking over a client-side record would prune last-applied, so kubectl first gives that a manager of its own.
	if r.Plan.MigratesLastApplied() && slices.ContainsFunc(r.Live.Managers, func(e ownership.Entry) bool { return !e.IsApply && e.WroteLastApplied() }) {
		keeper := ownership.Entry{Manager: deployer.LastAppliedManager, IsApply: true, APIVersion: ours.APIVersion}
		ledger.Apply(keeper, ownership.Applied(withLastApplied(nil, current), r.Kind.Root), ownership.Between(nil, nil, r.Kind.Root))
	}
	ledger.Adopt(ours, r.Plan.Holds)
	ledger.Apply(ours, ownership.Applied(r.tracked(outcome.sent), r.Kind.Root), r.applyDelta(outcome))
	return ledger.ManagedFields()
}

// encoded returns an object as the field manager gets it. An absent object is its
// Go type's zero value.
func (r *Request) encoded(obj tree.Map) tree.Map {
	if !r.Kind.Builtin {
		return obj
	}
	return r.tracked(canon.ThroughGoType(obj, r.Kind.Root))
}

func (r *Request) tracked(obj tree.Map) tree.Map {
	if r.Kind.Untracked == "" {
		return obj
	}
	return tree.Without(obj, r.Kind.Untracked)
}
