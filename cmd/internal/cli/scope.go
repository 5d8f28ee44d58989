package cli

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree"
)

// selection is the label selector of -l. The zero value selects all.
type selection struct{ selector labels.Selector }

func parseSelection(text string) (selection, error) {
	if text == "" {
		return selection{}, nil
	}
	selector, err := labels.Parse(text)
	if err != nil {
		return selection{}, fmt.Errorf("bad --selector: %w", err)
	}
	return selection{selector}, nil
}

func (s selection) has(obj *unstructured.Unstructured) bool {
	if obj == nil || s.selector == nil {
		return obj != nil
	}
	set := labels.Set{}
	for key, value := range tree.GetMap(obj.Object, "metadata", "labels") {
		if value == nil {
			value = ""
		}
		set[key] = fmt.Sprint(value)
	}
	return s.selector.Matches(set)
}

// check refuses a selector that matches nothing, so that a typo is not a success.
func (s selection) check(objects []*unstructured.Unstructured) error {
	if s.selector == nil || slices.ContainsFunc(objects, s.has) {
		return nil
	}
	return fmt.Errorf("no object matches the selector %q; add --allow-empty if that is meant", s.selector)
}

// restrict returns opts with Owns and Policy narrowed to the selection. prune asks for the
// live objects that have no manifest, as a selector does.
func (s selection) restrict(opts diff.Options, prune bool) diff.Options {
	tracked, inherited := opts.Owns, opts.Policy
	opts.Owns = nil // by default no live object is pruned, and all of an old render are
	if opts.Mode != diff.Manifests && (prune || s.selector != nil) {
		opts.Owns = func(live *unstructured.Unstructured) bool {
			return s.has(live) && (tracked == nil || tracked(live))
		}
	}
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		var policy diff.Policy
		if inherited != nil {
			policy = inherited(desired, live)
		}
		if policy.Exclude == "" && !s.has(desired) && !s.has(live) {
			policy.Exclude = "outside the label selector"
		}
		return policy
	}
	return opts
}
