package argocd

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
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
	// The manifest's annotations win, so that a hand edit to live cannot exclude the object.
	obj := cmp.Or(desired, live)
	p.Exclude = cmp.Or(p.Exclude, s.filter.reason(groupKind(obj)), hookReason(obj))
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
	mode := requestedMode(desired)
	if s.replace {
		mode = diff.Update
	}
	if base.Mode == diff.Auto {
		p.Mode = cmp.Or(p.Mode, mode)
	}
	if base.Deployer == "" && (len(s.tracking.instances) > 0 || mode != diff.Auto || desired == nil) {
		p.Deployer = cmp.Or(p.Deployer, diff.ArgoCD)
	}
	p.Owner.Name = cmp.Or(p.Owner.Name, s.tracking.instanceOf(live))
	return p
}

// requestedMode is how a manifest asks to be applied, if it does.
func requestedMode(desired *unstructured.Unstructured) diff.Mode {
	switch options := splitOptions(annotation(desired, deployer.ArgoSyncOptionsAnnotation)); {
	case slices.Contains(options, "Replace=true"):
		return diff.Update
	case slices.Contains(options, "ServerSideApply=false"):
		return diff.ClientSide
	case slices.Contains(options, "ServerSideApply=true"):
		return diff.ServerSide
	}
	return diff.Auto
}

func hookReason(obj *unstructured.Unstructured) string {
	read, _ := object.Read(obj.Object) // a policy is asked only about objects that can be read
	return deployer.WhyArgoSkips(&read)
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
