package admit

import (
	"cmp"
	"iter"
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Container is one of a Pod's containers or init containers.
type Container struct {
	tree.Map
	list  string
	index int
}

// ContainersOf yields a Pod's init containers, and then the others.
func ContainersOf(pod tree.Map) iter.Seq[Container] {
	return func(yield func(Container) bool) {
		for _, list := range [...]string{"initContainers", "containers"} {
			for i, item := range tree.GetList(pod, "spec", list) {
				if !yield(Container{tree.GetMap(item), list, i}) {
					return
				}
			}
		}
	}
}

// Name returns the container's name.
func (c Container) Name() string { return tree.GetString(c.Map, "name") }

// Path leads from the Pod to a field of the container.
func (c Container) Path(keys ...string) paths.Path {
	return slices.Concat(paths.Of("spec", c.list), paths.Path{paths.Item(c.index)}, paths.Of(keys...))
}

// withContainers returns pod with each container and init container passed through change.
func withContainers(pod tree.Map, change func(tree.Map) tree.Map) tree.Map {
	for _, list := range [...]string{"initContainers", "containers"} {
		pod = tree.With(pod, tree.MapItems(tree.Get(pod, "spec", list), func(_ int, item any) any { return change(tree.GetMap(item)) }), "spec", list)
	}
	return pod
}

// resolveServiceAccount requires a new Pod's ServiceAccount. If a policy may look, it adds the
// account's pull secrets and mounts its token.
func resolveServiceAccount(r *Request, v *Verdict) {
	if !r.creates("Pod") {
		return
	}
	id := object.ID{Kind: "ServiceAccount", Namespace: r.ID.Namespace, Name: cmp.Or(tree.GetString(r.Object, "spec", "serviceAccountName"), "default")}
	if id.Name != "default" && r.Cluster.IsAbsent(id) {
		v.deny(NotFound, paths.Of("spec", "serviceAccountName"), "the ServiceAccount %s does not exist when the Pod is created: create it first", id.Name)
	}
	if !r.hasPolicies() {
		return
	}
	account := r.Cluster.Get(id)
	if secrets := account["imagePullSecrets"]; secrets != nil && tree.Get(r.Object, "spec", "imagePullSecrets") == nil {
		r.Object = tree.With(r.Object, secrets, "spec", "imagePullSecrets")
	}
	if cmp.Or(tree.Get(r.Object, "spec", "automountServiceAccountToken"), account["automountServiceAccountToken"]) != false {
		mountToken(r)
	}
}

var tokenVolume = tree.Map{"name": "kube-api-access-xxxxx", "projected": tree.Map{"defaultMode": int64(0o644), "sources": []any{
	tree.Map{"serviceAccountToken": tree.Map{"path": "token", "expirationSeconds": int64(3607)}},
	tree.Map{"configMap": tree.Map{"name": "kube-root-ca.crt", "items": []any{tree.Map{"key": "ca.crt", "path": "ca.crt"}}}},
	tree.Map{"downwardAPI": tree.Map{"items": []any{tree.Map{"path": "namespace", "fieldRef": tree.Map{"apiVersion": "v1", "fieldPath": "metadata.namespace"}}}}},
}}}

func mountToken(r *Request) {
	const folder = "/var/run/secrets/kubernetes.io/serviceaccount"
	pod := withContainers(r.Object, func(c tree.Map) tree.Map {
		mounts := tree.GetList(c, "volumeMounts")
		if slices.ContainsFunc(mounts, func(mount any) bool { return tree.GetString(mount, "mountPath") == folder }) {
			return c
		}
		return tree.With(c, append(slices.Clip(mounts), tree.Map{"name": tokenVolume["name"], "mountPath": folder, "readOnly": true}), "volumeMounts")
	})
	volumes := tree.GetList(pod, "spec", "volumes")
	if !tree.SameMap(pod, r.Object) && !slices.ContainsFunc(volumes, func(volume any) bool { return tree.Get(volume, "name") == tokenVolume["name"] }) {
		pod = tree.With(pod, append(slices.Clip(volumes), tokenVolume), "spec", "volumes")
	}
	r.Object = pod
}

// fillPodDefaults gives a new Pod its account, priority and tolerations before a policy can patch them.
func fillPodDefaults(r *Request, _ *Verdict) {
	if r.creates("Pod") && r.hasPolicies() {
		r.Object = r.Kind.Create(r.Object)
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
		} else if r.Cluster.IsAbsent(id) {
			class = tree.Map{"value": int64(0)}
		}
	default:
		if class = r.Cluster.Get(id); r.Cluster.IsAbsent(id) {
			v.deny(NotFound, paths.Of("spec", "priorityClassName"), "the PriorityClass %s does not exist when the Pod is created: create it first", id.Name)
		}
	}
	if class == nil {
		return
	}
	r.Object = tree.With(r.Object, tree.Get(class, "metadata", "name"), "spec", "priorityClassName")
	impose(r, v, kind, class["value"], "priority")
	impose(r, v, kind, cmp.Or(class["preemptionPolicy"], any("PreemptLowerPriority")), "preemptionPolicy")
}

// impose sets a field of a Pod's spec to the value that its class gives, and refuses any other.
func impose(r *Request, v *Verdict, class string, value any, keys ...string) {
	keys = append([]string{"spec"}, keys...)
	if own := tree.Get(r.Object, keys...); own != nil && !tree.Equal(own, value) {
		v.deny(Invalid, paths.Of(keys...), "the Pod's %s decides its %s, which is set to something else: leave that out", class, keys[1])
	}
	r.Object = tree.With(r.Object, value, keys...)
}

// resolveRuntimeClass requires a new Pod's RuntimeClass, and adds its overhead and its placement.
func resolveRuntimeClass(r *Request, v *Verdict) {
	id := object.ID{Group: "node.k8s.io", Kind: "RuntimeClass", Name: tree.GetString(r.Object, "spec", "runtimeClassName")}
	if !r.creates("Pod") || id.Name == "" {
		return
	}
	if r.Cluster.IsAbsent(id) {
		v.deny(NotFound, paths.Of("spec", "runtimeClassName"), "the RuntimeClass %s does not exist when the Pod is created: create it first", id.Name)
	}
	class := r.Cluster.Get(id)
	if class == nil {
		return
	}
	impose(r, v, id.Kind, tree.Get(class, "overhead", "podFixed"), "overhead")
	selector := tree.GetMap(class, "scheduling", "nodeSelector")
	for _, label := range tree.SortedKeys(selector) {
		impose(r, v, id.Kind, selector[label], "nodeSelector", label)
	}
	for _, toleration := range tree.GetList(class, "scheduling", "tolerations") {
		if own := tree.GetList(r.Object, "spec", "tolerations"); !slices.ContainsFunc(own, func(other any) bool { return tree.Equal(other, toleration) }) {
			r.Object = tree.With(r.Object, append(slices.Clip(own), toleration), "spec", "tolerations")
		}
	}
}
