package diff

import (
	"cmp"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// versionsOf returns the manifests and the live objects of an ID that were given to CompareAll.
func (m *matching) versionsOf(id object.ID) (desired, live []*input) {
	if m == nil || m.byID[id] == nil {
		return nil, nil
	}
	return m.byID[id].desired, m.byID[id].live
}

// checkOthers finds the refusals that hang on another object.
func (r *review) checkOthers() {
	if kindOf(r.ID) == (object.ID{Kind: "PersistentVolumeClaim"}) {
		r.checkExpansion()
	}
	r.checkNamespace()
}

// checkNamespace refuses a new object in a namespace that is being deleted.
func (r *review) checkNamespace() {
	_, live := r.differ.atHand.versionsOf(object.ID{Kind: "Namespace", Name: r.Namespace})
	if r.old == nil && len(live) == 1 && tree.Get(live[0].Root, "status", "phase") == "Terminating" {
		r.refuseNamed(paths.Of("metadata", "namespace"), RefusedForbidden, "the namespace is being deleted, so nothing can be created in it")
	}
}

// checkExpansion refuses a larger claim whose StorageClass does not allow one.
func (r *review) checkExpansion() {
	size := paths.Of("spec", "resources", "requests", "storage")
	before, beforeErr := tree.Quantity(size.Get(r.old, paths.Before))
	after, afterErr := tree.Quantity(size.Get(r.merged, paths.After))
	if beforeErr != nil || afterErr != nil || after.Cmp(before) <= 0 {
		return
	}
	class := cmp.Or(tree.GetString(r.merged, "metadata", "annotations", "volume.beta.kubernetes.io/storage-class"),
		tree.GetString(r.merged, "spec", "storageClassName"))
	// A manifest that names no class gets the cluster's default one.
	if class == "" && (r.Live.FromCluster() || tree.Get(r.merged, "spec", "storageClassName") == "") {
		r.refuseNamed(size, RefusedForbidden, "a claim without a StorageClass cannot grow")
		return
	}
	desired, live := r.differ.atHand.versionsOf(object.ID{Group: "storage.k8s.io", Kind: "StorageClass", Name: class})
	if len(desired)+len(live) == 0 {
		r.unchecked.add(WarnUnchecked, size, "a claim may grow only if its StorageClass allows that, and the class is not in the input")
		return
	}
	// Either may be in force when the claim is applied.
	for _, versions := range [][]*input{desired, live} {
		for _, version := range versions {
			if version.Root["allowVolumeExpansion"] == true {
				return
			}
		}
	}
	r.refuseNamed(size, RefusedForbidden, "the claim cannot grow: its StorageClass does not set allowVolumeExpansion")
}
