package helm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// release is the revisions of one name that one namespace stores.
type release struct {
	name, storedIn string
	revisions      []revision
	state          func() *state
}

type revision struct {
	object.Object
	number int
}

func (r revision) status() string { return tree.GetString(r.Labels(), "status") }

// state is what the next upgrade of a release starts from. The zero value means no record.
type state struct {
	namespace string
	mode      diff.Mode
	// manifests is nil unless the record was read. An object of the release's own
	// namespace may be in it with none. byName has them all with none.
	manifests, byName map[object.ID]*unstructured.Unstructured
	inventory         []*unstructured.Unstructured
	warnings          []diff.Warning
}

func collect(live []*unstructured.Unstructured) map[string][]*release {
	byName, seen := map[string][]*release{}, map[object.ID]*release{}
	for _, obj := range live {
		record := envelope(obj)
		name, number := deployer.RevisionOf(&record)
		if name == "" {
			continue
		}
		id := object.ID{Namespace: record.Namespace, Name: name}
		if seen[id] == nil {
			r := &release{name: id.Name, storedIn: id.Namespace}
			r.state = sync.OnceValue(r.read)
			seen[id], byName[id.Name] = r, append(byName[id.Name], r)
		}
		seen[id].revisions = append(seen[id].revisions, revision{record, number})
	}
	return byName
}

// find matches the namespace inside the record, since Flux may store a record in another.
func (r *Releases) find(owner deployer.Owner) *state {
	candidates := r.byName[owner.Name]
	if i := slices.IndexFunc(candidates, func(c *release) bool { return c.storedIn == owner.Namespace }); i >= 0 {
		if found := candidates[i].state(); found.namespace == owner.Namespace {
			return found
		}
	}
	for _, candidate := range candidates {
		if found := candidate.state(); found.namespace == owner.Namespace {
			return found
		}
	}
	return &state{}
}

func (r *Releases) namespacesOf(name string) []string {
	var namespaces []string
	for _, candidate := range r.byName[name] {
		namespaces = append(namespaces, candidate.state().namespace)
	}
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}

// read follows helm upgrade: it starts from the last revision that was deployed or, if
// none was, from the last one; and it keeps the last one's apply method.
func (r *release) read() *state {
	slices.SortStableFunc(r.revisions, func(a, b revision) int { return b.number - a.number })
	last := r.revisions[0]
	current := r.revisions[max(0, slices.IndexFunc(r.revisions, func(c revision) bool { return c.status() == "deployed" }))]
	s := &state{namespace: r.storedIn}
	warn := func(format string, args ...any) {
		message := fmt.Sprintf("Helm release %s: ", r.name) + fmt.Sprintf(format, args...)
		s.warnings = append(s.warnings, diff.Warning{Code: diff.WarnBadRecord, Message: message})
	}
	switch status := last.status(); {
	case status == "deployed":
	case strings.HasPrefix(status, "pending"):
		warn("revision %d is pending, and Helm refuses to upgrade until it ends", last.number)
	case status == "superseded":
		warn("the dump lacks the record of the deployed revision; revision %d is not used", last.number)
		return s
	case status == "uninstalled" || status == "uninstalling":
		warn("it was uninstalled, so its record is not used")
		return s
	default:
		warn("revision %d failed, and may have been applied in part; the upgrade is predicted from revision %d", last.number, current.number)
	}
	record, err := decode(current.Root)
	if err != nil {
		warn("the record of revision %d is not used: %v", current.number, err)
		return s
	}
	s.namespace, s.mode = cmp.Or(record.Namespace, r.storedIn), record.mode()
	if last.number != current.number {
		if later, err := decode(last.Root); err != nil {
			warn("the record of revision %d is not used: %v", last.number, err)
		} else {
			s.mode = later.mode()
		}
	}
	manifests, err := record.objects()
	if err != nil {
		warn("the record of revision %d is not used: %v", current.number, err)
		return s
	}
	s.index(manifests)
	return s
}

func (s *state) index(manifests []*unstructured.Unstructured) {
	s.manifests = make(map[object.ID]*unstructured.Unstructured, len(manifests))
	s.byName = make(map[object.ID]*unstructured.Unstructured, len(manifests))
	for _, manifest := range manifests {
		read := envelope(manifest)
		id := read.Stored()
		s.manifests[id] = cmp.Or(s.manifests[id], manifest) // of duplicates, Helm takes the first
		id.Namespace = ""
		s.byName[id] = cmp.Or(s.byName[id], manifest)
		s.inventory = append(s.inventory, &unstructured.Unstructured{Object: deployer.HelmIdentity(&read)})
	}
}

// manifestOf finds an object however the chart wrote its namespace: Helm gives it
// the release's if it has none, and ignores it on a cluster-scoped kind.
func (s *state) manifestOf(live object.ID) *unstructured.Unstructured {
	id := live.Stored()
	if id.Namespace == "" {
		return s.byName[id]
	}
	if s.manifests[id] == nil && id.Namespace == s.namespace {
		id.Namespace = ""
	}
	return s.manifests[id]
}

// addTo gives a policy what the record knows of one object. live may be absent.
func (s *state) addTo(policy *diff.Policy, desired *unstructured.Unstructured, live *object.Object, owner deployer.Owner) {
	policy.Warnings = slices.Concat(policy.Warnings, s.warnings)
	if s.manifests == nil || live.Root == nil || policy.Released != nil {
		return
	}
	// Helm uses an adopted object's new manifest as its old one, so nothing is removed.
	if policy.Released = s.manifestOf(live.ID); policy.Released == nil && deployer.BelongsTo(live, owner) {
		policy.Released = desired
	}
}
