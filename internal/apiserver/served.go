package apiserver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/gated"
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
	proven := w.server.hasServed(manifest.Object, &live.Object)

	if versions, defined := w.server.Schemas.ServedVersions(group, manifest.Kind); defined {
		if !proven && !slices.Contains(versions, version) {
			w.refuse(apiVersionPath, NotServed, "the CRD does not serve this version: it serves "+cmp.Or(strings.Join(versions, ", "), "none"))
		}
	} else if served, ok := catalog.FindServed(manifest.APIVersion, manifest.Kind); ok {
		if running := w.server.Release; running.IsKnown() && !served.In(running.Minor) {
			w.refuse(apiVersionPath, NotServed, describeUnserved(served, running.Minor))
		} else if !running.IsKnown() && !proven && served.IsRemovedIn(running) {
			w.refuse(apiVersionPath, NotServed, describeUnserved(served, release.Standard)+"; if your cluster is older, give its version")
		} else if !proven {
			w.checkKindsGate()
		}
	} else if !proven {
		w.checkUnknownKind()
	}
	return len(w.response.Refusals) == 0
}

// checkKindsGate does not refuse for a gate's default, since providers turn on the APIs that they offer.
func (w *write) checkKindsGate() {
	switch running, gate := w.server.Release, gated.GateOf(w.request.Manifest.Group, w.request.Manifest.Kind); {
	case gate == nil:
	case running.TurnsOff(gate):
		w.refuse(kindPath, NotServed, "the server does not serve this kind, since the feature gate "+gate.Name+" is off")
	case running.Lacks(gate):
		w.skip(kindPath, fmt.Sprintf("Kubernetes 1.%d serves this kind only if the feature gate %s has been turned on", running.Minor, gate.Name))
	}
}

// hasServed reports whether the server has returned an object of the manifest's kind and version.
func (s *Server) hasServed(manifest, live *object.Object) bool {
	return (live.FromCluster() && live.APIVersion == manifest.APIVersion) || (s.Seen != nil && s.Seen()[manifest.APIVersion+"/"+manifest.Kind])
}

// HasRemoved reports whether a built-in API version is past its last release. A server
// whose release is not known is taken to be a recent one.
func (s *Server) HasRemoved(apiVersion, kind string) bool {
	served, isBuiltin := catalog.FindServed(apiVersion, kind)
	return isBuiltin && served.IsRemovedIn(s.Release)
}

// Removal names the successor of a built-in API version that later releases lack, if the
// release is not known and the server may still have it. Otherwise it is a refusal or nothing.
func (s *Server) Removal(manifest, live *object.Object) string {
	// Only alpha and beta versions get removed, and the rest are spared the search.
	if s.Release.IsKnown() || strings.HasSuffix(manifest.APIVersion, "v1") {
		return ""
	}
	served, ok := catalog.FindServed(manifest.APIVersion, manifest.Kind)
	if ok && !served.In(release.Newest) && (!served.IsRemovedIn(s.Release) || s.hasServed(manifest, live)) {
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
	mistyped := meantKind == kind && unknown.IsMistakeFor(group, meantGroup)
	if (isBuiltin || mistyped) && !w.server.Release.IsPastNewest() {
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
