package health

import (
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/internal/references"
)

// member is one object of a set. A field of the wrong shape reads as absent here: Assess reports it.
type member struct {
	*fields.Object
	Assessment
	uid    string
	owners []ownerReference
	// references holds what it names, whether or not that is in the set.
	references []references.Reference
	// podLabels is nil for a member that no Service looks for.
	podLabels map[string]any

	// place is its index among the sorted members.
	place int

	owned      []*member
	controller *member
	// generations counts it and the longest chain of owned objects under it.
	generations int
	referred    []referral
	// selection is set for a Service or a disruption budget whose Pods need a look.
	selection *selection
	ports     []servicePort
	events    []warning
	// successes holds when each Normal Event was last seen.
	successes map[step]time.Time

	explained bool
	remarks   []remark
	links     []link
	// height is the depth of the Pods and claims under it, which folding walks again.
	height int
}

// newMember judges an object, and reads at once what is needed of every member: in a large
// set, coming back to an object's maps costs more than reading them.
func newMember(obj *unstructured.Unstructured, custom []Func) *member {
	m := &member{Object: fields.Read(obj.Object)}
	m.Assessment = Assessment{Result: assess(m.Object, obj, custom), member: m}
	m.Root = *fields.Lenient(obj.Object)
	metadata := m.Root.Map("metadata")
	m.Namespace, m.Name, m.uid = metadata.Text("namespace"), metadata.Text("name"), metadata.Text("uid")
	for owner := range metadata.List("ownerReferences").All {
		m.owners = append(m.owners, ownerReference{readReference(&owner, m.Namespace), owner.Bool("controller")})
	}
	m.references, m.podLabels = references.Of(m.envelope(), m.isTroubled()), m.readPodLabels()
	return m
}

func compareMembers(a, b *member) int { return a.Compare(b.ID) }

// address is where an object is stored. An Event may leave out its subject's
// group, so the group is no part of it.
type address struct{ kind, namespace, name string }

// reference points at an object. Its apiVersion and uid may be empty.
type reference struct {
	address
	apiVersion, uid string
}

type ownerReference struct {
	reference
	isController bool
}

func readReference(ref *fields.Map, namespace string) reference {
	return reference{address{ref.Text("kind"), namespace, ref.Text("name")}, ref.Text("apiVersion"), ref.Text("uid")}
}

// mayMean reports whether r is to m, and not to an object of that name in another group
// or since deleted.
func (r reference) mayMean(m *member) bool {
	if r.uid != "" && m.uid != "" {
		return r.uid == m.uid || m.Is("", "Node") && r.uid == m.Name // The kubelet gives the name as the uid.
	}
	group, _, grouped := strings.Cut(r.apiVersion, "/")
	return r.apiVersion == "" || grouped && group == m.Group || !grouped && m.Group == ""
}

// index finds the members of a set.
type index struct {
	byUID     map[[2]string]*member // kind and uid
	byAddress map[address][]*member
	// creators holds the objects that are not Healthy, by what they should create.
	creators map[address]*member
	// lastEvent is the time of the newest Event: the set is no older.
	lastEvent time.Time

	endpointSlices map[address][]*member // by their Service
	// labelled holds Pods, and workloads that have or want none, by the labels of their Pods.
	labelled   map[label][]*member
	selections map[string]*selection

	// finalizing holds the objects that wait for a finalizer, by the Namespace or CRD that waits for them.
	finalizing map[address][]*member
	// claimUsers names the Pods that hold each claim. Only a claim's deletion asks for it.
	claimUsers func() map[address][]string
}

// newIndex sorts members, so that no answer depends on their order.
func newIndex(members []*member) *index {
	slices.SortStableFunc(members, compareMembers)
	set := &index{
		byUID: make(map[[2]string]*member, len(members)), byAddress: make(map[address][]*member, len(members)),
		creators: map[address]*member{}, endpointSlices: map[address][]*member{}, labelled: map[label][]*member{}, selections: map[string]*selection{},
		finalizing: map[address][]*member{}, claimUsers: sync.OnceValue(func() map[address][]string { return claimUsers(members) }),
	}
	for i, m := range members {
		m.place = i
		if m.uid != "" {
			set.byUID[[2]string{m.Kind, m.uid}] = m
		}
		at := address{m.Kind, m.Namespace, m.Name}
		set.byAddress[at] = append(set.byAddress[at], m)
		set.fileAsFinalizing(m)
	}
	for _, m := range members {
		if m.isEvent() {
			set.fileEvent(m)
			continue
		}
		set.fileUnderOwners(m)
		set.fileForServices(m)
		set.fileAsCreator(m)
	}
	for _, m := range members {
		m.settleOwners()
	}
	markSuperseded(members)
	return set
}

// find returns nil for an object that is not in the set.
func (set *index) find(ref reference) *member {
	if m := set.byUID[[2]string{ref.kind, ref.uid}]; m != nil && (m.Namespace == ref.namespace || m.Namespace == "") {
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

func selects(selector, labels *fields.Map) bool {
	for key := range selector.Fields() {
		if !labels.Has(key) || labels.Text(key) != selector.Text(key) {
			return false
		}
	}
	return true
}
