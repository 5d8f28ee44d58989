package admit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// container is one of a Pod's containers or init containers.
type container struct {
	tree.Map
	list  string
	index int
}

func containersOf(pod tree.Map) iter.Seq[container] {
	return func(yield func(container) bool) {
		for _, list := range [...]string{"initContainers", "containers"} {
			for i, item := range tree.GetList(pod, "spec", list) {
				if !yield(container{tree.GetMap(item), list, i}) {
					return
				}
			}
		}
	}
}

func (c container) name() string { return tree.GetString(c.Map, "name") }

func (c container) path(keys ...string) paths.Path {
	return slices.Concat(paths.Of("spec", c.list), paths.Path{paths.Item(c.index)}, paths.Of(keys...))
}

// withContainers returns pod with each container and init container passed through change.
func withContainers(pod tree.Map, change func(tree.Map) tree.Map) tree.Map {
	for _, list := range [...]string{"initContainers", "containers"} {
		pod = tree.With(pod, tree.MapItems(tree.Get(pod, "spec", list), func(_ int, item any) any { return change(tree.GetMap(item)) }), "spec", list)
	}
	return pod
}

// mountServiceAccount requires a new Pod's ServiceAccount, and mounts its token if a policy may look at it.
func mountServiceAccount(r *Request, v *Verdict) {
	if !r.creates("Pod") {
		return
	}
	id := object.ID{Kind: "ServiceAccount", Namespace: r.ID.Namespace, Name: cmp.Or(tree.GetString(r.Object, "spec", "serviceAccountName"), "default")}
	if id.Name != "default" && r.Cluster.IsAbsent(id) {
		v.deny(NotFound, paths.Of("spec", "serviceAccountName"), "the ServiceAccount %s does not exist when the Pod is created: create it first", id.Name)
	}
	mounts := tree.Get(r.Object, "spec", "automountServiceAccountToken")
	if !r.hasPolicies() || mounts == false || (mounts == nil && r.Cluster.Get(id)["automountServiceAccountToken"] == false) {
		return
	}
	const name, folder = "kube-api-access-xxxxx", "/var/run/secrets/kubernetes.io/serviceaccount"
	pod := withContainers(r.Object, func(c tree.Map) tree.Map {
		mounts := tree.GetList(c, "volumeMounts")
		if slices.ContainsFunc(mounts, func(mount any) bool { return tree.GetString(mount, "mountPath") == folder }) {
			return c
		}
		return tree.With(c, append(slices.Clip(mounts), tree.Map{"name": name, "mountPath": folder, "readOnly": true}), "volumeMounts")
	})
	if !tree.SameMap(pod, r.Object) {
		token := tree.Map{"name": name, "projected": tree.Map{"sources": []any{tree.Map{"serviceAccountToken": tree.Map{"path": "token", "expirationSeconds": int64(3607)}}}}}
		r.Object = tree.With(pod, append(slices.Clip(tree.GetList(pod, "spec", "volumes")), token), "spec", "volumes")
	}
}

// resolvePriority requires a new Pod's PriorityClass, or gives it the cluster's default one.
func resolvePriority(r *Request, v *Verdict) {
	const group, kind = "scheduling.k8s.io", "PriorityClass"
	if !r.creates("Pod") {
		return
	}
	id := object.ID{Group: group, Kind: kind, Name: tree.GetString(r.Object, "spec", "priorityClassName")}
	var class tree.Map
	switch id.Name {
	case "":
		classes := r.Cluster.List(group, kind, "")
		if i := slices.IndexFunc(classes, func(class tree.Map) bool { return class["globalDefault"] == true }); i >= 0 {
			class = classes[i]
		}
	case "system-cluster-critical", "system-node-critical": // every cluster has these
		class = r.Cluster.Get(id)
	default:
		if class = r.Cluster.Get(id); r.Cluster.IsAbsent(id) {
			v.deny(NotFound, paths.Of("spec", "priorityClassName"), "the PriorityClass %s does not exist when the Pod is created: create it first", id.Name)
		}
	}
	if class == nil {
		return
	}
	if own := tree.Get(r.Object, "spec", "priority"); own != nil && !tree.Equal(own, class["value"]) {
		v.deny(Forbidden, paths.Of("spec", "priority"), "differs from the value of the PriorityClass %s: leave it out", nameOf(class))
	}
	r.Object = tree.With(tree.With(r.Object, nameOf(class), "spec", "priorityClassName"), class["value"], "spec", "priority")
}

// resolveRuntimeClass requires a new Pod's RuntimeClass, and adds its overhead, which quotas count.
func resolveRuntimeClass(r *Request, v *Verdict) {
	id := object.ID{Group: "node.k8s.io", Kind: "RuntimeClass", Name: tree.GetString(r.Object, "spec", "runtimeClassName")}
	if !r.creates("Pod") || id.Name == "" {
		return
	}
	if r.Cluster.IsAbsent(id) {
		v.deny(NotFound, paths.Of("spec", "runtimeClassName"), "the RuntimeClass %s does not exist when the Pod is created: create it first", id.Name)
	}
	if overhead := tree.Get(r.Cluster.Get(id), "overhead", "podFixed"); overhead != nil {
		r.Object = tree.With(r.Object, overhead, "spec", "overhead")
	}
}
