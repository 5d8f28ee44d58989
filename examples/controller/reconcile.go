package main

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

const fieldManager = "shop-operator"

// client is what a reconciler needs of a cluster. Each write is made as fieldManager.
type client interface {
	// Get returns nil if there is no such object. It must keep managedFields.
	Get(ctx context.Context, like runtime.Object) (*unstructured.Unstructured, error)
	// Apply is a server-side apply that forces conflicts.
	Apply(ctx context.Context, manifest *unstructured.Unstructured) error
	Create(ctx context.Context, manifest *unstructured.Unstructured) error
	// Patch sends a JSON patch.
	Patch(ctx context.Context, live *unstructured.Unstructured, patch []byte) error
}

// errRefused marks a change that no retry will fix. Recreating the object would, but may
// lose data, so that is for a person to decide.
var errRefused = errors.New("the server would refuse the change")

// reconciler keeps objects as they are wanted. It is safe for concurrent use.
type reconciler struct {
	client client
	differ *diff.Differ
	mode   diff.Mode
}

// newReconciler takes the one way in which the controller writes: diff.ServerSide or
// diff.Update. managedFields tracks them separately, so mixing them leaves dropped
// fields behind. crds define the custom kinds that it writes.
func newReconciler(c client, mode diff.Mode, crds ...*unstructured.Unstructured) (*reconciler, error) {
	schemas, err := schema.Builtin().WithCRDs(crds...)
	if err != nil {
		return nil, err
	}
	differ, err := diff.New(diff.Options{
		Mode: mode, FieldManager: fieldManager, Schemas: schemas, Scheme: newScheme(),
		// The controller sets the first number of replicas, and an autoscaler the later ones.
		Rules: []normalize.Rule{{Match: normalize.Selector{Kinds: []string{"Deployment"}}, Ignore: []string{".spec.replicas"}}},
	})
	return &reconciler{client: c, differ: differ, mode: mode}, err
}

// reconcile writes want if that would change anything, and returns what it found.
func (r *reconciler) reconcile(ctx context.Context, want runtime.Object) (*diff.Result, error) {
	live, err := r.client.Get(ctx, want)
	if err != nil {
		return nil, err
	}
	result, err := r.differ.CompareTyped(want, live)
	switch {
	case err != nil:
		return result, err
	case result.Status != diff.Missing && result.Status != diff.OutOfSync:
		return result, result.Err // nil, unless the status is Unknown
	}
	if refusals := result.Refusals(); len(refusals) > 0 {
		return result, fmt.Errorf("%s: %w: %s: %s", result.Key, errRefused, refusals[0].Path, refusals[0].Message)
	}
	return result, r.write(ctx, result, live)
}

func (r *reconciler) write(ctx context.Context, result *diff.Result, live *unstructured.Unstructured) error {
	if r.mode == diff.Update && result.Status == diff.OutOfSync {
		// This fails if the object has changed since it was read. The next reconcile reads it anew.
		patch, err := result.GuardedPatch()
		if err != nil {
			return err
		}
		return r.client.Patch(ctx, live, patch)
	}
	// Applying want itself would reset the replicas.
	manifest, err := result.Manifest()
	if err != nil {
		return err
	}
	if r.mode == diff.Update {
		return r.client.Create(ctx, manifest)
	}
	return r.client.Apply(ctx, manifest)
}
