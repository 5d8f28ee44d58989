package object

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// controllerAnnotations are the prefixes of the annotations that Kubernetes' controllers write.
var controllerAnnotations = []string{
	"deployment.kubernetes.io/", "pv.kubernetes.io/", "volume.kubernetes.io/", "volume.beta.kubernetes.io/storage-provisioner",
	"autoscaling.alpha.kubernetes.io/conditions", "autoscaling.alpha.kubernetes.io/current-metrics", "batch.kubernetes.io/",
	"endpoints.kubernetes.io/", "kubernetes.io/service-account.uid", "kubernetes.io/limit-ranger", "kubectl.kubernetes.io/restartedAt",
}

// controllerFields holds, by built-in kind, the fields that Kubernetes fills in where a manifest has none.
var controllerFields = map[ID][][]string{
	{Kind: "PersistentVolumeClaim"}: {{"spec", "volumeName"}, {"spec", "storageClassName"}},
	{Kind: "PersistentVolume"}:      {{"spec", "claimRef"}},
	{Kind: "Pod"}:                   {{"spec", "nodeName"}, {"spec", "priority"}, {"spec", "preemptionPolicy"}},
	{Kind: "ServiceAccount"}:        {{"secrets"}},
	{Group: "batch", Kind: "Job"}:   {{"spec", "selector"}},
}

// IsSetByControlPlane reports whether Kubernetes' own controllers put a value at a path of a
// live object, so that no manifest ever had it.
func (o Object) IsSetByControlPlane(path paths.Path, value any) bool {
	last := len(path) - 1
	switch {
	case last > 0 && path[last-1].Key == "annotations":
		return slices.ContainsFunc(controllerAnnotations, func(prefix string) bool { return strings.HasPrefix(path[last].Key, prefix) })
	case last > 0 && path[last-1].Key == "labels" && o.Kind == "Job":
		name := strings.TrimPrefix(path[last].Key, "batch.kubernetes.io/")
		return name == "controller-uid" || name == "job-name"
	case o.Kind == "Pod" && (path.Under("spec", "serviceAccount") || path.Under("spec", "serviceAccountName")):
		return value == "default"
	case o.Kind == "Pod" && path.Under("spec") && allItems(value, isTokenVolume):
		return true
	case path.Under("metadata", "ownerReferences"):
		return true
	case path.Under("metadata", "finalizers"):
		return allItems(value, isControllerFinalizer)
	case o.IsSecret() && o.Root["type"] == "kubernetes.io/service-account-token":
		return path.Under("data") || path.Under("metadata", "labels", "kubernetes.io/legacy-token-last-used")
	}
	return value != "" && slices.ContainsFunc(controllerFields[ID{Group: o.Group, Kind: o.Kind}], func(keys []string) bool { return path.Under(keys...) })
}

// allItems tests each item of a list, or else the value itself.
func allItems(value any, test func(any) bool) bool {
	items, isList := value.([]any)
	if !isList {
		return test(value)
	}
	return !slices.ContainsFunc(items, func(item any) bool { return !test(item) })
}

func isTokenVolume(item any) bool {
	return strings.HasPrefix(tree.GetString(item, "name"), "kube-api-access-")
}

func isControllerFinalizer(item any) bool {
	name := tree.GetString(item)
	domain, _, _ := strings.Cut(name, "/")
	return name == "foregroundDeletion" || name == "orphan" || strings.HasSuffix("."+domain, ".kubernetes.io") || strings.HasSuffix(domain, ".k8s.io")
}
