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
	// ServerSide 1.4.0 Missing
	// ServerSide 1.4.0 InSync
	// ServerSide 1.5.0 OutOfSync
	//   .spec.template.spec.containers[name="worker"].image: example.com/worker:1.4.0 -> example.com/worker:1.5.0
	// Update 1.4.0 Missing
	// Update 1.4.0 InSync
	// Update 1.5.0 OutOfSync
	//   .spec.template.spec.containers[name="worker"].image: example.com/worker:1.4.0 -> example.com/worker:1.5.0
}

// bench is a reconciler that has created version 1 of the worker.
type bench struct {
	*testing.T
	*reconciler
	cluster memoryCluster
}

func inBothWays(t *testing.T, test func(b bench)) {
	for _, mode := range []diff.Mode{diff.ServerSide, diff.Update} {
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
		result, err := b.reconcile(b.Context(), want)
		if err != nil {
			b.Fatal(err)
		}
		if (result.Status != diff.InSync) != writes || len(result.Warnings) > 0 {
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
	inBothWays(t, func(b bench) {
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
	inBothWays(t, func(b bench) {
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
	inBothWays(t, func(b bench) {
		relabelled := worker("1")
		relabelled.Spec.Selector.MatchLabels["app"] = "jobs"
		if _, err := b.reconcile(b.Context(), relabelled); !errors.Is(err, errRefused) || b.cluster["worker"].GetResourceVersion() != "1" {
			b.Errorf("got %v, want a refusal and no write", err)
		}
	})
}

func TestNothingIsWrittenOnUnknown(t *testing.T) {
	inBothWays(t, func(b bench) {
		b.cluster["worker"].SetAPIVersion("apps/v9")
		if _, err := b.reconcile(b.Context(), worker("2")); !errors.Is(err, diff.ErrVersionsDiffer) || b.cluster["worker"].GetResourceVersion() != "1" {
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

func TestAStaleReadDoesNotEditASidecar(t *testing.T) {
	inBothWays(t, func(b bench) {
		b.client = staleCache{b.cluster, b.cluster["worker"]}
		b.meddle(`{"template": {"spec": {"containers": [{"name": "proxy", "image": "proxy:1"}, {"name": "worker"}]}}}`)
		if _, err := b.reconcile(b.Context(), worker("2")); (err != nil) != (b.mode == diff.Update) {
			b.Errorf("just a patch must fail: got %v", err)
		}
		if b.client = b.cluster; b.mode == diff.Update {
			b.settle(worker("2"))
		}
		if got := b.spec().Template.Spec.Containers; got[0].Image != "proxy:1" || got[1].Image != "example.com/worker:2" {
			b.Errorf("got the containers %v", got)
		}
	})
}
