package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const (
	fluxManager = "kustomize-controller"
	fluxPrefix  = "kustomize.toolkit.fluxcd.io/"
)

// Flux is Flux's kustomize-controller, and the flux command that bootstraps it.
var Flux = &Tool{
	Name:     "flux",
	managers: []string{fluxManager, "flux"},
	isMarked: func(live *object.Object) bool { return label(live, fluxPrefix+"name") != "" },
	plan:     planFlux,
	schedule: scheduleFlux,
	prepare:  prepareForFlux,
	send:     sendFlux,
	adopts:   fluxAdopts,
	keeps: func(obj *object.Object) string {
		if setting := cmp.Or(fluxSetting(obj, "prune", "disabled"), fluxExclusion(obj)); setting != "" {
			return "it has no manifest, but Flux keeps it (" + setting + ")"
		}
		return ""
	},
}

func planFlux(e Evidence, p Plan) Plan {
	onEither := func(name, value string) bool {
		return fluxSetting(e.Desired, name, value) != "" || fluxSetting(e.Live, name, value) != ""
	}
	p.Mode, p.Manager, p.Forces = cmp.Or(p.Mode, ServerSide), cmp.Or(p.Manager, fluxManager), true
	p.RecreatesIfRefused, p.keepsEdits = onEither("force", "enabled"), onEither("ssa", "Merge")
	if e.Renders {
		return p // between renders the change counts, since a new cluster would get it
	}
	setting := cmp.Or(fluxExclusion(e.Desired), fluxExclusion(e.Live))
	if setting == "" && e.Live.Root != nil {
		setting = fluxSetting(e.Desired, "ssa", "IfNotPresent")
	}
	if setting != "" {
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
	if p.keepsEdits || entry.Subresource != "" {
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
	case manifest.Kind == catalog.CRDKind || manifest.Kind == "Namespace" || manifest.Kind == "ClusterRole":
		turn.Wave = 0
	case strings.HasSuffix(manifest.Kind, "Class"):
		turn.Wave = 1
	}
	return Schedule{Sent: turn, Resolved: turn, Awaited: End}
}

// sendFlux stops after the dry run if that shows no drift. Of metadata, Flux compares
// only labels and annotations.
func sendFlux(c *client) {
	c.write()
	live, next := c.request.Live, c.outcome.Object
	if c.request.AsIntended || !live.TakesMerge() || apiserver.ChangesSpec(live.Canonical, next) {
		return
	}
	isSame := func(field string) bool {
		return tree.Equal(tree.Get(live.Canonical, "metadata", field), tree.Get(next, "metadata", field))
	}
	takesOver := func(e ownership.Entry) bool { return c.plan.Holds(&e) && (!e.IsApply || e.Manager != c.plan.Manager) }
	if isSame("labels") && isSame("annotations") && !slices.ContainsFunc(live.Managers, takesOver) && (c.plan.keepsEdits || live.LastAppliedText() == "") {
		c.leaveAsItIs()
	}
}
