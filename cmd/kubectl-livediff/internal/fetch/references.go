package fetch

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/references"
	"github.com/livediff/livediff/internal/tree"
)

// podReferences returns what the deploy's Pods cannot do without. A live workload
// counts too, since an apply leaves what others have added to it.
func (p *preview) podReferences() (required []references.Reference) {
	for _, obj := range slices.Concat(p.manifests, p.allLive()) {
		required = append(required, slices.DeleteFunc(references.OfPods(*obj), func(ref references.Reference) bool { return ref.Optional })...)
	}
	return required
}

func (p *preview) referred() (queries []*query) {
	for _, ref := range p.podReferences() {
		queries = append(queries, named(ref.ID, forKeys)...)
	}
	return queries
}

// affected asks for the objects that have no manifest, and that the deploy may break or take along.
func (p *preview) affected() (queries []*query) {
	// In these namespaces, "" for all, a workload may lose what it needs, or a Service its Pods.
	workloadsIn, servicesIn := map[string]bool{}, map[string]bool{}
	for _, manifest := range p.manifests {
		live := p.live(manifest)
		if live == nil {
			continue
		}
		keys, hasPods := references.PodTemplate(manifest.ID)
		selector := tree.GetMap(manifest.Root, "spec", "selector")
		switch kind := kindOf(manifest.ID); {
		case (kind == secretKind || kind == configMapKind) && mayLoseKey(live, manifest):
			workloadsIn[live.Namespace] = true
		case kind == serviceKind && len(selector) > 0 && !tree.Equal(selector, tree.Get(live.Root, "spec", "selector")):
			workloadsIn[live.Namespace] = true
			queries = append(queries, podsWith(live.Namespace, selector)...)
		case hasPods && !tree.Equal(tree.Get(tree.Get(manifest.Root, keys...), "metadata", "labels"), tree.Get(tree.Get(live.Root, keys...), "metadata", "labels")):
			workloadsIn[live.Namespace], servicesIn[live.Namespace] = true, true
		}
		if kindOf(live.ID) == statefulSetKind && tree.Get(live.Root, "status", "readyReplicas") != tree.Get(live.Root, "spec", "replicas") {
			queries = append(queries, podsWith(live.Namespace, tree.GetMap(live.Root, "spec", "selector", "matchLabels"))...)
		}
	}
	for _, live := range p.undeclared {
		_, hasPods := references.PodTemplate(live.ID)
		switch kind := kindOf(live.ID); {
		case hasPods:
			workloadsIn[live.Namespace], servicesIn[live.Namespace] = true, true
		case slices.Contains([]object.ID{secretKind, configMapKind, claimKind, serviceAccountKind, priorityClassKind, runtimeClassKind}, kind):
			workloadsIn[live.Namespace] = true
		default:
			queries = append(queries, p.contentsOf(live)...)
		}
	}
	for _, namespace := range slices.Sorted(maps.Keys(workloadsIn)) {
		queries = append(queries, listing(namespace, forContext, workloadKinds...)...)
	}
	for _, namespace := range slices.Sorted(maps.Keys(servicesIn)) {
		queries = append(queries, listing(namespace, forContext, serviceKind)...)
	}
	return queries
}

func keysOf(obj *object.Object) (keys []string) {
	for _, field := range []string{"data", "binaryData", "stringData"} {
		for key, value := range tree.GetMap(obj.Root, field) {
			if value != nil {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func mayLoseKey(live, manifest *object.Object) bool {
	kept := groupBy(keysOf(manifest), func(key string) string { return key })
	return slices.ContainsFunc(keysOf(live), func(key string) bool { return kept[key] == nil })
}

func podsWith(namespace string, wanted tree.Map) []*query {
	set := labels.Set{}
	for key, value := range wanted {
		set[key] = tree.GetString(value)
	}
	selector, err := set.AsValidatedSelector()
	if err != nil || len(set) == 0 {
		return nil // no Pod has such labels
	}
	return []*query{{ID: one(podKind, namespace, ""), purpose: forContext, Selection: kube.Selection{Labels: selector.String()}}}
}

// contentsOf asks for what goes with a Namespace or a CRD that is deleted.
func (p *preview) contentsOf(deleted *object.Object) (queries []*query) {
	switch kindOf(deleted.ID) {
	case crdKind:
		group, kind := catalog.Defines(deleted.Root)
		return listing("", forKeys, object.ID{Group: group, Kind: kind})
	case namespaceKind:
		for _, resource := range p.api.Stored() {
			if resource.Namespaced && resource.ID() != eventKind {
				queries = append(queries, listing(deleted.Name, forKeys, resource.ID())...)
			}
		}
	}
	return queries
}

// addCreators adds the objects for which a controller will create or fill what a Pod lacks.
// If they cannot be read, the lack is no proof.
func (p *preview) addCreators(ctx context.Context) error {
	declared := groupBy(p.manifests, func(manifest *object.Object) object.ID { return manifest.ID })
	lacking := map[object.ID][]*query{}
	var queries []*query
	for _, ref := range p.podReferences() {
		target := p.objects[ref.ID]
		if len(declared[ref.ID]) > 0 {
			target = declared[ref.ID][0]
		}
		isLacking := (target == nil && p.absent[ref.ID]) || (target != nil && ref.Key != "" && !slices.Contains(keysOf(target), ref.Key))
		if kind := kindOf(ref.ID); isLacking && lacking[ref.ID] == nil && (kind == secretKind || kind == configMapKind) {
			lacking[ref.ID] = p.creatorsOf(ref.ID, declared[one(namespaceKind, "", ref.Namespace)] != nil)
			queries = append(queries, lacking[ref.ID]...)
		}
	}
	if err := p.run(ctx, queries...); err != nil {
		return err
	}
	for id, queries := range lacking {
		if slices.ContainsFunc(queries, func(q *query) bool { return q.denial != nil }) {
			delete(p.absent, id)
		}
	}
	return nil
}

// creatorsOf looks in other namespaces only if the deploy creates or may relabel the object's
// own. Otherwise a controller that copies Secrets would have done so by now.
func (p *preview) creatorsOf(id object.ID, declaresNamespace bool) (queries []*query) {
	creates := func(obj *object.Object) bool {
		return slices.ContainsFunc(references.Creates(*obj), func(c references.Creation) bool { return c.Matches(id) })
	}
	for _, kind := range references.Creators() {
		q := &query{ID: one(kind, id.Namespace, ""), purpose: forKeys, keep: creates}
		switch {
		case kind == kindOf(id) && declaresNamespace:
			q.Namespace, q.Fields = "", byName(id.Name)
		case kind == secretKind || kind == configMapKind || kind == namespaceKind || kind == statefulSetKind:
			continue
		}
		queries = append(queries, q)
	}
	return queries
}
