package deployer

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Flux's helm-controller is Helm with two more labels. It forces conflicts, and its
// HelmRelease takes the place of Helm's flags.
const (
	helmController     = "helm-controller"
	helmReleaseGroup   = "helm.toolkit.fluxcd.io"
	helmReleaseLabel   = helmReleaseGroup + "/name"
	helmNamespaceLabel = helmReleaseGroup + "/namespace"
)

// helmControllerSettings is what a HelmRelease says of its next install or upgrade.
type helmControllerSettings struct {
	// origin names the HelmRelease. helmRelease is nil if the dump lacks it.
	origin      Owner
	helmRelease *object.Object
	flags       HelmFlags
	// mode is 0 unless the HelmRelease chooses one.
	mode Mode
	// crds is the policy for the crds folder. The default is Create.
	crds   string
	common commonMetadata
	// pause says why Flux does not reconcile it, if it does not.
	pause        string
	overlay      overlay
	postRendered map[object.ID]postRendered
	// err names a setting that is malformed. The default stands in for it.
	err error
}

// findHelmController returns nil unless a HelmRelease, the labels of its objects or the
// caller show that helm-controller deploys the release.
func findHelmController(u *helmUpgrade) *helmControllerSettings {
	var origin Owner
	for _, live := range u.cluster.Live {
		if live.Group == helmReleaseGroup && live.Kind == "HelmRelease" && manages(live, u.Owner) {
			return readHelmRelease(live, u.installs)
		}
		if origin.Name == "" && label(live, helmReleaseLabel) != "" && belongsTo(live, u.Owner) {
			origin = originOf(live)
		}
	}
	if origin.Name == "" && u.cluster.Manager != helmController {
		return nil
	}
	return &helmControllerSettings{origin: origin, flags: HelmFlags{TakeOwnership: true}}
}

func originOf(live *object.Object) Owner {
	return Owner{Namespace: label(live, helmNamespaceLabel), Name: label(live, helmReleaseLabel)}
}

// manages reports whether a HelmRelease deploys a release of this cluster.
func manages(helmRelease *object.Object, release Owner) bool {
	spec := helmRelease.Root["spec"]
	name, target := tree.GetString(spec, "releaseName"), tree.GetString(spec, "targetNamespace")
	if name == "" {
		name = strings.TrimPrefix(target+"-"+helmRelease.Name, "-")
	}
	if len(name) > 53 { // Helm's limit
		name = fmt.Sprintf("%s-%.6x", name[:40], sha256.Sum256([]byte(name)))
	}
	return name == release.Name && tree.Get(spec, "kubeConfig") == nil &&
		(release.Namespace == "" || release.Namespace == cmp.Or(target, helmRelease.Namespace))
}

func readHelmRelease(helmRelease *object.Object, installs bool) *helmControllerSettings {
	s := &helmControllerSettings{origin: Owner{helmRelease.Namespace, helmRelease.Name}, helmRelease: helmRelease, postRendered: map[object.ID]postRendered{}}
	spec := fieldOf(helmRelease, "spec", &s.err)
	action := spec.at(map[bool]string{true: "install", false: "upgrade"}[installs])
	isOn := func(key string) bool { return valueOf[bool](action.at(key)) }
	s.flags = HelmFlags{TakeOwnership: !isOn("disableTakeOwnership"), ForceReplace: isOn("force"), NoHooks: isOn("disableHooks"), CreateNamespace: isOn("createNamespace")}
	s.crds = action.at("crds").choice("Skip", "Create", "CreateReplace")
	if method := action.at("serverSideApply"); !installs {
		s.mode = map[string]Mode{"enabled": ServerSide, "disabled": ClientSide}[method.choice("auto", "enabled", "disabled")]
	} else if method.value != nil { // the default varies with Flux's version
		s.mode = map[bool]Mode{true: ServerSide, false: ClientSide}[valueOf[bool](method)]
	}
	s.common = spec.at("commonMetadata").metadata()
	s.pause = whyPaused(helmRelease, spec)
	for _, renderer := range spec.at("postRenderers").items() {
		s.overlay = append(s.overlay, readOverlay(renderer.at("kustomize"))...)
	}
	return s
}

// postRender replaces a template by what the HelmRelease's post-renderers make of it. One
// that has helm-controller's labels has been through them.
func (s *helmControllerSettings) postRender(manifest *object.Object, schemas *catalog.Set) {
	if s == nil || s.overlay == nil || hookOf(manifest).isHook || isInCRDsFolder(manifest) || originOf(manifest).Name != "" {
		return
	}
	checked, err := canon.Check(manifest.Root, catalog.Unknown)
	if err != nil {
		return // the comparison reports it
	}
	root, failure := s.overlay.apply(checked.Map(), schemas)
	if next, err := object.Read(root); err == nil {
		next.Chart, next.Built = manifest.Chart, &object.Built{}
		*manifest = next
	}
	s.postRendered[manifest.ID] = postRendered{root == nil, failure}
}

type postRendered struct {
	isDropped bool
	failure   string
}

// plan completes the plan for a template of the release, of which the last revision may have the object.
func (s *helmControllerSettings) plan(e *Evidence, p *Plan) {
	switch outcome := s.postRendered[e.Desired.ID]; {
	case outcome.isDropped:
		p.Refusals = nil
		p.drop(e.released != nil && !isKept(e.Live))
	case outcome.failure != "":
		p.refuse(apiserver.Invalid, outcome.failure)
	}
}
