// Package normalize works on one object at a time.
//
//   - [Object] gives its canonical form, in which objects that mean the same are
//     equal. Use it to compare, hash or store objects.
//   - [Redact] gives a copy that is fit for a log.
//   - A [Rule] says which differences do not count and which values are secret,
//     here and in package diff.
//
// For example:
//
//	quota, err := normalize.Object(written, normalize.Options{})
package normalize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
	"github.com/livediff/livediff/schema"
)

// Options configure Object and Redact. The zero value is ready to use.
type Options struct {
	// Schemas describes the kinds. Nil means the built-in ones.
	Schemas *schema.Set
	// Rules apply on top of Recommended.
	Rules []Rule
	// NoRecommended turns Recommended off.
	NoRecommended bool
	// ShowSecrets keeps every value as it is.
	ShowSecrets bool
	// MaskSecrets has Object write "***" for a Secret's values, so that two Secrets
	// with the same keys are equal. Redact masks without it.
	MaskSecrets bool
	// Status has Object keep status, less its nulls and empty maps and lists.
	Status bool
}

var (
	errNilObject   = errors.New("the object is nil")
	errBothChoices = errors.New("only one of Options.ShowSecrets and Options.MaskSecrets may be set")
	errNoChoice    = errors.New("it holds secret values: set Options.ShowSecrets to keep them, or Options.MaskSecrets to mask them")
)

// Object returns a copy of obj in canonical form:
//
//   - without status and the server's bookkeeping (uid, managedFields, last-applied, ...);
//   - without the nulls, zero values and undeclared fields that the server drops;
//   - with the server's defaults, quantities in its spelling, and stringData as data;
//   - with set-like lists sorted, and without what a rule ignores;
//   - with the values that a rule masks as "***".
//
// An object that holds a Secret's values, or a field with the format password, is an
// error unless the options choose ShowSecrets or MaskSecrets: masked values would make
// different objects equal, and real ones could end up in a log. Other credentials, such
// as a password in an env value, are kept. To print the result, pass it to [Redact].
//
// It is idempotent, unless a rule names an item of a set by its index or removes a field
// that decides another's default.
func Object(obj *unstructured.Unstructured, options Options) (*unstructured.Unstructured, error) {
	if options.ShowSecrets && options.MaskSecrets {
		return nil, errBothChoices
	}
	if !options.NoRecommended {
		options.Rules = slices.Concat(options.Rules, Recommended())
	}
	set, err := rules.Compile(options.Rules)
	if err != nil {
		return nil, err
	}
	return withObject(obj, func(source object.Object) (tree.Map, error) { return canonical(source, set, options) })
}

// withObject names the object in compute's error.
func withObject(obj *unstructured.Unstructured, compute func(object.Object) (tree.Map, error)) (*unstructured.Unstructured, error) {
	if obj == nil {
		return nil, errNilObject
	}
	var out tree.Map
	source, err := object.Read(obj.Object)
	if err == nil {
		err = guard.Run(func() (err error) {
			out, err = compute(source)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.ID, err)
	}
	if out == nil {
		return nil, nil
	}
	return &unstructured.Unstructured{Object: out}, nil
}

// newConfig finds an object's type and rules. It clears a namespace that the kind cannot have.
func newConfig(source *object.Object, set rules.Set, options Options) (config compare.Config, err error) {
	config.ShowSecrets = options.ShowSecrets
	if kind := (*catalog.Set)(options.Schemas).Kind(source.APIVersion, source.Kind); kind == nil {
		config.Type = catalog.Schemaless()
	} else if config.Type = kind.Root; !kind.Namespaced {
		source.Namespace = ""
	}
	config.Rules, err = set.For(&rules.Subject{ID: source.ID, Desired: *source, Live: *source})
	return config, err
}

func canonical(source object.Object, set rules.Set, options Options) (tree.Map, error) {
	config, err := newConfig(&source, set, options)
	if err != nil {
		return nil, err
	}
	checked, err := canon.Check(source.Content(source.APIVersion, source.Namespace), config.Type)
	if err != nil {
		return nil, err
	}
	var canonicalizer canon.Canonicalizer
	if source.FromCluster() {
		canonicalizer.Accepted = checked.Undeclared
	}
	content, _ := canonicalizer.Object(checked.Map(), nil, config.Type)
	if err := canonicalizer.Err(); err != nil {
		return nil, err
	}
	if options.Status {
		status, err := canon.Check(tree.Map{"status": source.Root["status"]}, catalog.Unknown)
		if err != nil {
			return nil, err
		}
		content = tree.With(content, withoutBlanks(status.Map()["status"]), "status")
	}
	if err := config.CallFuncs(content, paths.Before); err != nil {
		return nil, err
	}
	form, err := config.Simplified(config.Masked(content, nil, paths.Before))
	if err != nil || options.ShowSecrets || options.MaskSecrets {
		return form, err
	}
	// What is ignored need not be chosen for, nor what only a rule masks.
	shown, err := config.Simplified(content)
	if withoutRules := (compare.Config{Type: config.Type}); err == nil && !tree.Equal(shown, withoutRules.Masked(shown, nil, paths.Before)) {
		return nil, errNoChoice
	}
	return form, err
}

// withoutBlanks drops what a Go struct writes for the fields that are not set.
func withoutBlanks(v any) any {
	if fields, isMap := v.(tree.Map); isMap {
		v = tree.MapValues(fields, func(_ string, child any) any { return cmp.Or[any](withoutBlanks(child), tree.Removed) })
	}
	if tree.IsContainer(v) && tree.IsZero(v) {
		return nil
	}
	return tree.MapItems(v, func(_ int, item any) any { return cmp.Or(withoutBlanks(item), item) })
}

// LastApplied returns the manifest that kubectl apply recorded in obj's
// last-applied annotation, or nil if there is none. Its values are real, a
// Secret's too; errors hold none of them.
func LastApplied(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return withObject(obj, func(source object.Object) (tree.Map, error) { return source.LastApplied(nil) })
}
