package cluster

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// writer is someone whom a role of the deploy lets write Secrets or ConfigMaps.
type writer struct {
	// namespace is where the rules hold, or "" for everywhere.
	namespace string
	rules     []any
	// workloads run as the writer. If there are none, its Pods are not known.
	workloads []*Object
}

type writers []writer

// latest is after, but for a hook that is deleted once it has run.
func (o *Object) latest() tree.Map {
	if o.Next != nil {
		return o.Next
	}
	return o.after()
}

func (s *State) findWriters() (found writers) {
	users, bindings := map[object.ID][]*Object{}, map[object.ID][]*Object{}
	var aggregations []any
	for _, o := range s.Objects {
		if keys, hasPods := references.PodTemplate(o.ID); hasPods && !o.isControlled() && o.latest() != nil {
			name := cmp.Or(tree.GetString(tree.Get(o.latest(), keys...), "spec", "serviceAccountName"), "default")
			account := object.ID{Kind: "ServiceAccount", Namespace: o.Namespace, Name: name}
			users[account] = append(users[account], o)
		} else if o.Group == strategy.RBACGroup {
			role := object.ID{Group: strategy.RBACGroup, Kind: tree.GetString(o.latest(), "roleRef", "kind"), Name: tree.GetString(o.latest(), "roleRef", "name")}
			if role.Kind == "Role" {
				role.Namespace = o.Namespace
			}
			bindings[role] = append(bindings[role], o)
			aggregations = append(aggregations, tree.GetList(o.Next, "aggregationRule", "clusterRoleSelectors")...)
		}
	}
	for _, role := range s.Objects {
		rules := tree.GetList(role.Next, "rules")
		if role.Group != strategy.RBACGroup || rules == nil {
			continue
		}
		if slices.ContainsFunc(aggregations, func(selector any) bool {
			return validate.Selects(selector, tree.GetMap(role.Next, "metadata", "labels"))
		}) {
			found = append(found, writer{role.Namespace, rules, nil})
		}
		for _, binding := range bindings[role.ID] {
			for _, subject := range tree.GetList(binding.latest(), "subjects") {
				id := object.ID{Kind: tree.GetString(subject, "kind"), Namespace: cmp.Or(tree.GetString(subject, "namespace"), binding.Namespace), Name: tree.GetString(subject, "name")}
				found = append(found, writer{binding.Namespace, rules, users[id]})
			}
		}
	}
	return found
}

var writableResources = map[string]string{"Secret": "secrets", "ConfigMap": "configmaps"}

// mayWrite reports whether the deploy's own Pods may write an object by one of the verbs, as a
// chart's Job or operator does with a webhook's certificate.
func (all writers) mayWrite(id object.ID, verbs ...string) bool {
	resource, isWritable := writableResources[id.Kind]
	allows := func(rule any) bool {
		return admit.RuleLists(rule, "apiGroups", "") && admit.RuleLists(rule, "resources", resource) && admit.RuleLists(rule, "verbs", verbs...) &&
			(tree.Get(rule, "resourceNames") == nil || admit.RuleLists(rule, "resourceNames", id.Name))
	}
	return isWritable && slices.ContainsFunc(all, func(w writer) bool {
		return (w.namespace == "" || w.namespace == id.Namespace) && slices.ContainsFunc(w.rules, allows) &&
			(w.workloads == nil || slices.ContainsFunc(w.workloads, func(o *Object) bool { return o.runsWithout(id) }))
	})
}

// runsWithout reports whether any container of a workload can start while an object is absent or empty.
func (o *Object) runsWithout(id object.ID) bool {
	keys, _ := references.PodTemplate(o.ID)
	spec := tree.GetMap(tree.Get(o.latest(), keys...), "spec")
	isAlone := len(tree.GetList(spec, "containers"))+len(tree.GetList(spec, "initContainers")) == 1
	return !slices.ContainsFunc(requiredBy(o, o.latest()), func(ref references.Reference) bool {
		return ref.ID == id && (ref.Use == references.Volume || isAlone)
	})
}
