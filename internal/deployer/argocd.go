package deployer

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
)

// What Argo CD reads from an object, and writes to it.
const (
	ArgoHookAnnotation         = "argocd.argoproj.io/hook"
	ArgoSyncOptionsAnnotation  = "argocd.argoproj.io/sync-options"
	ArgoTrackingAnnotation     = "argocd.argoproj.io/tracking-id"
	ArgoInstallationAnnotation = "argocd.argoproj.io/installation-id"
	ArgoDefaultLabel           = "app.kubernetes.io/instance"
	ArgoManager                = "argocd-controller"

	// argoController is the manager of an Application's status, and of syncs by older releases.
	argoController     = "argocd-application-controller"
	argoWaveAnnotation = "argocd.argoproj.io/sync-wave"
	// argoOwnLabel is the tracking label that Argo CD's chart configures.
	argoOwnLabel = "argocd.argoproj.io/instance"
)

// ArgoCD is a sync by Argo CD, which runs kubectl's code.
var ArgoCD = &Tool{
	Name:     "argocd",
	managers: []string{ArgoManager, argoController},
	isMarked: func(live *object.Object) bool {
		return annotation(live, ArgoTrackingAnnotation) != "" || label(live, argoOwnLabel) != ""
	},
	plan:     planArgoCD,
	schedule: scheduleArgoCD,
	prepare:  markForArgoCD,
	adopts:   argoAdopts,
	keeps: func(obj *object.Object) string {
		if hasSyncOption(obj, "Prune=false") {
			return "it has no manifest, but Argo CD keeps it (Prune=false)"
		}
		// Helm's resource-policy holds only when the whole Application is deleted.
		return whyArgoSkips(obj)
	},
}

// ArgoSettings is what an Application and argocd-cm say of a sync.
type ArgoSettings struct {
	// SyncOptions are the Application's, such as "ServerSideApply=true".
	SyncOptions []string
	// Instance returns the name under which the Application tracks a live object, which
	// may be absent. It is "" if no Application was given.
	Instance func(live *object.Object) string
}

// inform says that Argo CD deploys the object, if its settings or the manifest show that.
func (s *ArgoSettings) inform(e *Evidence) {
	if s != nil && e.Tool == nil && (s.Instance(e.Live) != "" || s.modeOf(e) != 0 || e.Desired.Root == nil || whyArgoSkips(e.Desired) != "") {
		e.Tool = ArgoCD
	}
}

// modeOf returns the mode that the sync options ask for, or 0. s may be nil.
func (s *ArgoSettings) modeOf(e *Evidence) Mode {
	inApplication := func(option string) bool { return s != nil && slices.Contains(s.SyncOptions, option) }
	switch {
	case inApplication("Replace=true") || hasSyncOption(e.Desired, "Replace=true") || hasSyncOption(e.Live, "Replace=true"):
		return Update
	case hasSyncOption(e.Desired, "ServerSideApply=false"):
		return ClientSide
	case inApplication("ServerSideApply=true") || hasSyncOption(e.Desired, "ServerSideApply=true"):
		return ServerSide
	}
	return 0
}

func planArgoCD(e Evidence, p Plan) Plan {
	settings := e.Settings.argoCD
	if settings != nil {
		p.Owner.Name = settings.Instance(e.Live)
	}
	p.Mode = cmp.Or(e.Mode, settings.modeOf(&e), p.Mode)
	if p.Mode = cmp.Or(p.Mode, ClientSide); p.Mode == ServerSide && !e.hasApplied(p.Manager) {
		p.Manager = e.Manager // older releases wrote client-side under another name
	}
	p.Manager, p.Forces, p.RecreatesIfRefused = cmp.Or(p.Manager, ArgoManager), true, hasSyncOption(e.Desired, "Force=true") || hasSyncOption(e.Live, "Force=true")
	skip := whyArgoSkips(e.Desired)
	if p.AlwaysCreates = skip != ""; !e.Renders || settings != nil {
		p.Skip, p.RunsAsHook = skip, skip != "" && argoPhase(e.Desired) != Prune
	}
	return p
}

// hasSyncOption minds case, as Argo CD does.
func hasSyncOption(obj *object.Object, option string) bool {
	options := strings.Split(annotation(obj, ArgoSyncOptionsAnnotation), ",")
	return slices.ContainsFunc(options, func(written string) bool { return strings.TrimSpace(written) == option })
}

// whyArgoSkips returns why an object is outside an Application's sync status, or "".
func whyArgoSkips(obj *object.Object) string {
	switch hook := annotation(obj, ArgoHookAnnotation); {
	case hook == "Skip":
		return "Argo CD skips it (" + ArgoHookAnnotation + ")"
	case hook != "":
		return "it is a hook (" + ArgoHookAnnotation + ")"
	case IsHelmHook(obj):
		return "it is a hook (" + helmHookAnnotation + ")"
	}
	return ""
}

// controlPlane holds the managers that put their fields back after a replace.
var controlPlane = []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler", "k3s"}

func argoAdopts(p *Plan, entry *ownership.Entry) bool {
	if p.Mode == Update { // a replace wipes out what anyone set
		return entry.Subresource == "scale" || (entry.Subresource == "" && !slices.Contains(controlPlane, entry.Manager))
	}
	return adoptsClientSide(p, entry) || (p.Mode == ServerSide && entry.Manager == ClientSideManager)
}

// markForArgoCD infers the tracking method from live's labels and annotations.
func markForArgoCD(p *Plan, r apiserver.Request) apiserver.Request {
	if p.Mode == ClientSide {
		r.FieldValidation = apiserver.Warn // it runs kubectl's apply, but does not ask for strict decoding
	}
	manifest, live := r.Body, &r.Live.Object
	labels, annotations := marksOf(manifest, "labels"), marksOf(manifest, "annotations")
	id, instanceLabel := annotation(live, ArgoTrackingAnnotation), label(live, ArgoDefaultLabel)
	instance, subject, _ := strings.Cut(id, ":")
	if id != "" && p.Owner.Name != "" {
		id = p.Owner.Name + ":" + subject
	}
	annotations.fill(ArgoTrackingAnnotation, id)
	annotations.fill(ArgoInstallationAnnotation, annotation(live, ArgoInstallationAnnotation))
	switch own := label(live, argoOwnLabel); {
	case own != "":
		labels.fill(argoOwnLabel, own)
	case p.Owner.Name != "": // package argocd, which named the Application, handles the label
	case id == "":
		labels.override(ArgoDefaultLabel, instanceLabel)
	case strings.HasPrefix(instance, instanceLabel): // a long name is cut to fit a label
		labels.fill(ArgoDefaultLabel, instanceLabel)
	}
	r.Body = annotations.on(labels.on(manifest))
	return r
}

// argoPhase returns the first phase of a sync that sends an object, or Prune if none does.
func argoPhase(obj *object.Object) Phase {
	switch events := HookEvents(obj); {
	case whyArgoSkips(obj) == "":
		return Main
	case lists(events, "PreSync") || lists(events, "pre-upgrade"):
		return PreHooks
	case lists(events, "Sync"):
		return Main
	case lists(events, "PostSync") || lists(events, "post-upgrade"):
		return PostHooks
	}
	return Prune
}

// scheduleArgoCD goes by phase, wave and kind, and waits for each wave to be healthy.
func scheduleArgoCD(_ *Plan, manifest *object.Object, _ int) Schedule {
	wave, _ := strconv.Atoi(cmp.Or(annotation(manifest, argoWaveAnnotation), annotation(manifest, hookWeightAnnotation))) // a bad one is 0
	turn := Turn{Phase: argoPhase(manifest), Wave: wave, Kind: rankOf(manifest.Kind, helmKinds)}
	if manifest.Kind == "Namespace" || manifest.Kind == catalog.CRDKind {
		turn.Phase = Prepare // a sync moves these ahead of whatever needs them
	}
	return Schedule{Sent: turn, Resolved: turn, Awaited: Turn{Phase: turn.Phase, Wave: wave, Kind: math.MaxInt}}
}
