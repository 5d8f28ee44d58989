package cluster

import (
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/workloads"
)

// indexAutoscalers keys each HorizontalPodAutoscaler that outlasts the deploy by its target.
func (s *State) indexAutoscalers() map[object.ID]*Object {
	index := map[object.ID]*Object{}
	for _, o := range s.Objects {
		if o.Group == "autoscaling" && o.Kind == "HorizontalPodAutoscaler" {
			target := tree.Get(o.after(), "spec", "scaleTargetRef")
			group, _ := object.SplitAPIVersion(tree.GetString(target, "apiVersion"))
			index[object.ID{Group: group, Kind: tree.GetString(target, "kind"), Namespace: o.Namespace, Name: tree.GetString(target, "name")}] = o
		}
	}
	return index
}

// changesPods reports whether the deploy changes a workload, or the autoscaler of one that has a manifest.
func (s *State) changesPods(o *Object) bool {
	autoscaler := s.autoscalers()[o.ID]
	return !o.Unjudged && (o.changes() || (o.Next != nil && autoscaler != nil && autoscaler.changes()))
}

// settled returns a workload as its controller finds it in the end: after the mutating policies and its autoscaler.
func (s *State) settled(o *Object) tree.Map {
	obj := o.after()
	if s.hasAdmissionObjects && s.Server.Plugin != nil && obj != nil && workloads.HasController(o.ID) && o.changes() {
		apiVersion := tree.GetString(obj, "apiVersion")
		kind := s.Server.KindOf(apiVersion, o.Kind)
		request := admit.Request{
			Operation: admit.Create, ID: o.ID, APIVersion: apiVersion, Resource: kind.Resource(o.Kind), Kind: kind,
			Object: o.Next, Cluster: s.at(o.Sees()), Release: s.Server.Release,
		}
		if o.Live != nil && !o.Recreated {
			request.Operation, request.OldObject, request.Live = admit.Update, o.Canonical, o.before()
		}
		mutated, _ := s.Server.Plugin.Mutate(&request) // the workload's own request reports the verdict
		obj = tree.With(mutated, obj["status"], "status")
	}
	return s.scaled(o, obj, (*Object).after)
}

// scaled returns a workload before or after the deploy, with its replicas in its autoscaler's range. An autoscaler leaves zero alone.
func (s *State) scaled(o *Object, obj tree.Map, side func(*Object) tree.Map) tree.Map {
	autoscaler := s.autoscalers()[o.ID]
	replicas, _ := tree.Get(obj, "spec", "replicas").(int64)
	if autoscaler == nil || replicas == 0 {
		return obj
	}
	least, _ := tree.Get(side(autoscaler), "spec", "minReplicas").(int64)
	if most, isSet := tree.Get(side(autoscaler), "spec", "maxReplicas").(int64); isSet {
		replicas = min(max(replicas, least), most)
	}
	return tree.With(obj, replicas, "spec", "replicas")
}
