package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/unknown"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
)

var apiVersionPath, kindPath = paths.Of("apiVersion"), paths.Of("kind")

// isServed reports whether the server may have the manifest's kind and version.
func (w *write) isServed() bool {
	manifest, live := w.request.Manifest, w.request.Live
	group, version := object.SplitAPIVersion(manifest.APIVersion)
	// A server that returned the object in this version serves it.
	proven := live.FromCluster() && live.APIVersion == manifest.APIVersion

	if versions, defined := w.server.Schemas.ServedVersions(group, manifest.Kind); defined {
		if !proven && !slices.Contains(versions, version) {
			w.refuse(apiVersionPath, NotServed, "the CRD does not serve this version: it serves "+cmp.Or(strings.Join(versions, ", "), "none"))
		}
	} else if served, ok := catalog.FindServed(manifest.APIVersion, manifest.Kind); ok {
		if running := w.server.Release; running.IsKnown() && !served.In(running.Minor) {
			w.refuse(apiVersionPath, NotServed, describeUnserved(served, running.Minor))
		}
	} else if !proven {
		w.checkUnknownKind()
	}
	return len(w.response.Refusals) == 0
}

// Removal names the successor of a built-in API version that has been removed, if the
// release is not known. With a release, it is a refusal or nothing.
func (s *Server) Removal(apiVersion, kind string) string {
	// Only alpha and beta versions get removed, and the rest are spared the search.
	if s.Release.IsKnown() || strings.HasSuffix(apiVersion, "v1") {
		return ""
	}
	if served, ok := catalog.FindServed(apiVersion, kind); ok && !served.In(release.Newest) {
		return describeUnserved(served, max(served.Last+1, release.Standard))
	}
	return ""
}

func describeUnserved(served catalog.Served, minor int) string {
	message := fmt.Sprintf("%s %s was removed in Kubernetes 1.%d", served.APIVersion, served.Kind, served.Last+1)
	if minor < served.First {
		message = fmt.Sprintf("%s %s is not served before Kubernetes 1.%d", served.APIVersion, served.Kind, served.First)
	}
	if successor := served.Successor(minor); successor != "" {
		return message + ": use " + successor
	}
	return message + ", and no other version serves the kind"
}

func (w *write) checkUnknownKind() {
	apiVersion, group, kind := w.request.Manifest.APIVersion, w.request.Manifest.Group, w.request.Manifest.Kind
	meantVersion, meantKind := unknown.Kind(apiVersion, kind, w.server.Release.OrStandard())
	meantGroup, _ := object.SplitAPIVersion(meantVersion)
	path, advice := kindPath, ""
	switch {
	case meantKind == kind:
		path, advice = apiVersionPath, ": did you mean "+meantVersion+"?"
	case meantVersion == apiVersion:
		advice = ": did you mean " + meantKind + "?"
	case meantKind != "":
		advice = ": did you mean " + meantKind + " in " + meantVersion + "?"
	}
	isBuiltin := slices.ContainsFunc(catalog.AllServed(), func(served catalog.Served) bool {
		servedGroup, _ := object.SplitAPIVersion(served.APIVersion)
		return servedGroup == group
	})
	// A CRD's group has a dot, so none can define a Deployment in "app".
	mistyped := !strings.Contains(group, ".") && meantKind == kind
	if (isBuiltin || mistyped) && w.server.Release.Minor <= release.Newest {
		w.refuse(path, UnknownKind, fmt.Sprintf("Kubernetes has no kind %s in %s%s", kind, apiVersion, advice))
		return
	}
	if meantKind != kind || validate.Nearest(group, []string{meantGroup}) == "" {
		advice = ""
	}
	// An update has the warning no-schema already.
	if w.old() == nil {
		w.skip(nil, fmt.Sprintf("no CRD for %s %s is at hand, so only its metadata is checked%s", apiVersion, kind, advice))
	}
}
