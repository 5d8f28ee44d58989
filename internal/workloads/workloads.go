// Package workloads knows Kubernetes' controllers: what each creates next for a workload
// that a server has stored, and what no controller or kubelet gets past.
package workloads

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Children is the objects of one sort that a controller keeps for a workload.
type Children struct {
	Kind string
	// Manifest builds one of them, as the controller sends it. Most are only counted.
	Manifest func() tree.Map
	// Source leads to the template in the workload that it is made from.
	Source paths.Path
	Count  int64
	// Unavailable is how many of those that it replaces may go before the first new one is created.
	Unavailable int64
	// ScalesFirst says that the controller adds the new ones before it replaces any.
	ScalesFirst bool
	// Finishes says that they run to completion, so one at a time is enough.
	Finishes bool
	// Kept says that the controller leaves those of an earlier template in place.
	Kept bool
	// volume names the one that claims are for.
	volume string
	// podSource leads to the pod template, for claims that come and go with their Pods.
	podSource paths.Path
}

// Sort tells these from the workload's other children, before and after a change.
func (c Children) Sort() string { return c.Kind + " " + c.volume }

// FollowsPods reports whether these are Pods, or claims that come and go with them.
func (c Children) FollowsPods() bool { return c.Kind == "Pod" || c.podSource != nil }

// controllers holds, for each kind, what its controller creates.
var controllers = map[object.ID]func(workload) []Children{
	{Kind: "Pod"}:                        pod,
	{Group: "apps", Kind: "Deployment"}:  deployment,
	{Group: "apps", Kind: "ReplicaSet"}:  replicaSet,
	{Kind: "ReplicationController"}:      replicaSet,
	{Group: "apps", Kind: "StatefulSet"}: statefulSet,
	{Group: "apps", Kind: "DaemonSet"}:   daemonSet,
	{Group: "batch", Kind: "Job"}:        job,
	{Group: "batch", Kind: "CronJob"}:    cronJob,
}

func controllerOf(id object.ID) func(workload) []Children {
	return controllers[object.ID{Group: id.Stored().Group, Kind: id.Kind}]
}

// HasController reports whether a built-in controller makes Pods or claims for a kind.
func HasController(id object.ID) bool { return controllerOf(id) != nil }

// ChildrenOf returns what the controller keeps for a workload, which may be nil.
func ChildrenOf(id object.ID, obj tree.Map) []Children {
	controller := controllerOf(id)
	if controller == nil || obj == nil {
		return nil
	}
	children := controller(workloadOf(id, obj))
	for _, pods := range children {
		if pods.Kind == "Pod" && slices.ContainsFunc(tree.GetList(pods.Source.Get(obj, paths.After), "spec", "volumes"), isEphemeral) {
			children = append(children, ephemeralClaims(pods)...)
		}
	}
	return children
}

// Created returns the children that a controller sends when a workload goes from old, which
// may be nil, to next.
func Created(id object.ID, old, next tree.Map) []Children {
	before := ChildrenOf(id, old)
	return slices.DeleteFunc(ChildrenOf(id, next), func(now Children) bool {
		earlier, template := now.Predecessor(before), now.Source
		if now.podSource != nil {
			template = now.podSource
		}
		return now.Count == 0 || (now.Count <= earlier.Count && (now.Kept || tree.Equal(template.Get(next, paths.After), template.Get(old, paths.Before))))
	})
}

// Predecessor returns the children among earlier that c takes over from, or the zero value.
func (c Children) Predecessor(earlier []Children) Children {
	for _, other := range earlier {
		if other.Kind == c.Kind && other.volume == c.volume {
			return other
		}
	}
	return Children{}
}

// InWorkload maps a path into a child to where the workload sets that field. What the
// controller derives from the workload's name maps to the name.
func (c Children) InWorkload(path paths.Path, workload tree.Map) paths.Path {
	own := slices.Concat(c.Source, path)
	if len(path) > 1 && (path.Under("metadata") || path.Under("spec", "hostname")) && own.Get(workload, paths.After) == nil && path.Get(c.Manifest(), paths.After) != nil {
		if path.Under("metadata", "namespace") {
			return path
		}
		return paths.Of("metadata", "name")
	}
	return own
}

type workload struct {
	// ID has a placeholder for the part of the name that a server generates.
	object.ID
	apiVersion any
	root, spec tree.Map
}

func workloadOf(id object.ID, obj tree.Map) workload {
	if id.Name = tree.GetString(obj, "metadata", "name"); id.Name == "" {
		id.Name = strategy.GeneratedName(tree.GetString(obj, "metadata", "generateName"))
	}
	return workload{id, obj["apiVersion"], obj, tree.GetMap(obj, "spec")}
}

// asWorkload returns a child that has children of its own.
func asWorkload(child tree.Map) workload {
	group, _ := object.SplitAPIVersion(tree.GetString(child, "apiVersion"))
	return workloadOf(object.ID{Group: group, Kind: tree.GetString(child, "kind"), Namespace: tree.GetString(child, "metadata", "namespace")}, child)
}

// hash stands for that of a template. Most have nine or ten characters.
const hash = "bcdfghjkl"

// number returns a field of the spec, or a default if it is unset.
func (w workload) number(otherwise int64, keys ...string) int64 {
	if n, isSet := tree.Get(w.spec, keys...).(int64); isSet {
		return n
	}
	return otherwise
}

// child builds an object from a template, with more labels. The caller may still change it, and its metadata.
func (w workload) child(apiVersion, kind, name string, template, labels tree.Map) tree.Map {
	all := tree.Map{}
	maps.Copy(all, tree.GetMap(template, "metadata", "labels"))
	maps.Copy(all, labels)
	metadata := tree.Map{"name": name, "labels": all, "ownerReferences": []any{
		tree.Map{"apiVersion": w.apiVersion, "kind": w.Kind, "name": w.Name, "uid": strategy.PlaceholderUID, "controller": true, "blockOwnerDeletion": true},
	}}
	if w.Namespace != "" {
		metadata["namespace"] = w.Namespace
	}
	for _, key := range [...]string{"annotations", "finalizers"} {
		if value := tree.Get(template, "metadata", key); value != nil {
			metadata[key] = value
		}
	}
	return tree.Map{"apiVersion": apiVersion, "kind": kind, "metadata": metadata, "spec": template["spec"]}
}

// pod leaves the name to the server, so a mutating policy sees none.
func (w workload) pod(labels tree.Map) tree.Map {
	manifest, prefix := w.child("v1", "Pod", "", tree.GetMap(w.spec, "template"), labels), w.Name+"-"
	metadata := tree.GetMap(manifest, "metadata")
	delete(metadata, "name")
	metadata["generateName"] = prefix[:min(len(prefix), validation.DNS1123SubdomainMaxLength)]
	return manifest
}

var podTemplate = paths.Of("spec", "template")

func podsOf(count int64, manifest func() tree.Map) Children {
	return Children{Kind: "Pod", Manifest: manifest, Source: podTemplate, Count: count}
}
