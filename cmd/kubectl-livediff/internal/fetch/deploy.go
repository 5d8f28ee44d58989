package fetch

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/cmd/internal/cli"
	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/schema"
)

// preview is a dump that is being taken for a deploy.
type preview struct {
	*Dump
	cli.Deploy
	// manifests have the IDs that their objects would get.
	manifests []*object.Object
	// undeclared holds the live objects that the deploy may delete.
	undeclared []*object.Object
}

// Deploy adds all that bears on a deploy. namespace is for the manifests that name none,
// unless the deploy or its Application has one.
func (d *Dump) Deploy(ctx context.Context, deploy cli.Deploy, namespace string) error {
	d.namespace = cmp.Or(deploy.Namespace, namespace)
	p := &preview{Dump: d, Deploy: deploy, manifests: d.place(read(deploy.Manifests), d.namespace)}
	// Each step needs the answers of those before it.
	if err := d.run(ctx, slices.Concat(d.objectsOf(p.manifests), d.definitionsOf(p.manifests), listing("", forContext, clusterGuards...))...); err != nil {
		return err
	}
	if err := p.addRecords(ctx); err != nil {
		return err
	}
	if err := d.run(ctx, slices.Concat(p.guards(), p.parameters(), p.referred(), p.affected())...); err != nil {
		return err
	}
	return p.addCreators(ctx)
}

// read passes over a malformed manifest, of which the comparison tells.
func read(manifests []*unstructured.Unstructured) (objects []*object.Object) {
	for _, manifest := range manifests {
		if obj, err := object.Read(manifest.Object); err == nil {
			objects = append(objects, &obj)
		}
	}
	return objects
}

// place gives manifests the namespaces that their objects would have.
func (d *Dump) place(manifests []*object.Object, fallback string) []*object.Object {
	for _, manifest := range manifests {
		manifest.Namespace = cmp.Or(manifest.Namespace, fallback)
		if resource, isServed := d.api.Find(manifest.ID, manifest.APIVersion); isServed && !resource.Namespaced {
			manifest.Namespace = ""
		}
	}
	return manifests
}

// objectsOf asks for each manifest's object, in the manifest's API version.
func (d *Dump) objectsOf(manifests []*object.Object) (queries []*query) {
	for _, manifest := range manifests {
		resource, _ := d.api.Find(manifest.ID, manifest.APIVersion)
		switch _, isBroken := d.api.Broken[manifest.Group]; {
		case manifest.Name == "" || manifest.HasGeneratedName():
		case resource.APIVersion != manifest.APIVersion && !isBroken && d.couldServe(manifest):
			d.failed[one(manifest.ID, "", manifest.Name)] = "the server does not serve " + manifest.APIVersion + ", which is turned off"
		default:
			queries = append(queries, &query{ID: manifest.ID, apiVersion: manifest.APIVersion, purpose: forVerdict})
		}
	}
	return queries
}

// couldServe reports whether the server's release has a built-in API. If not, the comparison refuses the manifest.
func (d *Dump) couldServe(manifest *object.Object) bool {
	kind, err := schema.Builtin().Kind(manifest.APIVersion, manifest.Kind)
	return err == nil && d.api.Release.Since(kind.Since) && (kind.RemovedIn == 0 || d.api.Release.Before(kind.RemovedIn))
}

// definitionsOf asks for the CRDs of the manifests' kinds. That of a kind which is not served is absent.
func (d *Dump) definitionsOf(manifests []*object.Object) (queries []*query) {
	for _, manifest := range manifests {
		resource, isServed := d.api.Find(manifest.ID, manifest.APIVersion)
		switch _, isBroken := d.api.Broken[manifest.Group]; {
		case isBuiltin(manifest.ID):
		case isServed:
			queries = append(queries, &query{ID: one(crdKind, "", resource.Plural+"."+resource.Group), purpose: forContext, mayLack: true})
		case !isBroken:
			plural := new(catalog.Kind).Resource(manifest.Kind) // the comparison guesses the same
			d.absent[one(crdKind, "", plural+"."+manifest.Group)] = true
		}
	}
	return queries
}

// live returns a manifest's object, or nil.
func (p *preview) live(manifest *object.Object) *object.Object {
	return cmp.Or(p.objects[manifest.ID], p.objects[manifest.Stored()])
}

func (p *preview) allLive() (objects []*object.Object) {
	for _, manifest := range p.manifests {
		if live := p.live(manifest); live != nil {
			objects = append(objects, live)
		}
	}
	return objects
}

func namespacesOf(objects []*object.Object) []string {
	byNamespace := groupBy(objects, func(obj *object.Object) string { return obj.Namespace })
	delete(byNamespace, "")
	return slices.Sorted(maps.Keys(byNamespace))
}

// prunable lists the manifests' kinds and the usual ones, in the manifests' namespaces.
// Without a selector, nothing would tell the deploy's cluster-scoped objects from others'.
func (p *preview) prunable() (queries []*query) {
	if !p.Prune {
		return nil
	}
	kinds := groupBy(p.manifests, func(manifest *object.Object) object.ID { return kindOf(manifest.ID) })
	for _, kind := range prunedKinds {
		kinds[kind] = nil
	}
	for _, kind := range slices.SortedFunc(maps.Keys(kinds), object.ID.Compare) {
		namespaces := namespacesOf(p.manifests)
		if resource, _ := p.api.Find(kind, ""); !resource.Namespaced && p.Selector == "" {
			continue
		} else if !resource.Namespaced {
			namespaces = []string{""}
		}
		for _, namespace := range namespaces {
			queries = append(queries, &query{ID: one(kind, namespace, ""), purpose: forListing, Selection: kube.Selection{Labels: p.Selector}})
		}
	}
	return queries
}
