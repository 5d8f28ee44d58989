// Package kinds judges the kinds that have Go code of their own: Kubernetes' built-in kinds, and
// a few custom ones that need arithmetic.
package kinds

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// Table holds the Go code for each kind, in any version. It is never modified.
type Table map[groupKind]func(*fields.Object) verdict.Result

type groupKind struct{ Group, Kind string }

// Find returns the code for o's kind, or nil.
func (t Table) Find(o *fields.Object) func(*fields.Object) verdict.Result {
	return t[groupKind{o.Group, o.Kind}]
}

// Builtin holds Kubernetes' own kinds.
var Builtin = Table{
	{"apps", "Deployment"}:                               deployment,
	{"", "Service"}:                                      service,
	{"", "Pod"}:                                          pod,
	{"apps", "StatefulSet"}:                              statefulSet,
	{"apps", "DaemonSet"}:                                daemonSet,
	{"apps", "ReplicaSet"}:                               replicaSet,
	{"", "ReplicationController"}:                        replicaSet,
	{"batch", "Job"}:                                     job,
	{"batch", "CronJob"}:                                 cronJob,
	{"networking.k8s.io", "Ingress"}:                     loadBalancer,
	{"", "PersistentVolumeClaim"}:                        volumeClaim,
	{"", "PersistentVolume"}:                             volume,
	{"", "Namespace"}:                                    namespace,
	{"", "Node"}:                                         node,
	{"autoscaling", "HorizontalPodAutoscaler"}:           autoscaler,
	{"policy", "PodDisruptionBudget"}:                    disruptionBudget,
	{"apiextensions.k8s.io", "CustomResourceDefinition"}: customResourceDefinition,
	{"apiregistration.k8s.io", "APIService"}:             apiService,
	{"certificates.k8s.io", "CertificateSigningRequest"}: signingRequest,
	{"storage.k8s.io", "VolumeAttachment"}:               volumeAttachment,
	{"extensions", "Deployment"}:                         deployment,
	{"extensions", "DaemonSet"}:                          daemonSet,
	{"extensions", "ReplicaSet"}:                         replicaSet,
	{"extensions", "Ingress"}:                            loadBalancer,
}

// IsConfiguration reports whether o has no status and is in a built-in group whose kinds, but for those
// in Builtin, wait for no controller. It spares a NetworkPolicy or a Role the generic reader.
func IsConfiguration(o *fields.Object) bool {
	switch o.Group {
	case "", "rbac.authorization.k8s.io", "networking.k8s.io", "admissionregistration.k8s.io", "storage.k8s.io", "scheduling.k8s.io", "node.k8s.io",
		"coordination.k8s.io", "discovery.k8s.io", "flowcontrol.apiserver.k8s.io":
		return o.Version != "" && fields.Empty(o.Root.Get("status"))
	}
	return false
}
