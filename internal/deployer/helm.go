package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
)

const (
	releaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel             = "app.kubernetes.io/managed-by"

	helmManager = "helm"
	// Flux's helm-controller is Helm with two more labels. It also forces conflicts,
	// and takes over objects of other releases.
	helmController     = "helm-controller"
	helmReleaseLabel   = "helm.toolkit.fluxcd.io/name"
	helmNamespaceLabel = "helm.toolkit.fluxcd.io/namespace"
)

// Helm is helm upgrade. Helm 4 keeps the mode in which a release was last
// applied, so it upgrades a release of Helm 3 client-side.
var Helm = &Tool{
	Name:     "helm",
	managers: []string{helmManager, "helm.exe", helmController},
	isMarked: func(live *object.Object) bool { return ReleaseOf(live).Name != "" },
	plan:     planHelm,
	schedule: scheduleHelm,
	prepare:  markForHelm,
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
	return p.Mode == ClientSide && holdsReleaseMark(entry) && strings.Contains(entry.Manager, helmManager)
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

// inform finds the object's release.
func (s HelmSettings) inform(e *Evidence) {
	if e.release = &noRelease; e.Renders || e.Desired.Root == nil || (e.Tool != nil && e.Tool != Helm) {
		return
	}
	var owner Owner
	owner, e.release = s.releaseOf(e.Live)
	e.released = e.release.manifestOf(e.Desired, e.Live, owner)
}

func planHelm(e Evidence, p Plan) Plan {
	p.Owner, p.released, p.Notes = e.Settings.helm.Upgraded, e.released, append(p.Notes, e.release.notes...)
	// The record outranks the object's own entry, which is of the last upgrade that changed it.
	if e.Mode == 0 && (p.Owner.Name != "" || p.released != nil) {
		p.Mode = cmp.Or(e.release.mode, p.Mode)
	}
	isModeKnown := p.Mode != 0 || (p.Manager != "" && e.Manager == "")
	isFlux := p.Manager == helmController || (p.Manager == "" && label(e.Live, helmReleaseLabel) != "")
	if isFlux {
		p.Manager = helmController
	}
	p.Mode, p.Manager, p.Forces = cmp.Or(p.Mode, ClientSide), cmp.Or(p.Manager, helmManager), isFlux
	p.KeepsFinalizers = e.isReconciledBy(p.Manager)
	switch {
	case IsHelmHook(e.Desired):
		e.planHook(&p, isModeKnown)
	case e.Live.Root == nil || e.Renders || e.released != nil || isFlux:
	case isUnmarkedCRD(e.Live):
		// If Helm did not install it, nothing tells which folder of the chart it is in.
		if slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool { return entry.Manager == p.Manager }) {
			p.Skip = "a CRD of the chart's crds folder, which Helm installs once and never upgrades"
		}
	case p.Owner.Name != "":
		if reason := whyNotAdopted(e.Live, p.Owner); reason != "" {
			p.refuse(apiserver.Conflict, reason)
		}
	}
	return p
}

// isUnmarkedCRD detects a CRD that may come from a chart's crds folder, which Helm gives
// no release annotations.
func isUnmarkedCRD(live *object.Object) bool {
	return live.Kind == catalog.CRDKind && ReleaseOf(live).Name == ""
}

// belongsTo reports whether Helm would adopt a live object into a release.
func belongsTo(live *object.Object, release Owner) bool { return whyNotAdopted(live, release) == "" }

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

func markForHelm(p *Plan, r apiserver.Request) apiserver.Request {
	manifest, live := r.Body, &r.Live.Object
	release := ReleaseOf(live)
	release = Owner{Namespace: cmp.Or(p.Owner.Namespace, release.Namespace), Name: cmp.Or(p.Owner.Name, release.Name)}
	labels, annotations := marksOf(manifest, "labels"), marksOf(manifest, "annotations")
	if p.Manager == helmController {
		labels.override(helmReleaseLabel, label(live, helmReleaseLabel))
		labels.override(helmNamespaceLabel, label(live, helmNamespaceLabel))
	}
	if !p.AlwaysCreates && !p.isHook && (live.Root == nil || (!isUnmarkedCRD(live) && (release.Name != "" || label(live, managedByLabel) == "Helm"))) {
		labels.override(managedByLabel, "Helm")
		annotations.override(releaseNameAnnotation, release.Name)
		annotations.override(releaseNamespaceAnnotation, release.Namespace)
	}
	r.Body = annotations.on(labels.on(manifest))
	return r
}

// helmKinds is the order in which Helm installs kinds.
var helmKinds = strings.Fields(`PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget
	ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition
	ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList RoleBinding RoleBindingList Service
	DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService`)

// scheduleHelm sorts hooks by weight and name, and waits for each. It sorts the rest by
// kind, and looks up all their kinds before it sends any.
func scheduleHelm(p *Plan, manifest *object.Object, index int) Schedule {
	turn := Turn{Kind: rankOf(manifest.Kind, helmKinds), Index: index}
	if !p.isHook {
		if turn.Kind == len(helmKinds) {
			turn.Name = manifest.Kind
		}
		// A render does not show that a CRD is in the crds folder, which an install sends first.
		return Schedule{Sent: turn, Resolved: End, Awaited: End}
	}
	weight, _ := strconv.Atoi(annotation(manifest, hookWeightAnnotation)) // Helm, too, reads a bad one as 0
	turn = Turn{Phase: PostHooks, Wave: weight, Name: manifest.Name, Index: turn.Kind}
	if strings.Contains(annotation(manifest, helmHookAnnotation), "pre-upgrade") {
		turn.Phase = PreHooks
	}
	return Schedule{Sent: turn, Resolved: turn, Awaited: turn}
}
