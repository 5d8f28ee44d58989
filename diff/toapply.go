package diff

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/tree"
)

// Manifest returns the manifest to apply so that what rules ignore stays as it is:
// a copy of the desired object less status, bookkeeping, and each ignored field
// that it would change. Where leaving a field out would remove it, because the last
// apply set it, the field has its live value instead.
//
// The manifest of an object that would be created is whole. It is an error if no apply was predicted.
//
// It holds real values, a Secret's too.
func (r *Result) Manifest() (*unstructured.Unstructured, error) {
	c := r.comparison()
	switch {
	case r.Err != nil:
		return nil, r.Err
	case c == nil && r.Status != Excluded:
		return nil, errNoObjects(r)
	case r.Mode == Manifests:
		return nil, fmt.Errorf("%s: no apply is predicted between manifests", r.Key)
	case c == nil || c.desired == nil:
		return nil, fmt.Errorf("%s is %s, so there is nothing to apply", r.Key, r.Status)
	case c.liveSource == nil || c.plan.Anew:
		return unstructuredCopy(c.desired), nil
	}
	manifest, err := c.lessIgnored()
	if err != nil {
		return nil, c.differ.describe(err, r)
	}
	// The comparison was in the live object's version, which has the same shape.
	return unstructuredCopy(tree.With(manifest, c.Desired.APIVersion, "apiVersion")), nil
}

// lessIgnored leaves out what the apply would change and must not. It then
// predicts that manifest's apply, and writes back what that would lose.
func (c *comparison) lessIgnored() (tree.Map, error) {
	request := c.request
	outcome, err := apply.Run(&request)
	if err != nil {
		return nil, err
	}
	wanted := c.fullConfig.Target(c.live.Canonical, c.live.Canonical, outcome.Object)
	if tree.Equal(outcome.Object, wanted) {
		return c.desired, nil
	}
	request.Desired = amendment{omits: true}.object(c.desired, outcome.Object, wanted, c.kind.Root)
	if outcome, err = apply.Run(&request); err != nil {
		return nil, err
	}
	return amendment{}.object(request.Desired, outcome.Object, wanted, c.kind.Root), nil
}

func unstructuredCopy(content tree.Map) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: tree.GetMap(tree.Copy(content))}
}
