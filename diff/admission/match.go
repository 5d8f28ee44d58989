package admission

import (
	"cmp"
	"slices"
	"strings"

	v1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// matcher is a policy's matchConstraints, or a binding's matchResources.
type matcher struct {
	v1.MatchResources
	namespaces, objects selector
}

func newMatcher(resources *v1.MatchResources) matcher {
	if resources == nil {
		resources = &v1.MatchResources{}
	}
	return matcher{*resources, newSelector(resources.NamespaceSelector), newSelector(resources.ObjectSelector)}
}

// selector is a label selector. One that is absent or malformed selects everything.
type selector struct {
	labels.Selector
	isMalformed bool
}

func newSelector(spec *metav1.LabelSelector) selector {
	parsed, err := metav1.LabelSelectorAsSelector(cmp.Or(spec, &metav1.LabelSelector{}))
	if err != nil {
		return selector{labels.Everything(), true}
	}
	return selector{Selector: parsed}
}

// labelTree shows labels to a selector without a copy.
type labelTree tree.Map

func labelsOf(object tree.Map) labelTree { return tree.GetMap(object, "metadata", "labels") }

func (l labelTree) Has(key string) bool              { return l[key] != nil }
func (l labelTree) Get(key string) string            { return tree.GetString(l[key]) }
func (l labelTree) Lookup(key string) (string, bool) { return l.Get(key), l.Has(key) }

// match says whether a policy or a binding applies to a request.
type match struct {
	applies bool
	// doubt says why it may not apply after all.
	doubt string
	// version is the one to which the server converts the object first, or "" for the request's own.
	version string
}

func (r *review) match(m *matcher) (found match) {
	if !m.objects.Empty() && (r.object == nil || !m.objects.Matches(labelsOf(r.object))) && (r.OldObject == nil || !m.objects.Matches(labelsOf(r.OldObject))) {
		return match{}
	}
	if requirements, _ := m.namespaces.Requirements(); len(requirements) > 0 && (r.ID.Namespace != "" || r.isNamespace()) {
		namespace, name := r.namespace(), cmp.Or(r.ID.Namespace, r.ID.Name)
		for _, requirement := range requirements {
			switch {
			case requirement.Key() == corev1.LabelMetadataName:
				if !requirement.Matches(labels.Set{corev1.LabelMetadataName: name}) {
					return match{}
				}
			case namespace == nil:
				found.doubt = "it selects namespaces by label, and Namespace " + name + " is not at hand"
			case !requirement.Matches(labelsOf(namespace)):
				return match{}
			}
		}
	}
	if m.objects.isMalformed || m.namespaces.isMalformed {
		found.doubt = "its label selector is malformed"
	}
	if _, isExcluded := r.matchRules(m, m.ExcludeResourceRules); isExcluded {
		return match{}
	}
	found.version, found.applies = r.matchRules(m, m.ResourceRules)
	found.applies = found.applies || len(m.ResourceRules) == 0
	return found
}

func (r *review) matchRules(m *matcher, rules []v1.NamedRuleWithOperations) (otherVersion string, matches bool) {
	_, version := object.SplitAPIVersion(r.APIVersion)
	scope := v1.NamespacedScope
	if r.ID.Namespace == "" {
		scope = v1.ClusterScope
	}
	for _, rule := range rules {
		switch {
		case !r.target().isIn(rule), rule.Scope != nil && *rule.Scope != v1.AllScopes && *rule.Scope != scope:
		case len(rule.ResourceNames) > 0 && !slices.Contains(rule.ResourceNames, r.ID.Name):
		case lists(rule.APIVersions, version):
			return "", true
		case otherVersion == "" && (m.MatchPolicy == nil || *m.MatchPolicy == v1.Equivalent):
			if i := slices.IndexFunc(rule.APIVersions, r.mayServe); i >= 0 {
				otherVersion = rule.APIVersions[i]
			}
		}
	}
	return otherVersion, otherVersion != ""
}

func (r *review) target() target { return target{r.Operation, r.ID.Group, r.Resource} }

func (t target) isIn(rule v1.NamedRuleWithOperations) bool {
	return lists(rule.Operations, v1.OperationType(t.operation)) && lists(rule.APIGroups, t.group) &&
		slices.ContainsFunc(rule.Resources, func(resource string) bool {
			resource = strings.TrimSuffix(resource, "/*")
			return resource == "*" || resource == t.resource
		})
}

func lists[T ~string](items []T, item T) bool {
	return slices.Contains(items, item) || slices.Contains(items, "*")
}

// mayServe reports whether the server may serve the request's kind in another version.
func (r *review) mayServe(version string) bool {
	if r.Kind != nil && r.Kind.Builtin {
		served, ok := catalog.FindServed(schema.GroupVersion{Group: r.ID.Group, Version: version}.String(), r.ID.Kind)
		return ok && served.In(cmp.Or(r.Release.Minor, release.Newest))
	}
	crd := r.definition()
	return crd == nil || slices.ContainsFunc(tree.GetList(crd, "spec", "versions"), func(v any) bool {
		return tree.GetString(v, "name") == version && tree.Get(v, "served") == true
	})
}

// convertsByName reports whether another version of the object differs only in its apiVersion.
func (r *review) convertsByName() bool {
	crd := r.definition()
	return crd != nil && tree.GetString(crd, "spec", "conversion", "strategy") != "Webhook"
}

func (r *review) definition() tree.Map {
	return r.Cluster.Get(object.ID{Group: catalog.CRDGroup, Kind: catalog.CRDKind, Name: r.Resource + "." + r.ID.Group})
}

func (r *review) isNamespace() bool { return r.ID.Group == "" && r.ID.Kind == "Namespace" }

// namespace returns the Namespace whose labels select the request, or nil if it is not at hand.
func (r *review) namespace() tree.Map {
	switch {
	case r.isNamespace() && r.object != nil:
		return r.object
	case r.isNamespace():
		return r.OldObject
	case r.foundNamespace == nil:
		r.foundNamespace = r.Cluster.Get(object.ID{Kind: "Namespace", Name: r.ID.Namespace})
	}
	return r.foundNamespace
}
