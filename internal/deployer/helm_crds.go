package deployer

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// A chart's crds folder is no part of its release. Helm sends it before an install, with
// no marks, and never on an upgrade. helm-controller has a policy for it.

func isInCRDsFolder(manifest *object.Object) bool {
	return manifest.Chart != nil && manifest.Chart.IsInCRDsFolder()
}

func hasSource(manifest *object.Object) bool {
	return manifest.Chart != nil && manifest.Chart.Path != ""
}

// isUnmarkedCRD detects a CRD that may come from a chart's crds folder.
func isUnmarkedCRD(live *object.Object) bool { return isCRD(live) && ReleaseOf(live).Name == "" }

// templatesOf returns the manifests of an object that are part of the release.
func (u *helmUpgrade) templatesOf(manifest *object.Object) (templates []*object.Object) {
	for _, other := range u.byID[u.place(manifest)] {
		if !isInCRDsFolder(other) && !hookOf(other).isHook {
			templates = append(templates, other)
		}
	}
	return templates
}

// isFromCRDsFolder goes by the Source line or, without one, by what Helm left on the live CRD.
func (e *Evidence) isFromCRDsFolder(p *Plan) bool {
	if hasSource(e.Desired) || e.Renders || e.Live.Root == nil || e.released != nil {
		return isInCRDsFolder(e.Desired) && len(e.upgrade.templatesOf(e.Desired)) == 0
	}
	return isUnmarkedCRD(e.Live) && !hookOf(e.Desired).isHook &&
		slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return entry.Manager == p.Manager })
}

func (e *Evidence) planCRDsFolder(p *Plan) {
	u, exists := e.upgrade, e.Live.Root != nil
	p.helm.isUnmarked, p.helm.isPrepared, p.helm.common = true, true, nil
	switch {
	case e.dropsFromRelease(e.Live):
		p.delete("its manifest has moved to the chart's crds folder, which is no part of the release, so the upgrade deletes it")
	case e.Renders || e.Alone:
	case u.flux == nil && !u.installs:
		p.Skip, p.IsUnsent = "it is in the chart's crds folder, which Helm installs once and never upgrades", true
	case u.flux != nil && (u.flux.crds == "Skip" || !isCRD(e.Desired)):
		p.Skip, p.IsUnsent = "it is in the chart's crds folder, and helm-controller skips it", true
	case !exists || p.Mode == ServerSide: // an apply cannot tell that the object exists
	case u.flux != nil && u.flux.crds == "CreateReplace":
		p.Mode = Put
	case u.flux != nil && u.flux.helmRelease == nil:
		p.Skip = "it is in the chart's crds folder, and the dump lacks the HelmRelease that says whether that is upgraded"
	default:
		p.Skip, p.IsUnsent = "it is in the chart's crds folder, and it exists, so Helm leaves it", true
	}
}

// resolveKind says when Helm looks up a custom kind: before it sends anything but the crds folder.
func (e *Evidence) resolveKind(p *Plan) {
	u := e.upgrade
	if u.cluster == nil {
		return
	}
	kind := kindOf(e.Desired)
	crd, served := u.cluster.crds[kind], u.cluster.served[kind]
	// An object shows that its CRD exists, although the dump may lack that.
	p.helm.resolvesFirst = len(served) == 0 && (u.installs || u.release != &noRelease)
	if crd == nil || slices.Contains(served, e.Desired.APIVersion) || serves(crd, e.Desired.APIVersion) {
		return
	}
	if next := u.templatesOf(crd); len(next) > 0 && serves(next[0], e.Desired.APIVersion) && (hasSource(next[0]) || !isUnmarkedCRD(crd)) {
		p.refuseAt(paths.Of("apiVersion"), apiserver.NotServed,
			"the cluster's CRD does not serve this version yet, and Helm looks up all kinds before it sends any: upgrade the CRD first")
	}
}

func serves(crd *object.Object, apiVersion string) bool {
	_, version := object.SplitAPIVersion(apiVersion)
	versions := tree.GetList(crd.Root, "spec", "versions")
	return len(versions) == 0 || slices.ContainsFunc(versions, func(v any) bool {
		return tree.GetString(v, "name") == version && tree.Get(v, "served") != false
	})
}

// mayBeInCRDsFolder is for a CRD in a render that has lost its Source lines.
func (e *Evidence) mayBeInCRDsFolder() bool {
	return isCRD(e.Desired) && !hasSource(e.Desired) && e.released == nil && (e.Live.Root == nil || isUnmarkedCRD(e.Live))
}
