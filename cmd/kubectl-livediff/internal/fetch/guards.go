package fetch

import (
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// guards asks for what admission judges the deploy's requests by, and those for its Pods and claims.
func (p *preview) guards() (queries []*query) {
	for _, namespace := range namespacesOf(slices.Concat(p.manifests, p.undeclared)) {
		queries = slices.Concat(queries, named(one(namespaceKind, "", namespace), forContext), listing(namespace, forContext, namespaceGuards...))
	}
	wanted := map[object.ID]bool{}
	for _, manifest := range p.manifests {
		keys, hasPods := references.PodTemplate(manifest.ID)
		if hasPods {
			wanted[one(serviceAccountKind, manifest.Namespace, "")], wanted[priorityClassKind] = true, true
		}
		isEphemeral := func(volume any) bool { return tree.Get(volume, "ephemeral") != nil }
		if kindOf(manifest.ID) == claimKind || (hasPods && slices.ContainsFunc(tree.GetList(tree.Get(manifest.Root, keys...), "spec", "volumes"), isEphemeral)) {
			wanted[storageClassKind] = true
		}
		if kindOf(manifest.ID) == ingressKind && tree.Get(manifest.Root, "spec", "ingressClassName") == nil {
			wanted[ingressClassKind] = true
		}
		if kindOf(manifest.ID) == statefulSetKind && tree.Get(manifest.Root, "spec", "volumeClaimTemplates") != nil {
			wanted[storageClassKind], wanted[one(claimKind, manifest.Namespace, "")] = true, true
		}
	}
	for _, ref := range p.podReferences() {
		if ref.Use == references.RuntimeClass {
			wanted[runtimeClassKind] = true
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(wanted), object.ID.Compare) {
		queries = append(queries, listing(id.Namespace, forContext, id)...)
	}
	return append(queries, p.allocationHolders()...)
}

// allocationHolders asks for the Services, in any namespace, that hold a node port or cluster IP which the deploy newly asks for.
func (p *preview) allocationHolders() []*query {
	var allocations []admit.Allocation
	for _, manifest := range p.manifests {
		if kindOf(manifest.ID) != serviceKind {
			continue
		}
		for wanted := range admit.Allocations(manifest.Root) {
			if live := p.live(manifest); live == nil || !wanted.IsHeldBy(live.Root) {
				allocations = append(allocations, wanted)
			}
		}
	}
	if allocations == nil {
		return nil
	}
	return []*query{{ID: serviceKind, purpose: forContext, keep: func(service *object.Object) bool {
		return slices.ContainsFunc(allocations, func(wanted admit.Allocation) bool { return wanted.IsHeldBy(service.Root) })
	}}}
}

// parameters asks for what the bindings give their policies, among the cluster's and the deploy's own.
func (p *preview) parameters() (queries []*query) {
	known := slices.Concat(p.manifests, slices.SortedFunc(maps.Values(p.objects), func(a, b *object.Object) int { return a.Compare(b.ID) }))
	known = slices.DeleteFunc(known, func(obj *object.Object) bool { return obj.Group != admit.Group })
	byID := groupBy(known, func(obj *object.Object) object.ID { return object.ID{Kind: obj.Kind + "Binding", Name: obj.Name} })
	for _, binding := range known {
		ref := tree.GetMap(binding.Root, "spec", "paramRef")
		for _, policy := range byID[object.ID{Kind: binding.Kind, Name: tree.GetString(binding.Root, "spec", "policyName")}] {
			apiVersion := tree.GetString(policy.Root, "spec", "paramKind", "apiVersion")
			group, _ := object.SplitAPIVersion(apiVersion)
			id := object.ID{Group: group, Kind: tree.GetString(policy.Root, "spec", "paramKind", "kind"), Name: tree.GetString(ref, "name")}
			resource, isServed := p.api.Find(id, apiVersion)
			if ref == nil || !isServed {
				continue
			}
			// A reference with no namespace means each request's own.
			namespaces := []string{tree.GetString(ref, "namespace")}
			if resource.Namespaced && namespaces[0] == "" {
				namespaces = namespacesOf(slices.Concat(p.manifests, p.undeclared))
			}
			for _, id.Namespace = range namespaces {
				queries = append(queries, &query{ID: id, apiVersion: apiVersion, purpose: forContext})
			}
		}
	}
	return queries
}
