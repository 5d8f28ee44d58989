package argocd

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const (
	ignoreHealthAnnotation = "argocd.argoproj.io/ignore-healthcheck"

	ignoreExtraneous = "IgnoreExtraneous"
)

// policy returns the exceptions for one pair: base's, and then Argo CD's.
func (s *Settings) policy(base diff.Options, desired, live *unstructured.Unstructured) diff.Policy {
	var p diff.Policy
	if base.Policy != nil {
		p = base.Policy(desired, live)
	}
	either := envelope(cmp.Or(desired, live))
	p.Exclude = cmp.Or(p.Exclude, s.filter.reason(either.Group, either.Kind))
	if desired == nil && deployer.ParseArgoOptions(annotation(live, deployer.ArgoCompareOptionsAnnotation)).Has(ignoreExtraneous) {
		p.OmitStatus = true
	}
	if annotation(live, ignoreHealthAnnotation) == "true" || annotation(desired, ignoreHealthAnnotation) == "true" {
		p.OmitHealth = true
	}
	if base.Mode == diff.Manifests {
		p.Ignore = slices.Concat(p.Ignore, deployer.ArgoMarkPaths())
	}
	return p
}

// envelope reads what is malformed as absent; the comparison reports it.
func envelope(obj *unstructured.Unstructured) *object.Object {
	if obj == nil {
		return &object.Object{}
	}
	read, _ := object.Read(obj.Object)
	return &read
}

func envelopes(objs []*unstructured.Unstructured) []*object.Object {
	read := make([]*object.Object, len(objs))
	for i, obj := range objs {
		read[i] = envelope(obj)
	}
	return read
}

func annotation(obj *unstructured.Unstructured, key string) string {
	return tree.GetString(envelope(obj).Annotations(), key)
}
