package gated

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// feature is what one gate guards in one Go type.
type feature struct {
	gate   *release.Gate
	fields []string
	// kinds, unless empty, names the only kinds that drop the fields. A template in another kind keeps them.
	kinds []string
	// guards, unless nil, picks the values that need the gate. path leads to the struct.
	guards func(value any, path paths.Path, running release.Release) bool
	// resetsTo, unless nil, is what the server stores in the value's place.
	resetsTo any
	// takesStruct says that the whole struct goes with the field.
	takesStruct bool
	// staysInOldStruct says that the feature counts as in use if the old object has the struct at all.
	staysInOldStruct bool
}

func behind(gate *release.Gate, fields ...string) feature { return feature{gate: gate, fields: fields} }

func (f feature) in(kinds ...string) feature {
	f.kinds = kinds
	return f
}

var (
	container = []feature{
		behind(release.InPlacePodVerticalScaling, "resizePolicy"), behind(release.ContainerRestartRules, "restartPolicyRules"),
		{gate: release.SidecarContainers, fields: []string{"restartPolicy"}, guards: isOfInitContainer},
		{gate: release.ContainerRestartRules, fields: []string{"restartPolicy"}, guards: isOwnRestartPolicy},
	}
	fileOwner     = []feature{behind(release.AtomicWriteVolumeUserFields, "user", "defaultUser")}
	deviceRequest = []feature{
		behind(release.DRAAdminAccess, "adminAccess"), behind(release.DRAPrioritizedList, "firstAvailable"),
		behind(release.DRAConsumableCapacity, "capacity"), behind(release.DRADerivedAttributes, "derivedAttributes"),
	}
	device = []feature{
		behind(release.DRAPartitionableDevices, "consumesCounters", "nodeName", "nodeSelector", "allNodes"),
		behind(release.DRADeviceBindingConditions, "bindsToNode", "bindingConditions", "bindingFailureConditions"),
		behind(release.DRADeviceTaints, "taints"), behind(release.DRAConsumableCapacity, "allowMultipleAllocations"),
		behind(release.DRANodeAllocatableResources, "nodeAllocatableResources"),
	}
)

// features is keyed by the first label of the API group and the Go name, for all versions.
// It follows the dropDisabled functions of Kubernetes' strategies.
var features = map[[2]string][]feature{
	{"apiextensions", "CustomResourceDefinitionVersion"}: {behind(release.CustomResourceFieldSelectors, "selectableFields")},
	{"apiextensions", "ValidationRule"}:                  {behind(release.CRDValidationRatcheting, "optionalOldSelf")},

	{"apps", "RollingUpdateStatefulSetStrategy"}: {behind(release.MaxUnavailableStatefulSet, "maxUnavailable")},
	{"autoscaling", "HPAScalingRules"}:           {behind(release.HPAConfigurableTolerance, "tolerance")},
	{"batch", "JobSpec"}: {
		behind(release.JobManagedBy, "managedBy").in("Job"), behind(release.JobSuccessPolicy, "successPolicy").in("Job"),
		behind(release.WorkloadWithJob, "scheduling"),
	},
	{"coordination", "LeaseSpec"}: {behind(release.CoordinatedLeaderElection, "strategy", "preferredHolder")},

	{"core", "PodSpec"}: {
		behind(release.UserNamespacesSupport, "hostUsers"), behind(release.PodLevelResources, "resources"),
		behind(release.DynamicResourceAllocation, "resourceClaims"), behind(release.HostnameOverride, "hostnameOverride"),
		behind(release.GenericWorkload, "schedulingGroup"), behind(release.EvictionRequestAPI, "evictionResponders"),
	},
	{"core", "PodSecurityContext"}: {
		behind(release.SupplementalGroupsPolicy, "supplementalGroupsPolicy"), behind(release.SELinuxChangePolicy, "seLinuxChangePolicy"),
	},
	{"core", "PodAffinityTerm"}: {behind(release.MatchLabelKeysInPodAffinity, "matchLabelKeys", "mismatchLabelKeys")},
	{"core", "TopologySpreadConstraint"}: {
		behind(release.MatchLabelKeysInPodTopologySpread, "matchLabelKeys"), behind(release.MinDomainsInPodTopologySpread, "minDomains"),
	},

	{"core", "Container"}:            container,
	{"core", "EphemeralContainer"}:   container,
	{"core", "SecurityContext"}:      {{gate: release.ProcMountType, fields: []string{"procMount"}, resetsTo: "Default"}},
	{"core", "ResourceRequirements"}: {behind(release.DynamicResourceAllocation, "claims")},
	{"core", "EnvVarSource"}:         {behind(release.EnvFiles, "fileKeyRef")},
	{"core", "Lifecycle"}:            {behind(release.ContainerStopSignals, "stopSignal")},
	{"core", "LifecycleHandler"}:     {behind(release.PodLifecycleSleepAction, "sleep")},
	{"core", "HTTPGetAction"}:        {behind(release.H2CContainerProbe, "protocol")},
	{"core", "GRPCAction"}:           {behind(release.GRPCContainerProbeTLS, "mode")},
	{"core", "VolumeMount"}:          {behind(release.RecursiveReadOnlyMounts, "recursiveReadOnly"), behind(release.VolumeBindMountOptions, "bindMountOptions")},

	{"core", "Volume"}:                        {{gate: release.ImageVolume, fields: []string{"image"}, takesStruct: true}},
	{"core", "EmptyDirVolumeSource"}:          {behind(release.EmptyDirVolumeMode, "mode")},
	{"core", "VolumeProjection"}:              {behind(release.ClusterTrustBundleProjection, "clusterTrustBundle"), behind(release.PodCertificateRequest, "podCertificate")},
	{"core", "ClusterTrustBundleProjection"}:  fileOwner,
	{"core", "ConfigMapVolumeSource"}:         fileOwner,
	{"core", "DownwardAPIVolumeFile"}:         fileOwner,
	{"core", "DownwardAPIVolumeSource"}:       fileOwner,
	{"core", "KeyToPath"}:                     fileOwner,
	{"core", "PodCertificateProjection"}:      fileOwner,
	{"core", "ProjectedVolumeSource"}:         fileOwner,
	{"core", "SecretVolumeSource"}:            fileOwner,
	{"core", "ServiceAccountTokenProjection"}: fileOwner,

	{"core", "PersistentVolumeSpec"}:      {behind(release.VolumeAttributesClass, "volumeAttributesClassName").in("PersistentVolume")},
	{"core", "PersistentVolumeClaimSpec"}: {behind(release.VolumeAttributesClass, "volumeAttributesClassName").in("PersistentVolumeClaim")},
	{"core", "TypedObjectReference"}: {{
		gate: release.CrossNamespaceVolumeDataSource, fields: []string{"namespace"}, kinds: []string{"PersistentVolumeClaim"},
		guards: func(namespace any, _ paths.Path, _ release.Release) bool { return !tree.IsZero(namespace) }, takesStruct: true, staysInOldStruct: true,
	}},
	{"core", "ServiceSpec"}: {behind(release.ServiceTrafficDistribution, "trafficDistribution")},
	{"core", "NodeSpec"}:    {behind(release.InPlacePodVerticalScalingSchedulerPreemption, "podPreemptionPolicy")},

	{"discovery", "EndpointHints"}: {behind(release.PreferSameTrafficDistribution, "forNodes")},

	{"resource", "DeviceRequest"}:            deviceRequest,
	{"resource", "ExactDeviceRequest"}:       deviceRequest,
	{"resource", "DeviceSubRequest"}:         deviceRequest,
	{"resource", "DeviceConstraint"}:         {{gate: release.DRAConsumableCapacity, fields: []string{"distinctAttribute"}, guards: isDroppedConstraint}},
	{"resource", "DeviceClassSpec"}:          {behind(release.DRAExtendedResource, "extendedResourceName")},
	{"resource", "Device"}:                   device,
	{"resource", "BasicDevice"}:              device,
	{"resource", "DeviceCapacity"}:           {behind(release.DRAConsumableCapacity, "requestPolicy")},
	{"resource", "DeviceAttribute"}:          {behind(release.DRAListTypeAttributes, "bools", "ints", "strings", "versions")},
	{"resource", "DeviceCounterConsumption"}: {behind(release.DRADeviceCompatibilityGroups, "compatibilityGroups")},
	{"resource", "ResourceSliceSpec"}: {
		behind(release.DRAPartitionableDevices, "perDeviceNodeSelection", "sharedCounters"),
		behind(release.DRAPartitionableDevicesType, "partitionTypeAttribute"), behind(release.DRAOptionalNodeOperations, "skipNodeOperations"),
	},

	{"storage", "CSIDriverSpec"}: {
		behind(release.MutableCSINodeAllocatableCount, "nodeAllocatableUpdatePeriodSeconds"),
		behind(release.CSIServiceAccountTokenSecrets, "serviceAccountTokenInSecrets"), behind(release.VolumeLimitScaling, "preventPodSchedulingIfMissing"),
	},
}

// nameOf returns the key in features of a struct.
func nameOf(t *catalog.Type) [2]string {
	group, versioned, _ := strings.Cut(t.Def.GoType, "/")
	_, name, _ := strings.Cut(versioned, ".")
	return [2]string{group, name}
}

// goesWhenEmptied reports whether the server removes a struct along with its last field.
// 1.29 keeps the empty hook, and then refuses it.
func goesWhenEmptied(t *catalog.Type, running release.Release) bool {
	return (t.Def.GoType == "core/v1.Lifecycle" || t.Def.GoType == "core/v1.LifecycleHandler") && !running.Before(30)
}

func isOfInitContainer(_ any, path paths.Path, _ release.Release) bool {
	return len(path) > 1 && path[len(path)-2].Key == "initContainers"
}

// isOwnRestartPolicy is true of any policy but a sidecar's. A release from before the gate refuses those.
func isOwnRestartPolicy(policy any, path paths.Path, running release.Release) bool {
	return !running.Predates(release.ContainerRestartRules) && (policy != "Always" || !isOfInitContainer(policy, path, running))
}

// isDroppedConstraint is false in 1.34, which clears the field in a copy of the constraint.
func isDroppedConstraint(_ any, _ paths.Path, running release.Release) bool { return !running.Is(34) }
