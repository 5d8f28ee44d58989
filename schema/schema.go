// Package schema holds what an API server knows about each kind: its fields,
// their defaults, how its lists merge, and whether it is namespaced.
//
//	kind, err := schema.Builtin().Kind("batch/v1beta1", "CronJob")
//
// Every built-in kind and version since Kubernetes 1.15 is included. Custom
// kinds are added from their CRDs.
package schema

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
)

// Set is a set of kinds. It is immutable, and safe for concurrent use.
type Set catalog.Set

// Builtin returns the built-in kinds. A kind costs nothing until it is used.
func Builtin() *Set { return &Set{} }

// WithCRDs returns s and the kinds that crds define (apiextensions.k8s.io/v1 or
// v1beta1). It reads list types and keys, defaults, nullability, pruning, scope
// and the validation rule self == oldSelf. A later definition of a kind replaces
// an earlier one.
func (s *Set) WithCRDs(crds ...*unstructured.Unstructured) (*Set, error) {
	builder := (*catalog.Set)(s).Builder()
	for i, crd := range crds {
		if crd == nil {
			return nil, fmt.Errorf("CRD %d is nil", i)
		}
		obj, err := object.Read(crd.Object)
		if err == nil {
			err = add(builder, obj)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", obj.ID, err)
		}
	}
	return (*Set)(builder.Set()), nil
}

func add(builder *catalog.Builder, crd object.Object) error {
	kind := new(catalog.Set).Kind(crd.APIVersion, crd.Kind)
	if kind == nil || crd.Kind != catalog.CRDKind {
		return errors.New("not a CustomResourceDefinition of apiextensions.k8s.io/v1 or v1beta1")
	}
	checked, err := canon.Check(crd.Content(crd.APIVersion, ""), kind.Root)
	if err != nil {
		return err
	}
	return builder.Add(checked.Map())
}
