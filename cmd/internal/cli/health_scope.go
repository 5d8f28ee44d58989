package cli

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/normalize"
)

// chooseForHealth returns the test for the objects that get a verdict. Flags
// that choose none are refused, so that a typo is not a success.
func chooseForHealth(objects []*unstructured.Unstructured, flags HealthFlags, selected selection) (func(*unstructured.Unstructured) bool, error) {
	excluded, err := parseSelectors("--exclude", flags.Exclude, kindNamesOf(objects))
	if err != nil {
		return nil, err
	}
	inNamespace := func(obj *unstructured.Unstructured) bool { return flags.Namespace == "" || isIn(flags.Namespace, obj) }
	chosen := func(obj *unstructured.Unstructured) bool {
		subject := rules.Subject{ID: object.ID(keyOf(obj))}
		return inNamespace(obj) && selected.has(obj) &&
			!slices.ContainsFunc(excluded, func(s normalize.Selector) bool { return rules.NewSelector(s).Matches(&subject) })
	}
	if flags.AllowEmpty || slices.ContainsFunc(objects, chosen) {
		return chosen, nil
	}
	if !slices.ContainsFunc(objects, inNamespace) {
		return nil, fmt.Errorf("no object is in the namespace %q; add --allow-empty if that is meant", flags.Namespace)
	}
	if err := selected.check(objects); err != nil {
		return nil, err
	}
	return nil, errors.New("the flags leave no object to judge; add --allow-empty if that is meant")
}

// isIn reports whether an object is in a namespace, or is that namespace. One
// that names none is in it, unless it is cluster-scoped.
func isIn(namespace string, obj *unstructured.Unstructured) bool {
	key := keyOf(obj)
	switch {
	case key.Namespace != "":
		return key.Namespace == namespace
	case key.Group == "" && key.Kind == "Namespace":
		return key.Name == namespace
	}
	if namespaced, known := new(catalog.Set).Scope(key.Group, key.Kind); known {
		return namespaced
	}
	return obj.GetUID() == "" && obj.GetResourceVersion() == ""
}
