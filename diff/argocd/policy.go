package argocd

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	compareOptionsAnnotation = "argocd.argoproj.io/compare-options"
	ignoreHealthAnnotation   = "argocd.argoproj.io/ignore-healthcheck"

	ignoreExtraneous = "IgnoreExtraneous"
)

// policy returns the exceptions for one pair: base's, and then Argo CD's.
func (s *Settings) policy(base diff.Options, desired, live *unstructured.Unstructured) diff.Policy {
	var p diff.Policy
	if base.Policy != nil {
		p = base.Policy(desired, live)
	}
	p.Exclude = cmp.Or(p.Exclude, s.filter.reason(groupKind(cmp.Or(desired, live))))
	if desired == nil && slices.Contains(splitOptions(annotation(live, compareOptionsAnnotation)), ignoreExtraneous) {
		p.OmitStatus = true
	}
	if annotation(live, ignoreHealthAnnotation) == "true" || annotation(desired, ignoreHealthAnnotation) == "true" {
		p.OmitHealth = true
	}
	if base.Mode == diff.Manifests {
		p.Ignore = slices.Concat(p.Ignore, trackingPaths)
	} else if s.tracking.wroteLabel(desired, live) {
		p.Ignore = append(slices.Clip(p.Ignore), paths.Of("metadata", "labels", s.tracking.label()).String())
	}
	return p
}

func splitOptions(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func groupKind(obj *unstructured.Unstructured) (group, kind string) {
	group, _, found := strings.Cut(textAt(obj, "apiVersion"), "/")
	if !found {
		group = ""
	}
	return group, textAt(obj, "kind")
}

func annotation(obj *unstructured.Unstructured, key string) string {
	return textAt(obj, "metadata", "annotations", key)
}

func textAt(obj *unstructured.Unstructured, keys ...string) string {
	text, _ := valueAt(obj, keys...).(string)
	return text
}

// valueAt stands in for Unstructured's getters, which lose all annotations if
// one is not a string, or if they are a map[string]string. What is malformed
// reads as absent; the comparison reports it.
func valueAt(obj *unstructured.Unstructured, keys ...string) any {
	if obj == nil {
		return nil
	}
	var value any = obj.Object
	for _, key := range keys {
		var err error
		if value, err = tree.Coerce(tree.Get(value, key)); err != nil {
			return nil
		}
	}
	return value
}
