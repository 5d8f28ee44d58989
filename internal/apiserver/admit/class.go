package admit

import (
	"cmp"

	"github.com/livediff/livediff/internal/tree"
)

// fillStorageClass gives a new claim the cluster's default class.
func fillStorageClass(r *Request, _ *Verdict) {
	if r.creates(claimKind) && classOf(r.Object) == "" {
		fillDefaultClass(r, "storageClassName", r.Cluster.List("storage.k8s.io", "StorageClass", ""), "storageclass.kubernetes.io/is-default-class")
	}
}

// fillIngressClass gives a new Ingress the cluster's default class.
func fillIngressClass(r *Request, _ *Verdict) {
	const group = "networking.k8s.io"
	if r.Operation == Create && r.ID.Group == group && r.ID.Kind == "Ingress" && tree.Get(r.Object, "metadata", "annotations", "kubernetes.io/ingress.class") == nil {
		fillDefaultClass(r, "ingressClassName", r.Cluster.List(group, "IngressClass", ""), "ingressclass.kubernetes.io/is-default-class")
	}
}

// fillDefaultClass sets a field of the spec, if it is unset, to the newest class with the annotation.
func fillDefaultClass(r *Request, field string, classes []tree.Map, annotation string) {
	var newest tree.Map
	created := func(class tree.Map) string {
		return cmp.Or(tree.GetString(class, "metadata", "creationTimestamp"), "~")
	}
	for _, class := range classes {
		if tree.GetString(class, "metadata", "annotations", annotation) == "true" && (newest == nil || created(class) > created(newest)) {
			newest = class
		}
	}
	if newest != nil && tree.Get(r.Object, "spec", field) == nil {
		r.Object = tree.With(r.Object, nameOf(newest), "spec", field)
	}
}
