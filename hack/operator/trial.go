package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/livediff/livediff/diff"
)

// trial runs one operator in a namespace of its own, and watches what it sends.
type trial struct {
	user   client.Client
	mode   diff.Mode
	strict bool
	crds   []*unstructured.Unstructured

	operator *reconciler
	shop     *Shop
	writes   atomic.Int64
	last     atomic.Pointer[pass]
}

// pass is one finished reconcile.
type pass struct {
	shopVersion string
	writes      int64
	err         error
}

func (t *trial) run(ctx context.Context, server *rest.Config) error {
	namespace := fmt.Sprintf("%s-strict-%t", strings.ToLower(string(t.mode)), t.strict)
	t.shop = &Shop{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "web"}}
	if err := t.user.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}); err != nil {
		return err
	}
	running, err := t.newManager(server)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() { stopped <- running.Start(ctx) }()
	for _, step := range steps {
		if err = step.play(t, ctx); err != nil {
			err = fmt.Errorf("%s: %s: %w", namespace, step.name, err)
			break
		}
	}
	stop()
	fmt.Printf("%-24s %d writes\n", namespace, t.writes.Load())
	return errors.Join(err, <-stopped)
}

func (t *trial) newManager(server *rest.Config) (manager.Manager, error) {
	server = rest.CopyConfig(server)
	server.Wrap(func(next http.RoundTripper) http.RoundTripper { return writeCounter{next, &t.writes} })
	m, err := manager.New(server, manager.Options{
		Scheme: t.user.Scheme(), Metrics: metrics.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{t.shop.Namespace: {}}, DefaultTransform: t.transform()},
	})
	if err != nil {
		return nil, err
	}
	if t.operator, err = newReconciler(m.GetClient(), t.mode, t.strict, t.crds...); err != nil {
		return nil, err
	}
	return m, builder.ControllerManagedBy(m).For(&Shop{}).Owns(&appsv1.Deployment{}).Owns(&corev1.Service{}).Owns(&Backup{}).Complete(t)
}

// transform strips managedFields from the cache in the mode that needs none.
func (t *trial) transform() func(any) (any, error) {
	if t.mode == diff.Put {
		return cache.TransformStripManagedFields()
	}
	return nil
}

// Reconcile notes what each of the operator's does.
func (t *trial) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	shop, before := &Shop{}, t.writes.Load()
	if err := t.operator.client.Get(ctx, request.NamespacedName, shop); err != nil {
		return reconcile.Result{}, err
	}
	result, err := t.operator.Reconcile(ctx, request)
	t.last.Store(&pass{shop.ResourceVersion, t.writes.Load() - before, err})
	return result, err
}

type writeCounter struct {
	next   http.RoundTripper
	writes *atomic.Int64
}

func (c writeCounter) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		c.writes.Add(1)
	}
	return c.next.RoundTrip(request)
}

// poke brings about a reconcile, and waits for it.
func (t *trial) poke(ctx context.Context) (done *pass, err error) {
	t.shop.Annotations = map[string]string{"poked": t.shop.ResourceVersion}
	if err := t.user.Update(ctx, t.shop); err != nil {
		return nil, err
	}
	err = eventually(ctx, func() error {
		if done = t.last.Load(); done == nil || done.shopVersion != t.shop.ResourceVersion {
			return errors.New("the operator does not reconcile")
		}
		return nil
	})
	return done, err
}

// settle waits until the children are as described, and then requires that nothing more is written.
func (t *trial) settle(ctx context.Context, want string) error {
	// Until its cache has caught up, the operator may repeat a write, which the server refuses.
	err := eventually(ctx, func() error {
		got, err := t.describe(ctx)
		if err == nil && got != want {
			err = fmt.Errorf("got  %s\nwant %s\nlast reconcile: %+v", got, want, t.last.Load())
		}
		if err != nil {
			return err
		}
		done, err := t.poke(ctx)
		if err == nil && (done.writes > 0 || done.err != nil) {
			err = fmt.Errorf("it does not come to rest: %+v", done)
		}
		return err
	})
	if err != nil {
		return err
	}
	before := t.writes.Load()
	if _, err := t.poke(ctx); err != nil {
		return err
	}
	if more := t.writes.Load() - before; more > 0 {
		return fmt.Errorf("%d writes after it was in sync", more)
	}
	return nil
}
