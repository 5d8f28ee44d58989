// Package fetch decides what a preview needs of a cluster, and makes a dump of it that
// says what was listed, absent or forbidden. It judges nothing.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Dump gathers objects. Make one with [Start], call one method that fills it, and take its [Dump.Set].
type Dump struct {
	client   *kube.Client
	api      *kube.API
	objects  map[object.ID]*object.Object
	purposes map[object.ID]purpose
	// absent holds what was looked for by name in vain, and listed the kinds that were read in full.
	absent, listed map[object.ID]bool
	// failed and unread hold the reasons of [manifest.Coverage]'s fields of these names.
	failed, unread map[object.ID]string
	namespace      string
}

// Start asks a server what it serves.
func Start(ctx context.Context, client *kube.Client) (*Dump, error) {
	api, err := client.Discover(ctx)
	return &Dump{
		client: client, api: api, objects: map[object.ID]*object.Object{}, purposes: map[object.ID]purpose{},
		absent: map[object.ID]bool{}, listed: map[object.ID]bool{}, failed: map[object.ID]string{}, unread: map[object.ID]string{},
	}, err
}

// API returns what the server serves.
func (d *Dump) API() *kube.API { return d.api }

// run answers queries side by side, and adds what they find. Its error is one that ends the dump.
func (d *Dump) run(ctx context.Context, queries ...*query) error {
	batches := map[batch][]*query{}
	for _, q := range queries {
		resource, isServed := d.api.Find(q.ID, q.apiVersion)
		if !isServed {
			if denial, isBroken := d.api.Broken[q.Group]; isBroken {
				q.denial = denial
			}
			continue
		}
		if q.Group = resource.Group; !resource.Namespaced {
			q.Namespace = ""
		}
		switch {
		case d.objects[q.ID] != nil:
			q.found = []*object.Object{d.objects[q.ID]}
		case d.failed[q.ID] != "":
			q.denial = errors.New(d.failed[q.ID])
		case q.Name == "" || (!d.absent[q.ID] && (q.Namespace != "" || !resource.Namespaced)):
			key := batch{resource, q.Selection}
			batches[key] = append(batches[key], q)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for b, queries := range batches {
		group.Go(func() error { return b.answer(ctx, d.client, queries) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, q := range queries {
		d.add(q)
	}
	return nil
}

// add keeps the first copy of an object, which is in its manifest's API version.
func (d *Dump) add(q *query) {
	for _, obj := range q.found {
		d.objects[obj.ID], d.purposes[obj.ID] = cmp.Or(d.objects[obj.ID], obj), max(d.purposes[obj.ID], q.purpose)
	}
	switch {
	case q.denial != nil && q.purpose == forVerdict:
		d.failed[q.ID] = q.denial.Error()
	case q.denial != nil:
		d.unread[q.ID] = q.denial.Error()
	case q.Name != "" && q.found == nil && !q.mayLack:
		d.absent[q.ID] = true
	case q.Name == "" && q.keep == nil && q.Selection == (kube.Selection{}):
		d.listed[q.ID] = true
	}
}

func (d *Dump) serves(id object.ID) bool {
	_, isServed := d.api.Find(id, "")
	return isServed
}

// Set returns the dump, in the order of its objects' IDs.
func (d *Dump) Set() *manifest.Set {
	set, context := &manifest.Set{}, map[object.ID]bool{}
	for _, id := range slices.SortedFunc(maps.Keys(d.objects), object.ID.Compare) {
		root := d.objects[id].Root
		if d.purposes[id] == forKeys && id.IsSecret() {
			root = withoutValues(root)
		}
		if set.Objects = append(set.Objects, &unstructured.Unstructured{Object: root}); d.purposes[id] < forListing {
			context[id] = true
		}
	}
	maps.DeleteFunc(d.listed, func(id object.ID, _ bool) bool { return !d.serves(id) })
	maps.DeleteFunc(d.unread, func(id object.ID, _ string) bool { return d.objects[id] != nil || d.failed[id] != "" })
	set.Coverage = &manifest.Coverage{
		KubeVersion: d.api.Version, Namespace: d.namespace,
		Listed: lookups(d.listed), Absent: lookups(d.absent), Failed: lookups(d.failed), Unread: lookups(d.unread), Context: lookups(context),
	}
	return set
}

// lookups takes a map's values for reasons, if they are text.
func lookups[V bool | string](ids map[object.ID]V) (all []manifest.Lookup) {
	for _, id := range slices.SortedFunc(maps.Keys(ids), object.ID.Compare) {
		reason, _ := any(ids[id]).(string)
		all = append(all, manifest.Lookup{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: id.Name, Reason: reason})
	}
	return all
}

// withoutValues empties the annotations too, since tools keep a copy of the Secret there.
func withoutValues(secret tree.Map) tree.Map {
	for _, path := range []string{"data", "metadata.annotations"} {
		keys := strings.Split(path, ".")
		if values := maps.Clone(tree.GetMap(secret, keys...)); values != nil {
			for key := range values {
				values[key] = ""
			}
			secret = tree.With(secret, values, keys...)
		}
	}
	return secret
}

// named asks for an object that a field names. With no name it would ask for the whole kind.
func named(id object.ID, why purpose) []*query {
	if id.Name == "" {
		return nil
	}
	return []*query{{ID: id, purpose: why}}
}

// listing asks for kinds in a namespace, or in all of them.
func listing(namespace string, why purpose, kinds ...object.ID) (queries []*query) {
	for _, kind := range kinds {
		kind.Namespace = namespace
		queries = append(queries, &query{ID: kind, purpose: why})
	}
	return queries
}

// foundBy returns each object that the queries found, once.
func foundBy(queries []*query) (objects []*object.Object) {
	seen := map[object.ID]bool{}
	for _, q := range queries {
		for _, obj := range q.found {
			if !seen[obj.ID] {
				seen[obj.ID], objects = true, append(objects, obj)
			}
		}
	}
	return objects
}

func kindOf(id object.ID) object.ID { return object.ID{Group: id.Stored().Group, Kind: id.Kind} }
