package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/livediff/livediff/hack/internal/testserver"
)

// kind is one kind in one API version.
type kind struct {
	id string // as in apps/v1/Deployment
	*client
}

// storedKinds lists the kinds whose objects the server keeps, in every version.
func storedKinds(servers *testserver.Server, client *discovery.DiscoveryClient, k *kubectl) ([]kind, error) {
	_, lists, err := client.ServerGroupsAndResources()
	if err != nil {
		return nil, fmt.Errorf("discovery: %w", err)
	}
	var kinds []kind
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, r := range list.APIResources {
			if strings.Contains(r.Name, "/") || !slices.Contains(r.Verbs, "create") || !slices.Contains(r.Verbs, "get") {
				continue
			}
			mapping := &meta.RESTMapping{Resource: version.WithResource(r.Name), GroupVersionKind: version.WithKind(r.Kind), Scope: meta.RESTScopeRoot}
			if r.Namespaced {
				mapping.Scope = meta.RESTScopeNamespace
			}
			c, err := newClient(servers.Config, mapping, k)
			if err != nil {
				return nil, err
			}
			kinds = append(kinds, kind{list.GroupVersion + "/" + r.Kind, c})
		}
	}
	slices.SortFunc(kinds, func(a, b kind) int { return strings.Compare(a.id, b.id) })
	return kinds, nil
}

// lane names the kinds that must not run at once, because they share storage
// or because admission or allocation for one reads the other.
func (k kind) lane() string {
	switch name := k.mapping.Resource.Resource; name {
	case "priorityclasses":
		return "pods"
	case "ipaddresses", "servicecidrs":
		return "services"
	default:
		return name
	}
}

func (k kind) gvk() schema.GroupVersionKind {
	i := strings.LastIndex(k.id, "/")
	return schema.FromAPIVersionAndKind(k.id[:i], k.id[i+1:])
}

// schemaReader reads each OpenAPI document once.
type schemaReader struct {
	documents map[string]object
	// fetch gets a document that is not yet in documents. It is nil in a replay.
	fetch  func(address string) (object, error)
	shapes map[string]*shapes
}

// fetchOpenAPI keeps only a document's definitions, and has none if the server does
// not serve the address.
func fetchOpenAPI(ctx context.Context, client *discovery.DiscoveryClient, address string) (object, error) {
	document, err := answer(client.RESTClient().Get().AbsPath(address).SetHeader("Accept", "application/json").Do(ctx))
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	delete(document, "paths")
	return document, nil
}

func (r *schemaReader) document(address string) (_ *shapes, err error) {
	if r.shapes[address] == nil {
		if r.fetch != nil {
			if r.documents[address], err = r.fetch(address); err != nil {
				return nil, err
			}
		}
		r.shapes[address] = newShapes(r.documents[address])
	}
	return r.shapes[address], nil
}

func (r *schemaReader) builtin(gvk schema.GroupVersionKind) (*shape, error) {
	version3 := "/openapi/v3/apis/" + gvk.GroupVersion().String()
	if gvk.Group == "" {
		version3 = "/openapi/v3/api/" + gvk.Version
	}
	for _, address := range []string{version3, "/openapi/v2"} {
		document, err := r.document(address)
		if err != nil {
			return nil, err
		}
		if root := document.ofKind(gvk.Group, gvk.Version, gvk.Kind); root != nil {
			return root, nil
		}
	}
	return nil, fmt.Errorf("the server's OpenAPI does not describe %v", gvk)
}

// custom reads the CRD itself, since old servers publish only a part of it.
func (r *schemaReader) custom(crd any) (*shape, error) {
	document, err := r.document("/openapi/v2")
	if err != nil {
		return nil, err
	}
	root := document.inline(get[string](crd, "spec", "names", "kind"), get[object](crd, "spec", "versions", 0, "schema", "openAPIV3Schema"))
	document.addObjectFields(root)
	return root, nil
}
