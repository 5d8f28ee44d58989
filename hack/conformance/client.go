package main

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/resource"
	"k8s.io/client-go/rest"
)

const namespace = "shop"

// client reads and writes the objects of one kind in one API version. Whatever
// it sends is confined first, in place.
type client struct {
	rest    *rest.RESTClient
	mapping *meta.RESTMapping
	kubectl *kubectl
}

func newClient(config *rest.Config, mapping *meta.RESTMapping, k *kubectl) (*client, error) {
	config = rest.CopyConfig(config)
	config.ContentConfig = resource.UnstructuredPlusDefaultContentConfig()
	version := mapping.GroupVersionKind.GroupVersion()
	config.GroupVersion, config.APIPath = &version, "/apis"
	if version.Group == "" {
		config.APIPath = "/api"
	}
	restClient, err := rest.RESTClientFor(config)
	return &client{restClient, mapping, k}, err
}

func (c *client) namespaced() bool { return c.mapping.Scope.Name() == meta.RESTScopeNameNamespace }

func nameOf(obj object) string { return get[string](obj, "metadata", "name") }

// write says who writes, and how.
type write struct {
	manager string
	dryRun  bool
	force   bool // takes fields from other managers
	strict  bool // refuses unknown fields, as kubectl asks
}

func (c *client) in(request *rest.Request) *rest.Request {
	return request.NamespaceIfScoped(namespace, c.namespaced()).Resource(c.mapping.Resource.Resource)
}

func (c *client) send(ctx context.Context, request *rest.Request, obj object, w write) (object, error) {
	confine(obj)
	if w.dryRun {
		request.Param("dryRun", "All")
	}
	if w.force {
		request.Param("force", "true")
	}
	if w.strict {
		request.Param("fieldValidation", "Strict")
	}
	return answer(c.in(request).Param("fieldManager", w.manager).Body(encode(obj)).Do(ctx))
}

func answer(result rest.Result) (object, error) {
	if err := result.Error(); err != nil {
		return nil, err
	}
	text, err := result.Raw()
	if err != nil {
		return nil, err
	}
	return decode(text)
}

func (c *client) get(ctx context.Context, name string) (object, error) {
	return answer(c.in(c.rest.Get()).Name(name).Do(ctx))
}

func (c *client) create(ctx context.Context, obj object, w write) (object, error) {
	return c.send(ctx, c.rest.Post(), obj, w)
}

func (c *client) update(ctx context.Context, obj object, w write) (object, error) {
	return c.send(ctx, c.rest.Put().Name(nameOf(obj)), obj, w)
}

func (c *client) applyServerSide(ctx context.Context, obj object, w write) (object, error) {
	return c.send(ctx, c.rest.Patch(types.ApplyPatchType).Name(nameOf(obj)), obj, w)
}

func (c *client) setStatus(ctx context.Context, name string, status any) (object, error) {
	request := c.rest.Patch(types.MergePatchType).Name(name).SubResource("status")
	return c.send(ctx, request, object{"status": status}, write{manager: "controller"})
}

// delete also lifts the finalizers, since no controller runs that would.
func (c *client) delete(ctx context.Context, name string) error {
	left, err := answer(c.in(c.rest.Delete()).Name(name).Param("gracePeriodSeconds", "0").Do(ctx))
	if err == nil && get[[]any](left, "metadata", "finalizers") != nil {
		patch := object{"metadata": object{"finalizers": nil}}
		_, err = c.send(ctx, c.rest.Patch(types.MergePatchType).Name(name), patch, write{manager: "controller"})
	}
	// A conflict means that the server is already deleting it.
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting %s: %w", name, err)
	}
	return nil
}
