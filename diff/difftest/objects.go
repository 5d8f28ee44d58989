package difftest

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/typed"
)

// Objects fails the test unless got means the same as the manifests in the
// golden file at path. The failure names each object and path that differs.
// Having no objects at all is a failure, since a broken render looks like that.
func Objects(t testing.TB, path string, got []*unstructured.Unstructured, opts Options) {
	t.Helper()
	set, err := newObjectSet(got, opts)
	if err == nil && len(got) == 0 {
		err = manifest.ErrEmpty
	}
	if err != nil {
		t.Errorf("%s: cannot compare what the test produced: %v", path, err)
		return
	}
	if set.masked > 0 {
		t.Logf("%s: the secret values of %s are not compared", path, display.Count(set.masked, "object"))
	}
	for _, message := range set.remarks {
		t.Logf("%s: %s", path, message)
	}
	for _, message := range set.failures {
		t.Errorf("%s: %s", path, message)
	}
	// An update would write a refused manifest, or what a mistyped rule fails to mask.
	if len(set.failures) == 0 {
		check(t, path, set, !opts.Subset)
	}
}

// Typed is [Objects] for objects such as *appsv1.Deployment, or a slice of an
// interface such as client.Object.
func Typed[T runtime.Object](t testing.TB, path string, got []T, opts Options) {
	t.Helper()
	objects, err := convertAll(got, opts)
	if err != nil {
		t.Errorf("%s: cannot compare what the test produced: %v", path, err)
		return
	}
	Objects(t, path, objects, opts)
}

func convertAll[T runtime.Object](given []T, opts Options) (objects []*unstructured.Unstructured, err error) {
	objects = make([]*unstructured.Unstructured, len(given))
	for i, obj := range given {
		if objects[i], err = typed.Convert(obj, opts.Scheme); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// Manifests is [Objects] for YAML or JSON text, such as helm template prints.
func Manifests(t testing.TB, path string, got []byte, opts Options) {
	t.Helper()
	set, err := manifest.Read("got", bytes.NewReader(got), manifest.Options{})
	for _, note := range set.Notes {
		t.Logf("%s", note)
	}
	if err != nil {
		t.Errorf("%s: cannot read what the test produced: %v", path, err)
		return
	}
	Objects(t, path, set.Objects, opts)
}

// Diff returns how got differs from want, with a line for each object and path, or ""
// if they mean the same. It takes typed or unstructured objects, and every option: with
// Subset, want lists only what must hold. Secret values are compared and not printed.
// The error is for bad options or a malformed object.
func Diff[T runtime.Object](want, got []T, opts Options) (string, error) {
	wanted, wantErr := convertAll(want, opts)
	objects, gotErr := convertAll(got, opts)
	if err := errors.Join(wantErr, gotErr); err != nil {
		return "", err
	}
	set, err := newObjectSet(objects, opts)
	if err != nil {
		return "", err
	}
	found, err := set.differencesFromObjects(wanted)
	return strings.Join(slices.Concat(set.failures, found), "\n"), err
}
