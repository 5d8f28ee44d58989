package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/unknown"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
)

// parseRelease returns the minor version in Options.KubeVersion, or 0 for none.
func parseRelease(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() != 1 || parsed.Minor() < catalog.OldestRelease || parsed.Minor() > 1000 {
		return 0, fmt.Errorf("bad Kubernetes version %q: use one from 1.%d on, such as 1.34 or v1.34.3", text, catalog.OldestRelease)
	}
	return int(parsed.Minor()), nil //nolint:gosec // it is at most 1000
}

var apiVersionPath, kindPath = paths.Of("apiVersion"), paths.Of("kind")

// warnOfRemoval names the successor of a removed API version, if the release is
// not known. With a release, it is a refusal or nothing.
func (p *pair) warnOfRemoval(warn *warnings) {
	// Only alpha and beta versions get removed, and the rest are spared the search.
	if p.differ.release != 0 || !p.kind.Builtin || p.desiredSource == nil || strings.HasSuffix(p.Desired.APIVersion, "v1") {
		return
	}
	if served, ok := catalog.FindServed(p.Desired.APIVersion, p.Kind); ok && !served.In(catalog.NewestRelease) {
		warn.add(WarnRemovedAPI, apiVersionPath, describeUnserved(served, max(served.Last+1, usualRelease)))
	}
}

// usualRelease is the one whose API versions are suggested if no release is given.
const usualRelease = 34

func describeUnserved(served catalog.Served, release int) string {
	message := fmt.Sprintf("%s %s was removed in Kubernetes 1.%d", served.APIVersion, served.Kind, served.Last+1)
	if release < served.First {
		message = fmt.Sprintf("%s %s is not served before Kubernetes 1.%d", served.APIVersion, served.Kind, served.First)
	}
	if successor := served.Successor(release); successor != "" {
		return message + ": use " + successor
	}
	return message + ", and no other version serves the kind"
}

// checkServed reports whether the server may have the manifest's kind and version.
func (r *review) checkServed() bool {
	before := len(r.refusals)
	apiVersion, release := r.Desired.APIVersion, r.differ.release
	group, name := object.SplitAPIVersion(apiVersion)
	// A server that returned the object in this version serves it.
	proven := r.Live.FromCluster() && r.Live.APIVersion == apiVersion

	if versions, defined := r.differ.schemas.ServedVersions(group, r.Kind); defined {
		if !proven && !slices.Contains(versions, name) {
			r.refuseNamed(apiVersionPath, RefusedNotServed, "the CRD does not serve this version: it serves "+cmp.Or(strings.Join(versions, ", "), "none"))
		}
	} else if served, ok := catalog.FindServed(apiVersion, r.Kind); ok {
		if release != 0 && !served.In(release) {
			r.refuseNamed(apiVersionPath, RefusedNotServed, describeUnserved(served, release))
		}
	} else if !proven {
		r.checkUnknownKind()
	}
	return len(r.refusals) == before
}

func (r *review) checkUnknownKind() {
	apiVersion, release := r.Desired.APIVersion, r.differ.release
	group, _ := object.SplitAPIVersion(apiVersion)
	meantVersion, meantKind := unknown.Kind(apiVersion, r.Kind, cmp.Or(release, usualRelease))
	meantGroup, _ := object.SplitAPIVersion(meantVersion)
	path, advice := kindPath, ""
	switch {
	case meantKind == r.Kind:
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
	mistyped := !strings.Contains(group, ".") && meantKind == r.Kind
	if (isBuiltin || mistyped) && release <= catalog.NewestRelease {
		r.refuseNamed(path, RefusedUnknownKind, fmt.Sprintf("Kubernetes has no kind %s in %s%s", r.Kind, apiVersion, advice))
		return
	}
	if meantKind != r.Kind || validate.Nearest(group, []string{meantGroup}) == "" {
		advice = ""
	}
	// An update has the warning no-schema already.
	if r.liveSource == nil {
		r.unchecked.add(WarnUnchecked, nil, fmt.Sprintf("no CRD for %s %s is at hand, so only its metadata is checked%s", apiVersion, r.Kind, advice))
	}
}
