package diff

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
)

// group is the inputs that are about one object.
type group struct {
	id            object.ID
	desired, live []*input
	err           error
	// listed is the object's entry in Options.Inventory, if it has one.
	listed *input
	member cluster.Object
	// isUnsent says that the deployer never sends the manifest.
	isUnsent bool
}

// matching is two sets, paired up.
type matching struct {
	groups []*group
	byID   map[object.ID]*group
	live   *liveSet
	// usualPlan is how the set's objects were deployed, or nil if that varies.
	usualPlan func() *deployer.Plan
	// hasManagedFields reports whether any live object has them.
	hasManagedFields func() bool
	// deploy may be called once every object has been compared. observed is the cluster before
	// the deploy, or nil if no prediction depends on it.
	deploy   func() *cluster.State
	observed *cluster.State
	// refused, which may be called then too, holds the pairs whose refusal stops their stage.
	refused func() []*pair
	// webhooks has the live mutating webhooks and Namespaces, or is nil if there is no such webhook.
	webhooks *cluster.State
}

func kindOf(id object.ID) object.ID { return object.ID{Group: id.Group, Kind: id.Kind} }

func inNoNamespace(id object.ID) object.ID {
	id.Namespace = ""
	return id.Stored()
}

func (c *call) match(wanted, found []input) *matching {
	m := &matching{byID: make(map[object.ID]*group, max(len(wanted), len(found)))}
	clusterScoped := map[object.ID]bool{}
	for i := range found {
		if in := &found[i]; in.err == nil && in.Namespace == "" && in.FromCluster() {
			clusterScoped[kindOf(in.ID)] = true
		}
	}
	for i := range found {
		in := &found[i]
		g := m.groupFor(in, c.place(in.ID, clusterScoped[kindOf(in.ID)]))
		g.live = append(g.live, in)
	}
	var byName map[object.ID][]*group
	for i := range wanted {
		in := &wanted[i]
		id := c.place(in.ID, clusterScoped[kindOf(in.ID)])
		var err error
		if id.Namespace == "" && c.differ.options.Mode != Manifests && !m.isLive(id) {
			if byName == nil {
				byName = m.liveByName()
			}
			if id.Namespace = c.settings.NamespaceOf(&in.Object); id.Namespace != "" {
				id = c.place(id, clusterScoped[kindOf(id)])
			} else {
				id.Namespace, err = soleNamespace(byName[inNoNamespace(id)])
			}
		}
		g := m.groupFor(in, id)
		if g.id, g.desired = id, append(g.desired, in); g.err == nil {
			g.err = err
		}
	}
	for i, listed := range c.inventory() {
		in := readInput(listed, inventoryRole)
		if in.index = i; in.exists() {
			m.groupFor(&in, c.place(in.ID, clusterScoped[kindOf(in.ID)])).listed = &in
		}
	}
	m.splitRecreated()
	return m
}

// groupFor gives an input that cannot be identified a group of its own.
func (m *matching) groupFor(in *input, id object.ID) *group {
	if in.err != nil {
		g := &group{id: id, err: in.fault(in.err)}
		m.groups = append(m.groups, g)
		return g
	}
	g := m.byID[id.Stored()]
	if g == nil {
		g = &group{id: id}
		m.byID[id.Stored()], m.groups = g, append(m.groups, g)
	}
	return g
}

func (m *matching) isLive(id object.ID) bool {
	g := m.byID[id.Stored()]
	return g != nil && len(g.live) > 0
}

func (m *matching) liveByName() map[object.ID][]*group {
	byName := map[object.ID][]*group{}
	for _, g := range m.groups {
		if len(g.live) > 0 && g.err == nil {
			byName[inNoNamespace(g.id)] = append(byName[inNoNamespace(g.id)], g)
		}
	}
	return byName
}

// soleNamespace returns the namespace of the one live object that a manifest
// without a namespace can mean.
func soleNamespace(candidates []*group) (string, error) {
	switch len(candidates) {
	case 0:
		return "", nil
	case 1:
		return candidates[0].id.Namespace, nil
	}
	return "", errorOf(ErrAmbiguous, "it names no namespace, and live objects of its name are in %q and %q: set the default namespace",
		candidates[0].id.Namespace, candidates[1].id.Namespace)
}

// inventory names the objects that the last deploy made.
func (c *call) inventory() []*unstructured.Unstructured {
	inventory := slices.Clip(c.differ.options.Inventory)
	for _, obj := range c.settings.Inventory() {
		inventory = append(inventory, &unstructured.Unstructured{Object: obj})
	}
	return inventory
}
