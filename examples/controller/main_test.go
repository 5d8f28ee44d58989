package main

import (
	"context"
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
)

func Example() {
	main()
	// Output:
	// ServerSide 1.4.0 apply Deployment.apps shop/worker
	// ServerSide 1.4.0 no write
	// ServerSide 1.5.0 apply Deployment.apps shop/worker
	//   .spec.template.spec.containers[name="worker"].image: example.com/worker:1.4.0 -> example.com/worker:1.5.0
	// Update 1.4.0 create Deployment.apps shop/worker
	// Update 1.4.0 no write
	// Update 1.5.0 patch Deployment.apps shop/worker
	//   .spec.template.spec.containers[name="worker"].image: example.com/worker:1.4.0 -> example.com/worker:1.5.0
	// Put 1.4.0 create Deployment.apps shop/worker
	// Put 1.4.0 no write
	// Put 1.5.0 update Deployment.apps shop/worker
	//   .spec.template.spec.containers[name="worker"].image: example.com/worker:1.4.0 -> example.com/worker:1.5.0
}

// bench is a reconciler that has created version 1 of the worker.
type bench struct {
	*testing.T
	*reconciler
	cluster memoryCluster
}

func inEachMode(t *testing.T, test func(b bench)) {
	for _, mode := range modes {
		t.Run(string(mode), func(t *testing.T) {
			cluster := memoryCluster{}
			r, err := newReconciler(cluster, mode)
			if err != nil {
				t.Fatal(err)
			}
			b := bench{t, r, cluster}
			b.settle(worker("1"))
			test(b)
		})
	}
}

// settle expects one write, and then none.
func (b bench) settle(want *Deployment) {
	b.Helper()
	for _, writes := range []bool{true, false} {
		write, err := b.reconcile(b.Context(), want)
		if err != nil {
			b.Fatal(err)
		}
		if result := write.Result; (write.Verb != diff.VerbNone) != writes || len(result.Warnings) > 0 {
			b.Fatalf("%s with the changes %v and the warnings %v", result.Status, result.Changes, result.Warnings)
		}
	}
}

// meddle applies part of the worker's spec as another manager.
func (b bench) meddle(spec string) {
	b.Helper()
	obj := &unstructured.Unstructured{}
	err := obj.UnmarshalJSON([]byte(`{"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"namespace": "shop", "name": "worker"}, "spec": ` + spec + "}"))
	if err := errors.Join(err, b.cluster.store(diff.ServerSide, "another", obj)); err != nil {
		b.Fatal(err)
	}
}

func (b bench) spec() deploymentSpec {
	b.Helper()
	var live Deployment
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(b.cluster["worker"].Object, &live); err != nil {
		b.Fatal(err)
	}
	return live.Spec
}

func TestIgnoredReplicasSurviveAWrite(t *testing.T) {
	inEachMode(t, func(b bench) {
		b.settle(worker("2"))
		if got := *b.spec().Replicas; got != 2 {
			b.Errorf("before any scaling: %d replicas, want 2", got)
		}
		b.meddle(`{"replicas": 5}`)
		b.settle(worker("3"))
		if got := *b.spec().Replicas; got != 5 {
			b.Errorf("after scaling: %d replicas, want 5", got)
		}
	})
}

func TestADroppedFieldIsRemoved(t *testing.T) {
	inEachMode(t, func(b bench) {
		verbose := worker("1")
		verbose.Spec.Template.Spec.Containers[0].Args = []string{"--verbose"}
		b.settle(verbose)
		b.settle(worker("1"))
		if args := b.spec().Template.Spec.Containers[0].Args; args != nil {
			b.Errorf("the args are still %q", args)
		}
	})
}

func TestAnImmutableChangeIsLeftToAPerson(t *testing.T) {
	inEachMode(t, func(b bench) {
		relabelled := worker("1")
		relabelled.Spec.Selector.MatchLabels["app"] = "jobs"
		if _, err := b.reconcile(b.Context(), relabelled); !errors.Is(err, diff.ErrRefused) || b.cluster["worker"].GetResourceVersion() != "101" {
			b.Errorf("got %v, want a refusal and no write", err)
		}
	})
}

func TestNothingIsWrittenOnUnknown(t *testing.T) {
	inEachMode(t, func(b bench) {
		b.cluster["worker"].SetAPIVersion("apps/v9")
		if _, err := b.reconcile(b.Context(), worker("2")); !errors.Is(err, diff.ErrVersionsDiffer) || b.cluster["worker"].GetResourceVersion() != "101" {
			b.Errorf("got %v, want the result's error and no write", err)
		}
	})
}

// staleCache answers Get with what it once saw.
type staleCache struct {
	client
	seen *unstructured.Unstructured
}

func (c staleCache) Get(context.Context, runtime.Object) (*unstructured.Unstructured, error) {
	return c.seen, nil
}

func TestAStaleReadWritesNothing(t *testing.T) {
	inEachMode(t, func(b bench) {
		b.client = staleCache{b.cluster, b.cluster["worker"]}
		b.meddle(`{"replicas": 5}`)
		if _, err := b.reconcile(b.Context(), worker("2")); !errors.Is(err, errConflict) {
			b.Errorf("got %v, want a conflict", err)
		}
		b.client = b.cluster
		b.settle(worker("2"))
	})
}
