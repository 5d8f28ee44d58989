package diff

import (
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/internal/tree/rfc6902"
)

// Predicted returns a copy of the live object with the Changes made: what the
// apply would leave, less what rules dismiss. Status and bookkeeping stay as
// they are in live, and a value that the server would newly allocate is absent.
// For a Missing object it is the manifest in canonical form.
//
// It holds real values, a Secret's too.
func (r *Result) Predicted() (*unstructured.Unstructured, error) {
	if p := r.pair(); p != nil && p.liveSource == nil && r.Err == nil {
		return p.forServer(p.target())
	}
	_, predicted, err := r.wholeObjects()
	if err != nil {
		return nil, err
	}
	return r.pair().forServer(predicted)
}

// Patch returns the JSON patch (RFC 6902) from the live object to Predicted. It
// is [] for an object that is InSync, and an error unless the object is InSync
// or OutOfSync. It tests the key of each list item that it addresses, so it fails
// if the item has moved. [Result.GuardedPatch] fails if anything has changed.
//
// It holds real values, a Secret's too.
func (r *Result) Patch() ([]byte, error) {
	live, predicted, err := r.wholeObjects()
	if err != nil {
		return nil, err
	}
	return rfc6902.Between(live, predicted, func(list paths.Path) []string { return r.pair().kind.Root.At(list...).Keys }), nil
}

// GuardedPatch is Patch behind "test" operations that fail it, as a whole, if the
// object has moved on. They test the uid and the resourceVersion. If the live object
// has no resourceVersion, they test each list that the patch edits and each other
// value that it replaces or removes. A server answers a failed test with status 422:
// read the object again and compare anew.
//
// It is [] for an object that is InSync. It holds real values, a Secret's too.
func (r *Result) GuardedPatch() ([]byte, error) {
	live, predicted, err := r.wholeObjects()
	if err != nil {
		return nil, err
	}
	var guards []paths.Path
	for _, key := range []string{"uid", "resourceVersion"} {
		if !tree.IsZero(tree.Get(live, "metadata", key)) {
			guards = append(guards, paths.Of("metadata", key))
		}
	}
	if r.ResourceVersion == "" {
		guards = append(guards, rfc6902.Overwritten(live, predicted)...)
	}
	return rfc6902.Between(live, predicted, nil, guards...), nil
}

// MergePatch is like Patch, as a JSON merge patch (RFC 7386).
func (r *Result) MergePatch() ([]byte, error) {
	live, predicted, err := r.wholeObjects()
	if err != nil {
		return nil, err
	}
	patch, err := jsonpatch.CreateMergePatch(tree.AppendJSON(nil, live), tree.AppendJSON(nil, predicted))
	if err != nil {
		return nil, fmt.Errorf("%s: making a merge patch: %w", r.Key, err)
	}
	return patch, nil
}

// wholeObjects returns live and its prediction with status and bookkeeping.
func (r *Result) wholeObjects() (live, predicted tree.Map, err error) {
	p := r.pair()
	switch {
	case r.Err != nil:
		return nil, nil, r.Err
	case p == nil && r.Status != Excluded:
		return nil, nil, errNoObjects(r)
	case p == nil || p.desired == nil || p.liveSource == nil:
		return nil, nil, fmt.Errorf("%s is %s, so no update is predicted", r.Key, r.Status)
	}
	if err := p.requireKnown(nil); err != nil {
		return nil, nil, err
	}
	checked, err := canon.Check(p.Live.Root, catalog.Unknown)
	if err != nil {
		return nil, nil, p.call.differ.describe(&inputError{p.liveSource, liveRole, err}, r)
	}
	live = checked.Map()
	switch {
	case p.givenLive != nil && len(r.Changes) == 0:
		return p.givenLive, p.givenLive, nil
	case p.givenLive != nil:
		predicted = p.inGivenVersion(object.WithContent(live, p.live.AsRead, p.patched()))
		return p.givenLive, tree.With(predicted, tree.Get(p.givenLive, "metadata", "managedFields"), "metadata", "managedFields"), nil
	case len(r.Changes) == 0:
		return live, live, nil
	}
	return live, object.WithContent(live, p.live.AsRead, p.patched()), nil
}

func errNoObjects(r *Result) error {
	return fmt.Errorf("%s: the result lacks the objects that were compared, as one that is read back does", r.Key)
}

// BeforeAfter returns the live object and its prediction for display: copies
// without status and bookkeeping that differ only by the Changes. They are
// masked; a secret that changes reads "*** (before)" and "*** (after)". A side
// that does not exist is nil, as are both if nothing was compared.
func (r *Result) BeforeAfter() (before, after map[string]any) {
	p := r.pair()
	if p == nil {
		return nil, nil
	}
	target := p.target()
	return p.conceal.secrets.Objects(p.fullConfig().Masked(p.patchBase(), target, paths.Before), p.fullConfig().Masked(target, p.patchBase(), paths.After))
}

// Before returns what the first side of [Result.BeforeAfter] has at a path, or nil, and costs
// far less. An item that the path names by its keys is looked up by those.
func (r *Result) Before(path Path) any {
	p := r.pair()
	if p == nil {
		return nil
	}
	steps := path.steps()
	found, _ := compare.Follow(steps, paths.Before, p.patchBase(), p.kind.Root)
	if len(found) < len(steps) || p.liveSource == nil {
		return nil
	}
	for i, step := range steps {
		// Follow takes the nearest item for an index past the end.
		if found[i].Filter = step.Filter; step.IsItem && step.Filter == nil && step.Position() != found[i].Position() {
			return nil
		}
	}
	shown, _, _ := p.conceal.secrets.Values(found, p.fullConfig().ShownAt(found, p.patchBase(), paths.Before), nil)
	return shown
}

// target returns the live object with the changes that count.
func (p *pair) target() tree.Map {
	if p.liveSource == nil || p.predicted == nil {
		return p.predicted
	}
	return p.fullConfig().Target(p.live.Canonical, p.patchBase(), p.predicted)
}

// patched is target, except that an old manifest stays as it is written wherever
// that gives the same canonical form.
func (p *pair) patched() tree.Map {
	if !p.Manifests {
		return p.target()
	}
	edited := p.fullConfig().Target(p.live.Canonical, p.live.AsRead, p.predicted)
	canonicalizer := canon.Canonicalizer{Accepted: p.live.Accepted}
	formed, _ := canonicalizer.Object(edited, nil, p.kind.Root)
	return compare.Amend(edited, formed, p.target(), p.kind.Root)
}

// patchBase returns the object that target starts from. A server may lack
// defaults that the canonical form has, and a patch must not add them.
func (p *pair) patchBase() tree.Map {
	if p.Manifests && p.desired != nil {
		return p.live.Canonical
	}
	return p.live.AsRead
}
