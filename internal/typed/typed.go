// Package typed converts the Go structs of Kubernetes objects, without linking
// their packages.
package typed

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/tree"
)

// Convert returns the fields of obj, a pointer to a struct, or nil for a nil
// pointer. An Unstructured is returned as it is. Typed clients leave apiVersion
// and kind empty; those are filled in if scheme, which may be nil, or the catalog
// knows the Go type.
func Convert(obj any, scheme runtime.ObjectTyper) (*unstructured.Unstructured, error) {
	if v := reflect.ValueOf(obj); obj == nil || (v.Kind() == reflect.Pointer && v.IsNil()) {
		return nil, nil
	}
	if converted, ok := obj.(*unstructured.Unstructured); ok {
		return converted, nil
	}
	converted := &unstructured.Unstructured{}
	err := guard.Run(func() error {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			// The converter's text may quote a value.
			return fmt.Errorf("the Go type %T cannot be converted to JSON", obj)
		}
		if converted.Object = maps.Clone(fields); !HasKind(converted) {
			apiVersion, kind := kindOf(obj, scheme)
			FillKind(converted, apiVersion, kind)
		}
		return nil
	})
	return converted, err
}

// HasKind reports whether obj has both an apiVersion and a kind.
func HasKind(obj *unstructured.Unstructured) bool {
	return !tree.IsZero(obj.Object["apiVersion"]) && !tree.IsZero(obj.Object["kind"])
}

// FillKind gives a converted object the apiVersion and the kind that it lacks.
func FillKind(obj *unstructured.Unstructured, apiVersion, kind string) {
	for key, value := range map[string]string{"apiVersion": apiVersion, "kind": kind} {
		if value != "" && tree.IsZero(obj.Object[key]) {
			obj.Object = tree.With(obj.Object, value, key)
		}
	}
}

// Name returns the name of the struct that obj points to, which by convention is its kind.
func Name(obj any) string { return structType(obj).Name() }

func structType(obj any) reflect.Type { return reflect.Indirect(reflect.ValueOf(obj)).Type() }

func kindOf(obj any, scheme runtime.ObjectTyper) (apiVersion, kind string) {
	if registrable, ok := obj.(runtime.Object); ok && scheme != nil {
		// An error means that the type is not registered.
		if kinds, _, err := scheme.ObjectKinds(registrable); err == nil && len(kinds) == 1 {
			return kinds[0].ToAPIVersionAndKind()
		}
	}
	t := structType(obj)
	return builtinKind(t.PkgPath(), t.Name())
}

// builtinKind knows Kubernetes' own packages, whose paths end like apps/v1.
func builtinKind(pkgPath, name string) (apiVersion, kind string) {
	if !strings.HasPrefix(pkgPath, "k8s.io/") {
		return "", ""
	}
	goType := path.Base(path.Dir(pkgPath)) + "/" + path.Base(pkgPath) + "." + name
	for _, served := range catalog.AllServed() {
		if served.Kind != name {
			continue
		}
		if known := new(catalog.Set).Kind(served.APIVersion, name); known != nil && known.Root.Def.GoType == goType {
			return served.APIVersion, name
		}
	}
	return "", ""
}
