package admit

import (
	"cmp"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const claimKind = "PersistentVolumeClaim"

var claimSize = paths.Of("spec", "resources", "requests", "storage")

func classOf(claim tree.Map) string {
	return cmp.Or(tree.GetString(claim, "metadata", "annotations", "volume.beta.kubernetes.io/storage-class"), tree.GetString(claim, "spec", "storageClassName"))
}

// checkClaimGrowth refuses a larger claim whose StorageClass does not allow one.
func checkClaimGrowth(r *Request, v *Verdict) {
	if r.Operation != Update || !r.is(claimKind) {
		return
	}
	before, beforeErr := tree.Quantity(claimSize.Get(r.OldObject, paths.Before))
	after, afterErr := tree.Quantity(claimSize.Get(r.Object, paths.After))
	if beforeErr != nil || afterErr != nil || after.Cmp(before) <= 0 {
		return
	}
	name := classOf(r.Object)
	switch class := r.Cluster.Get(object.ID{Group: "storage.k8s.io", Kind: "StorageClass", Name: name}); {
	// A manifest that names no class got the cluster's default one.
	case name == "" && (!r.OldIsManifest || tree.Get(r.Object, "spec", "storageClassName") == ""):
		v.deny(Forbidden, claimSize, "a claim without a StorageClass cannot grow")
	case class == nil:
		v.Doubts = append(v.Doubts, Denial{Reason: Forbidden, Path: claimSize, Message: "a claim may grow only if its StorageClass allows that, and the class is not in the input"})
	case class["allowVolumeExpansion"] != true:
		v.deny(Forbidden, claimSize, "the claim cannot grow: its StorageClass does not set allowVolumeExpansion")
	}
}
