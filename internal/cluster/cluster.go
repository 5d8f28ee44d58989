// Package cluster is a cluster in the course of one deploy: the objects that were observed,
// and what each of the deployer's requests leaves. It gives a request the other objects as
// they stand at its turn, and finds what is accepted and then never starts.
package cluster

import (
	"slices"
	"strings"
	"sync"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/memo"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Object is one object before and after the deploy.
type Object struct {
	object.ID
	// Live is the object as it was observed, or nil. It need not be checked.
	Live tree.Map
	// Next is what the deploy leaves, in canonical form. It is nil
	// for an object that has no manifest.
	Next tree.Map
	// Canonical is Live in the form of Next, if it was compared.
	Canonical tree.Map
	Deleted   bool
	// Recreated says that Next is a new object, which takes the place of Live.
	Recreated bool
	// Unjudged says that the object has a manifest which was not compared, so that all
	// that is known is that it will exist.
	Unjudged bool
	deployer.Schedule

	// read guards whole, which is the object before and after the deploy, each with its status.
	read  sync.Once
	whole [2]tree.Map
}

// NewNamespace returns a Namespace that a deployer creates before all else, with no manifest.
func NewNamespace(name string) *Object {
	metadata := tree.Map{"name": name, "labels": tree.Map{"name": name, "kubernetes.io/metadata.name": name}}
	return &Object{
		ID: object.ID{Kind: "Namespace", Name: name}, Next: tree.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": metadata},
		Unjudged: true, Schedule: deployer.Schedule{Sent: deployer.Start},
	}
}

func (o *Object) sides() [2]tree.Map {
	o.read.Do(func() {
		// What is malformed has an error of its own, and still exists.
		status, _ := canon.Check(o.Live["status"], catalog.Unknown)
		if o.Canonical != nil {
			o.whole[0] = tree.With(o.Canonical, status.Value, "status")
		} else if checked, err := canon.Check(o.Live, catalog.Unknown); err == nil {
			o.whole[0] = checked.Map()
		} else {
			o.whole[0] = tree.Map{}
		}
		if o.whole[1] = o.Next; o.Next != nil && !o.Recreated {
			o.whole[1] = tree.With(o.Next, status.Value, "status")
		}
	})
	return o.whole
}

// before returns the object as the deploy finds it, or nil.
func (o *Object) before() tree.Map { return o.sides()[0] }

// content is before, for a caller that reads no status.
func (o *Object) content() tree.Map {
	if o.Canonical != nil {
		return o.Canonical
	}
	return o.before()
}

// changes reports whether the deploy writes or deletes the object.
func (o *Object) changes() bool {
	return o.Deleted || (o.Next != nil && (o.Recreated || !tree.SameMap(o.Next, o.Canonical)))
}

// at returns the object as a request of this turn finds it, or nil.
func (o *Object) at(turn deployer.Turn) tree.Map {
	if o.Removed != (deployer.Turn{}) && comesBefore(o.Removed, turn) {
		return nil
	}
	if o.changes() && comesBefore(o.Sent, turn) {
		return o.sides()[1]
	}
	return o.before()
}

func (o *Object) after() tree.Map { return o.at(deployer.End) }

func comesBefore(sent, turn deployer.Turn) bool {
	return turn == deployer.End || sent.Compare(turn) < 0
}

// Input is what is known of a cluster.
type Input struct {
	Server  *apiserver.Server
	Objects []*Object
	// IsListed reports whether all objects of an ID's kind and namespace were observed.
	IsListed func(object.ID) bool
	// IsObserved says that the live objects are a cluster's, and not only earlier manifests.
	IsObserved bool
}

// State answers questions about an Input, working out what each needs on first use. It is
// safe for concurrent use.
type State struct {
	Input
	byID   map[object.ID]*Object
	byKind map[groupKind]*kindIndex
	// hasAdmissionObjects says that there is a policy or a webhook configuration.
	hasAdmissionObjects bool
	// admitsReplicaSets says that one of them may match a ReplicaSet.
	admitsReplicaSets bool

	inNamespace func() map[string][]*Object
	allocations func() map[admit.Allocation][]*Object
	autoscalers func() map[object.ID]*Object
	makers      func() *makers
	writers     func() writers
	breakage    func() map[*Object][]Stall
	ledgers     memo.Map[string, func() ledger] // by namespace
}

type groupKind struct{ group, kind string }

// kindIndex is the objects of one kind. Few kinds are ever listed, so the lists are made on first use.
type kindIndex struct {
	objects []*Object
	split   sync.Once
	lists   map[string]*kindList // by namespace
}

// kindList is the objects of one kind in one namespace.
type kindList struct {
	objects []*Object
	// turns holds the sorted turns at which they change.
	turns []deployer.Turn
	lists memo.Map[int, []tree.Map] // by the number of turns that have passed
}

// New indexes the objects.
func New(input Input) *State {
	s := &State{Input: input, byID: make(map[object.ID]*Object, len(input.Objects)), byKind: map[groupKind]*kindIndex{}}
	for _, o := range input.Objects {
		id := o.Stored()
		if id.Group == admit.Group {
			s.hasAdmissionObjects = true
			s.admitsReplicaSets = s.admitsReplicaSets || admit.MayMatch(o.Live, "replicasets") || admit.MayMatch(o.Next, "replicasets")
		}
		// Hooks for different events may share a name.
		if first := s.byID[id]; first == nil || o.Sent.Compare(first.Sent) < 0 {
			s.byID[id] = o
		}
		index := s.byKind[groupKind{id.Group, id.Kind}]
		if index == nil {
			index = &kindIndex{}
			s.byKind[groupKind{id.Group, id.Kind}] = index
		}
		index.objects = append(index.objects, o)
	}
	s.inNamespace, s.allocations = sync.OnceValue(s.indexNamespaces), sync.OnceValue(s.indexAllocations)
	s.autoscalers, s.writers = sync.OnceValue(s.indexAutoscalers), sync.OnceValue(s.findWriters)
	s.makers, s.breakage = sync.OnceValue(s.findMakers), sync.OnceValue(s.findBreakage)
	return s
}

// listOf returns nil if a namespace has no object of a kind.
func (s *State) listOf(group, kind, namespace string) *kindList {
	index := s.byKind[groupKind{group, kind}]
	if index == nil {
		return nil
	}
	index.split.Do(index.splitByNamespace)
	return index.lists[namespace]
}

func (s *State) ofKind(group, kind, namespace string) []*Object {
	if list := s.listOf(group, kind, namespace); list != nil {
		return list.objects
	}
	return nil
}

func (index *kindIndex) splitByNamespace() {
	index.lists = map[string]*kindList{}
	slices.SortStableFunc(index.objects, func(a, b *Object) int { return strings.Compare(a.Name, b.Name) })
	for _, o := range index.objects {
		list := index.lists[o.Namespace]
		if list == nil {
			list = &kindList{}
			index.lists[o.Namespace] = list
		}
		if list.objects = append(list.objects, o); o.changes() {
			list.turns = append(list.turns, o.Sent)
		}
		if o.Removed != (deployer.Turn{}) {
			list.turns = append(list.turns, o.Removed)
		}
	}
	for _, list := range index.lists {
		slices.SortFunc(list.turns, deployer.Turn.Compare)
	}
}

// indexNamespaces lists each namespace's objects in the order of their turns.
func (s *State) indexNamespaces() map[string][]*Object {
	index := map[string][]*Object{}
	for _, o := range s.Objects {
		index[o.Namespace] = append(index[o.Namespace], o)
	}
	for _, objects := range index {
		slices.SortStableFunc(objects, func(a, b *Object) int { return a.Sent.Compare(b.Sent) })
	}
	return index
}

// Contents returns the live objects that go with a Namespace or a CRD when it is deleted,
// less those that a controller made.
func (s *State) Contents(deleted *Object) (ids []object.ID) {
	var candidates []*Object
	switch deleted.Stored() {
	case object.ID{Kind: "Namespace", Name: deleted.Name}:
		candidates = s.inNamespace()[deleted.Name]
	case object.ID{Group: catalog.CRDGroup, Kind: catalog.CRDKind, Name: deleted.Name}:
		group, kind := catalog.Defines(deleted.before())
		candidates = slices.DeleteFunc(slices.Clone(s.Objects), func(o *Object) bool { return o.Group != group || o.Kind != kind })
	}
	exists := func(id object.ID) bool { return s.byID[id] != nil }
	for _, o := range candidates {
		if live, err := object.Read(o.Live); err == nil && !live.IsEvent() && !live.IsGenerated(exists) {
			ids = append(ids, o.ID)
		}
	}
	slices.SortFunc(ids, object.ID.Compare)
	return ids
}
