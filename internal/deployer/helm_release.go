package deployer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const recordPrefix = "sh.helm.release.v1."

// A controller that retries leaves many failed revisions, which are mostly alike.
const maxFailedRevisions = 3

// HelmRecord is the part of one revision that bears on the next upgrade.
type HelmRecord struct {
	Namespace string
	// ApplyMethod is "ssa" or "csa". Helm 3 writes none.
	ApplyMethod string
	// Size is that of the packed record, as the server counts it.
	Size int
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

func (r helmRevision) isPending() bool { return strings.HasPrefix(r.status(), "pending") }

// helmRelease is what the next upgrade starts from.
type helmRelease struct {
	Owner
	// last is the newest revision, and base the one that an upgrade starts from.
	last, base helmRevision
	// record is base's, with the apply method of last.
	record HelmRecord
	// manifest is base's. It is nil unless the record was read.
	manifest *helmManifest
	// failed holds the manifests of failed revisions, which may have been applied in part.
	failed []*helmManifest
	// unreadable, unless nil, stands on the first record that cannot be read.
	unreadable *Verdict
	notes      []Note
}

var noRelease helmRelease

// helmManifest is the objects of one revision.
type helmManifest struct {
	revision int
	objects  []object.Object
	// byID has them in the release's namespace unless they name one. byName has them in none.
	byID, byName map[object.ID]*object.Object
}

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
	rest, isRecord := strings.CutPrefix(obj.Name, recordPrefix)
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
// It decodes the one that is stored in that namespace first.
func (r *HelmReleases) find(owner Owner) *helmRelease {
	if r == nil {
		return &noRelease
	}
	for _, isStoredThere := range [...]bool{true, false} {
		for _, history := range r.byName[owner.Name] {
			if (history.storedIn == owner.Namespace) == isStoredThere && history.current().Namespace == owner.Namespace {
				return history.current()
			}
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
		namespaces = append(namespaces, candidate.current().Namespace)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// all returns every release, in the order of their names.
func (r *HelmReleases) all() (releases []*helmRelease) {
	if r == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(r.byName)) {
		for _, history := range r.byName[name] {
			releases = append(releases, history.current())
		}
	}
	return releases
}

var errSuperseded = errors.New("it is superseded, and the dump lacks the record of the deployed revision")

// read follows helm upgrade: it starts from the last revision that was deployed or, if
// none was, from the last one; and it keeps the last one's apply method.
func (h *helmHistory) read(decode func(tree.Map) (HelmRecord, error)) *helmRelease {
	slices.SortStableFunc(h.revisions, func(a, b helmRevision) int { return b.number - a.number })
	last := h.revisions[0]
	base := h.revisions[max(0, slices.IndexFunc(h.revisions, func(c helmRevision) bool { return c.status() == "deployed" }))]
	release := &helmRelease{Owner: Owner{h.storedIn, h.name}, last: last, base: base}
	switch last.status() {
	case "deployed":
	case "superseded":
		release.warn("the record of revision %d is not used: %v", last.number, errSuperseded)
		return release
	case "uninstalled":
		if record, err := decode(last.Root); err == nil { // an install does not read it
			release.Namespace = cmp.Or(record.Namespace, h.storedIn)
		}
		return release
	default:
		release.warn("revision %d did not complete, and may have been applied in part; revision %d is used", last.number, base.number)
	}
	release.record, release.manifest = release.decode(base, decode)
	release.Namespace = cmp.Or(release.record.Namespace, h.storedIn)
	for _, revision := range h.revisions {
		isUnfinished := revision.status() == "failed" || revision.isPending()
		if revision.number == base.number || (!isUnfinished && revision.number != last.number) || len(release.failed) == maxFailedRevisions {
			continue
		}
		if record, manifest := release.decode(revision, decode); manifest != nil {
			if release.failed = append(release.failed, manifest); revision.number == last.number {
				release.record.ApplyMethod = record.ApplyMethod
			}
		}
	}
	return release
}

// decode returns no manifest for a record that cannot be read, and notes why.
func (r *helmRelease) decode(revision helmRevision, decode func(tree.Map) (HelmRecord, error)) (HelmRecord, *helmManifest) {
	record, err := decode(revision.Root)
	var objects []tree.Map
	if err == nil {
		objects, err = record.Manifests()
		record.Manifests = nil // it holds the text
	}
	if err != nil {
		if r.warn("the record of revision %d is not used: %v", revision.number, err); r.unreadable == nil {
			r.unreadable = &Verdict{ID: revision.ID, Tool: Helm, Err: fmt.Errorf("the record of Helm release %s cannot be used: %w", r.Name, err)}
		}
		return record, nil
	}
	return record, newHelmManifest(revision.number, cmp.Or(record.Namespace, r.Namespace), objects)
}

func (r *helmRelease) warn(format string, args ...any) {
	r.notes = append(r.notes, Note{Problem: BadRecord, Message: "Helm release " + r.Name + ": " + fmt.Sprintf(format, args...)})
}

// mode returns 0 if no record was read.
func (r *helmRelease) mode() Mode {
	switch {
	case r.record.ApplyMethod == "ssa":
		return ServerSide
	case r.record.Size > 0:
		return ClientSide
	}
	return 0
}

func newHelmManifest(revision int, namespace string, objects []tree.Map) *helmManifest {
	m := &helmManifest{revision, make([]object.Object, len(objects)), map[object.ID]*object.Object{}, map[object.ID]*object.Object{}}
	// Of duplicates, Helm takes the first.
	for i, manifest := range slices.Backward(objects) {
		obj := &m.objects[i]
		*obj, _ = object.Read(manifest) // a malformed one has a note when it is used
		obj.Namespace = cmp.Or(obj.Namespace, namespace)
		m.byID[obj.Stored()], m.byName[withoutNamespace(obj.ID)] = obj, obj
	}
	return m
}

func withoutNamespace(id object.ID) object.ID {
	id.Namespace = ""
	return id.Stored()
}

// get returns an object's manifest, or nil. m may be nil. Helm ignores the namespace of
// a cluster-scoped kind, so an ID with none finds a manifest with any.
func (m *helmManifest) get(id object.ID) *object.Object {
	switch {
	case m == nil:
		return nil
	case id.Namespace == "":
		return m.byName[id.Stored()]
	}
	return m.byID[id.Stored()]
}
