package admission

import (
	"errors"
	"fmt"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/celenv"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// mutate runs each policy in turn and then, as the server does, once more those that ask for it.
func (r *review) mutate(set *policySet) {
	var again []invocation
	for _, in := range r.invocations(set) {
		if r.runMutations(in) && in.policy.ReinvocationPolicy == "IfNeeded" {
			again = append(again, in)
		}
	}
	if len(r.Denials) > 0 || tree.SameMap(r.object, r.Object) {
		return
	}
	for _, in := range again {
		if r.match(&in.policy.match).applies && r.match(&in.binding.match).applies {
			r.runMutations(in)
		}
	}
}

// runMutations reports whether the policy's conditions were met.
func (r *review) runMutations(in invocation) bool {
	if !r.meetsConditions(&in) {
		return false
	}
	for i, x := range in.policy.compiled().mutations {
		isPatch := in.policy.Mutations[i].PatchType == "JSONPatch"
		mutated, err := r.runMutation(in, x, isPatch)
		switch {
		case isPatch && errors.As(err, new(canon.Finding)):
			// The server takes this for an error of its own, which no failurePolicy ignores.
			r.deny(in, nil, fmt.Sprintf("fails: in mutation %d, %v", i+1, err))
		case err != nil:
			r.fail(in, nil, fmt.Errorf("in mutation %d, %w", i+1, err))
		case tree.Equal(mutated, r.object):
		case in.doubt != "":
			r.fail(in, nil, undecided(in.doubt+". If it applies, it changes the object"))
		default:
			r.object = mutated
			delete(r.inputs, "object")
		}
	}
	return true
}

func (r *review) runMutation(in invocation, x *expression, isPatch bool) (tree.Map, error) {
	value, err := r.newEvaluation(in, celconfig.RuntimeCELCostBudget).eval(x)
	if err != nil {
		return nil, err
	}
	if celenv.Weight(value) > tree.MaxBytes {
		return nil, errTooLarge
	}
	change, err := toTree(value, "", 0)
	if err != nil {
		return nil, err
	}
	t := catalog.Schemaless()
	if r.Kind != nil {
		t = r.Kind.Root
	}
	var mutated any
	if isPatch {
		mutated, err = applyPatch(r.object, change)
	} else {
		mutated, err = applyConfiguration(r.object, change, t)
	}
	if err != nil {
		return nil, err
	}
	return withDefaults(mutated, r.object, t)
}

const errTooLarge undecided = "its result is too large"

// withDefaults decodes a mutation's result as the server does.
func withDefaults(mutated any, before tree.Map, t *catalog.Type) (tree.Map, error) {
	checked, err := check(mutated, t)
	if err != nil {
		return nil, err
	}
	var canonicalizer canon.Canonicalizer
	if old, err := canon.Check(before, t); err == nil {
		canonicalizer.Accepted = old.Undeclared
	}
	formed, findings := canonicalizer.Object(checked, before, t)
	if canonicalizer.Err() != nil {
		return nil, errTooLarge
	}
	if i := slices.IndexFunc(findings, func(f canon.Finding) bool { return f.Problem != canon.Pruned }); i >= 0 {
		return nil, findings[i]
	}
	return formed, nil
}

func check(v any, t *catalog.Type) (tree.Map, error) {
	checked, err := canon.Check(v, t)
	switch {
	case err != nil:
		return nil, err
	case len(checked.Invalid) > 0:
		return nil, checked.Invalid[0]
	case checked.Map() == nil:
		return nil, errors.New("its result is no object")
	}
	return checked.Map(), nil
}

func applyConfiguration(object tree.Map, change any, t *catalog.Type) (any, error) {
	configuration, err := check(change, t)
	if err != nil {
		return nil, err
	}
	if err := checkNotAtomic(nil, configuration, t); err != nil {
		return nil, err
	}
	merged := merge.ServerSide(merge.Input{Desired: tree.Without(tree.Without(configuration, "apiVersion"), "kind"), Live: object, Type: t}, nil, nil)
	if merged.BadKeys {
		return nil, errors.New("it gives a list whose items lack their keys or repeat them")
	}
	return merged.Merged, nil
}

// checkNotAtomic refuses what an apply would replace whole, as the server does.
func checkNotAtomic(path paths.Path, v any, t *catalog.Type) error {
	items, isList := v.([]any)
	fields, isMap := v.(tree.Map)
	switch {
	case isList && t.Form == catalog.Any:
		return undecided("it sets a list, and the kind's schema is not at hand")
	case isList && !t.IsAssociative() || isMap && t.Atomic:
		return fmt.Errorf("it sets %s, which is atomic; use a JSONPatch", path)
	}
	for i, item := range items {
		if err := checkNotAtomic(append(path, paths.Item(i)), item, t.Item()); err != nil {
			return err
		}
	}
	for _, key := range tree.SortedKeys(fields) {
		// The server does not look into a map's values.
		if child := t.Field(key); t.Form != catalog.Map {
			if err := checkNotAtomic(append(path, paths.Field(key)), fields[key], child); err != nil {
				return err
			}
		}
	}
	return nil
}

// applyPatch uses the server's version of the library, which lets replace add a key.
func applyPatch(object tree.Map, operations any) (any, error) {
	errNoFit := errors.New("its patch does not fit the object: a path's parent or item is missing")
	patch, err := jsonpatch.DecodePatch(tree.AppendJSON(nil, operations))
	if err != nil {
		return nil, errNoFit
	}
	document := tree.AppendJSON(nil, object)
	for written := 0; len(patch) > 0; {
		// Each copy can double the document, so its size is checked after each.
		end := 1 + slices.IndexFunc(patch, func(o jsonpatch.Operation) bool { return o.Kind() == "copy" })
		if end == 0 {
			end = len(patch)
		}
		if document, err = patch[:end].Apply(document); errors.Is(err, jsonpatch.ErrTestFailed) {
			return object, nil
		} else if err != nil {
			return nil, errNoFit
		}
		if written += len(document); written > tree.MaxBytes {
			return nil, errTooLarge
		}
		patch = patch[end:]
	}
	var patched any
	if json.Unmarshal(document, &patched) != nil {
		return nil, errNoFit
	}
	return patched, nil
}
