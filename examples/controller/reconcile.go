package main

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

const fieldManager = "shop-operator"

// client is what a reconciler needs of a cluster. hack/operator has controller-runtime's.
type client interface {
	// Get returns nil if there is no such object.
	Get(ctx context.Context, like runtime.Object) (*unstructured.Unstructured, error)
	// Send makes the request that write.Verb names, as fieldManager.
	Send(ctx context.Context, write diff.Write) error
}

// reconciler keeps objects as they are wanted. It is safe for concurrent use.
type reconciler struct {
	client client
	differ *diff.Differ
}

func newReconciler(c client, mode diff.Mode) (*reconciler, error) {
	differ, err := diff.New(diff.Options{
		Mode: mode, FieldManager: fieldManager, Scheme: newScheme(),
		// The controller sets the first number of replicas, and an autoscaler the later ones.
		Rules: []normalize.Rule{{Match: normalize.Selector{Kinds: []string{"Deployment"}}, Ignore: []string{".spec.replicas"}}},
	})
	return &reconciler{client: c, differ: differ}, err
}

// reconcile writes want if that would change anything, and returns what it sent.
func (r *reconciler) reconcile(ctx context.Context, want runtime.Object) (diff.Write, error) {
	live, err := r.client.Get(ctx, want)
	if err != nil {
		return diff.Write{}, err
	}
	write, err := r.differ.NextWrite(want, live)
	if write.Verb == diff.VerbNone {
		return write, err // nil if the object is in sync
	}
	return write, r.client.Send(ctx, write)
}
