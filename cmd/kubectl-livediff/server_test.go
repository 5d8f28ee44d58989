package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// served lists the fake server's kinds by API version. A * marks a cluster-scoped one.
var served = map[string]string{
	"v1":                             "ConfigMap Secret Service ServiceAccount Pod Event LimitRange ResourceQuota *Namespace *Node",
	"apps/v1":                        "Deployment StatefulSet",
	"apiextensions.k8s.io/v1":        "*CustomResourceDefinition",
	"argoproj.io/v1alpha1":           "Application",
	"external-secrets.io/v1":         "ExternalSecret",
	"helm.toolkit.fluxcd.io/v2":      "HelmRelease",
	"kustomize.toolkit.fluxcd.io/v1": "Kustomization",
	"networking.k8s.io/v1":           "Ingress *IngressClass",
	"storage.k8s.io/v1":              "*StorageClass",
	"example.com/v1":                 "Widget",
}

// fakeServer answers GET requests as an API server does, in pages of 30 at most.
// hack/plugin runs the plugin against a real one.
type fakeServer struct {
	objects []*unstructured.Unstructured
	options []string
	log     string
	mutex   sync.Mutex
}

// serve FILE OPTION... starts a server with the objects of a file, and makes it the cluster, with the namespace shop.
// It logs each request to requests.log. The options are legacy (no aggregated discovery), closed, hang, down=GROUP,
// and CODE=VERB:PLURAL for an answer such as 403.
func serve(ts *testscript.TestScript, _ bool, args []string) {
	set, err := manifest.Load(manifest.Options{AllowEmpty: true}, ts.MkAbs(args[0]))
	ts.Check(err)
	for i, obj := range set.Objects {
		obj.Object = tree.With(tree.With(obj.Object, fmt.Sprint("uid-", i), "metadata", "uid"), "1", "metadata", "resourceVersion")
	}
	fake := &fakeServer{objects: set.Objects, options: args[1:], log: ts.MkAbs("requests.log")}
	ts.Check(os.WriteFile(fake.log, nil, 0o600))
	server := httptest.NewServer(fake)
	if ts.Defer(server.Close); fake.has("closed") {
		server.Close()
	}
	ts.Setenv("KUBECONFIG", ts.MkAbs("kubeconfig"))
	ts.Check(os.WriteFile(ts.MkAbs("kubeconfig"), fmt.Appendf(nil, `{"current-context": "a", "clusters": [{"name": "a", "cluster": {"server": %q}}],
		"contexts": [{"name": "a", "context": {"cluster": "a", "namespace": "shop"}}, {"name": "b", "context": {"cluster": "a", "namespace": "other"}},
		{"name": "c", "context": {"cluster": "a"}}]}`, server.URL), 0o600))
}

func (s *fakeServer) has(option string) bool { return slices.Contains(s.options, option) }

func (s *fakeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mutex.Lock()
	earlier, _ := os.ReadFile(s.log)
	_ = os.WriteFile(s.log, fmt.Appendln(earlier, r.Method, r.URL.Path, r.URL.Query()), 0o600)
	s.mutex.Unlock()
	if s.has("hang") {
		<-r.Context().Done()
		return
	}
	answer, code := s.answer(r)
	if code != http.StatusOK {
		answer = tree.Map{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "message": "the server's own words"}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *fakeServer) answer(r *http.Request) (tree.Map, int) {
	switch r.URL.Path {
	case "/version":
		return tree.Map{"gitVersion": "v1.34.3-vendor.1"}, http.StatusOK
	case "/api", "/apis":
		return s.index(r.URL.Path == "/api"), http.StatusOK
	}
	for apiVersion := range served {
		rest, found := strings.CutPrefix(r.URL.Path, map[bool]string{true: "/api/", false: "/apis/"}[apiVersion == "v1"]+apiVersion)
		group, _ := object.SplitAPIVersion(apiVersion)
		switch {
		case !found:
		case s.has("down=" + group):
			return nil, http.StatusServiceUnavailable
		case rest == "":
			return tree.Map{"resources": resourcesOf(apiVersion)}, http.StatusOK
		default:
			return s.read(r, apiVersion, strings.Split(rest[1:], "/"))
		}
	}
	return nil, http.StatusNotFound
}

func pluralOf(kind string) string { return new(catalog.Kind).Resource(kind) }

// resourcesOf has the fields of both forms of discovery.
func resourcesOf(apiVersion string) (resources []any) {
	for name := range strings.FieldsSeq(served[apiVersion]) {
		kind, isGlobal := strings.CutPrefix(name, "*")
		resources = append(resources, tree.Map{
			"name": pluralOf(kind), "kind": kind, "namespaced": !isGlobal, "verbs": []string{"get", "list", "watch"},
			"resource": pluralOf(kind), "responseKind": tree.Map{"kind": kind}, "scope": map[bool]string{true: "Cluster", false: "Namespaced"}[isGlobal],
		})
	}
	return resources
}

func (s *fakeServer) index(isCore bool) tree.Map {
	var items, groups []any
	for apiVersion := range served {
		group, version := object.SplitAPIVersion(apiVersion)
		if isCore != (group == "") {
			continue
		}
		described := tree.Map{"version": version, "resources": resourcesOf(apiVersion)}
		if s.has("down=" + group) {
			described = tree.Map{"version": version, "freshness": "Stale"}
		}
		items = append(items, tree.Map{"metadata": tree.Map{"name": group}, "versions": []any{described}})
		groups = append(groups, tree.Map{"versions": []any{tree.Map{"groupVersion": apiVersion}}})
	}
	switch {
	case !s.has("legacy"):
		return tree.Map{"kind": "APIGroupDiscoveryList", "items": items}
	case isCore:
		return tree.Map{"versions": []string{"v1"}}
	}
	return tree.Map{"groups": groups}
}

func (s *fakeServer) read(r *http.Request, apiVersion string, segments []string) (tree.Map, int) {
	var namespace string
	if len(segments) > 2 {
		namespace, segments = segments[1], segments[2:]
	}
	verb := map[bool]string{true: "list", false: "get"}[len(segments) == 1]
	for _, code := range []int{401, 403, 500} {
		if s.has(fmt.Sprintf("%d=%s:%s", code, verb, segments[0])) {
			return nil, code
		}
	}
	query := r.URL.Query()
	byLabel, err := labels.Parse(query.Get("labelSelector"))
	if err != nil {
		return nil, http.StatusBadRequest
	}
	var items []any
	for _, obj := range s.objects {
		if obj.GetAPIVersion() != apiVersion || pluralOf(obj.GetKind()) != segments[0] || cmp.Or(namespace, obj.GetNamespace()) != obj.GetNamespace() {
			continue
		}
		if verb == "get" && obj.GetName() == segments[1] {
			return obj.Object, http.StatusOK
		}
		if byLabel.Matches(labels.Set(obj.GetLabels())) && fields.ParseSelectorOrDie(query.Get("fieldSelector")).Matches(fields.Set{"metadata.name": obj.GetName()}) {
			items = append(items, tree.Without(tree.Without(obj.Object, "kind"), "apiVersion"))
		}
	}
	if verb == "get" {
		return nil, http.StatusNotFound
	}
	start, _ := strconv.Atoi(query.Get("continue"))
	limit, _ := strconv.Atoi(query.Get("limit"))
	if end := start + min(limit, 30); end < len(items) {
		return tree.Map{"items": items[start:end], "metadata": tree.Map{"continue": strconv.Itoa(end)}}, http.StatusOK
	}
	return tree.Map{"items": items[start:]}, http.StatusOK
}
