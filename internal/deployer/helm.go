package deployer

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	releaseNameAnnotation      = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	managedByLabel             = "app.kubernetes.io/managed-by"

	helmManager = "helm"
)

// Helm is helm upgrade. Helm 4 keeps the mode in which a release was last
// applied, so it upgrades a release of Helm 3 client-side.
var Helm = &Tool{
	Name:     "helm",
	managers: []string{helmManager, "helm.exe", helmController},
	isMarked: isMarkedByHelm,
	plan:     planHelm,
	schedule: scheduleHelm,
	prepare:  markForHelm,
	send:     sendHelm,
	adopts:   helmAdopts,
	keeps:    helmKeeps,
}

// helmPlan is the part of a Plan that only Helm has.
type helmPlan struct {
	// released is the object's manifest in the release's record, and failed has those of failed revisions.
	released tree.Map
	failed   []tree.Map
	// isAdopted says that the record lacks the object, so Helm takes its new manifest for the old one too.
	isAdopted bool
	// mergesLive says that the patch of a custom resource also undoes what differs in the live object.
	mergesLive bool
	// putValidation is how a PUT is decoded. Only Helm 4 asks for strictness.
	putValidation apiserver.FieldValidation
	// isModeKnown says that the plan's Mode is more than a default.
	isModeKnown bool
	// isUnmarked says that the object is no part of the release.
	isUnmarked bool
	// origin and common are what helm-controller adds.
	origin Owner
	common commonMetadata

	// isPrepared says that the object is sent before Helm looks up any kind, and
	// resolvesFirst that its own kind must be served by then.
	isPrepared, resolvesFirst bool
	// hook is nil unless the object is one.
	hook *hookTurns
}

// hookTurns says when a hook is sent, and when it is deleted again.
type hookTurns struct{ sent, removed Turn }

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

func isMarkedByHelm(live *object.Object) bool { return annotation(live, releaseNameAnnotation) != "" }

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
	if e.upgrade = &noUpgrade; e.Renders || e.Desired.Root == nil || (e.Tool != nil && e.Tool != Helm) {
		return
	}
	u := s.upgradeOf(e.Desired, e.Live)
	if e.upgrade = u; u.cluster != nil && e.Manager == "" && !isMarkedByHelm(e.Live) {
		e.Tool = Helm // the rest of the render tells
	}
	if manifest := u.release.manifest; manifest != nil && e.Live.Root != nil {
		if released := manifest.get(e.Live.ID); released != nil {
			e.released = released.Root
		}
		e.isInRelease = e.released != nil || belongsTo(e.Live, u.release.Owner)
	}
}

// isSurelyHelm is false where only a hook's annotation suggests Helm, since Argo CD runs such hooks too.
func (e *Evidence) isSurelyHelm() bool { return e.Tool != nil || e.isInRelease }

func planHelm(e Evidence, p Plan) Plan {
	u := e.upgrade
	p.Owner, p.helm.released, p.Notes = u.Owner, e.released, append(p.Notes, u.release.notes...)
	// The record outranks the object's own entry, which is of the last upgrade that changed it.
	if e.Mode == 0 && (p.Owner.Name != "" || e.isInRelease) {
		p.Mode = cmp.Or(u.mode(), p.Mode)
	}
	p.helm.isModeKnown = p.Mode != 0 || (p.Manager != "" && e.Manager == "" && !u.installs)
	flags := u.flags(e.Settings.helmFlags)
	if u.flux != nil {
		p.Manager, p.Paused, p.helm.origin, p.helm.common = cmp.Or(e.Manager, helmController), u.flux.pause, u.flux.origin, u.flux.common
	} else if p.Manager == helmController || (p.Manager == "" && label(e.Live, helmReleaseLabel) != "") {
		p.Manager, p.helm.origin, flags.TakeOwnership = helmController, originOf(e.Live), true
	}
	p.Mode, p.Manager = cmp.Or(p.Mode, ClientSide), cmp.Or(p.Manager, helmManager)
	if u.release.record.ApplyMethod == "" {
		p.helm.putValidation = apiserver.Ignore
	}
	p.Forces, p.KeepsFinalizers = p.Manager == helmController, e.isReconciledBy(p.Manager)
	switch hook := hookOf(e.Desired); {
	case e.Settings.helm.Recorded:
		e.findLeftovers(&p)
	case e.isFromCRDsFolder(&p):
		e.planCRDsFolder(&p)
	case hook.isHook:
		e.planHook(&p, hook)
	default:
		if e.planTemplate(&p, flags); u.flux != nil {
			u.flux.plan(&e, &p)
		}
	}
	return p
}

// planTemplate completes the plan for an object of the release.
func (e *Evidence) planTemplate(p *Plan, flags HelmFlags) {
	u := e.upgrade
	if e.Desired.HasGeneratedName() {
		if e.isSurelyHelm() {
			p.refuseGeneratedName()
		}
		return
	}
	if flags.ForceReplace && p.Mode == ClientSide {
		p.Mode = Put
	}
	if e.Renders {
		return
	}
	e.resolveKind(p)
	e.findLeftovers(p)
	switch isRepeated := len(u.templatesOf(e.Desired)) > 1; {
	case isRepeated && u.flux != nil:
		p.refuse(apiserver.Duplicate, "the chart renders it more than once, which helm-controller's post-renderer refuses")
	case isRepeated && e.Live.Root == nil:
		e.planSecondCreate(p, "the chart renders it more than once")
	}
	switch {
	case e.mayBeInCRDsFolder():
		p.helm.isUnmarked, p.helm.isPrepared = e.Live.Root != nil, u.installs || u.flux != nil
	case e.Live.Root == nil:
	// Helm checks the marks of an object unless the last manifest has it in the same API version.
	case e.released != nil && e.released["apiVersion"] == e.Desired.APIVersion:
	case !flags.TakeOwnership && p.Owner.Name != "" && !belongsTo(e.Live, p.Owner):
		p.refuse(apiserver.Conflict, whyNotAdopted(e.Live, p.Owner))
	case e.released == nil:
		p.helm.isAdopted = u.installs || u.release.manifest != nil || (p.Owner.Name != "" && !belongsTo(e.Live, p.Owner))
		p.helm.mergesLive = u.installs && flags.TakeOwnership
	}
	if len(p.Refusals) == 0 {
		e.planBesideHooks(p)
	}
}

// planSecondCreate is for a new object that the deploy has created by its turn. An install
// creates it again. In an upgrade, Helm 3 looks for it in the last manifest, and Helm 4 patches it.
func (e *Evidence) planSecondCreate(p *Plan, cause string) {
	u := e.upgrade
	if u.installs || (u.release.manifest != nil && u.release.record.ApplyMethod == "" && u.release.manifest.get(u.place(e.Desired)) == nil) {
		e.refuseClientSide(p, apiserver.Duplicate, cause)
	}
}

// refuseClientSide is for a create of an object that exists, which a server-side apply gets away with.
func (e *Evidence) refuseClientSide(p *Plan, reason apiserver.Reason, message string) {
	switch {
	case p.Mode == ServerSide:
	case p.helm.isModeKnown:
		p.refuse(reason, "client-side Helm fails: "+message)
	default:
		p.Unchecked = append(p.Unchecked, apiserver.Unchecked{Message: "nothing tells whether Helm applies server-side; if it does not, it fails: " + message})
	}
}

func (p *Plan) refuseGeneratedName() {
	p.refuseAt(paths.Of("metadata", "generateName"), apiserver.Invalid,
		"Helm gets, applies and deletes an object by its name, so it fails on one that has none: set metadata.name")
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
	manifest, live := withCommon(r.Body, p.helm.common), &r.Live.Object
	release := ReleaseOf(live)
	release = Owner{Namespace: cmp.Or(p.Owner.Namespace, release.Namespace), Name: cmp.Or(p.Owner.Name, release.Name)}
	labels, annotations := marksOf(manifest, "labels"), marksOf(manifest, "annotations")
	labels.override(helmReleaseLabel, p.helm.origin.Name)
	labels.override(helmNamespaceLabel, p.helm.origin.Namespace)
	if !p.helm.isUnmarked && (live.Root == nil || release.Name != "" || label(live, managedByLabel) == "Helm") {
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

// lastWave is when Helm deletes the hooks of an event that have succeeded.
const lastWave = math.MaxInt

// scheduleHelm sorts hooks by weight and name, and waits for each. It sorts the rest by
// kind, and looks up all their kinds before it runs any hook.
func scheduleHelm(p *Plan, manifest *object.Object, index int) Schedule {
	turn := Turn{Kind: rankOf(manifest.Kind, helmKinds), Index: index}
	switch {
	case p.helm.hook != nil:
		kind := turn.Kind
		turn = p.helm.hook.sent
		turn.Index = kind
		return Schedule{Sent: turn, Resolved: turn, Awaited: turn, Removed: p.helm.hook.removed}
	case p.helm.isPrepared:
		turn = Turn{Phase: Prepare, Index: index}
	case turn.Kind == len(helmKinds):
		turn.Name = manifest.Kind
	}
	if p.helm.resolvesFirst {
		return Schedule{Sent: turn, Resolved: Turn{Phase: Prepare, Wave: lastWave}, Awaited: End}
	}
	return Schedule{Sent: turn, Resolved: End, Awaited: End}
}
