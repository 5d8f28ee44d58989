package normalize

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Redact returns a copy of obj that is fit for a log: a Secret's values, copies of
// the object such as last-applied, credentials such as a password in an env value or
// a URL, and what a rule masks are "***", also where they recur in another field. All
// else stays as it is, status, bookkeeping and ignored fields included.
func Redact(obj *unstructured.Unstructured, options Options) (*unstructured.Unstructured, error) {
	set, err := rules.Compile(options.Rules)
	if err != nil {
		return nil, err
	}
	return withObject(obj, func(source object.Object) (tree.Map, error) {
		// With no type, a field of the wrong shape is masked and not refused.
		checked, err := canon.Check(source.Root, catalog.Unknown)
		if err != nil {
			return nil, err
		}
		config, err := newConfig(&source, set, options)
		if err != nil {
			return nil, err
		}
		redacted := config.Masked(checked.Map(), nil, paths.Before)
		if !options.ShowSecrets {
			redacted, _ = mask.NewSet(set, (*catalog.Set)(options.Schemas)).ForObject(obj).Objects(redacted, nil)
		}
		return redacted, nil
	})
}
