package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const (
	fluxManager        = "kustomize-controller"
	fluxGroup          = "kustomize.toolkit.fluxcd.io"
	fluxPrefix         = fluxGroup + "/"
	fluxNameLabel      = fluxPrefix + "name"
	fluxNamespaceLabel = fluxPrefix + "namespace"
)

// Flux is Flux's kustomize-controller, and the flux command that bootstraps it.
var Flux = &Tool{
	Name:     "flux",
	managers: []string{fluxManager, "flux"},
	isMarked: isMarkedByFlux,
	plan:     planFlux,
	prune:    planFluxPrune,
	schedule: scheduleFlux,
	deploy:   deployFlux,
	prepare:  prepareForFlux,
	send:     sendFlux,
	adopts:   fluxAdopts,
	keeps:    whyFluxKeeps,
}

// fluxPlan is the part of a Plan that only Flux has.
type fluxPlan struct {
	// member is nil if the Kustomization is not at hand.
	member *fluxMember
	// isUnbuilt says that nothing tells whether Flux substitutes in the manifest.
	isUnbuilt bool
	// keepsEdits says that Flux leaves what kubectl set.
	keepsEdits bool
	// renders and isAlone are those of the Evidence.
	renders, isAlone bool
}

func isMarkedByFlux(obj *object.Object) bool { return label(obj, fluxNameLabel) != "" }

func fluxOwnerOf(obj *object.Object) Owner {
	labels := obj.Labels()
	return Owner{Namespace: tree.GetString(labels, fluxNamespaceLabel), Name: tree.GetString(labels, fluxNameLabel)}
}

func planFlux(e Evidence, p Plan) Plan {
	onEither := func(name, value string) bool {
		return fluxSetting(e.Desired, name, value) != "" || fluxSetting(e.Live, name, value) != ""
	}
	member := e.Settings.flux.memberOf(e.Desired)
	p.Mode, p.Manager, p.Forces = cmp.Or(p.Mode, ServerSide), cmp.Or(p.Manager, fluxManager), true
	p.Owner, p.RecreatesIfRefused, p.DryRunsStage = fluxOwnerOf(e.Live), onEither("force", "enabled"), true
	p.flux = &fluxPlan{
		member: member, keepsEdits: onEither("ssa", "Merge"), renders: e.Renders, isAlone: e.Alone,
		isUnbuilt: member == nil && !isMarkedByFlux(e.Desired) && !disablesSubstitution(e.Desired),
	}
	if member != nil {
		p.Owner, p.Paused, p.RecreatesIfRefused = member.owner(), member.pause, p.RecreatesIfRefused || member.forces
		if p.Refusals = slices.Concat(p.Refusals, member.refusals); member.isDropped {
			p.drop(e.Live.Root != nil && member.prunes && member.inventory[e.Live.ID] != "" && whyFluxKeeps(e.Live) == "")
			return p
		}
	}
	if e.Renders {
		return p // between renders the change counts, since a new cluster would get it
	}
	setting := cmp.Or(fluxExclusion(e.Desired), fluxExclusion(e.Live))
	if setting == "" && e.Live.Root != nil {
		setting = fluxSetting(e.Desired, "ssa", "IfNotPresent")
	}
	if setting != "" && (member == nil || !member.failsBuild) {
		p.Skip = "Flux leaves it alone (" + setting + ")"
	}
	return p
}

// fluxSetting returns the setting as text if obj has it, as a label or an annotation.
func fluxSetting(obj *object.Object, name, value string) string {
	if key := fluxPrefix + name; strings.EqualFold(annotation(obj, key), value) || strings.EqualFold(label(obj, key), value) {
		return fluxPrefix + name + ": " + value
	}
	return ""
}

func fluxExclusion(obj *object.Object) string {
	return cmp.Or(fluxSetting(obj, "reconcile", "disabled"), fluxSetting(obj, "ssa", "Ignore"))
}

func hasFluxSetting(obj *object.Object) bool {
	return fluxExclusion(obj) != "" || fluxSetting(obj, "force", "enabled") != "" || fluxSetting(obj, "ssa", "IfNotPresent") != ""
}

// fluxAdopts takes over kubectl's entries, which is how Flux undoes hand edits.
func fluxAdopts(p *Plan, entry *ownership.Entry) bool {
	if (p.flux != nil && p.flux.keepsEdits) || entry.Subresource != "" {
		return false
	}
	return strings.HasPrefix(entry.Manager, kubectlManager) ||
		(!entry.IsApply && (entry.Manager == ownership.BeforeFirstApply || entry.Manager == p.Manager))
}

// scheduleFlux has three stages. Flux dry-runs all of a stage before it applies any
// of it, so the objects of one stage do not see each other.
func scheduleFlux(_ *Plan, manifest *object.Object, _ int) Schedule {
	turn := Turn{Wave: 2}
	switch {
	case isNamespace(manifest.ID), isCRD(manifest), manifest.Kind == "ClusterRole" && manifest.Group == strategy.RBACGroup:
		turn.Wave = 0
	case strings.HasSuffix(manifest.Kind, "Class"):
		turn.Wave = 1
	}
	return Schedule{Sent: turn, Resolved: turn, Awaited: End}
}

// whyPaused returns why Flux does not reconcile a Kustomization or a HelmRelease, or "".
func whyPaused(obj *object.Object, spec specField) string {
	switch title := "the " + obj.Kind + " " + obj.Namespace + "/" + obj.Name; {
	case valueOf[bool](spec.at("suspend")):
		return title + " is suspended, so Flux changes nothing until it is resumed"
	case obj.Metadata["deletionTimestamp"] != nil:
		return title + " is being deleted, so Flux applies nothing more"
	}
	return ""
}
