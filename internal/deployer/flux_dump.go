package deployer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
)

// fluxDump is what one call's objects say of Flux. A nil one has no Kustomization.
type fluxDump struct {
	in             *Inputs
	live           map[object.ID]*object.Object
	kustomizations map[Owner]*kustomization
	// deployed finds what the Kustomizations deploy. The ID has no namespace.
	deployed map[object.ID][]fluxDeployed
	// members has the manifests of a Kustomization at hand, by their IDs as built.
	members map[object.ID]*fluxMember
	// renames says that some Kustomization changes its manifests' names.
	renames bool
	// isWhole says that every manifest is a member, so that nothing else prunes.
	isWhole bool
	// consulted holds the Kustomizations and their sources, which are in the dump to be read.
	consulted map[object.ID]bool
}

type fluxDeployed struct {
	namespace string
	by        *kustomization
	isInDump  bool
}

// completeFlux finds each manifest's Kustomization, and builds the manifest as that does.
func completeFlux(s *Settings, in *Inputs) {
	isOtherClient := (in.Manager != "" && in.Tool == nil && in.Manager != fluxManager) || in.Mode == Put || in.Mode == Update
	if in.Renders || isOtherClient || !slices.ContainsFunc(in.Live, func(obj *object.Object) bool { return isKustomization(obj.ID) }) {
		return
	}
	d := newFluxDump(in)
	owners, rendered := d.assign()
	indexes := map[*kustomization]manifestIndex{}
	for i, k := range owners {
		if k == nil {
			continue
		}
		if indexes[k] == nil {
			indexes[k] = manifestIndex{}
		}
		id := withoutNamespace(in.Desired[i].ID)
		indexes[k][id] = append(indexes[k][id], in.Desired[i].Namespace)
	}
	for i, k := range owners {
		if manifest := in.Desired[i]; k != nil {
			member := k.build(manifest, indexes[k], in.Server.Schemas)
			d.members[manifest.ID] = member
		}
	}
	d.isWhole = len(rendered) > 0 && !slices.Contains(owners, nil)
	for _, k := range d.sorted() {
		if slices.Contains(rendered, k) {
			s.inventory = slices.Concat(s.inventory, d.inventoryOf(k))
		}
		// Only its fault may keep the dump's one Kustomization from having the manifests.
		isMeant := slices.Contains(rendered, k) || indexes[k] != nil || (k.err != nil && len(d.kustomizations) == 1)
		if isMeant && (k.err != nil || k.failure != nil) {
			s.verdicts = append(slices.Clip(s.verdicts), Verdict{ID: k.ID, Tool: Flux, Refusals: k.failure, Err: k.err})
		}
	}
	s.flux = d
}

// BuildAsFlux replaces each of in.Desired by what its Kustomization among in.Live makes of it, if
// it has one. That tells a client which objects to fetch, where names or namespaces change.
func BuildAsFlux(in *Inputs) { completeFlux(&Settings{}, in) }

func newFluxDump(in *Inputs) *fluxDump {
	d := &fluxDump{
		in: in, live: make(map[object.ID]*object.Object, len(in.Live)), kustomizations: map[Owner]*kustomization{},
		deployed: map[object.ID][]fluxDeployed{}, members: map[object.ID]*fluxMember{}, consulted: map[object.ID]bool{},
	}
	for _, obj := range in.Live {
		if other := d.live[obj.Stored()]; other == nil || revisionOf(obj) > revisionOf(other) {
			d.live[obj.Stored()] = obj
		}
	}
	for _, obj := range in.Live {
		if isKustomization(obj.ID) && d.live[obj.ID] == obj {
			d.kustomizations[Owner{obj.Namespace, obj.Name}] = readKustomization(obj, d)
		}
	}
	add := func(id object.ID, k *kustomization, isInDump bool) {
		d.deployed[withoutNamespace(id)] = append(d.deployed[withoutNamespace(id)], fluxDeployed{id.Namespace, k, isInDump})
	}
	for _, obj := range in.Live {
		if id, k := obj.Stored(), d.kustomizations[fluxOwnerOf(obj)]; k != nil && d.live[id] == obj {
			// Controllers and people copy the labels to other objects.
			if d.consulted[k.ID] = true; k.inventory == nil || k.inventory[id] != "" || isAppliedByFlux(obj) {
				add(id, k, true)
			}
		}
	}
	for _, k := range d.kustomizations {
		d.renames = d.renames || k.prefix+k.suffix != ""
		for id := range k.inventory {
			if obj := d.live[id.Stored()]; !k.isRemote && (obj == nil || !isMarkedByFlux(obj)) {
				add(id.Stored(), k, obj != nil)
			}
		}
	}
	return d
}

// revisionOf orders two snapshots of an object.
func revisionOf(obj *object.Object) uint64 {
	revision, _ := strconv.ParseUint(obj.ResourceVersion(), 10, 64) // without one, the first counts
	return revision
}

func isAppliedByFlux(obj *object.Object) bool {
	managers, _ := ownership.Read(obj.Metadata["managedFields"]) // the comparison warns of a malformed entry
	return slices.ContainsFunc(managers, func(entry ownership.Entry) bool { return entry.IsApply && entry.Manager == fluxManager })
}

func (d *fluxDump) sorted() []*kustomization {
	return slices.SortedFunc(maps.Values(d.kustomizations), func(a, b *kustomization) int { return a.Compare(b.ID) })
}

// source returns a ConfigMap or Secret that a Kustomization reads, and whether the dump would have it if it existed.
func (d *fluxDump) source(id object.ID) (obj *object.Object, isListed bool) {
	d.consulted[id] = true
	inEveryNamespace := object.ID{Kind: "ConfigMap", Namespace: id.Namespace, Name: "kube-root-ca.crt"}
	return d.live[id], d.in.IsListed(id) || (id.Kind == "ConfigMap" && d.live[inEveryNamespace] != nil)
}

// assign returns each manifest's Kustomization or nil, and those of which the manifests are the whole build.
func (d *fluxDump) assign() (owners, rendered []*kustomization) {
	all, counts, most := d.sorted(), map[*kustomization]int{}, 0
	for _, manifest := range d.in.Desired {
		k := d.claimantOf(manifest, all)
		if owners = append(owners, k); k != nil {
			counts[k]++
			most = max(most, counts[k])
		}
	}
	// A few manifests of a second Kustomization are objects on the move, and not its build.
	rendered = slices.DeleteFunc(slices.Clone(all), func(k *kustomization) bool {
		return counts[k] == 0 || (counts[k] < most && 2*counts[k] < len(k.inventory))
	})
	isFirstBuild := len(all) == 1 && len(all[0].inventory) == 0 && !all[0].isRemote && all[0].err == nil &&
		!slices.ContainsFunc(d.in.Desired, func(manifest *object.Object) bool { return manifest.ID == all[0].ID })
	if len(all) == 1 && (d.in.Tool != nil || isFirstBuild) {
		rendered = all
	}
	if len(rendered) == 1 && !d.adopt(rendered[0], owners, counts[rendered[0]]) && most == 0 {
		rendered = nil
	}
	return owners, rendered
}

// adopt gives k the manifests that are new, or whose object no deployer has marked. It does
// not if most of the deployed ones are not k's, since the manifests are then no build of it.
func (d *fluxDump) adopt(k *kustomization, owners []*kustomization, claimed int) bool {
	var unclaimed []int
	others := 0
	for i, manifest := range d.in.Desired {
		if owners[i] != nil {
			continue
		}
		id := k.identify(manifest)
		id.Namespace = cmp.Or(id.Namespace, d.in.Namespace)
		live := cmp.Or(d.live[id], d.live[withoutNamespace(id)], d.live[manifest.Stored()])
		if live != nil {
			others++
		}
		isMarked := live != nil && (isMarkedByArgoCD(live) || ReleaseOf(live).Name != "" || (isMarkedByFlux(live) && fluxOwnerOf(live) != k.owner()))
		if !isMarked && !isMarkedByFlux(manifest) {
			unclaimed = append(unclaimed, i)
		}
	}
	if others > claimed && d.in.Tool == nil {
		return false
	}
	for _, i := range unclaimed {
		owners[i] = k
	}
	return true
}

// claimantOf returns the one Kustomization that has deployed a manifest's object, or nil.
func (d *fluxDump) claimantOf(manifest *object.Object, all []*kustomization) (claimant *kustomization) {
	if isMarkedByFlux(manifest) {
		return d.kustomizations[fluxOwnerOf(manifest)]
	}
	candidates := all
	if !hasExpression(manifest.Name) && !d.renames {
		candidates = nil
		for _, entry := range d.deployed[withoutNamespace(manifest.Stored())] {
			candidates = append(candidates, entry.by)
		}
	}
	written := manifest.Stored()
	written.Namespace = cmp.Or(written.Namespace, d.in.Namespace)
	best := 0
	for _, k := range candidates {
		id := k.identify(manifest)
		for _, entry := range d.deployed[withoutNamespace(id)] {
			if entry.by != k || (id.Namespace != "" && entry.namespace != "" && id.Namespace != entry.namespace) {
				continue
			}
			// Several Kustomizations may deploy one base, each to its own namespace.
			certainty := 0
			switch {
			case entry.namespace == "" || entry.namespace == written.Namespace:
				certainty = 3
			case d.live[written] != nil:
			case entry.isInDump:
				certainty = 2
			case len(all) == 1:
				certainty = 1
			}
			if certainty > best {
				best, claimant = certainty, k
			} else if certainty == best && claimant != k {
				claimant = nil
			}
		}
	}
	return claimant
}

// inform says that Flux deploys the object, if a Kustomization has its manifest.
func (d *fluxDump) inform(e *Evidence) {
	if d.memberOf(e.Desired) != nil && e.Tool == nil && e.Manager == "" {
		e.Tool = Flux
	}
}

func (d *fluxDump) memberOf(manifest *object.Object) *fluxMember {
	if d == nil {
		return nil
	}
	return d.members[manifest.ID]
}
