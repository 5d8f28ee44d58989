package release

// Gate is a feature gate that bears on what a manifest may hold.
type Gate struct {
	Name string
	// The releases that first have the gate, turn it on by default, and lock it on.
	first, enabled, locked int
}

// notYet stands for a release after Newest.
const notYet = 0

// The gates, as in Kubernetes' pkg/features.
var (
	AtomicWriteVolumeUserFields                    = newGate("AtomicWriteVolumeUserFields", 37, notYet, notYet)
	ClusterTrustBundle                             = newGate("ClusterTrustBundle", 27, 37, notYet)
	ClusterTrustBundleProjection                   = newGate("ClusterTrustBundleProjection", 29, 37, notYet)
	ContainerRestartRules                          = newGate("ContainerRestartRules", 34, 35, notYet)
	ContainerStopSignals                           = newGate("ContainerStopSignals", 33, notYet, notYet)
	CoordinatedLeaderElection                      = newGate("CoordinatedLeaderElection", 31, notYet, notYet)
	CRDValidationRatcheting                        = newGate("CRDValidationRatcheting", 28, 30, 33)
	CrossNamespaceVolumeDataSource                 = newGate("CrossNamespaceVolumeDataSource", 26, notYet, notYet)
	CSIServiceAccountTokenSecrets                  = newGate("CSIServiceAccountTokenSecrets", 35, 35, 36)
	CustomResourceFieldSelectors                   = newGate("CustomResourceFieldSelectors", 30, 31, 32)
	DRAAdminAccess                                 = newGate("DRAAdminAccess", 32, 34, 36)
	DRAConsumableCapacity                          = newGate("DRAConsumableCapacity", 34, 36, notYet)
	DRADerivedAttributes                           = newGate("DRADerivedAttributes", 37, notYet, notYet)
	DRADeviceBindingConditions                     = newGate("DRADeviceBindingConditions", 34, 36, notYet)
	DRADeviceCompatibilityGroups                   = newGate("DRADeviceCompatibilityGroups", 37, notYet, notYet)
	DRADeviceTaints                                = newGate("DRADeviceTaints", 33, 36, notYet)
	DRAExtendedResource                            = newGate("DRAExtendedResource", 34, 36, 37)
	DRAListTypeAttributes                          = newGate("DRAListTypeAttributes", 36, notYet, notYet)
	DRANodeAllocatableResources                    = newGate("DRANodeAllocatableResources", 36, notYet, notYet)
	DRAOptionalNodeOperations                      = newGate("DRAOptionalNodeOperations", 37, notYet, notYet)
	DRAPartitionableDevices                        = newGate("DRAPartitionableDevices", 33, 36, notYet)
	DRAPartitionableDevicesType                    = newGate("DRAPartitionableDevicesType", 37, notYet, notYet)
	DRAPrioritizedList                             = newGate("DRAPrioritizedList", 33, 34, 37)
	DynamicResourceAllocation                      = newGate("DynamicResourceAllocation", 26, 34, 35)
	EmptyDirVolumeMode                             = newGate("EmptyDirVolumeMode", 37, notYet, notYet)
	EnvFiles                                       = newGate("EnvFiles", 34, 35, notYet)
	EvictionRequestAPI                             = newGate("EvictionRequestAPI", 37, notYet, notYet)
	GenericWorkload                                = newGate("GenericWorkload", 35, notYet, notYet)
	GRPCContainerProbeTLS                          = newGate("GRPCContainerProbeTLS", 37, notYet, notYet)
	H2CContainerProbe                              = newGate("H2CContainerProbe", 37, notYet, notYet)
	HostnameOverride                               = newGate("HostnameOverride", 34, 35, 37)
	HPAConfigurableTolerance                       = newGate("HPAConfigurableTolerance", 33, 35, 37)
	HPAScaleToZero                                 = newGate("HPAScaleToZero", 16, 37, notYet)
	ImageVolume                                    = newGate("ImageVolume", 31, 35, 36)
	InPlacePodVerticalScaling                      = newGate("InPlacePodVerticalScaling", 27, 33, 35)
	InPlacePodVerticalScalingSchedulerPreemption   = newGate("InPlacePodVerticalScalingSchedulerPreemption", 37, notYet, notYet)
	JobManagedBy                                   = newGate("JobManagedBy", 30, 32, 35)
	JobSuccessPolicy                               = newGate("JobSuccessPolicy", 30, 31, 33)
	MatchLabelKeysInPodAffinity                    = newGate("MatchLabelKeysInPodAffinity", 29, 31, 33)
	MatchLabelKeysInPodTopologySpread              = newGate("MatchLabelKeysInPodTopologySpread", 25, 27, notYet)
	MatchLabelKeysInPodTopologySpreadSelectorMerge = newGate("MatchLabelKeysInPodTopologySpreadSelectorMerge", 34, 34, notYet)
	MaxUnavailableStatefulSet                      = newGate("MaxUnavailableStatefulSet", 24, 37, notYet)
	MinDomainsInPodTopologySpread                  = newGate("MinDomainsInPodTopologySpread", 24, 27, 30)
	MultiCIDRServiceAllocator                      = newGate("MultiCIDRServiceAllocator", 27, 33, 34)
	MutableCSINodeAllocatableCount                 = newGate("MutableCSINodeAllocatableCount", 33, 35, 36)
	MutablePodResourcesForSuspendedJobs            = newGate("MutablePodResourcesForSuspendedJobs", 35, 36, notYet)
	MutablePVNodeAffinity                          = newGate("MutablePVNodeAffinity", 35, notYet, notYet)
	MutableSchedulingDirectivesForSuspendedJobs    = newGate("MutableSchedulingDirectivesForSuspendedJobs", 35, 36, notYet)
	MutatingAdmissionPolicy                        = newGate("MutatingAdmissionPolicy", 30, 36, notYet)
	PodCertificateRequest                          = newGate("PodCertificateRequest", 34, 37, notYet)
	PodLevelResources                              = newGate("PodLevelResources", 32, 34, notYet)
	PodLifecycleSleepAction                        = newGate("PodLifecycleSleepAction", 29, 30, 34)
	PodLifecycleSleepActionAllowZero               = newGate("PodLifecycleSleepActionAllowZero", 32, 33, 34)
	PreferSameTrafficDistribution                  = newGate("PreferSameTrafficDistribution", 33, 34, 35)
	ProcMountType                                  = newGate("ProcMountType", 12, 33, 36)
	RecoverVolumeExpansionFailure                  = newGate("RecoverVolumeExpansionFailure", 23, 32, 34)
	RecursiveReadOnlyMounts                        = newGate("RecursiveReadOnlyMounts", 30, 31, 33)
	RelaxedDNSSearchValidation                     = newGate("RelaxedDNSSearchValidation", 32, 33, 34)
	RelaxedEnvironmentVariableValidation           = newGate("RelaxedEnvironmentVariableValidation", 30, 32, 34)
	RelaxedServiceNameValidation                   = newGate("RelaxedServiceNameValidation", 34, 36, 37)
	RestartAllContainersOnContainerExits           = newGate("RestartAllContainersOnContainerExits", 35, 36, notYet)
	SELinuxChangePolicy                            = newGate("SELinuxChangePolicy", 32, 33, 36)
	SELinuxMount                                   = newGate("SELinuxMount", 30, 37, notYet)
	ServiceTrafficDistribution                     = newGate("ServiceTrafficDistribution", 30, 31, 33)
	SidecarContainers                              = newGate("SidecarContainers", 28, 29, 33)
	StatefulSetRecreateStrategy                    = newGate("StatefulSetRecreateStrategy", 37, notYet, notYet)
	StorageVersionMigrator                         = newGate("StorageVersionMigrator", 30, 37, notYet)
	StrictIPCIDRValidation                         = newGate("StrictIPCIDRValidation", 33, 36, notYet)
	SupplementalGroupsPolicy                       = newGate("SupplementalGroupsPolicy", 31, 33, 35)
	TaintTolerationComparisonOperators             = newGate("TaintTolerationComparisonOperators", 35, notYet, notYet)
	UserNamespacesHostNetworkSupport               = newGate("UserNamespacesHostNetworkSupport", 35, notYet, notYet)
	UserNamespacesSupport                          = newGate("UserNamespacesSupport", 25, 33, 36)
	ValidatingAdmissionPolicy                      = newGate("ValidatingAdmissionPolicy", 26, 30, 30)
	VolumeAttributesClass                          = newGate("VolumeAttributesClass", 29, 34, 36)
	VolumeBindMountOptions                         = newGate("VolumeBindMountOptions", 37, notYet, notYet)
	VolumeLimitScaling                             = newGate("VolumeLimitScaling", 35, 37, notYet)
	WorkloadWithJob                                = newGate("WorkloadWithJob", 36, notYet, notYet)
)

// gates lists them all.
var gates []*Gate

func newGate(name string, first, enabled, locked int) *Gate {
	gate := &Gate{name, first, enabled, locked}
	gates = append(gates, gate)
	return gate
}
