package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree/paths"
)

func storage() group {
	return group{
		types: map[string]Type{
			"CSIDriverSpec": unordered("volumeLifecycleModes"),
			"StorageClass":  unordered("allowedTopologies"),
			"CSINodeSpec":   unordered("drivers"),
		},
		kinds: map[string]Kind{
			"StorageClass": frozen("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"),
			"VolumeAttributesClass": {
				Create: withFinalizer("kubernetes.io/vac-protection", "metadata", "finalizers"), fixed: []string{"driverName", "parameters"},
			},
			"VolumeAttachment":   frozen("spec"),
			"CSIDriver":          {fixed: []string{"spec.attachRequired", "spec.volumeLifecycleModes"}, refuses: altersOldDriver},
			"CSIStorageCapacity": frozen("nodeTopology", "storageClassName"),
			"CSINode":            {refuses: altersNodeDriver},
		},
	}
}

func altersOldDriver(c change) bool {
	return c.running.Before(30) && (c.Under("spec", "podInfoOnMount") || c.Under("spec", "fsGroupPolicy"))
}

// altersNodeDriver lets drivers come and go, but not change.
func altersNodeDriver(c change) bool {
	if !c.Under("spec", "drivers", "*") || c.keyAt(3) == "allocatable" && c.running.Has(release.MutableCSINodeAllocatableCount) {
		return false
	}
	before, after := c.Path[:3].Get(c.live, paths.Before), c.Path[:3].Get(c.next, paths.After)
	return before != nil && after != nil && byName(before) == byName(after)
}
