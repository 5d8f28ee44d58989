package apiserver

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// store returns the whole object: with live's status and bookkeeping, and the next
// last-applied and managedFields.
func (w *write) store() (tree.Map, error) {
	r, whole := &w.request, w.response.Object
	if r.Live.Root != nil {
		var err error
		if whole, err = withBookkeeping(whole, r.Live.Object); err != nil {
			return nil, err
		}
		if generation, counted := tree.Get(whole, "metadata", "generation").(int64); counted && ChangesSpec(w.old(), w.response.Object) {
			whole = tree.With(whole, generation+1, "metadata", "generation")
		}
	}
	lastApplied, err := r.nextLastApplied()
	if err != nil {
		return nil, err
	}
	whole = withLastApplied(whole, lastApplied)
	if r.Verb != Apply && r.Live.FromCluster() && len(r.Live.Managers) == 0 {
		return whole, nil // only an apply starts to track an object that is not tracked
	}
	managers, err := w.nextManagers(lastApplied)
	return tree.With(whole, managers, "metadata", "managedFields"), err
}

// withBookkeeping copies obj's status and bookkeeping to content.
func withBookkeeping(content tree.Map, obj object.Object) (tree.Map, error) {
	root, err := canon.Check(obj.Root, catalog.Unknown)
	for _, keys := range obj.Bookkeeping() {
		content = tree.With(content, tree.Get(root.Value, keys...), keys...)
	}
	return content, err
}

// ChangesSpec reports whether two objects differ outside metadata.
func ChangesSpec(before, after tree.Map) bool {
	return !tree.Equal(tree.Without(before, "metadata"), tree.Without(after, "metadata"))
}

func withLastApplied(obj tree.Map, text string) tree.Map {
	if text != "" {
		return tree.With(obj, text, object.LastAppliedKeys...)
	}
	if obj = tree.Without(obj, object.LastAppliedKeys...); len(tree.GetMap(obj, object.LastAppliedKeys[:2]...)) == 0 {
		return tree.Without(obj, object.LastAppliedKeys[:2]...)
	}
	return obj
}

// MigratesLastApplied reports whether the server keeps an existing last-applied up to
// date through a server-side apply. It does that for one field manager alone.
func MigratesLastApplied(fieldManager string) bool { return fieldManager == "kubectl" }

func (r *Request) migratesLastApplied() bool {
	return r.Verb == Apply && MigratesLastApplied(r.FieldManager)
}

// nextLastApplied returns the annotation that the request leaves, or "".
func (r *Request) nextLastApplied() (string, error) {
	switch current := r.Live.LastAppliedText(); {
	case r.LastApplied == RemoveLastApplied:
		return "", nil
	case r.LastApplied == PassLastApplied:
		return tree.GetString(r.Manifest.Annotations(), object.LastAppliedAnnotation), nil
	case r.LastApplied == KeepLastApplied && (current == "" || !r.migratesLastApplied()):
		return current, nil
	}
	manifest := r.Body
	if r.LastApplied != KeepLastApplied {
		manifest = merge.AsKubectlSends(manifest)
	}
	manifest, err := withBookkeeping(manifest, *r.Manifest.Object)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(tree.Without(manifest, object.LastAppliedKeys...))
	if err != nil {
		return "", fmt.Errorf("writing last-applied: %w", err)
	}
	return string(text) + "\n", nil
}

// nextManagers does what the server's field manager does. It returns nil for no entries.
func (w *write) nextManagers(lastApplied string) (any, error) {
	r, root := &w.request, w.request.Kind.Root
	ledger, err := ownership.NewLedger(r.Live.Managers)
	if err != nil {
		return nil, err
	}
	ours := ownership.Entry{Manager: r.FieldManager, IsApply: r.Verb == Apply, APIVersion: tree.GetString(w.response.Object, "apiVersion")}
	current := r.Live.LastAppliedText()
	if !ours.IsApply {
		before, after := w.old(), w.response.Decoded
		if r.Kind.Tracked != nil {
			before, after = r.Kind.Tracked(strategy.Write{Before: before, After: after, Sent: w.response.Merged, IsHeld: r.Live.isHeld})
		}
		ledger.Update(ours, ownership.Between(r.encoded(withLastApplied(before, current)), r.encoded(withLastApplied(after, lastApplied)), root))
		return ledger.ManagedFields()
	}
	if r.Live.Root != nil && len(r.Live.Managers) == 0 {
		untracked := ownership.Entry{Manager: ownership.BeforeFirstApply, APIVersion: ours.APIVersion}
		ledger.Update(untracked, ownership.Between(r.encoded(nil), r.encoded(withLastApplied(w.old(), current)), root))
	}
	if r.LastAppliedManager != "" && slices.ContainsFunc(r.Live.Managers, func(e ownership.Entry) bool { return !e.IsApply && e.WroteLastApplied() }) {
		keeper := ownership.Entry{Manager: r.LastAppliedManager, IsApply: true, APIVersion: ours.APIVersion}
		ledger.Apply(keeper, ownership.Applied(withLastApplied(nil, current), root), ownership.Between(nil, nil, root))
	}
	ledger.Adopt(ours, r.isOurs)
	ledger.Apply(ours, ownership.Applied(r.tracked(w.withoutUnknownFields(r.Body)), root), r.applyDelta())
	return ledger.ManagedFields()
}

// withoutUnknownFields drops what a client's Go type has lost. Body keeps it, to be warned of.
func (w *write) withoutUnknownFields(body tree.Map) tree.Map {
	if !w.request.FromGoType {
		return body
	}
	accepted := w.accepted()
	return tree.GetMap(mapFields(body, nil, w.request.Kind.Root, func(parent *catalog.Type, key string, v any) any {
		if _, declared := parent.Child(key); !declared && !accepted[canon.Field{Parent: parent.Def, Name: key}] {
			return tree.Removed
		}
		return v
	}))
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
