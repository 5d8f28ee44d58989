package cluster

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// podLabels returns the labels of the Pods of o. obj is o, before or after.
func podLabels(o *Object, obj tree.Map) tree.Map {
	keys, hasPods := references.PodTemplate(o.ID)
	if !hasPods {
		return nil
	}
	return tree.GetMap(tree.Get(obj, keys...), "metadata", "labels")
}

// label is one of a Pod's labels, in a namespace.
type label struct{ namespace, key, value string }

// findLostEndpoints finds the Services that select the Pods of a deployed workload, and would select none.
func (s *State) findLostEndpoints(broken map[*Object][]Stall) {
	affected, unknown := map[string]bool{}, map[string]bool{}
	for _, o := range s.Objects {
		switch _, hasPods := references.PodTemplate(o.ID); {
		case !o.changes():
		case hasPods && o.Live != nil:
			affected[o.Namespace] = affected[o.Namespace] || !tree.Equal(podLabels(o, o.content()), podLabels(o, o.Next))
		case o.Group == "" && o.Kind == "Service" && o.Live != nil:
			affected[o.Namespace] = affected[o.Namespace] || !tree.Equal(tree.Get(o.content(), "spec", "selector"), tree.Get(o.Next, "spec", "selector"))
		case o.Live == nil && o.Next != nil && !s.Server.KindOf(tree.GetString(o.Next, "apiVersion"), o.Kind).Builtin && !hasPods:
			unknown[o.Namespace] = true // an operator may make Pods for it
		}
	}
	byLabel := map[label][]*Object{}
	for _, o := range s.Objects {
		if !affected[o.Namespace] || o.isControlled() {
			continue
		}
		for _, obj := range [...]tree.Map{o.content(), o.Next} {
			for key, value := range podLabels(o, obj) {
				l := label{o.Namespace, key, tree.GetString(value)}
				byLabel[l] = append(byLabel[l], o)
			}
		}
	}
	for _, service := range s.Objects {
		if service.Group != "" || service.Kind != "Service" || !affected[service.Namespace] || service.Live == nil {
			continue
		}
		selector := tree.GetMap(service.after(), "spec", "selector")
		had := selected(byLabel, service, (*Object).content)
		if len(selector) == 0 || had == nil || (had.Next == nil && !had.Deleted) || (had.Deleted && unknown[service.Namespace]) ||
			slices.ContainsFunc(addedLabels, func(key string) bool { return selector[key] != nil }) || selected(byLabel, service, (*Object).after) != nil {
			continue
		}
		if service.Next != nil && !service.Unjudged {
			broken[service] = append(broken[service], Stall{Path: paths.Of("spec", "selector"), Reason: MissingReference,
				Message: "it selects the Pods of " + had.String() + " now, and would select none: make the selector and the Pods' labels agree"})
		} else {
			broken[had] = append(broken[had], Stall{Reason: MissingReference, Message: service.String() + " selects its Pods now, and would select none"})
		}
	}
}

// addedLabels are set by controllers, so no template shows which Pods have them.
var addedLabels = []string{"pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash", "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"}

// selected returns a workload whose Pods a Service selects, on one side of the deploy, or nil.
func selected(byLabel map[label][]*Object, service *Object, side func(*Object) tree.Map) *Object {
	selector := tree.GetMap(side(service), "spec", "selector")
	var candidates []*Object
	for i, key := range tree.SortedKeys(selector) {
		if having := byLabel[label{service.Namespace, key, tree.GetString(selector[key])}]; i == 0 || len(having) < len(candidates) {
			candidates = having
		}
	}
	for _, o := range candidates {
		if validate.Selects(tree.Map{"matchLabels": selector}, podLabels(o, side(o))) {
			return o
		}
	}
	return nil
}
