package deployer

import (
	"slices"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// clusterFields is what Kubernetes itself sets on one kind, and either puts back after a
// PUT or refuses to lose. It is narrower than [object.Object.IsSetByControlPlane], because a
// controller cannot remove what is listed here.
type clusterFields struct {
	fields    [][]string
	finalizer string
}

var clusterFieldsOf = map[object.ID]clusterFields{
	{Group: "apps", Kind: "Deployment"}: {fields: annotationKeys("deployment.kubernetes.io/revision")},
	{Group: "batch", Kind: "Job"}: {fields: slices.Concat(
		[][]string{{"spec", "selector"}},
		keysUnder([]string{"spec", "template", "metadata", "labels"}, "controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"),
		annotationKeys("batch.kubernetes.io/job-tracking"))},
	{Kind: "PersistentVolumeClaim"}: {finalizer: "kubernetes.io/pvc-protection", fields: slices.Concat(
		keysUnder([]string{"spec"}, "volumeName", "storageClassName"),
		annotationKeys("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "pv.kubernetes.io/migrated-to",
			"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner",
			"volume.kubernetes.io/selected-node", "volume.kubernetes.io/storage-resizer"))},
	{Kind: "PersistentVolume"}: {finalizer: "kubernetes.io/pv-protection", fields: slices.Concat(
		keysUnder([]string{"spec", "claimRef"}, "apiVersion", "kind", "namespace", "name", "uid", "resourceVersion"),
		annotationKeys("pv.kubernetes.io/bound-by-controller", "pv.kubernetes.io/migrated-to"))},
	{Kind: "Service"}: {finalizer: "service.kubernetes.io/load-balancer-cleanup"},
}

// tokenFields is for a Secret that the token controller fills.
var tokenFields = clusterFields{fields: slices.Concat(
	keysUnder([]string{"data"}, "token", "ca.crt", "namespace"),
	keysUnder([]string{"metadata", "labels"}, "kubernetes.io/legacy-token-last-used", "kubernetes.io/legacy-token-invalid-since"),
	annotationKeys("kubernetes.io/service-account.uid"))}

func keysUnder(parent []string, keys ...string) (all [][]string) {
	for _, key := range keys {
		all = append(all, append(slices.Clip(parent), key))
	}
	return all
}

func annotationKeys(keys ...string) [][]string {
	return keysUnder([]string{"metadata", "annotations"}, keys...)
}

// withClusterFields copies to a body what it lacks of live's cluster fields. A controller
// that did not would undo Kubernetes' own on every reconcile.
func withClusterFields(body tree.Map, id object.ID, live tree.Map) tree.Map {
	kept := clusterFieldsOf[object.ID{Group: id.Group, Kind: id.Kind}]
	if id.IsSecret() && live["type"] == "kubernetes.io/service-account-token" {
		kept = tokenFields
	}
	for _, keys := range kept.fields {
		if value := tree.Get(live, keys...); value != nil && tree.Get(body, keys...) == nil {
			body = tree.With(body, value, keys...)
		}
	}
	// The garbage collector's two finalizers are set by a deletion, of any kind.
	finalizers := tree.GetList(body, "metadata", "finalizers")
	for _, name := range tree.GetList(live, "metadata", "finalizers") {
		if (name == kept.finalizer || name == "foregroundDeletion" || name == "orphan") && !slices.Contains(finalizers, name) {
			finalizers = append(slices.Clip(finalizers), name)
			body = tree.With(body, finalizers, "metadata", "finalizers")
		}
	}
	return body
}
