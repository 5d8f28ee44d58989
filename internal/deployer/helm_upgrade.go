package deployer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
)

// HelmSettings is what is known of a helm upgrade.
type HelmSettings struct {
	// Releases may be nil.
	Releases *HelmReleases
	// Upgraded, if it has a name, is the release whose whole next revision the manifests are.
	Upgraded Owner
	// Recorded says that the manifests are the records' own, and that no upgrade is planned.
	Recorded bool

	// upgrades holds the releases that a call's manifests are of.
	upgrades map[Owner]*helmUpgrade
	// members has the upgrade of each of those manifests.
	members map[object.ID]*helmUpgrade
}

// HelmFlags are the flags of helm upgrade that change its outcome.
type HelmFlags struct {
	TakeOwnership, ForceReplace, NoHooks, CreateNamespace bool
}

// helmUpgrade is one run of helm upgrade --install. Only a call with all the manifests
// fills in more than the release.
type helmUpgrade struct {
	Owner
	release *helmRelease
	// installs says that the release does not exist yet.
	installs bool
	// flux is nil unless helm-controller deploys the release.
	flux *helmControllerSettings

	cluster *helmCluster
	// manifests is the render, and byID its objects by the ID that the server gives them.
	manifests []*object.Object
	byID      map[object.ID][]*object.Object
	// leftovers holds the live objects that only a failed revision has, with its number.
	leftovers map[object.ID]int
}

var noUpgrade = helmUpgrade{release: &noRelease}

// helmCluster is a call's live objects.
type helmCluster struct {
	*Inputs
	byName map[object.ID][]*object.Object
	// crds and served are keyed by group and kind. served has the API versions of the live objects.
	crds   map[object.ID]*object.Object
	served map[object.ID][]string
}

func newHelmCluster(in *Inputs) *helmCluster {
	c := &helmCluster{in, make(map[object.ID][]*object.Object, len(in.Live)), map[object.ID]*object.Object{}, map[object.ID][]string{}}
	for _, live := range in.Live {
		name, kind := withoutNamespace(live.ID), kindOf(live)
		if c.byName[name] = append(c.byName[name], live); !slices.Contains(c.served[kind], live.APIVersion) {
			c.served[kind] = append(c.served[kind], live.APIVersion)
		}
		if isCRD(live) {
			group, kind := catalog.Defines(live.Root)
			c.crds[object.ID{Group: group, Kind: kind}] = live
		}
	}
	return c
}

// live returns the live object of a manifest, or nil. A manifest that names no namespace
// is in the given one or, if that is empty too, pairs with the one object of its name.
func (c *helmCluster) live(manifest *object.Object, namespace string) (found *object.Object) {
	if c == nil {
		return nil
	}
	namespace = cmp.Or(manifest.Namespace, namespace)
	for _, live := range c.byName[withoutNamespace(manifest.ID)] {
		switch {
		case live.Namespace == "" || live.Namespace == namespace:
			return live
		case namespace != "":
		case found != nil && found.Namespace != live.Namespace:
			return nil
		default:
			found = live
		}
	}
	return found
}

func kindOf(obj *object.Object) object.ID { return object.ID{Group: obj.Group, Kind: obj.Kind} }

func isCRD(obj *object.Object) bool {
	return obj.Kind == catalog.CRDKind && obj.Group == catalog.CRDGroup
}

// completeHelm finds the releases that the manifests are of, and judges each as a whole.
func (s *Settings) completeHelm(in *Inputs) {
	if s.helm.Recorded {
		s.verdicts = append(s.verdicts, s.helm.Releases.unusable()...)
		return
	}
	if in.Renders || (s.helm.Upgraded.Name == "" && s.helm.Releases == nil && !slices.ContainsFunc(in.Live, isMarkedByHelm)) {
		return
	}
	cluster := newHelmCluster(in)
	owners := s.findReleases(cluster)
	var upgrades []*helmUpgrade
	s.helm.upgrades, s.helm.members = map[Owner]*helmUpgrade{}, map[object.ID]*helmUpgrade{}
	for i, manifest := range in.Desired {
		owner := owners[i]
		if owner.Name == "" {
			continue
		}
		u := s.helm.upgrades[owner]
		if u == nil {
			u = newHelmUpgrade(owner, s.helm.Releases, cluster)
			s.helm.upgrades[owner], upgrades = u, append(upgrades, u)
		}
		u.flux.postRender(manifest, in.Server.Schemas)
		id := u.place(manifest)
		s.helm.members[manifest.ID], u.manifests, u.byID[id] = u, append(u.manifests, manifest), append(u.byID[id], manifest)
	}
	if named := s.helm.Upgraded; named.Name != "" && len(upgrades) == 0 { // an empty render deletes everything
		upgrades = append(upgrades, newHelmUpgrade(named, s.helm.Releases, cluster))
		s.helm.upgrades[named] = upgrades[0]
	}
	for _, u := range upgrades {
		if u.flags(s.helmFlags).CreateNamespace && u.Namespace != "" {
			s.createdNamespaces = append(s.createdNamespaces, u.Namespace)
		}
		s.inventory = append(s.inventory, u.inventory()...)
		s.verdicts = append(s.verdicts, u.verdicts(s.helmFlags)...)
	}
}

// findReleases returns the release of each manifest, which has no name if there is none. Unless
// the caller named one, the marks of the live object tell. A manifest whose object has no
// marks goes with the others of its chart.
func (s *Settings) findReleases(cluster *helmCluster) []Owner {
	if s.helm.Upgraded.Name != "" {
		return slices.Repeat([]Owner{s.helm.Upgraded}, len(cluster.Desired))
	}
	owners, lives := make([]Owner, len(cluster.Desired)), make([]*object.Object, len(cluster.Desired))
	byHelm, byChart := map[Owner]bool{}, map[string]Owner{}
	for i, manifest := range cluster.Desired {
		if lives[i] = cluster.live(manifest, cluster.Namespace); lives[i] != nil {
			if owner := ReleaseOf(lives[i]); owner.Name != "" && !byHelm[owner] {
				byHelm[owner] = s.isDeployedByHelm(manifest, lives[i], cluster.Inputs)
			}
		}
	}
	for i, manifest := range cluster.Desired {
		if lives[i] == nil || IsHelmHook(lives[i]) {
			continue
		}
		owner := ReleaseOf(lives[i])
		chart := chartOf(manifest)
		if byHelm[owner] {
			owners[i] = owner
		} else if chart != "" && owner.Name == "" {
			continue
		}
		// A render may mix several releases of one chart, or lose its Source lines among other tools' manifests.
		if first, isSeen := byChart[chart]; !isSeen || first == owners[i] {
			byChart[chart] = owners[i]
		} else {
			byChart[chart] = Owner{}
		}
	}
	for _, manifest := range cluster.Desired {
		if _, isSeen := byChart[chartOf(manifest)]; !isSeen {
			if owner := s.helm.Releases.labelled(manifest, cluster.Namespace); owner.Name != "" && cluster.live(manifest, cluster.Namespace) == nil {
				byChart[chartOf(manifest)] = owner
			}
		}
	}
	for i, manifest := range cluster.Desired {
		if live := lives[i]; owners[i].Name == "" && (live == nil || IsHelmHook(live) || !isMarkedByHelm(live)) {
			owners[i] = byChart[chartOf(manifest)]
		}
	}
	return owners
}

// isDeployedByHelm looks past the marks and the record, which outlast a move to another tool.
func (s Settings) isDeployedByHelm(manifest, live *object.Object, in *Inputs) bool {
	if !hasSource(manifest) {
		s.helm.Releases = nil // it may be what kubectl applies over one object of a release
	}
	managers, _ := ownership.Read(live.Metadata["managedFields"]) // the object's own result warns of a fault
	return Detect(&Evidence{Desired: manifest, Live: live, Managers: managers, Settings: s, Tool: in.Tool, Mode: in.Mode, Manager: in.Manager}).Tool == Helm
}

// labelled returns the recorded release that a manifest's standard labels name, if there is just one.
// That is all that tells where a chart renames every object.
func (r *HelmReleases) labelled(manifest *object.Object, namespace string) Owner {
	name := label(manifest, "app.kubernetes.io/instance")
	if label(manifest, managedByLabel) != "Helm" {
		return Owner{}
	}
	namespaces := r.NamespacesOf(name)
	if namespace = cmp.Or(manifest.Namespace, namespace); namespace == "" && len(namespaces) == 1 {
		namespace = namespaces[0]
	}
	if !slices.Contains(namespaces, namespace) {
		return Owner{}
	}
	return Owner{namespace, name}
}

func chartOf(manifest *object.Object) string {
	if manifest.Chart == nil {
		return ""
	}
	chart, _, _ := strings.Cut(manifest.Chart.Path, "/")
	return chart
}

func newHelmUpgrade(owner Owner, releases *HelmReleases, cluster *helmCluster) *helmUpgrade {
	u := &helmUpgrade{Owner: owner, release: releases.find(owner), cluster: cluster, byID: map[object.ID][]*object.Object{}}
	// An object that Helm keeps outlasts its release, and so does not show that there is one.
	isInstalled := func(live *object.Object) bool { return belongsTo(live, owner) && helmKeeps(live) == "" }
	u.installs = u.release.last.status() == "uninstalled" || (u.release == &noRelease && !slices.ContainsFunc(cluster.Live, isInstalled))
	u.flux = findHelmController(u)
	return u
}

// place returns the ID that a manifest's object gets.
func (u *helmUpgrade) place(manifest *object.Object) object.ID {
	id := manifest.Stored()
	if id.Namespace = cmp.Or(id.Namespace, u.Namespace); u.cluster != nil {
		if namespaced, known := u.cluster.Server.Schemas.Scope(id.Group, id.Kind); known && !namespaced {
			id.Namespace = ""
		}
	}
	return id
}

// upgradeOf returns the upgrade that deploys a pair, of which either side may be absent.
func (s HelmSettings) upgradeOf(desired, live *object.Object) *helmUpgrade {
	owner := s.Upgraded
	if owner.Name == "" {
		if u := s.members[desired.ID]; u != nil {
			return u
		}
		if s.Releases == nil {
			return &noUpgrade
		}
		owner = ReleaseOf(live)
	} else if u := s.upgrades[owner]; u != nil {
		return u
	}
	return &helmUpgrade{Owner: s.Upgraded, release: s.Releases.find(owner)}
}

// NamespaceOf returns the namespace of the release that a manifest is of, or "".
func (s Settings) NamespaceOf(manifest *object.Object) string {
	if u := s.helm.members[manifest.ID]; u != nil {
		return u.Namespace
	}
	return ""
}

// flags returns the caller's flags with what a HelmRelease adds.
func (u *helmUpgrade) flags(given HelmFlags) HelmFlags {
	if u.flux == nil {
		return given
	}
	own := u.flux.flags
	return HelmFlags{given.TakeOwnership || own.TakeOwnership, given.ForceReplace || own.ForceReplace, given.NoHooks || own.NoHooks,
		given.CreateNamespace || own.CreateNamespace}
}

// mode returns how the release is applied, or 0 if nothing tells.
func (u *helmUpgrade) mode() Mode {
	if u.flux != nil && u.flux.mode != 0 {
		return u.flux.mode
	}
	return u.release.mode()
}
