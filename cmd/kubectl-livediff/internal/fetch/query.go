package fetch

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/livediff/livediff/cmd/kubectl-livediff/internal/kube"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// purpose is why an object is fetched. Of several, the greatest counts.
type purpose int

const (
	// forKeys is for an object of which others need only that it exists. A Secret loses its values.
	forKeys purpose = iota
	// forContext is for a guard, a record or a setting.
	forContext
	// forListing is for an object that may get a verdict with no manifest, as one that is pruned does.
	forListing
	// forVerdict is for an object that is Unknown unless it can be read.
	forVerdict
)

// query asks for one object or, with no name, for a kind in a namespace or in all of them.
type query struct {
	object.ID
	// apiVersion is the preferred one if it is empty, or not served.
	apiVersion string
	purpose    purpose
	kube.Selection
	// keep, unless nil, picks the objects of a list that go into the dump.
	keep func(*object.Object) bool
	// mayLack says that nothing follows if the object is absent, as the CRD of an aggregated kind is.
	mayLack bool

	// found and denial are the answer. A kind that is not served has neither.
	found  []*object.Object
	denial error
}

// One list takes the place of several requests, from minBatch on. It is given up once it has
// brought more objects than are worth the requests that it saves.
const (
	minBatch          = 4
	objectsPerName    = 5
	objectsPerListing = 25
)

// batch is the queries that one list could answer.
type batch struct {
	kube.Resource
	kube.Selection
}

// answer fills in queries, whose namespaces fit the kind's scope, in as few requests as it may.
func (b batch) answer(ctx context.Context, client *kube.Client, queries []*query) error {
	byNamespace := groupBy(queries, func(q *query) string { return q.Namespace })
	if len(byNamespace) >= minBatch && byNamespace[""] == nil && b.listsForNames() {
		if isAnswered, err := b.answerByList(ctx, client, "", queries, worth(queries)); isAnswered || isFatal(err) {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for namespace, queries := range byNamespace {
		group.Go(func() error { return b.answerIn(ctx, client, namespace, queries) })
	}
	return group.Wait()
}

// listsForNames is false for Secrets, of which none is read without need, and for CRDs, which are large.
func (b batch) listsForNames() bool { return !b.ID().IsSecret() && b.Kind != catalog.CRDKind }

func worth(queries []*query) (objects int) {
	for id := range groupBy(queries, func(q *query) object.ID { return q.ID }) {
		if objects += objectsPerName; id.Name == "" {
			objects += objectsPerListing
		}
	}
	return objects
}

func (b batch) answerIn(ctx context.Context, client *kube.Client, namespace string, queries []*query) error {
	byName := groupBy(queries, func(q *query) string { return q.Name })
	if listings := byName[""]; listings != nil || (len(byName) >= minBatch && b.listsForNames()) {
		most := 0
		if listings == nil {
			most = worth(queries)
		}
		isAnswered, err := b.answerByList(ctx, client, namespace, queries, most)
		if isAnswered || isFatal(err) {
			return err
		}
		for _, q := range listings {
			q.denial = err
		}
		delete(byName, "") // a role may allow get, and not list
	}
	group, ctx := errgroup.WithContext(ctx)
	for name, queries := range byName {
		group.Go(func() error {
			root, err := client.Get(ctx, b.Resource, namespace, name)
			if isFatal(err) {
				return err
			}
			found := envelopes(root)
			for _, q := range queries {
				q.found, q.denial = found, err
			}
			return nil
		})
	}
	return group.Wait()
}

func (b batch) answerByList(ctx context.Context, client *kube.Client, namespace string, queries []*query, most int) (isAnswered bool, err error) {
	roots, isWhole, err := client.List(ctx, b.Resource, namespace, b.Selection, most)
	if !isWhole {
		return false, err
	}
	objects := envelopes(roots...)
	byID := groupBy(objects, func(obj *object.Object) object.ID { return obj.ID })
	for _, q := range queries {
		if q.found = byID[q.ID]; q.Name == "" {
			q.found = slices.DeleteFunc(slices.Clone(objects), func(obj *object.Object) bool {
				return (q.Namespace != "" && obj.Namespace != q.Namespace) || (q.keep != nil && !q.keep(obj))
			})
		}
	}
	return true, nil
}

func isFatal(err error) bool {
	_, isDenial := errors.AsType[kube.Denial](err)
	return err != nil && !isDenial
}

// envelopes keeps a malformed object, of which the comparison tells.
func envelopes(roots ...tree.Map) (objects []*object.Object) {
	for _, root := range roots {
		if root != nil {
			obj, _ := object.Read(root)
			obj.Root = root
			objects = append(objects, &obj)
		}
	}
	return objects
}

func groupBy[T any, K comparable](items []T, key func(T) K) map[K][]T {
	groups := map[K][]T{}
	for _, item := range items {
		groups[key(item)] = append(groups[key(item)], item)
	}
	return groups
}
