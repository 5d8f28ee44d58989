package deployer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// HelmSettings is what is known of a helm upgrade.
type HelmSettings struct {
	// Releases may be nil.
	Releases *HelmReleases
	// Upgraded, if it has a name, is the release whose whole next revision the manifests are.
	Upgraded Owner
}

// releaseOf returns the release that deploys a live object, which may be absent.
func (s HelmSettings) releaseOf(live *object.Object) (Owner, *helmRelease) {
	owner := s.Upgraded
	if owner.Name == "" && s.Releases != nil {
		owner = ReleaseOf(live)
	}
	return owner, s.Releases.find(owner)
}

// HelmRecord is the part of one revision that bears on the next upgrade.
type HelmRecord struct {
	Namespace  string
	ServerSide bool
	// Manifests parses the revision's objects.
	Manifests func() ([]tree.Map, error)
}

// HelmReleases holds the records that Helm stores in a cluster. It is safe for concurrent use.
type HelmReleases struct {
	byName map[string][]*helmHistory
}

// helmHistory is the revisions of one name that one namespace stores.
type helmHistory struct {
	name, storedIn string
	revisions      []helmRevision
	current        func() *helmRelease
}

type helmRevision struct {
	object.Object
	number int
}

func (r helmRevision) status() string { return label(&r.Object, "status") }

// helmRelease is what the next upgrade starts from.
type helmRelease struct {
	namespace string
	mode      Mode
	// manifests is nil unless the record was read. An object of the release's own
	// namespace may be in it with none. byName has them all with none.
	manifests, byName map[object.ID]tree.Map
	inventory         []tree.Map
	notes             []Note
}

var noRelease helmRelease

// FindHelmReleases picks Helm's records from live objects, or returns nil if there are none.
// A record is decoded when it is first needed.
func FindHelmReleases(live []object.Object, decode func(tree.Map) (HelmRecord, error)) *HelmReleases {
	byName, seen := map[string][]*helmHistory{}, map[object.ID]*helmHistory{}
	for _, record := range live {
		name, number := RevisionOf(&record)
		if name == "" {
			continue
		}
		id := object.ID{Namespace: record.Namespace, Name: name}
		if seen[id] == nil {
			history := &helmHistory{name: name, storedIn: id.Namespace}
			history.current = sync.OnceValue(func() *helmRelease { return history.read(decode) })
			seen[id], byName[name] = history, append(byName[name], history)
		}
		seen[id].revisions = append(seen[id].revisions, helmRevision{record, number})
	}
	if len(byName) == 0 {
		return nil
	}
	return &HelmReleases{byName}
}

// RevisionOf returns the release and revision of a Helm record, which is named
// sh.helm.release.v1.NAME.vNUMBER. For other objects release is "".
func RevisionOf(obj *object.Object) (release string, number int) {
	rest, isRecord := strings.CutPrefix(obj.Name, "sh.helm.release.v1.")
	dot := strings.LastIndex(rest, ".v")
	if !isRecord || dot < 0 || obj.Group != "" || (!object.IsSecret(obj.Root) && obj.Kind != "ConfigMap") {
		return "", 0
	}
	number, _ = strconv.Atoi(rest[dot+2:]) // a revision with no number counts as the oldest
	return rest[:dot], number
}

func isReleaseRecord(obj *object.Object) bool {
	release, _ := RevisionOf(obj)
	return release != ""
}

// find matches the namespace inside the record, since Flux may store a record in another.
func (r *HelmReleases) find(owner Owner) *helmRelease {
	if r == nil {
		return &noRelease
	}
	candidates := r.byName[owner.Name]
	if i := slices.IndexFunc(candidates, func(c *helmHistory) bool { return c.storedIn == owner.Namespace }); i >= 0 {
		if found := candidates[i].current(); found.namespace == owner.Namespace {
			return found
		}
	}
	for _, candidate := range candidates {
		if found := candidate.current(); found.namespace == owner.Namespace {
			return found
		}
	}
	return &noRelease
}

// NamespacesOf returns the namespaces that have a release of this name.
func (r *HelmReleases) NamespacesOf(name string) (namespaces []string) {
	if r == nil {
		return nil
	}
	for _, candidate := range r.byName[name] {
		namespaces = append(namespaces, candidate.current().namespace)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// read follows helm upgrade: it starts from the last revision that was deployed or, if
// none was, from the last one; and it keeps the last one's apply method.
func (h *helmHistory) read(decode func(tree.Map) (HelmRecord, error)) *helmRelease {
	slices.SortStableFunc(h.revisions, func(a, b helmRevision) int { return b.number - a.number })
	last := h.revisions[0]
	current := h.revisions[max(0, slices.IndexFunc(h.revisions, func(c helmRevision) bool { return c.status() == "deployed" }))]
	release := &helmRelease{namespace: h.storedIn}
	warn := func(format string, args ...any) {
		release.notes = append(release.notes, Note{Problem: BadRecord, Message: "Helm release " + h.name + ": " + fmt.Sprintf(format, args...)})
	}
	switch status := last.status(); {
	case status == "deployed":
	case strings.HasPrefix(status, "pending"):
		warn("revision %d is pending, and Helm refuses to upgrade until it ends", last.number)
	case status == "superseded":
		warn("the dump lacks the record of the deployed revision; revision %d is not used", last.number)
		return release
	case status == "uninstalled" || status == "uninstalling":
		warn("it was uninstalled, so its record is not used")
		return release
	default:
		warn("revision %d failed, and may have been applied in part; the upgrade is predicted from revision %d", last.number, current.number)
	}
	record, err := decode(current.Root)
	if err != nil {
		warn("the record of revision %d is not used: %v", current.number, err)
		return release
	}
	release.namespace, release.mode = cmp.Or(record.Namespace, h.storedIn), record.mode()
	if last.number != current.number {
		if later, err := decode(last.Root); err != nil {
			warn("the record of revision %d is not used: %v", last.number, err)
		} else {
			release.mode = later.mode()
		}
	}
	manifests, err := record.Manifests()
	if err != nil {
		warn("the record of revision %d is not used: %v", current.number, err)
		return release
	}
	release.index(manifests)
	return release
}

func (r HelmRecord) mode() Mode {
	if r.ServerSide {
		return ServerSide
	}
	return ClientSide
}

func (r *helmRelease) index(manifests []tree.Map) {
	r.manifests, r.byName = make(map[object.ID]tree.Map, len(manifests)), make(map[object.ID]tree.Map, len(manifests))
	// Of duplicates, Helm takes the first.
	for _, manifest := range slices.Backward(manifests) {
		read, _ := object.Read(manifest) // a malformed one has a note when it is used
		id := read.Stored()
		r.manifests[id] = manifest
		id.Namespace = ""
		r.byName[id] = manifest
		r.inventory = append(r.inventory, helmIdentity(&read))
	}
}

// manifestOf returns what Helm takes for the last manifest of a live object, or nil. It
// finds one however the chart wrote its namespace: Helm gives it the release's if it
// has none, and ignores it on a cluster-scoped kind.
func (r *helmRelease) manifestOf(desired, live *object.Object, owner Owner) tree.Map {
	if r.manifests == nil || live.Root == nil {
		return nil
	}
	id := live.Stored()
	found := r.manifests[id]
	if id.Namespace == "" {
		found = r.byName[id]
	} else if found == nil && id.Namespace == r.namespace {
		id.Namespace = ""
		found = r.manifests[id]
	}
	if found == nil && belongsTo(live, owner) {
		return desired.Root // an adopted object's new manifest is its old one too, so nothing is removed
	}
	return found
}
