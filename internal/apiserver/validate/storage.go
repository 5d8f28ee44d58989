package validate

const maxParameterBytes = 256 << 10

func storage() group {
	parameters := all{maxItems(512), notEmpty.keys(), check(func(p *place) {
		p.refuseIf(textBytes(p) > maxParameterBytes, TooLarge, "may total at most 256 KiB")
	})}
	return group{
		"StorageClass": fields{
			"provisioner": qualifiedName.anyCase(), "parameters": parameters, "allowedTopologies": all{unique{}, each(required{"matchLabelExpressions"})},
			"reclaimPolicy": onlyIf(func(policy *place) bool { return policy.text() != "" }, enum{"Delete", "Retain"}),
		},
		"VolumeAttributesClass": all{required{"parameters"}, fields{"driverName": qualifiedName.anyCase(), "parameters": parameters}},

		"CSIDriverSpec": fields{
			"fsGroupPolicy":        enum{"ReadWriteOnceWithFSType", "File", "None"},
			"volumeLifecycleModes": each(enum{"Persistent", "Ephemeral"}),
			"tokenRequests":        unique{"audience"},
		},
		"TokenRequest":        fields{"expirationSeconds": tokenLifetime},
		"CSINodeSpec":         fields{"drivers": unique{"name"}},
		"CSINodeDriver":       fields{"name": driverName, "nodeID": maxLength(256), "topologyKeys": all{each(qualifiedName), unique{}}},
		"VolumeNodeResources": fields{"count": nonNegative},
		"CSIStorageCapacity":  fields{"storageClassName": subdomain, "capacity": check(nonNegativeQuantity)},

		"VolumeAttachmentSpec": fields{"attacher": driverName, "nodeName": subdomain},
		"VolumeAttachmentSource": all{exactlyOne("persistentVolumeName", "inlineVolumeSpec"), fields{
			"persistentVolumeName": subdomain,
			"inlineVolumeSpec": all{
				required{"csi"}, forbidden{"claimRef", "capacity", "nodeAffinity", "storageClassName"},
				fields{"persistentVolumeReclaimPolicy": enum{"Retain"}, "volumeMode": enum{"Filesystem"}},
			},
		}},
	}
}

func storagemigration() group { return group{"GroupVersionResource": required{"version", "resource"}} }
