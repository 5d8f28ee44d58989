package health

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/fields"
)

// member is one object of a set. A field of the wrong shape reads as absent here: Assess reports it.
type member struct {
	*fields.Object
	*Assessment
	namespace, name, uid string

	owned  []ownership
	links  []link
	events []warning
	visit  visit
	// height is the depth of the tree of objects under it.
	height int
}

type ownership struct {
	dependent  *member
	controller bool
}

type visit int

const (
	unvisited visit = iota
	visiting
	visited
)

func newMember(o *fields.Object, obj *unstructured.Unstructured, assessment *Assessment) *member {
	m := &member{Object: o, Assessment: assessment}
	m.Root = *fields.Lenient(obj.Object)
	metadata := m.Root.Map("metadata")
	m.namespace, m.name, m.uid = metadata.Text("namespace"), metadata.Text("name"), metadata.Text("uid")
	return m
}

func compareMembers(a, b *member) int {
	return slices.Compare([]string{a.Group, a.Kind, a.namespace, a.name}, []string{b.Group, b.Kind, b.namespace, b.name})
}

// address is where an object is stored. An Event may leave out its subject's
// group, so the group is no part of it.
type address struct{ kind, namespace, name string }

// reference points at an object. Its apiVersion and uid may be empty.
type reference struct {
	address
	apiVersion, uid string
}

func readReference(ref *fields.Map, namespace string) reference {
	return reference{address{ref.Text("kind"), namespace, ref.Text("name")}, ref.Text("apiVersion"), ref.Text("uid")}
}

// mayMean reports whether r is to m, and not to an object of that name in another group
// or since deleted.
func (r reference) mayMean(m *member) bool {
	if r.uid != "" && m.uid != "" {
		return r.uid == m.uid || m.Is("", "Node") && r.uid == m.name // The kubelet gives the name as the uid.
	}
	group, _, grouped := strings.Cut(r.apiVersion, "/")
	return r.apiVersion == "" || grouped && group == m.Group || !grouped && m.Group == ""
}

// index finds the members of a set.
type index struct {
	byUID     map[[2]string]*member // kind and uid
	byAddress map[address][]*member
	services
}

// newIndex sorts members, so that no answer depends on their order.
func newIndex(members []*member) *index {
	slices.SortStableFunc(members, compareMembers)
	set := &index{make(map[[2]string]*member, len(members)), make(map[address][]*member, len(members)), newServices()}
	for _, m := range members {
		if m.uid != "" {
			set.byUID[[2]string{m.Kind, m.uid}] = m
		}
		at := address{m.Kind, m.namespace, m.name}
		set.byAddress[at] = append(set.byAddress[at], m)
	}
	for _, m := range members {
		if m.isEvent() {
			set.fileEvent(m)
			continue
		}
		set.fileUnderOwners(m)
		set.fileForServices(m)
	}
	return set
}

// find returns nil for an object that is not in the set.
func (set *index) find(ref reference) *member {
	if m := set.byUID[[2]string{ref.kind, ref.uid}]; m != nil && (m.namespace == ref.namespace || m.namespace == "") {
		return m
	}
	for _, namespace := range [...]string{ref.namespace, ""} {
		namesakes := set.byAddress[address{ref.kind, namespace, ref.name}]
		if i := slices.IndexFunc(namesakes, ref.mayMean); i >= 0 {
			return namesakes[i]
		}
	}
	return nil
}

func (set *index) findCore(kind, namespace, name string) *member {
	return set.find(reference{address: address{kind, namespace, name}, apiVersion: "v1"})
}

func (set *index) fileUnderOwners(m *member) {
	owners := m.Root.Map("metadata").List("ownerReferences")
	for i := range owners.Len() {
		item := owners.At(i)
		ref := readReference(&item, m.namespace)
		owner := set.find(ref)
		if owner == nil && ref.kind == "ReplicaSet" {
			owner = set.deploymentOf(m, ref)
		}
		// A Node owns its mirror Pods, but they are not causes of its health.
		if owner != nil && !owner.Is("", "Node") {
			owner.owned = append(owner.owned, ownership{m, item.Bool("controller")})
		}
	}
}

// deploymentOf finds a Pod's Deployment when the set lacks its ReplicaSet, which is
// named DEPLOYMENT-HASH.
func (set *index) deploymentOf(pod *member, replicaSet reference) *member {
	end := strings.LastIndexByte(replicaSet.name, '-')
	if end < 0 || set.byAddress[replicaSet.address] != nil {
		return nil
	}
	owner := set.find(reference{address: address{"Deployment", pod.namespace, replicaSet.name[:end]}, apiVersion: "apps/v1"})
	if owner == nil || !selects(owner.Root.Map("spec").Map("selector").Map("matchLabels"), labelsOf(&pod.Root)) {
		return nil
	}
	return owner
}

func labelsOf(holder *fields.Map) *fields.Map { return holder.Map("metadata").Map("labels") }

func selects(selector, labels *fields.Map) bool {
	for key := range selector.Fields() {
		if !labels.Has(key) || labels.Text(key) != selector.Text(key) {
			return false
		}
	}
	return true
}
