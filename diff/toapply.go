package diff

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
)

// Manifest returns the manifest to apply so that what rules ignore stays as it is:
// a copy of the desired object less status, bookkeeping, and each ignored field
// that it would change. Where leaving a field out would remove it, because the last
// apply set it, the field has its live value instead.
//
// The manifest of an object that would be created is whole. It is an error if no apply
// was predicted, or if the only changes are those that Strict counts and an apply leaves.
// A controller is better served by [Differ.NextWrite].
//
// It holds real values, a Secret's too.
func (r *Result) Manifest() (*unstructured.Unstructured, error) {
	p := r.pair()
	switch {
	case r.Err != nil:
		return nil, r.Err
	case p == nil && r.Status != Excluded:
		return nil, errNoObjects(r)
	case r.Mode == Manifests:
		return nil, fmt.Errorf("%s: no apply is predicted between manifests", r.Key)
	case p == nil || p.desired == nil:
		return nil, fmt.Errorf("%s is %s, so there is nothing to apply", r.Key, r.Status)
	case p.liveSource == nil || p.plan.AlwaysCreates:
		return p.forServer(p.desired)
	}
	manifest, err := p.lessIgnored()
	if err == nil && r.Status == OutOfSync && p.options().Strict && r.Mode != Update && !p.changesAnything(p.stored) {
		err = fmt.Errorf("an apply leaves what Strict counts here, so %w: use Differ.NextWrite", errNoEffect)
	}
	if err != nil {
		return nil, p.call.differ.describe(err, r)
	}
	// The comparison was in the live object's version, which has the same shape.
	return p.forServer(tree.With(manifest, p.Desired.APIVersion, "apiVersion"))
}

// lessIgnored leaves out what the apply would change and must not. It then
// predicts that manifest's apply, and writes back what that would lose.
func (p *pair) lessIgnored() (tree.Map, error) {
	manifest, request := p.manifest, p.request(apiserver.Predict)
	request.Manifest = &manifest
	outcome := p.plan.Deploy(p.call.server, request)
	if outcome.Err != nil {
		return nil, outcome.Err
	}
	wanted := p.fullConfig().Target(p.live.Canonical, p.live.Canonical, outcome.Object)
	if tree.Equal(outcome.Object, wanted) {
		return p.desired, nil
	}
	manifest.Checked.Value = compare.Omit(p.desired, outcome.Object, wanted, p.kind.Root)
	if outcome = p.plan.Deploy(p.call.server, request); outcome.Err != nil {
		return nil, outcome.Err
	}
	return compare.Amend(manifest.Checked.Map(), outcome.Object, wanted, p.kind.Root), nil
}

func (p *pair) forServer(content tree.Map) (*unstructured.Unstructured, error) {
	if err := p.requireKnown(content); err != nil {
		return nil, err
	}
	return unstructuredCopy(content), nil
}

func unstructuredCopy(content tree.Map) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: tree.GetMap(tree.Copy(content))}
}
