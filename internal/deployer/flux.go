package deployer

import (
	"cmp"
	"strings"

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
	p.Way, p.Manager, p.Forces = cmp.Or(p.Way, ServerSide), cmp.Or(p.Manager, fluxManager), true
	p.Recreates, p.keepsEdits = onEither("force", "enabled"), onEither("ssa", "Merge")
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

func sendFlux(_ *Plan, manifest tree.Map, live *object.Object) tree.Map {
	labels := marksOf(manifest, "labels")
	labels.fill(fluxPrefix+"name", label(live, fluxPrefix+"name"))
	labels.fill(fluxPrefix+"namespace", label(live, fluxPrefix+"namespace"))
	return labels.on(manifest)
}

// UsesGoType reports whether the deployer decodes the manifest into its Go type first.
// Flux does for client-go's kinds, except roles, whose type would write a null over the
// rules that aggregation fills in.
func (p *Plan) UsesGoType(id object.ID, kind *catalog.Kind) bool {
	switch id.Kind {
	case "Role", "ClusterRole", "APIService", catalog.CRDKind:
		return false
	}
	return p.Tool == Flux && kind.Builtin
}

// DiscardsLastApplied reports whether the deployer deletes the last-applied annotation.
func (p *Plan) DiscardsLastApplied() bool { return p.Tool == Flux && !p.keepsEdits }
