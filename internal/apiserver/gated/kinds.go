package gated

import (
	"cmp"

	"github.com/livediff/livediff/internal/apiserver/release"
)

// kinds is keyed by API group and kind, or by the group alone.
var kinds = map[[2]string]*release.Gate{
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicy"}:          release.MutatingAdmissionPolicy,
	{"admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding"}:   release.MutatingAdmissionPolicy,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicy"}:        release.ValidatingAdmissionPolicy,
	{"admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding"}: release.ValidatingAdmissionPolicy,

	{"certificates.k8s.io", "ClusterTrustBundle"}:    release.ClusterTrustBundle,
	{"certificates.k8s.io", "PodCertificateRequest"}: release.PodCertificateRequest,
	{"coordination.k8s.io", "LeaseCandidate"}:        release.CoordinatedLeaderElection,
	{"networking.k8s.io", "IPAddress"}:               release.MultiCIDRServiceAllocator,
	{"networking.k8s.io", "ServiceCIDR"}:             release.MultiCIDRServiceAllocator,
	{"resource.k8s.io"}:                              release.DynamicResourceAllocation,
	{"resource.k8s.io", "DeviceTaintRule"}:           release.DRADeviceTaints,
	{"scheduling.k8s.io", "PodGroup"}:                release.GenericWorkload,
	{"scheduling.k8s.io", "Workload"}:                release.GenericWorkload,
	{"storage.k8s.io", "VolumeAttributesClass"}:      release.VolumeAttributesClass,
	{"storagemigration.k8s.io"}:                      release.StorageVersionMigrator,
}

// GateOf returns the gate that a server needs in order to serve a kind, or nil.
func GateOf(group, kind string) *release.Gate {
	return cmp.Or(kinds[[2]string{group, kind}], kinds[[2]string{group}])
}
