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
	AtomicWriteVolumeUserFields                    = &Gate{"AtomicWriteVolumeUserFields", 37, notYet, notYet}
	ClusterTrustBundle                             = &Gate{"ClusterTrustBundle", 27, 37, notYet}
	ClusterTrustBundleProjection                   = &Gate{"ClusterTrustBundleProjection", 29, 37, notYet}
	ContainerRestartRules                          = &Gate{"ContainerRestartRules", 34, 35, notYet}
	ContainerStopSignals                           = &Gate{"ContainerStopSignals", 33, notYet, notYet}
	CoordinatedLeaderElection                      = &Gate{"CoordinatedLeaderElection", 31, notYet, notYet}
	CRDValidationRatcheting                        = &Gate{"CRDValidationRatcheting", 28, 30, 33}
	CrossNamespaceVolumeDataSource                 = &Gate{"CrossNamespaceVolumeDataSource", 26, notYet, notYet}
	CSIServiceAccountTokenSecrets                  = &Gate{"CSIServiceAccountTokenSecrets", 35, 35, 36}
	CustomResourceFieldSelectors                   = &Gate{"CustomResourceFieldSelectors", 30, 31, 32}
	DRAAdminAccess                                 = &Gate{"DRAAdminAccess", 32, 34, 36}
	DRAConsumableCapacity                          = &Gate{"DRAConsumableCapacity", 34, 36, notYet}
	DRADerivedAttributes                           = &Gate{"DRADerivedAttributes", 37, notYet, notYet}
	DRADeviceBindingConditions                     = &Gate{"DRADeviceBindingConditions", 34, 36, notYet}
	DRADeviceCompatibilityGroups                   = &Gate{"DRADeviceCompatibilityGroups", 37, notYet, notYet}
	DRADeviceTaints                                = &Gate{"DRADeviceTaints", 33, 36, notYet}
	DRAExtendedResource                            = &Gate{"DRAExtendedResource", 34, 36, 37}
	DRAListTypeAttributes                          = &Gate{"DRAListTypeAttributes", 36, notYet, notYet}
	DRANodeAllocatableResources                    = &Gate{"DRANodeAllocatableResources", 36, notYet, notYet}
	DRAOptionalNodeOperations                      = &Gate{"DRAOptionalNodeOperations", 37, notYet, notYet}
	DRAPartitionableDevices                        = &Gate{"DRAPartitionableDevices", 33, 36, notYet}
	DRAPartitionableDevicesType                    = &Gate{"DRAPartitionableDevicesType", 37, notYet, notYet}
	DRAPrioritizedList                             = &Gate{"DRAPrioritizedList", 33, 34, 37}
	DynamicResourceAllocation                      = &Gate{"DynamicResourceAllocation", 26, 34, 35}
	EmptyDirVolumeMode                             = &Gate{"EmptyDirVolumeMode", 37, notYet, notYet}
	EnvFiles                                       = &Gate{"EnvFiles", 34, 35, notYet}
	EvictionRequestAPI                             = &Gate{"EvictionRequestAPI", 37, notYet, notYet}
	GenericWorkload                                = &Gate{"GenericWorkload", 35, notYet, notYet}
	GRPCContainerProbeTLS                          = &Gate{"GRPCContainerProbeTLS", 37, notYet, notYet}
	H2CContainerProbe                              = &Gate{"H2CContainerProbe", 37, notYet, notYet}
	HostnameOverride                               = &Gate{"HostnameOverride", 34, 35, 37}
	HPAConfigurableTolerance                       = &Gate{"HPAConfigurableTolerance", 33, 35, 37}
	HPAScaleToZero                                 = &Gate{"HPAScaleToZero", 16, 37, notYet}
	ImageVolume                                    = &Gate{"ImageVolume", 31, 35, 36}
	InPlacePodVerticalScaling                      = &Gate{"InPlacePodVerticalScaling", 27, 33, 35}
	InPlacePodVerticalScalingSchedulerPreemption   = &Gate{"InPlacePodVerticalScalingSchedulerPreemption", 37, notYet, notYet}
	JobManagedBy                                   = &Gate{"JobManagedBy", 30, 32, 35}
	JobSuccessPolicy                               = &Gate{"JobSuccessPolicy", 30, 31, 33}
	MatchLabelKeysInPodAffinity                    = &Gate{"MatchLabelKeysInPodAffinity", 29, 31, 33}
	MatchLabelKeysInPodTopologySpread              = &Gate{"MatchLabelKeysInPodTopologySpread", 25, 27, notYet}
	MatchLabelKeysInPodTopologySpreadSelectorMerge = &Gate{"MatchLabelKeysInPodTopologySpreadSelectorMerge", 34, 34, notYet}
	MaxUnavailableStatefulSet                      = &Gate{"MaxUnavailableStatefulSet", 24, 37, notYet}
	MinDomainsInPodTopologySpread                  = &Gate{"MinDomainsInPodTopologySpread", 24, 27, 30}
	MultiCIDRServiceAllocator                      = &Gate{"MultiCIDRServiceAllocator", 27, 33, 34}
	MutableCSINodeAllocatableCount                 = &Gate{"MutableCSINodeAllocatableCount", 33, 35, 36}
	MutablePodResourcesForSuspendedJobs            = &Gate{"MutablePodResourcesForSuspendedJobs", 35, 36, notYet}
	MutablePVNodeAffinity                          = &Gate{"MutablePVNodeAffinity", 35, notYet, notYet}
	MutableSchedulingDirectivesForSuspendedJobs    = &Gate{"MutableSchedulingDirectivesForSuspendedJobs", 35, 36, notYet}
	MutatingAdmissionPolicy                        = &Gate{"MutatingAdmissionPolicy", 30, 36, notYet}
	PodCertificateRequest                          = &Gate{"PodCertificateRequest", 34, 37, notYet}
	PodLevelResources                              = &Gate{"PodLevelResources", 32, 34, notYet}
	PodLifecycleSleepAction                        = &Gate{"PodLifecycleSleepAction", 29, 30, 34}
	PodLifecycleSleepActionAllowZero               = &Gate{"PodLifecycleSleepActionAllowZero", 32, 33, 34}
	PreferSameTrafficDistribution                  = &Gate{"PreferSameTrafficDistribution", 33, 34, 35}
	ProcMountType                                  = &Gate{"ProcMountType", 12, 33, 36}
	RecoverVolumeExpansionFailure                  = &Gate{"RecoverVolumeExpansionFailure", 23, 32, 34}
	RecursiveReadOnlyMounts                        = &Gate{"RecursiveReadOnlyMounts", 30, 31, 33}
	RelaxedDNSSearchValidation                     = &Gate{"RelaxedDNSSearchValidation", 32, 33, 34}
	RelaxedEnvironmentVariableValidation           = &Gate{"RelaxedEnvironmentVariableValidation", 30, 32, 34}
	RelaxedServiceNameValidation                   = &Gate{"RelaxedServiceNameValidation", 34, 36, 37}
	RestartAllContainersOnContainerExits           = &Gate{"RestartAllContainersOnContainerExits", 35, 36, notYet}
	SELinuxChangePolicy                            = &Gate{"SELinuxChangePolicy", 32, 33, 36}
	SELinuxMount                                   = &Gate{"SELinuxMount", 30, 37, notYet}
	ServiceTrafficDistribution                     = &Gate{"ServiceTrafficDistribution", 30, 31, 33}
	SidecarContainers                              = &Gate{"SidecarContainers", 28, 29, 33}
	StatefulSetRecreateStrategy                    = &Gate{"StatefulSetRecreateStrategy", 37, notYet, notYet}
	StorageVersionMigrator                         = &Gate{"StorageVersionMigrator", 30, 37, notYet}
	StrictIPCIDRValidation                         = &Gate{"StrictIPCIDRValidation", 33, 36, notYet}
	SupplementalGroupsPolicy                       = &Gate{"SupplementalGroupsPolicy", 31, 33, 35}
	TaintTolerationComparisonOperators             = &Gate{"TaintTolerationComparisonOperators", 35, notYet, notYet}
	UserNamespacesHostNetworkSupport               = &Gate{"UserNamespacesHostNetworkSupport", 35, notYet, notYet}
	UserNamespacesSupport                          = &Gate{"UserNamespacesSupport", 25, 33, 36}
	ValidatingAdmissionPolicy                      = &Gate{"ValidatingAdmissionPolicy", 26, 30, 30}
	VolumeAttributesClass                          = &Gate{"VolumeAttributesClass", 29, 34, 36}
	VolumeBindMountOptions                         = &Gate{"VolumeBindMountOptions", 37, notYet, notYet}
	VolumeLimitScaling                             = &Gate{"VolumeLimitScaling", 35, 37, notYet}
	WorkloadWithJob                                = &Gate{"WorkloadWithJob", 36, notYet, notYet}
)

// gates lists them all.
var gates = [...]*Gate{
	AtomicWriteVolumeUserFields, ClusterTrustBundle, ClusterTrustBundleProjection, ContainerRestartRules, ContainerStopSignals,
	CoordinatedLeaderElection, CRDValidationRatcheting, CrossNamespaceVolumeDataSource, CSIServiceAccountTokenSecrets,
	CustomResourceFieldSelectors, DRAAdminAccess, DRAConsumableCapacity, DRADerivedAttributes, DRADeviceBindingConditions,
	DRADeviceCompatibilityGroups, DRADeviceTaints, DRAExtendedResource, DRAListTypeAttributes, DRANodeAllocatableResources,
	DRAOptionalNodeOperations, DRAPartitionableDevices, DRAPartitionableDevicesType, DRAPrioritizedList, DynamicResourceAllocation,
	EmptyDirVolumeMode, EnvFiles, EvictionRequestAPI, GenericWorkload, GRPCContainerProbeTLS, H2CContainerProbe, HostnameOverride,
	HPAConfigurableTolerance, HPAScaleToZero, ImageVolume, InPlacePodVerticalScaling, InPlacePodVerticalScalingSchedulerPreemption,
	JobManagedBy, JobSuccessPolicy, MatchLabelKeysInPodAffinity, MatchLabelKeysInPodTopologySpread,
	MatchLabelKeysInPodTopologySpreadSelectorMerge, MaxUnavailableStatefulSet, MinDomainsInPodTopologySpread, MultiCIDRServiceAllocator,
	MutableCSINodeAllocatableCount, MutablePodResourcesForSuspendedJobs, MutablePVNodeAffinity, MutableSchedulingDirectivesForSuspendedJobs,
	MutatingAdmissionPolicy, PodCertificateRequest, PodLevelResources, PodLifecycleSleepAction, PodLifecycleSleepActionAllowZero,
	PreferSameTrafficDistribution, ProcMountType, RecoverVolumeExpansionFailure, RecursiveReadOnlyMounts, RelaxedDNSSearchValidation,
	RelaxedEnvironmentVariableValidation, RelaxedServiceNameValidation, RestartAllContainersOnContainerExits, SELinuxChangePolicy,
	SELinuxMount, ServiceTrafficDistribution, SidecarContainers, StatefulSetRecreateStrategy, StorageVersionMigrator, StrictIPCIDRValidation,
	SupplementalGroupsPolicy, TaintTolerationComparisonOperators, UserNamespacesHostNetworkSupport, UserNamespacesSupport,
	ValidatingAdmissionPolicy, VolumeAttributesClass, VolumeBindMountOptions, VolumeLimitScaling, WorkloadWithJob,
}
