package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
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
			"CSIDriver":          {fixed: []string{"spec.attachRequired", "spec.volumeLifecycleModes"}, Refuses: altersOldDriver},
			"CSIStorageCapacity": frozen("nodeTopology", "storageClassName"),
			"CSINode":            {Refuses: altersNodeDriver},
		},
	}
}

func altersOldDriver(change paths.Path, _, _, _ tree.Map, running release.Release) bool {
	return running.Before(30) && (change.Under("spec", "podInfoOnMount") || change.Under("spec", "fsGroupPolicy"))
}

// altersNodeDriver lets drivers come and go, but not change.
func altersNodeDriver(change paths.Path, next, live, _ tree.Map, running release.Release) bool {
	if !change.Under("spec", "drivers", "*") || keyAt(change, 3) == "allocatable" && running.Has(release.MutableCSINodeAllocatableCount) {
		return false
	}
	before, after := change[:3].Get(live, paths.Before), change[:3].Get(next, paths.After)
	return before != nil && after != nil && byName(before) == byName(after)
}
