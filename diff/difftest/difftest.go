// Package difftest compares Kubernetes objects in tests by what they mean:
// with a checked-in golden file ([Objects], [Typed], [Manifests], [Report]), or with
// each other ([Diff], [Equate]). Defaults, the spelling of quantities, the order of
// documents and of set-like lists, status and the server's bookkeeping do not count.
//
//	text, err := difftest.Diff(want, []*unstructured.Unstructured{quota("2048Mi")}, difftest.Options{})
//
// To write or update golden files, run the tests with LIVEDIFF_UPDATE=1, or
// with -update if the test binary defines that flag. This package defines none.
// A file whose meaning is already right is left as it is.
//
// A golden file is masked as a report is. It holds a Secret's keys and never its values,
// nor a credential elsewhere, so a changed one does not fail a test. Diff and Equate
// compare those values, and do not print them.
package difftest

import (
	"errors"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

// Options adjusts what counts as a difference. The zero value is ready to use.
type Options struct {
	// Schemas describes the kinds. Nil means the built-in ones.
	Schemas *schema.Set
	// Rules apply on top of [normalize.Recommended]. What they ignore or mask is
	// kept out of golden files and failures.
	Rules []normalize.Rule
	// Scheme, such as a *runtime.Scheme, gives the kind of a custom type that has no
	// TypeMeta set. Kubernetes' own types need none.
	Scheme runtime.ObjectTyper
	// Volatile matches text that changes from run to run, such as a random suffix.
	// In every string and key, names included, each match becomes "<volatile>". If
	// the expression has groups, only the text of its groups does.
	Volatile []*regexp.Regexp
	// Status makes status count.
	Status bool

	// Subset makes a golden file list only what must hold: objects, fields and
	// keyed list items that it leaves out do not count, and a null stands for a
	// field that must not be written, not even with its default. Such a file is
	// never updated. Equate ignores it.
	Subset bool
	// FailOnUnused fails the test for a rule that is not Optional, or a Volatile
	// expression, that matches nothing. Without it that is logged. Equate ignores it.
	FailOnUnused bool
	// FailOnRefused fails the test for an object that a server would not create, as
	// [diff.Differ.Validate] judges it. Equate ignores it.
	FailOnRefused bool
	// CEL, from package diff/cel, has FailOnRefused run the rules of CRDs too.
	CEL *diff.CEL
}

func (o Options) compile() (rules.Set, error) {
	if slices.Contains(o.Volatile, nil) {
		return rules.Set{}, errors.New("an expression in Options.Volatile is nil")
	}
	return rules.Compile(o.Rules)
}
