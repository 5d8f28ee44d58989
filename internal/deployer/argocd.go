package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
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
	argoController = "argocd-application-controller"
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
	plan:   planArgoCD,
	send:   sendArgoCD,
	adopts: argoAdopts,
	keeps: func(obj *object.Object) string {
		if hasSyncOption(obj, "Prune=false") {
			return "it has no manifest, but Argo CD keeps it (Prune=false)"
		}
		// Helm's resource-policy holds only when the whole Application is deleted.
		return WhyArgoSkips(obj)
	},
}

func planArgoCD(e Evidence, p Plan) Plan {
	onEither := func(option string) bool { return hasSyncOption(e.Desired, option) || hasSyncOption(e.Live, option) }
	switch {
	case e.Way != 0:
	case onEither("Replace=true"):
		p.Way = Update
	case hasSyncOption(e.Desired, "ServerSideApply=false"):
		p.Way = ClientSide
	case hasSyncOption(e.Desired, "ServerSideApply=true"):
		p.Way = ServerSide
	}
	if p.Way = cmp.Or(p.Way, ClientSide); p.Way == ServerSide && !e.hasApplied(p.Manager) {
		p.Manager = e.Manager // older releases wrote client-side under another name
	}
	p.Manager, p.Forces, p.Recreates = cmp.Or(p.Manager, ArgoManager), true, onEither("Force=true")
	skip := WhyArgoSkips(e.Desired)
	if p.Anew = skip != ""; !e.Renders {
		p.Skip = skip
	}
	return p
}

// hasSyncOption minds case, as Argo CD does.
func hasSyncOption(obj *object.Object, option string) bool {
	options := strings.Split(annotation(obj, ArgoSyncOptionsAnnotation), ",")
	return slices.ContainsFunc(options, func(written string) bool { return strings.TrimSpace(written) == option })
}

// WhyArgoSkips returns why an object is outside an Application's sync status, or "".
func WhyArgoSkips(obj *object.Object) string {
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
	if p.Way == Update { // a replace wipes out what anyone set
		return entry.Subresource == "scale" || (entry.Subresource == "" && !slices.Contains(controlPlane, entry.Manager))
	}
	return adoptsClientSide(p, entry) || (p.Way == ServerSide && entry.Manager == ClientSideManager)
}

// sendArgoCD infers the tracking method from live's labels and annotations.
func sendArgoCD(p *Plan, manifest tree.Map, live *object.Object) tree.Map {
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
	return annotations.on(labels.on(manifest))
}
