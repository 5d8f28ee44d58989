package validate

import (
	"path"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

// claims has the rules for persistent volumes and their claims.
func claims() group {
	storage := all{required{"storage"}, fields{"storage": check(positiveQuantity)}}
	accessModes := all{required{"accessModes"}, check(checkExclusiveAccess)}
	dataSource := all{
		fields{"apiGroup": subdomain.or("")},
		provided(func(source *place) bool { return source.text("apiGroup") == "" }, "when there is no apiGroup", fields{"kind": enum{"PersistentVolumeClaim"}}),
	}
	return group{
		"PersistentVolume": fields{"spec": all{
			required{"capacity"}, fields{"capacity": all{storage, maxItems(1)}},
			gated(release.VolumeAttributesClass, fields{"volumeAttributesClassName": subdomain}, with("volumeAttributesClassName", required{"csi"})),
		}},
		"PersistentVolumeSpec": all{
			accessModes, fields{"storageClassName": subdomain},
			with("local", required{"nodeAffinity"}), check(checkVolumeSource),
		},
		"VolumeNodeAffinity": required{"required"},

		// A claim has a struct for its status only inside a StatefulSet.
		"PersistentVolumeClaim":         unchecked("status"),
		"PersistentVolumeClaimTemplate": fields{"metadata": templateMetadata()},
		"PersistentVolumeClaimSpec": all{
			passOver(isDroppedSource), accessModes,
			fields{
				"resources":        all{required{"requests"}, fields{"requests": storage}},
				"storageClassName": subdomain.or(""), "volumeAttributesClassName": gated(release.VolumeAttributesClass, subdomain.or("")),
			},
			check(func(spec *place) {
				for _, field := range [...]string{"dataSource", "dataSourceRef"} {
					if source := spec.at(field); source.has() && !isDroppedSource(source) {
						dataSource.apply(source)
					}
				}
			}),
			check(checkSameSource),
		},
	}
}

// isDroppedSource is true of the data sources that the server may drop from a claim before it validates.
func isDroppedSource(field *place) bool {
	isAlone := field.key == "dataSource" && !field.parent.has("dataSourceRef")
	isForeign := field.key == "dataSourceRef" && field.has("namespace") && !field.Release.Has(release.CrossNamespaceVolumeDataSource)
	return field.isIn("PersistentVolumeClaim") && (isAlone && !strategy.IsClaimOrSnapshot(field.value) || isForeign)
}

func checkSameSource(spec *place) {
	if spec.has("dataSource") && spec.has("dataSourceRef") && !spec.has("dataSourceRef", "namespace") && !tree.Equal(spec.get("dataSource"), spec.get("dataSourceRef")) {
		spec.at("dataSource").refuse(Invalid, "must equal dataSourceRef")
	}
}

func checkExclusiveAccess(spec *place) {
	if modes := setOf(spec.list("accessModes")); modes["ReadWriteOncePod"] && len(modes) > 1 {
		spec.at("accessModes").refuse(Forbidden, "must have no other mode beside ReadWriteOncePod")
	}
}

// The server overlooks a flexVolume beside the sources that it checks earlier.
var sourcesAfterFlex = []string{
	"azureFile", "vsphereVolume", "photonPersistentDisk", "portworxVolume", "azureDisk", "scaleIO", "local", "storageos", "csi",
}

func checkVolumeSource(spec *place) {
	sources := sourcesOf(spec)
	spec.refuseIf(len(sources) == 0 && !spec.hasUndeclared(), Required, "must have a volume source, such as csi, nfs or local")
	if !slices.ContainsFunc(sources, func(source string) bool { return slices.Contains(sourcesAfterFlex, source) }) {
		sources = slices.DeleteFunc(sources, func(source string) bool { return source == "flexVolume" })
	}
	atMostOne(sources).apply(spec)
	if policy := spec.at("persistentVolumeReclaimPolicy"); policy.text() == "Recycle" && path.Clean(spec.text("hostPath", "path")) == "/" {
		policy.refuse(Forbidden, "must not be Recycle for the host's root")
	}
}
