package validate

import (
	"net"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

func volumes() group {
	fileMode := check(checkFileMode)
	defaultMode, partition := fields{"defaultMode": fileMode}, fields{"partition": between{0, 255}}
	fileName := format{func(s string) bool { return isRelativePath(s) && !strings.HasPrefix(s, "..") }, "a relative path without '..'"}
	file := fields{"path": fileName, "mode": fileMode}
	namedSecret, placedSecret := fields{"secretRef": required{"name"}}, fields{"secretRef": required{"name", "namespace"}}
	csiSecret := all{required{"name", "namespace"}, fields{"name": subdomain, "namespace": dnsLabel}}
	storageOS := all{required{"volumeName"}, fields{"volumeName": dnsLabel, "volumeNamespace": dnsLabel}}
	flex := fields{"options": format{func(key string) bool {
		domain, _, _ := strings.Cut(key, "/")
		return !isUnder(strings.ToLower(domain), "kubernetes.io", "k8s.io")
	}, "outside kubernetes.io and k8s.io"}.keys()}
	iscsiName := pattern(`^(iqn.*\.\d{4}-\d{2}\.[[:alnum:].-]+:[^,;*&$|\s]+|eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32})$`, "an iSCSI name like iqn.2001-04.com.example:storage")
	iscsi := all{
		fields{"iqn": iscsiName, "initiatorName": iscsiName, "lun": between{0, 255}},
		when("chapAuthDiscovery", true, required{"secretRef"}), when("chapAuthSession", true, required{"secretRef"}),
	}
	return group{
		"Volume": all{dropped(isDroppedVolume), check(checkVolume)},

		"AWSElasticBlockStoreVolumeSource": partition,
		"AzureDiskVolumeSource": all{
			when("kind", "Managed", fields{"diskURI": startingWith("/subscriptions/")}), unless("kind", "Managed", fields{"diskURI": startingWith("https://")}),
		},
		"AzureFilePersistentVolumeSource": fields{"secretNamespace": notEmpty},
		"CinderPersistentVolumeSource":    placedSecret,
		"CinderVolumeSource":              namedSecret,
		"ConfigMapVolumeSource":           all{required{"name"}, defaultMode},
		"CSIPersistentVolumeSource": fields{
			"driver": driverName, "controllerPublishSecretRef": csiSecret, "controllerExpandSecretRef": csiSecret,
			"nodePublishSecretRef": csiSecret, "nodeExpandSecretRef": csiSecret,
		},
		"CSIVolumeSource":                 fields{"driver": driverName, "nodePublishSecretRef": all{required{"name"}, fields{"name": subdomain}}},
		"DownwardAPIVolumeSource":         defaultMode,
		"EmptyDirVolumeSource":            fields{"sizeLimit": check(nonNegativeQuantity)},
		"EphemeralVolumeSource":           required{"volumeClaimTemplate"},
		"FCVolumeSource":                  all{exactlyOne("targetWWNs", "wwids"), with("targetWWNs", required{"lun"}, fields{"lun": between{0, 255}})},
		"FlexPersistentVolumeSource":      flex,
		"FlexVolumeSource":                flex,
		"FlockerVolumeSource":             all{exactlyOne("datasetName", "datasetUUID"), fields{"datasetName": pattern(`^[^/]*$`, "free of '/'")}},
		"GCEPersistentDiskVolumeSource":   partition,
		"GitRepoVolumeSource":             fields{"directory": relativePath},
		"GlusterfsPersistentVolumeSource": fields{"endpointsNamespace": dnsLabel},
		"HostPathVolumeSource":            fields{"path": pathWithoutBacksteps},
		"ISCSIPersistentVolumeSource":     all{iscsi, namedSecret},
		"ISCSIVolumeSource":               iscsi,
		"LocalVolumeSource":               fields{"path": pathWithoutBacksteps},
		"NFSVolumeSource":                 fields{"path": startingWith("/")},
		"ProjectedVolumeSource":           all{defaultMode, check(checkProjectedPaths)},
		"QuobyteVolumeSource":             fields{"tenant": maxLength(64), "registry": format{isHostPortList, "host:port pairs joined by ','"}},
		"ScaleIOPersistentVolumeSource":   required{"volumeName"},
		"ScaleIOVolumeSource":             required{"volumeName"},
		"SecretVolumeSource":              all{required{"secretName"}, defaultMode},
		"StorageOSPersistentVolumeSource": all{storageOS, placedSecret},
		"StorageOSVolumeSource":           all{storageOS, namedSecret},

		"KeyToPath": file,
		"DownwardAPIVolumeFile": all{file, exactlyOne("fieldRef", "resourceFieldRef"), fields{
			"fieldRef":         podField("metadata.name", "metadata.namespace", "metadata.uid", "metadata.labels", "metadata.annotations"),
			"resourceFieldRef": required{"containerName"},
		}},
		"VolumeProjection": all{
			uncheckedWithout(release.ClusterTrustBundleProjection, "clusterTrustBundle"), uncheckedWithout(release.PodCertificateRequest, "podCertificate"),
			check(func(source *place) { atMostOne(keptProjections(source)).apply(source) }),
		},
		"ClusterTrustBundleProjection": all{exactlyOne("name", "signerName"), with("name", forbidden{"labelSelector"}), fields{"path": fileName, "signerName": signerName}},
		"PodCertificateProjection": all{
			atLeastOne{"credentialBundlePath", "keyPath", "certificateChainPath"},
			fields{
				"keyType": enum{"RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"}, "signerName": signerName,
				"maxExpirationSeconds": certificateLifetime, "credentialBundlePath": fileName, "keyPath": fileName, "certificateChainPath": fileName,
			},
		},
		"ImageVolumeSource":             onlyIf(func(p *place) bool { return p.isIn("Pod") }, required{"reference"}),
		"ConfigMapProjection":           required{"name"},
		"SecretProjection":              required{"name"},
		"ServiceAccountTokenProjection": fields{"path": fileName, "expirationSeconds": tokenLifetime},
	}
}

var tokenLifetime = between{600, 1 << 32}

func checkFileMode(p *place) {
	mode, _ := p.integer()
	p.refuseIf(mode < 0 || mode > 0o777, Invalid, "must be from 0 to 0777 in octal, which is 511: a number without a leading 0 is decimal")
}

// sourcesOf takes a pod's volume or a PersistentVolume's spec, whose structs are nearly all sources.
func sourcesOf(volume *place) (sources []string) {
	for field := range volume.entries() {
		if field.typ.Form == catalog.Struct && field.key != "claimRef" && field.key != "nodeAffinity" {
			sources = append(sources, field.key)
		}
	}
	slices.Sort(sources)
	return sources
}

// isGatedImage is true of an image volume, unless the server is known to have those switched on.
func isGatedImage(volume *place) bool {
	return volume.has("image") && !volume.Release.Has(release.ImageVolume) && !volume.Release.Predates(release.ImageVolume)
}

// isDroppedVolume is also true of a volume that a StatefulSet's claim template of the same name replaces.
func isDroppedVolume(volume *place) bool {
	if volume.claimTemplates == nil {
		volume.claimTemplates = setOf(tree.GetList(volume.Object, "spec", "volumeClaimTemplates"), "metadata", "name")
	}
	return isGatedImage(volume) || volume.claimTemplates[volume.text("name")]
}

// isDroppedMount is true of a container's mount that goes with its image volume.
func isDroppedMount(mount *place) bool {
	if mount.gatedVolumes == nil { // an object has one pod spec at most
		mount.gatedVolumes = map[string]bool{}
		container := mount.parent.parent
		for volume := range container.parent.parent.items("volumes") {
			if isGatedImage(volume) {
				mount.gatedVolumes[volume.text("name")] = true
			}
		}
	}
	return mount.gatedVolumes[mount.text("name")]
}

func checkVolume(volume *place) {
	dnsLabel.apply(volume.at("name"))
	atMostOne(sourcesOf(volume)).apply(volume)
}

// keptProjections returns the sorts of source that the server is known to keep.
func keptProjections(p *place) []string {
	sorts := []string{"secret", "configMap", "downwardAPI", "serviceAccountToken"}
	if p.Release.Has(release.ClusterTrustBundleProjection) {
		sorts = append(sorts, "clusterTrustBundle")
	}
	if p.Release.Has(release.PodCertificateRequest) {
		sorts = append(sorts, "podCertificate")
	}
	return sorts
}

func checkProjectedPaths(projected *place) {
	seen := distinct{}
	for source := range projected.items("sources") {
		for _, sort := range keptProjections(source) {
			for item := range source.items(sort, "items") {
				seen.add(item, "path")
			}
			for _, field := range [...]string{"path", "credentialBundlePath", "keyPath", "certificateChainPath"} {
				if sort != "serviceAccountToken" && source.has(sort, field) { // the server overlooks a token's path
					seen.add(source.at(sort), field)
				}
			}
		}
	}
}

func isHostPortList(list string) bool {
	return !slices.ContainsFunc(strings.Split(list, ","), func(pair string) bool {
		_, _, err := net.SplitHostPort(pair)
		return err != nil
	})
}
