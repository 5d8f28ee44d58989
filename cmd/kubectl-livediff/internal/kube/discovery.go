package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Since 1.27 a server describes all its groups in one answer. An older one takes the last type.
const discoveryTypes = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
	"application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json"

// Resource is one version of a kind that a server serves.
type Resource struct {
	Group, APIVersion, Kind, Plural string
	Namespaced                      bool
	// IsStored is false for what a server computes on request, such as metrics and reviews.
	IsStored bool
}

// API is what a server serves.
type API struct {
	// Version is the server's, such as v1.34.3.
	Version string
	Release release.Release
	// Broken holds the groups of which a version cannot be described, as when an aggregated server is down.
	Broken map[string]Denial
	// byKind has each kind's versions, the preferred one first.
	byKind map[object.ID][]Resource
}

// Find returns a kind in this API version or, failing that, in the preferred one.
func (a *API) Find(id object.ID, apiVersion string) (_ Resource, isServed bool) {
	for _, group := range []string{id.Group, id.Stored().Group} {
		if versions := a.byKind[object.ID{Group: group, Kind: id.Kind}]; versions != nil {
			return versions[max(0, slices.IndexFunc(versions, func(r Resource) bool { return r.APIVersion == apiVersion }))], true
		}
	}
	return Resource{}, false
}

// Stored returns the preferred version of each kind that the server stores, in order.
func (a *API) Stored() (resources []Resource) {
	for id, versions := range a.byKind {
		if versions[0].IsStored && id.Group != "events.k8s.io" && id.Group != "extensions" { // other groups have the same objects
			resources = append(resources, versions[0])
		}
	}
	slices.SortFunc(resources, func(a, b Resource) int { return a.ID().Compare(b.ID()) })
	return resources
}

// APIVersions returns each GROUP/VERSION and GROUP/VERSION/KIND, in order.
func (a *API) APIVersions() (names []string) {
	for _, versions := range a.byKind {
		for _, resource := range versions {
			names = append(names, resource.APIVersion, resource.APIVersion+"/"+resource.Kind)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ID returns the group and kind.
func (r Resource) ID() object.ID { return object.ID{Group: r.Group, Kind: r.Kind} }

// groupVersion is what discovery says of one API version.
type groupVersion struct {
	apiVersion string
	resources  []any
	denial     *Denial
}

// Discover asks the server for its version and its kinds.
func (c *Client) Discover(ctx context.Context) (*API, error) {
	info, err := c.get(ctx, c.request("/version")) // alone, so that a credential plugin asks once
	if err != nil {
		return nil, err
	}
	api := &API{Version: tree.GetString(info, "gitVersion"), Broken: map[string]Denial{}, byKind: map[object.ID][]Resource{}}
	if emulated := tree.GetString(info, "emulationMinor"); emulated != "" && emulated != strings.TrimSuffix(tree.GetString(info, "minor"), "+") {
		api.Version = "v1." + emulated + ".0"
	}
	if api.Release, err = release.Parse(api.Version); err != nil || !api.Release.IsKnown() {
		return nil, fmt.Errorf("the server at %s is no Kubernetes from 1.%d on", c.host, release.Oldest)
	}
	var found [2][]groupVersion
	group, ctx := errgroup.WithContext(ctx)
	for i, root := range []string{"/api", "/apis"} {
		group.Go(func() (err error) {
			found[i], err = c.discoverUnder(ctx, root)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, version := range slices.Concat(found[:]...) {
		api.add(version)
	}
	return api, nil
}

func (c *Client) discoverUnder(ctx context.Context, root string) (versions []groupVersion, err error) {
	answer, err := c.get(ctx, c.request(root).SetHeader("Accept", discoveryTypes))
	if err != nil {
		return nil, err
	}
	if answer["kind"] != "APIGroupDiscoveryList" {
		return c.discoverEach(ctx, answer)
	}
	for _, group := range tree.GetList(answer, "items") {
		for _, v := range tree.GetList(group, "versions") {
			version := groupVersion{
				apiVersion: strings.TrimPrefix(tree.GetString(group, "metadata", "name")+"/"+tree.GetString(v, "version"), "/"),
				resources:  tree.GetList(v, "resources"),
			}
			if tree.GetString(v, "freshness") == "Stale" {
				version.denial = &Denial{http.StatusServiceUnavailable}
			}
			versions = append(versions, version)
		}
	}
	return versions, nil
}

// discoverEach asks an older server for each API version that its index names.
func (c *Client) discoverEach(ctx context.Context, index tree.Map) (versions []groupVersion, err error) {
	for _, version := range tree.GetList(index, "versions") {
		versions = append(versions, groupVersion{apiVersion: tree.GetString(version)})
	}
	for _, group := range tree.GetList(index, "groups") {
		for _, version := range tree.GetList(group, "versions") {
			versions = append(versions, groupVersion{apiVersion: tree.GetString(version, "groupVersion")})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for i := range versions {
		group.Go(func() error {
			answer, err := c.get(ctx, c.request(versionPath(versions[i].apiVersion)))
			if denial, ok := errors.AsType[Denial](asDenial(err)); ok {
				versions[i].denial, err = &denial, nil
			}
			for _, r := range tree.GetList(answer, "resources") {
				if name := tree.GetString(r, "name"); !strings.Contains(name, "/") {
					scope := map[bool]string{true: "Namespaced"}[tree.Get(r, "namespaced") == true]
					versions[i].resources = append(versions[i].resources, tree.Map{"resource": name, "responseKind": r, "scope": scope, "verbs": tree.Get(r, "verbs")})
				}
			}
			return err
		})
	}
	return versions, group.Wait()
}

func versionPath(apiVersion string) string {
	if strings.Contains(apiVersion, "/") {
		return "/apis/" + apiVersion
	}
	return "/api/" + apiVersion
}

func (a *API) add(version groupVersion) {
	group, _ := object.SplitAPIVersion(version.apiVersion)
	if version.denial != nil {
		a.Broken[group] = *version.denial
	}
	for _, r := range version.resources {
		resource := Resource{
			Group: group, APIVersion: version.apiVersion, Kind: tree.GetString(r, "responseKind", "kind"), Plural: tree.GetString(r, "resource"),
			Namespaced: tree.GetString(r, "scope") == "Namespaced",
			IsStored:   slices.ContainsFunc(tree.GetList(r, "verbs"), func(verb any) bool { return verb == "watch" }),
		}
		if resource.Kind != "" {
			a.byKind[resource.ID()] = append(a.byKind[resource.ID()], resource)
		}
	}
}
