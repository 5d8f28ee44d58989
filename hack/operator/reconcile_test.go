package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/livediff/livediff/diff"
)

// A fake client fills in no defaults, and by default returns no managedFields.
func TestWithAFakeClient(t *testing.T) {
	scheme, crds, err := loadTypes()
	if err != nil {
		t.Fatal(err)
	}
	for _, mode := range modes {
		t.Run(string(mode), func(t *testing.T) {
			shop := &Shop{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "web", UID: "u"}, Spec: ShopSpec{App: "web", Image: "web:1", Debug: true}}
			builder := fake.NewClientBuilder().WithScheme(scheme).WithObjects(shop)
			if mode == diff.ServerSide || mode == diff.Update {
				builder = builder.WithReturnManagedFields()
			}
			c := builder.Build()
			r, err := newReconciler(c, mode, false, crds...)
			if err != nil {
				t.Fatal(err)
			}
			if got := settle(t, r, shop); !strings.Contains(got, "DEBUG debugger") {
				t.Errorf("after the create: %s", got)
			}
			shop.Spec.Debug = false
			if err := c.Update(t.Context(), shop); err != nil {
				t.Fatal(err)
			}
			// It knows no CRD, so its managedFields lack the items of a custom resource's list, which Update goes by.
			if got := settle(t, r, shop); !strings.HasPrefix(got, "labels 0, [app web:1], ports [80],") || (strings.Contains(got, "traces") && mode != diff.Update) {
				t.Errorf("after the removals: %s", got)
			}
		})
	}
}

// settle reconciles until that changes no resourceVersion, and returns the children's summary.
func settle(t *testing.T, r *reconciler, shop *Shop) string {
	t.Helper()
	ctx, key, last := context.Background(), client.ObjectKeyFromObject(shop), ""
	for range 3 {
		deployment, service, backup := &appsv1.Deployment{}, &corev1.Service{}, &Backup{}
		_, err := r.Reconcile(ctx, reconcile.Request{NamespacedName: key})
		if err := errors.Join(err, r.client.Get(ctx, key, deployment), r.client.Get(ctx, key, service), r.client.Get(ctx, key, backup)); err != nil {
			t.Fatal(err)
		}
		versions := deployment.ResourceVersion + " " + service.ResourceVersion + " " + backup.ResourceVersion
		if versions == last {
			return summary(deployment, service, backup)
		}
		last = versions
	}
	t.Fatal("it keeps writing")
	return ""
}
