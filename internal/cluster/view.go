package cluster

import (
	"slices"
	"sort"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// view is the cluster as one request finds it.
type view struct {
	state *State
	// turn is the request's, and resolved the one at which its kind was looked up.
	turn, resolved deployer.Turn
	// used, which may be nil, returns how much of a quota is in use.
	used func(quota *Object) admit.Resources
}

// Before returns the cluster as it was observed.
func (s *State) Before() admit.Cluster { return s.at(deployer.Start) }

// For returns the cluster as an object's own request finds it.
func (s *State) For(o *Object) admit.Cluster {
	return &view{s, o.Sees(), o.Resolved, func(quota *Object) admit.Resources { return s.ledger(o.Namespace)[charge{quota, o, ""}] }}
}

func (s *State) at(turn deployer.Turn) *view { return &view{state: s, turn: turn, resolved: turn} }

func (v *view) turnFor(kind string) deployer.Turn {
	if kind == catalog.CRDKind {
		return v.resolved
	}
	return v.turn
}

func (v *view) Get(id object.ID) tree.Map {
	if o := v.state.byID[id.Stored()]; o != nil {
		return o.at(v.turnFor(id.Kind))
	}
	return nil
}

func (v *view) List(group, kind, namespace string) []tree.Map {
	list, turn := v.state.listOf(group, kind, namespace), v.turnFor(kind)
	if list == nil {
		return nil
	}
	if group == "" && kind == "ResourceQuota" {
		return v.quotas(list.objects)
	}
	passed := sort.Search(len(list.turns), func(i int) bool { return !comesBefore(list.turns[i], turn) })
	return list.lists.Get(passed, func(int) (present []tree.Map) {
		for _, o := range list.objects {
			if obj := o.at(turn); obj != nil {
				present = append(present, obj)
			}
		}
		return present
	})
}

// quotas gives each quota the status that earlier requests leave.
func (v *view) quotas(objects []*Object) (quotas []tree.Map) {
	for _, o := range objects {
		if quota := o.at(v.turn); quota != nil && v.used != nil {
			quotas = append(quotas, tree.With(quota, v.used(o).Tree(), "status", "used"))
		}
	}
	return quotas
}

// IsAbsent needs proof: the deploy has deleted the object, or has yet to create it, or
// its kind was listed and no controller is about to create it.
func (v *view) IsAbsent(id object.ID) bool {
	if o := v.state.byID[id.Stored()]; o != nil {
		return o.at(v.turnFor(id.Kind)) == nil && !v.state.makers().makes(id)
	}
	// A namespace that is about to be created gets its own at once.
	isEverPresent := slices.Contains(everPresent[object.ID{Group: id.Group, Kind: id.Kind}], id.Name)
	return !isEverPresent && v.state.isListed(id) && (id.Name == "" || !v.state.makers().makes(id))
}

// everPresent names, by kind, the objects that every cluster or namespace has.
var everPresent = map[object.ID][]string{
	{Kind: "ServiceAccount"}:                            {"default"},
	{Kind: "ConfigMap"}:                                 {"kube-root-ca.crt"},
	{Kind: "Namespace"}:                                 {"kube-system"},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass"}: {"system-cluster-critical", "system-node-critical"},
}

// isListed also takes an object that every cluster has as a sign that its kind was listed.
func (s *State) isListed(id object.ID) bool {
	// One that has a manifest may have been fetched by its name.
	isUndeclared := func(o *Object) bool {
		return s.IsObserved && o != nil && o.Live != nil && o.Next == nil && !o.Unjudged && !o.Deleted
	}
	has := func(name string) bool {
		return isUndeclared(s.byID[object.ID{Group: id.Group, Kind: id.Kind, Namespace: id.Namespace, Name: name}])
	}
	if id.Group == "node.k8s.io" && id.Kind == "RuntimeClass" { // none is built in, so any stands for the list
		return slices.ContainsFunc(s.ofKind(id.Group, id.Kind, ""), isUndeclared) || s.IsListed(id)
	}
	return slices.ContainsFunc(everPresent[object.ID{Group: id.Group, Kind: id.Kind}], has) || s.IsListed(id)
}

func (v *view) Holders(allocation admit.Allocation) (ids []object.ID) {
	for _, o := range v.state.allocations()[allocation] {
		if allocation.IsHeldBy(o.at(v.turn)) {
			ids = append(ids, o.ID)
		}
	}
	return ids
}

func (s *State) indexAllocations() map[admit.Allocation][]*Object {
	index := map[admit.Allocation][]*Object{}
	for _, o := range s.Objects {
		if o.Group != "" || o.Kind != "Service" {
			continue
		}
		for _, service := range [...]tree.Map{o.content(), o.Next} {
			for allocation := range admit.Allocations(service) {
				if !slices.Contains(index[allocation], o) {
					index[allocation] = append(index[allocation], o)
				}
			}
		}
	}
	return index
}

func (v *view) IsObserved() bool { return v.state.IsObserved }
