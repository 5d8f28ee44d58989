package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const (
	releaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel             = "app.kubernetes.io/managed-by"
	keepAnnotation             = "helm.sh/resource-policy"

	helmManager = "helm"
	// Flux's helm-controller is Helm with two more labels. It also forces conflicts,
	// and takes over objects of other releases.
	helmController     = "helm-controller"
	helmReleaseLabel   = "helm.toolkit.fluxcd.io/name"
	helmNamespaceLabel = "helm.toolkit.fluxcd.io/namespace"
)

// Helm is helm upgrade. Helm 4 keeps to the way in which a release was last
// applied, so it upgrades a release of Helm 3 client-side.
var Helm = &Tool{
	Name:     "helm",
	managers: []string{helmManager, "helm.exe", helmController},
	isMarked: func(live *object.Object) bool { return ReleaseOf(live).Name != "" },
	plan:     planHelm,
	send:     sendHelm,
	adopts:   helmAdopts,
	keeps:    helmKeeps,
}

// helmAdopts finds Helm's client-side records. The manager is the program's name, which
// may have changed since the install, as from helm to helm-controller. A patch removes
// what any of them set, while a move to server-side apply takes over only its own.
func helmAdopts(p *Plan, entry *ownership.Entry) bool {
	switch {
	case entry.Subresource != "":
		return false
	case entry.Manager == p.Manager:
		return !p.KeepsFinalizers || holdsReleaseMark(entry)
	}
	return p.Way == ClientSide && holdsReleaseMark(entry) && strings.Contains(entry.Manager, helmManager)
}

// ReleaseOf returns the release that a live object's annotations name.
func ReleaseOf(live *object.Object) Owner {
	return Owner{Namespace: annotation(live, releaseNamespaceAnnotation), Name: annotation(live, releaseNameAnnotation)}
}

// isHelmUnderAnotherName detects a program that embeds Helm, such as Terraform's
// provider, and writes under its own manager name.
func (e *Evidence) isHelmUnderAnotherName(entry *ownership.Entry) bool {
	return holdsReleaseMark(entry) && !entry.IsHandEdit() && !entry.WroteLastApplied() && !Helm.isMarked(e.Desired)
}

func holdsReleaseMark(entry *ownership.Entry) bool {
	return entry.Fields.Under("metadata", "annotations", releaseNameAnnotation) != nil
}

func planHelm(e Evidence, p Plan) Plan {
	isWayKnown := p.Way != 0 || (p.Manager != "" && e.Manager == "")
	isFlux := p.Manager == helmController || (p.Manager == "" && label(e.Live, helmReleaseLabel) != "")
	if isFlux {
		p.Manager = helmController
	}
	p.Way, p.Manager, p.Forces = cmp.Or(p.Way, ClientSide), cmp.Or(p.Manager, helmManager), isFlux
	p.KeepsFinalizers = e.isReconciledBy(p.Manager)
	switch {
	case IsHelmHook(e.Desired):
		e.planHook(&p, isWayKnown)
	case e.Live.Root == nil || e.Renders || e.InRelease || isFlux:
	case isUnmarkedCRD(e.Live):
		// If Helm did not install it, nothing tells which folder of the chart it is in.
		if slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return entry.Manager == p.Manager }) {
			p.Skip = "a CRD of the chart's crds folder, which Helm installs once and never upgrades"
		}
	case p.Owner.Name != "":
		p.Refusal = whyNotAdopted(e.Live, p.Owner)
	}
	return p
}

// isUnmarkedCRD detects a CRD that may come from a chart's crds folder, which Helm gives
// no release annotations.
func isUnmarkedCRD(live *object.Object) bool {
	return live.Kind == catalog.CRDKind && ReleaseOf(live).Name == ""
}

// BelongsTo reports whether Helm would adopt a live object into a release.
func BelongsTo(live *object.Object, release Owner) bool { return whyNotAdopted(live, release) == "" }

// IsMarkedByHelm is BelongsTo for an object that Helm wrote, going by managedFields.
// Controllers copy Helm's annotations to their own objects.
func IsMarkedByHelm(live *object.Object, release Owner) bool {
	managers, _ := ownership.Read(live.Metadata["managedFields"]) // the comparison warns of a malformed entry
	return BelongsTo(live, release) && (len(managers) == 0 || slices.ContainsFunc(managers, func(entry ownership.Entry) bool {
		return toolOf(entry.Manager) == Helm || strings.Contains(entry.Manager, helmManager)
	}))
}

func whyNotAdopted(live *object.Object, release Owner) string {
	const advice = ", so Helm refuses to take it into release %q (without --take-ownership)"
	switch marked := ReleaseOf(live); {
	case marked.Name == "":
		return fmt.Sprintf("the object exists and belongs to no release"+advice, release.Name)
	case marked.Name != release.Name || (release.Namespace != "" && marked.Namespace != release.Namespace):
		return fmt.Sprintf("the object belongs to release %q in namespace %q"+advice, marked.Name, marked.Namespace, release.Name)
	case label(live, managedByLabel) != "Helm":
		return fmt.Sprintf("the object exists and lacks the label "+managedByLabel+"=Helm"+advice, release.Name)
	}
	return ""
}

func sendHelm(p *Plan, manifest tree.Map, live *object.Object) tree.Map {
	release := ReleaseOf(live)
	release = Owner{Namespace: cmp.Or(p.Owner.Namespace, release.Namespace), Name: cmp.Or(p.Owner.Name, release.Name)}
	labels, annotations := marksOf(manifest, "labels"), marksOf(manifest, "annotations")
	if p.Manager == helmController {
		labels.override(helmReleaseLabel, label(live, helmReleaseLabel))
		labels.override(helmNamespaceLabel, label(live, helmNamespaceLabel))
	}
	if !p.Anew && !p.isHook && (live.Root == nil || (!isUnmarkedCRD(live) && (release.Name != "" || label(live, managedByLabel) == "Helm"))) {
		labels.override(managedByLabel, "Helm")
		annotations.override(releaseNameAnnotation, release.Name)
		annotations.override(releaseNamespaceAnnotation, release.Namespace)
	}
	return annotations.on(labels.on(manifest))
}

// PatchesTwoWay reports whether Helm's client-side patch leads from the old
// manifest to the new one, blind to the live object. It does for each kind that
// its client has no Go type for.
func PatchesTwoWay(id object.ID, kind *catalog.Kind) bool {
	return !kind.Builtin || id.Group == "apiregistration.k8s.io"
}

func helmKeeps(obj *object.Object) string {
	switch {
	case IsHelmHook(obj):
		return "a Helm hook, which Helm leaves behind"
	case annotation(obj, keepAnnotation) == "keep":
		return "it has no manifest, but Helm keeps it (" + keepAnnotation + ": keep)"
	}
	return ""
}

// HelmIdentity strips a manifest to its identity and helm.sh/resource-policy.
func HelmIdentity(manifest *object.Object) tree.Map {
	metadata := tree.Map{"name": manifest.Name, "namespace": manifest.Namespace}
	if annotation(manifest, keepAnnotation) == "keep" {
		metadata["annotations"] = tree.Map{keepAnnotation: "keep"}
	}
	return tree.Map{"apiVersion": manifest.APIVersion, "kind": manifest.Kind, "metadata": metadata}
}

// RevisionOf returns the release and revision of a Helm record, which is named
// sh.helm.release.v1.NAME.vNUMBER. For other objects release is "".
func RevisionOf(obj *object.Object) (release string, number int) {
	rest, isRecord := strings.CutPrefix(obj.Name, "sh.helm.release.v1.")
	dot := strings.LastIndex(rest, ".v")
	if !isRecord || dot < 0 || obj.Group != "" || (!obj.IsSecret() && obj.Kind != "ConfigMap") {
		return "", 0
	}
	number, _ = strconv.Atoi(rest[dot+2:]) // a revision with no number counts as the oldest
	return rest[:dot], number
}

// IsReleaseRecord reports whether Helm stores a revision in the object.
func IsReleaseRecord(obj *object.Object) bool {
	release, _ := RevisionOf(obj)
	return release != ""
}
