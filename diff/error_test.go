package diff_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/livediff/livediff/diff"
)

func TestErrorsAreToldApart(t *testing.T) {
	web := build(configMap, "")
	for _, c := range []struct {
		reason  string
		desired []*object
		live    diff.View
		is      error
		inLive  bool
	}{
		{"a malformed manifest", []*object{build(configMap, "data: []")}, diff.View{}, diff.ErrMalformed, false},
		{"one with no kind", []*object{{}}, diff.View{}, diff.ErrMalformed, false},
		{"a malformed live object", []*object{web}, seen(build(configMap, "data: []")), diff.ErrMalformed, true},
		{"conflicting manifests", []*object{web, build(configMap, "data: {a: b}")}, diff.View{}, diff.ErrAmbiguous, false},
		{"two namespaces", []*object{web}, seen(at(configMap, "a/web", ""), at(configMap, "b/web", "")), diff.ErrAmbiguous, false},
		{"a namespace that was not read", []*object{web}, diff.View{Namespaces: []string{"a"}}, diff.ErrNotObserved, false},
		{"a dump that was read in part", []*object{web}, diff.View{LiveErr: io.EOF}, diff.ErrNotObserved, false},
		{"a failed listing", []*object{web}, diff.View{Failures: []diff.ListFailure{{Err: io.EOF}}}, diff.ErrNotObserved, false},
		{"two versions", []*object{build(gadget, "")}, seen(build("example.com/v2 Gadget", "")), diff.ErrVersionsDiffer, false},
	} {
		err := newDiffer(diff.Options{}).CompareAll(c.desired, c.live).Results[0].Err
		for _, reason := range []error{diff.ErrMalformed, diff.ErrAmbiguous, diff.ErrNotObserved, diff.ErrVersionsDiffer} {
			expect(t, fmt.Sprintf("%s: %v is %q", c.reason, err, reason), errors.Is(c.is, reason), errors.Is(err, reason))
		}
		if fault := new(diff.Error); !errors.As(err, &fault) || fault.InLive != c.inLive {
			t.Errorf("%s: got %#v", c.reason, err)
		}
	}
}

func TestACancelledContextStopsASet(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var started atomic.Int64
	differ := newDiffer(diff.Options{Policy: func(_, _ *object) diff.Policy {
		started.Add(1)
		cancel()
		return diff.Policy{}
	}})
	objects := make([]*object, 2000)
	for i := range objects {
		objects[i] = &object{Object: fields{"apiVersion": "v1", "kind": "ConfigMap", "metadata": fields{"name": fmt.Sprint("c", i)}}}
	}
	if report, err := differ.CompareAllContext(ctx, objects, diff.View{}); report != nil || !errors.Is(err, context.Canceled) || started.Load() > 1000 {
		t.Errorf("got %v and %v after %d objects", report, err, started.Load())
	}
}

func TestATypedObjectWithNoKind(t *testing.T) {
	want, differ := &ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "web"}}, newDiffer(diff.Options{})
	expect(t, "it has the other's, if its type has that name", diff.InSync, must(differ.CompareTyped(want, build(configMap, ""))).Status)
	expect(t, "on either side", diff.InSync, must(differ.CompareTyped(build(configMap, ""), want)).Status)
	expect(t, "its TypeMeta stays empty", metav1.TypeMeta{}, want.TypeMeta)
	for _, live := range []*object{nil, build(secret, "")} {
		_, err := differ.CompareTyped(want, live)
		expectError(t, err, "TypeMeta")
	}
	_, err := differ.CompareTyped(nil, (*ConfigMap)(nil))
	expectError(t, err, "both nil")
}
