package admit

import (
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func (r *Request) namespaceID() object.ID { return object.ID{Kind: "Namespace", Name: r.ID.Namespace} }

// requireNamespace refuses a new object in a namespace that is absent or being deleted.
func requireNamespace(r *Request, v *Verdict) {
	if r.Operation != Create || r.ID.Namespace == "" {
		return
	}
	switch namespace := r.Cluster.Get(r.namespaceID()); {
	case tree.Get(namespace, "status", "phase") == "Terminating":
		v.deny(Forbidden, paths.Of("metadata", "namespace"), "the namespace is being deleted, so nothing can be created in it")
	case namespace == nil && !isPermanent(r.ID.Namespace) && r.Cluster.IsAbsent(r.namespaceID()):
		v.deny(NotFound, paths.Of("metadata", "namespace"), "the Namespace %s does not exist when this is sent: create it first", r.ID.Namespace)
	}
}

func isPermanent(namespace string) bool {
	return slices.Contains([]string{"default", "kube-system", "kube-public"}, namespace)
}

func protectNamespaces(r *Request, v *Verdict) {
	if r.Operation == Delete && r.is("Namespace") && isPermanent(r.ID.Name) {
		v.deny(Forbidden, nil, "the server does not let this Namespace be deleted: keep its manifest, or exclude it from pruning")
	}
}
