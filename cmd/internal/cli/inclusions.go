package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

// checkIncludedKinds refuses kubectl's names, such as "deploy", in a rule file's
// include. They would match nothing, and leave those objects uncompared.
func checkIncludedKinds(include []normalize.Selector, kinds kindNames) error {
	var written []string
	for _, selector := range include {
		written = append(written, selector.Kinds...)
	}
	for _, kind := range written {
		meant := kinds[strings.ToLower(kind)]
		if len(meant) > 0 && !slices.ContainsFunc(meant, func(gk schema.GroupKind) bool { return slices.Contains(written, gk.Kind) }) {
			return fmt.Errorf("the inclusion of the kind %q matches no object: write %s", kind, meant[0].Kind)
		}
	}
	return nil
}

// checkIncluded refuses inclusions that leave nothing to compare, so that a typo is not a success.
func checkIncluded(include []normalize.Selector, r *diff.Report) error {
	if len(include) == 0 || slices.ContainsFunc(r.Results, func(result *diff.Result) bool { return result.Status != diff.Excluded }) {
		return nil
	}
	return errors.New("no object to compare matches an inclusion; add --allow-empty if that is meant")
}
