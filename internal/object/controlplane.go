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

// controlPlaneManagers are the field managers of Kubernetes' own programs.
var controlPlaneManagers = []string{
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubeadm",
	"api-priority-and-fairness-config-producer-v1", "kubernetes-service-cidr-controller",
}

// IsControlPlane reports whether a field manager is one of Kubernetes' own programs.
func IsControlPlane(manager string) bool { return slices.Contains(controlPlaneManagers, manager) }

// controlPlaneMarks are the labels and annotations on what Kubernetes makes for itself.
var controlPlaneMarks = []string{
	"kubernetes.io/bootstrapping", "kube-aggregator.kubernetes.io/automanaged", "apiserver.kubernetes.io/identity",
	"ipaddress.kubernetes.io/managed-by", "apf.kubernetes.io/autoupdate-spec", "addonmanager.kubernetes.io/mode", "pv.kubernetes.io/provisioned-by",
}

// controlPlaneObjects are those that have no such mark. An empty name stands for any.
var controlPlaneObjects = []ID{
	{Kind: "Namespace", Name: "default"}, {Kind: "Namespace", Name: "kube-system"},
	{Kind: "Namespace", Name: "kube-public"}, {Kind: "Namespace", Name: "kube-node-lease"},
	{Kind: "Service", Namespace: "default", Name: "kubernetes"}, {Kind: "Endpoints", Namespace: "default", Name: "kubernetes"},
	{Group: "discovery.k8s.io", Kind: "EndpointSlice", Namespace: "default", Name: "kubernetes"},
	{Group: "networking.k8s.io", Kind: "ServiceCIDR", Name: "kubernetes"},
	{Kind: "ConfigMap", Namespace: "kube-system", Name: "extension-apiserver-authentication"},
	{Kind: "ConfigMap", Namespace: "kube-system", Name: "kube-apiserver-legacy-service-account-token-tracking"},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: "system-cluster-critical"},
	{Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: "system-node-critical"},
	{Group: "coordination.k8s.io", Kind: "Lease", Namespace: "kube-system"}, {Group: "coordination.k8s.io", Kind: "Lease", Namespace: "kube-node-lease"},
	{Kind: "Node"}, {Kind: "ComponentStatus"}, {Group: "storage.k8s.io", Kind: "CSINode"}, {Group: "storage.k8s.io", Kind: "VolumeAttachment"},
}

// IsMadeByControlPlane reports whether Kubernetes made a live object for its own use, so
// that it is nobody's to prune. One that somebody has applied since is theirs.
func (o Object) IsMadeByControlPlane() bool {
	annotations := o.Annotations()
	if annotations[LastAppliedAnnotation] != nil || annotations["meta.helm.sh/release-name"] != nil {
		return annotations[LastAppliedAnnotation] != nil && o.Labels()["addonmanager.kubernetes.io/mode"] == "Reconcile"
	}
	var byControlPlane, byOthers bool
	for _, entry := range tree.GetList(o.Metadata, "managedFields") {
		switch {
		case tree.GetString(entry, "subresource") != "":
		case IsControlPlane(tree.GetString(entry, "manager")):
			byControlPlane = true
		case tree.GetString(entry, "operation") == "Apply":
			return false
		default:
			byOthers = true
		}
	}
	return (byControlPlane && !byOthers) || o.isControllersAccount() || o.Group == "metrics.k8s.io" ||
		slices.Contains(controlPlaneObjects, o.ID) || slices.Contains(controlPlaneObjects, ID{Group: o.Group, Kind: o.Kind, Namespace: o.Namespace}) ||
		slices.ContainsFunc(controlPlaneMarks, func(key string) bool { return o.Labels()[key] != nil || annotations[key] != nil })
}

// isControllersAccount recognises the ServiceAccounts of kube-controller-manager, which are bare
// names and so have no managedFields.
func (o Object) isControllersAccount() bool {
	return o.Group == "" && o.Kind == "ServiceAccount" && o.Namespace == "kube-system" && o.Metadata["managedFields"] == nil && len(o.Labels()) == 0 &&
		(strings.HasSuffix(o.Name, "-controller") || strings.HasSuffix(o.Name, "-cleaner") || slices.Contains([]string{
			"bootstrap-signer", "generic-garbage-collector", "horizontal-pod-autoscaler", "persistent-volume-binder", "pod-garbage-collector", "root-ca-cert-publisher",
		}, o.Name))
}
