package deployer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Flux prunes what a Kustomization's inventory has and its build lacks, if the object
// still has that Kustomization's labels.

// inventoryOf returns the identities of the objects that k would prune if they had no manifest.
func (d *fluxDump) inventoryOf(k *kustomization) (identities []tree.Map) {
	unnamed := map[object.ID]bool{} // the kinds in which a manifest may be any entry
	for id, member := range d.members {
		switch {
		case member.kustomization != k:
		case !member.isPrebuilt && k.unapplied != nil:
			return nil
		case hasExpression(id.Name) || hasExpression(id.Namespace):
			unnamed[object.ID{Group: id.Group, Kind: id.Kind}] = true
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(k.inventory), object.ID.Compare) {
		if live := d.live[id.Stored()]; unnamed[object.ID{Group: id.Group, Kind: id.Kind}] || (live != nil && fluxOwnerOf(live) != k.owner()) {
			continue
		}
		labels := tree.Map{fluxNameLabel: k.Name, fluxNamespaceLabel: k.Namespace}
		identity := tree.Map{"apiVersion": k.inventory[id], "kind": id.Kind, "metadata": tree.Map{"name": id.Name, "namespace": id.Namespace, "labels": labels}}
		identities = append(identities, withCommon(identity, k.common))
	}
	return identities
}

// Spares reports whether a deployer's own record shows that it does not delete a live
// object which Inventory lacks, whoever claims that object.
func (s Settings) Spares(live *object.Object) bool {
	d := s.flux
	if d == nil {
		return false
	}
	if k := d.kustomizations[fluxOwnerOf(live)]; k != nil && k.inventory != nil && k.inventory[live.ID] == "" {
		return true
	}
	hasInventory := len(s.inventory) > 0
	return (d.isWhole && hasInventory) || (d.consulted[live.ID] && !isMarkedByFlux(live))
}

// planFluxPrune plans for a live object that has no manifest.
func planFluxPrune(e Evidence, p Plan) Plan {
	p.Skip = whyFluxKeeps(e.Live)
	if d := e.Settings.flux; d != nil && p.Skip == "" {
		switch k := d.kustomizations[fluxOwnerOf(e.Live)]; {
		case k == nil:
		case !k.prunes:
			p.Skip = "it has no manifest, but Flux keeps it (" + k.title() + " does not prune)"
		default:
			p.Paused = k.pause
		}
	}
	return p
}

func whyFluxKeeps(obj *object.Object) string {
	if setting := cmp.Or(fluxSetting(obj, "prune", "disabled"), fluxExclusion(obj)); setting != "" {
		return "it has no manifest, but Flux keeps it (" + setting + ")"
	}
	return ""
}
