package admit

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Group is the API group of webhook configurations and admission policies.
const Group = "admissionregistration.k8s.io"

// listWebhooks names the webhooks that the server would call, since they cannot be run.
func listWebhooks(r *Request, v *Verdict) {
	for _, kind := range [...]string{"MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"} {
		for _, name := range Webhooks(r, kind) {
			v.skip("the webhook %s judges this request, and cannot be run offline", name)
		}
	}
}

// Webhooks names the webhooks that may match a request, among the configurations of one kind.
func Webhooks(r *Request, kind string) (names []string) {
	if r.ID.Group == Group {
		return nil // the server exempts these, so that a webhook cannot lock itself in
	}
	for _, configuration := range r.Cluster.List(Group, kind, "") {
		for _, webhook := range tree.GetList(configuration, "webhooks") {
			if slices.ContainsFunc(tree.GetList(webhook, "rules"), r.meetsRule) && r.meetsSelectors(webhook) {
				names = append(names, tree.GetString(webhook, "name"))
			}
		}
	}
	return names
}

// RuleLists reports whether a field of a webhook's or a role's rule holds "*" or one of the values.
func RuleLists(rule any, field string, values ...string) bool {
	return slices.ContainsFunc(tree.GetList(rule, field), func(item any) bool { return item == "*" || slices.Contains(values, tree.GetString(item)) })
}

// meetsRule leaves out the API version, since a server converts a request to one that the rule lists.
func (r *Request) meetsRule(rule any) bool {
	scope := tree.GetString(rule, "scope")
	return RuleLists(rule, "operations", string(r.Operation)) && RuleLists(rule, "apiGroups", r.ID.Group) &&
		RuleLists(rule, "resources", r.Resource, r.Resource+"/*", "*/*") &&
		(scope != "Cluster" || r.ID.Namespace == "") && (scope != "Namespaced" || r.ID.Namespace != "" || r.Kind.Namespaced)
}

func (r *Request) meetsSelectors(webhook any) bool {
	selects := func(field string, obj tree.Map) bool {
		return obj != nil && validate.Selects(tree.Get(webhook, field), tree.GetMap(obj, "metadata", "labels"))
	}
	namespace := r.Cluster.Get(r.namespaceID())
	if r.is("Namespace") {
		namespace = r.Object
	}
	return (namespace == nil || selects("namespaceSelector", namespace)) && (selects("objectSelector", r.Object) || selects("objectSelector", r.OldObject))
}

// listPluginsWork names the guards that only a Plugin could judge.
func listPluginsWork(r *Request, v *Verdict) {
	const advice = "only Options.Admission judges"
	level := tree.GetString(r.Cluster.Get(object.ID{Kind: "Namespace", Name: r.ID.Namespace}), "metadata", "labels", "pod-security.kubernetes.io/enforce")
	if r.Operation != Delete && r.is("Pod") && level != "" && level != "privileged" {
		v.skip("the namespace enforces Pod Security, which " + advice)
	}
	if r.hasPolicies() {
		v.skip("the cluster has admission policies, which " + advice)
	}
}

func (r *Request) hasPolicies() bool {
	return len(r.Cluster.List(Group, "ValidatingAdmissionPolicyBinding", ""))+len(r.Cluster.List(Group, "MutatingAdmissionPolicyBinding", "")) > 0
}
