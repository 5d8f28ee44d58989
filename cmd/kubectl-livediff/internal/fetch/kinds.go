package fetch

import (
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
)

var (
	claimKind          = object.ID{Kind: "PersistentVolumeClaim"}
	configMapKind      = object.ID{Kind: "ConfigMap"}
	eventKind          = object.ID{Kind: "Event"}
	namespaceKind      = object.ID{Kind: "Namespace"}
	nodeKind           = object.ID{Kind: "Node"}
	podKind            = object.ID{Kind: "Pod"}
	secretKind         = object.ID{Kind: "Secret"}
	serviceKind        = object.ID{Kind: "Service"}
	serviceAccountKind = object.ID{Kind: "ServiceAccount"}

	applicationKind   = object.ID{Group: "argoproj.io", Kind: "Application"}
	crdKind           = object.ID{Group: catalog.CRDGroup, Kind: catalog.CRDKind}
	helmReleaseKind   = object.ID{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
	ingressKind       = object.ID{Group: "networking.k8s.io", Kind: "Ingress"}
	ingressClassKind  = object.ID{Group: "networking.k8s.io", Kind: "IngressClass"}
	kustomizationKind = object.ID{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	priorityClassKind = object.ID{Group: "scheduling.k8s.io", Kind: "PriorityClass"}
	runtimeClassKind  = object.ID{Group: "node.k8s.io", Kind: "RuntimeClass"}
	statefulSetKind   = object.ID{Group: "apps", Kind: "StatefulSet"}
	storageClassKind  = object.ID{Group: "storage.k8s.io", Kind: "StorageClass"}
)

var (
	clusterGuards = inGroup(admit.Group, "ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "MutatingAdmissionPolicy",
		"MutatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")
	namespaceGuards = inGroup("", "LimitRange", "ResourceQuota")

	// workloadKinds go on needing what their Pods refer to.
	workloadKinds = append(inGroup("apps", "Deployment", "StatefulSet", "DaemonSet"),
		object.ID{Group: "batch", Kind: "CronJob"}, object.ID{Group: "argoproj.io", Kind: "Rollout"})

	// prunedKinds are the namespaced kinds that kubectl apply --prune looks at, less Endpoints,
	// which take their Service's labels.
	prunedKinds = append(append(inGroup("", "ConfigMap", "PersistentVolumeClaim", "Pod", "ReplicationController", "Secret", "Service"),
		inGroup("apps", "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")...),
		object.ID{Group: "batch", Kind: "CronJob"}, object.ID{Group: "batch", Kind: "Job"}, ingressKind)

	// healthKinds are the built-in kinds, by group, that have a verdict or explain one.
	healthKinds = map[string][]string{
		"":                       {"Event", "Namespace", "Node", "PersistentVolume", "PersistentVolumeClaim", "Pod", "ReplicationController", "Service"},
		"apiregistration.k8s.io": {"APIService"},
		"apps":                   {"DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"},
		"autoscaling":            {"HorizontalPodAutoscaler"},
		"batch":                  {"CronJob", "Job"},
		"discovery.k8s.io":       {"EndpointSlice"},
		"networking.k8s.io":      {"Ingress"},
		"policy":                 {"PodDisruptionBudget"},
		"storage.k8s.io":         {"VolumeAttachment"},
	}
)

func inGroup(group string, kinds ...string) (ids []object.ID) {
	for _, kind := range kinds {
		ids = append(ids, object.ID{Group: group, Kind: kind})
	}
	return ids
}

// one returns the ID of an object of a kind.
func one(kind object.ID, namespace, name string) object.ID {
	kind.Namespace, kind.Name = namespace, name
	return kind
}

func isBuiltin(id object.ID) bool {
	_, isKnown := new(catalog.Set).Scope(id.Group, id.Kind)
	return isKnown
}
