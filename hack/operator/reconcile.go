package main

import (
	"context"
	"errors"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

const fieldManager = "shop-operator"

// reconciler gives each Shop a Deployment, a Service and a Backup.
type reconciler struct {
	client client.Client
	differ *diff.Differ
}

func newReconciler(c client.Client, mode diff.Mode, strict bool, crds ...*unstructured.Unstructured) (*reconciler, error) {
	schemas, err := schema.Builtin().WithCRDs(crds...)
	if err != nil {
		return nil, err
	}
	differ, err := diff.New(diff.Options{
		Mode: mode, Strict: strict, FieldManager: fieldManager, Schemas: schemas, Scheme: c.Scheme(),
		// An autoscaler and a DNS controller write these.
		Rules: []normalize.Rule{{Ignore: []string{".spec.replicas", `.metadata.annotations["dns.example.com/name"]`}}},
	})
	return &reconciler{client: client.WithFieldOwner(c, fieldManager), differ: differ}, err
}

// Reconcile does not retry a refusal, which only a change of the Shop can mend.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	shop := &Shop{}
	if err := r.client.Get(ctx, request.NamespacedName, shop); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	for _, pair := range [][2]client.Object{
		{shop.deployment(), &appsv1.Deployment{}}, {shop.service(), &corev1.Service{}}, {shop.backup(), &Backup{}},
	} {
		if err := r.ensure(ctx, pair[0], pair[1]); errors.Is(err, diff.ErrRefused) {
			return reconcile.Result{}, reconcile.TerminalError(err)
		} else if err != nil {
			return reconcile.Result{}, err
		}
	}
	return reconcile.Result{}, nil
}

// ensure makes one object as it is wanted. live is an empty object of its type.
func (r *reconciler) ensure(ctx context.Context, want, live client.Object) error {
	if err := r.client.Get(ctx, client.ObjectKeyFromObject(want), live); client.IgnoreNotFound(err) != nil {
		return err
	}
	write, err := r.differ.NextWrite(want, live)
	switch write.Verb {
	case diff.VerbCreate:
		return r.client.Create(ctx, write.Object)
	case diff.VerbUpdate:
		return r.client.Update(ctx, write.Object)
	case diff.VerbApply:
		return r.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(write.Object), client.ForceOwnership)
	case diff.VerbPatch:
		return r.client.Patch(ctx, write.Object, client.RawPatch(types.MergePatchType, write.Patch))
	}
	return err // nil if the object is in sync
}
