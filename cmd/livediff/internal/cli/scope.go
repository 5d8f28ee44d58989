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

// scope decides which objects take part in a comparison.
type scope struct {
	selection
	prune bool
	// applying says that manifests are compared with a cluster.
	applying bool
}

// restrict returns opts with Owns and Policy narrowed to the scope.
func (s scope) restrict(opts diff.Options) diff.Options {
	tracked, inherited := opts.Owns, opts.Policy
	opts.Owns = nil // none of a dump, and all of an old render
	if s.applying && (s.prune || s.selector != nil) {
		opts.Owns = func(live *unstructured.Unstructured) bool {
			return s.has(live) && (tracked == nil || tracked(live))
		}
	}
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		var policy diff.Policy
		if inherited != nil {
			policy = inherited(desired, live)
		}
		if policy.Exclude == "" {
			policy.Exclude = s.whyNot(desired, live)
		}
		return policy
	}
	return opts
}

// whyNot returns the reason to leave a pair out, or "".
func (s scope) whyNot(desired, live *unstructured.Unstructured) string {
	switch {
	case !s.has(desired) && !s.has(live):
		return "outside the label selector"
	case !s.applying:
		return ""
	case live == nil && isHelmHook(desired):
		return "a Helm hook, which need not be in the cluster"
	case desired == nil && isHelmHook(live):
		return "a Helm hook, which Helm leaves behind"
	case desired == nil && isRecord(live):
		return "an Event or a record of Helm's, which has no manifest"
	}
	return ""
}

func isHelmHook(obj *unstructured.Unstructured) bool {
	return tree.GetString(obj.Object, "metadata", "annotations", "helm.sh/hook") != ""
}

// isRecord reports whether an object is an Event or one of Helm's releases,
// which no manifest declares and no controller owns.
func isRecord(obj *unstructured.Unstructured) bool {
	switch key := keyOf(obj); key.Kind {
	case "Event":
		return key.Group == "" || key.Group == "events.k8s.io"
	case "Secret":
		return key.Group == "" && tree.GetString(obj.Object, "type") == "helm.sh/release.v1"
	}
	return false
}
