package strategy

func policy() group {
	return group{types: map[string]Type{"PodSecurityPolicySpec": unordered(
		"defaultAddCapabilities", "requiredDropCapabilities", "allowedCapabilities", "volumes", "hostPorts",
		"allowedFlexVolumes", "allowedCSIDrivers", "allowedUnsafeSysctls", "forbiddenSysctls", "allowedProcMountTypes",
	)}}
}
