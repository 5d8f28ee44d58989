package validate

import (
	"iter"
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const maxSearchListLength = 2048

// validatesPodSpec is false for a StatefulSet's template, unless the server is known to check that.
func validatesPodSpec(p *place) bool { return !p.isIn("StatefulSet") || p.Release.Since(34) }

func pods() group {
	podMetadata := fields{"annotations": fields{"controller.kubernetes.io/pod-deletion-cost": format{isDeletionCost, "a 32-bit integer"}}}
	searchDomain := all{format{isSearchDomain, "a domain in lower case"}, ifOff(release.RelaxedDNSSearchValidation,
		format{func(s string) bool { return isSubdomain(strings.TrimSuffix(s, ".")) }, "a domain in lower case, without '_'"})}
	trimmedImages := each(fields{"image": unpadded})
	return group{
		"Pod": all{
			fields{"metadata": podMetadata, "spec": fields{"containers": trimmedImages, "initContainers": trimmedImages}},
			onCreate(fields{"spec": all{
				forbidden{"ephemeralContainers"}, atMostOne{"schedulingGates", "nodeName"}, without("runtimeClassName", forbidden{"overhead"}),
			}}),
			check(checkProfileAnnotations),
		},
		"PodTemplateSpec": all{
			passOver(func(field *place) bool { return field.key == "spec" && !validatesPodSpec(field) }),
			fields{"metadata": all{labelsAndAnnotations(), podMetadata}, "spec": onlyIf(validatesPodSpec, forbidden{"ephemeralContainers"})},
			check(checkProfileAnnotations),
		},
		"PodSpec": all{
			unchecked("ephemeralContainers"),
			uncheckedWithout(release.PodLevelResources, "resources"), uncheckedWithout(release.DynamicResourceAllocation, "resourceClaims"),
			fields{
				"nodeSelector": labels(), "serviceAccountName": subdomain, "nodeName": subdomain, "priorityClassName": subdomain,
				"runtimeClassName": subdomain, "activeDeadlineSeconds": between{1, math.MaxInt32}, "overhead": containerResources(),
				"volumes": unique{"name"}.except(isDroppedVolume), "schedulingGates": unique{"name"},
				"topologySpreadConstraints": unique{"topologyKey", "whenUnsatisfiable"},
			},
			when("dnsPolicy", "None", required{"dnsConfig"}, fields{"dnsConfig": required{"nameservers"}}),
			when("hostPID", true, notTrue("shareProcessNamespace")),
			gated(release.InPlacePodVerticalScaling,
				when("restartPolicy", "Never", eachContainer(fields{"resizePolicy": each(fields{"restartPolicy": enum{"NotRequired"}})}))),
			gated(release.UserNamespacesSupport, when("hostUsers", false, forbidden{"hostPID", "hostIPC"}),
				ifOff(release.UserNamespacesHostNetworkSupport, when("hostUsers", false, forbidden{"hostNetwork"})),
				since(34, when("hostUsers", false, eachContainer(forbidden{"volumeDevices"})))),
			gated(release.PodLevelResources, check(checkPodResources)),
			gated(release.DynamicResourceAllocation, fields{"resourceClaims": unique{"name"}}, check(checkClaimNames)),
			gated(release.HostnameOverride, fields{"hostnameOverride": all{subdomain, maxLength(64)}},
				when("hostNetwork", true, forbidden{"hostnameOverride"}), when("setHostnameAsFQDN", true, forbidden{"hostnameOverride"})),
			gated(release.ContainerStopSignals, without("os", eachContainer(fields{"lifecycle": forbidden{"stopSignal"}}))),
			gated(release.EnvFiles, check(checkEnvFiles)),
			operatingSystem(),
			// A StatefulSet replaces both of these.
			onlyIf(func(spec *place) bool { return !spec.isIn("StatefulSet") }, fields{"hostname": dnsLabel, "subdomain": dnsLabel}),
			check(checkContainerNames), check(checkHostPorts), check(checkMounts),
			check(checkSleeps), check(checkHostNamespaces), check(checkHostProcess),
		},
		"PodOS":             fields{"name": enum{"linux", "windows"}},
		"PodReadinessGate":  fields{"conditionType": qualifiedName},
		"PodSchedulingGate": fields{"name": qualifiedName},
		"PodResourceClaim": all{
			fields{"name": dnsLabel, "resourceClaimName": subdomain, "resourceClaimTemplateName": subdomain},
			exactlyOne("resourceClaimName", "resourceClaimTemplateName"),
		},
		"HostAlias": fields{"ip": legacyAddress(), "hostnames": each(subdomain)},
		"PodDNSConfig": fields{
			"nameservers": all{maxItems(3), each(legacyAddress())},
			"searches":    all{maxItems(32), each(searchDomain), check(checkSearchListLength)},
		},
		"PodDNSConfigOption": required{"name"},
		"ReplicationControllerSpec": all{
			required{"selector", "template"}, fields{"replicas": nonNegative, "minReadySeconds": nonNegative}, runsForever(),
			check(func(spec *place) { checkTemplateLabels(spec, tree.Map{"matchLabels": spec.get("selector")}) }),
		},
	}
}

// allContainers yields a pod's containers, and then its init containers.
func allContainers(spec *place) iter.Seq[*place] {
	return func(yield func(*place) bool) {
		for _, list := range [...]string{"containers", "initContainers"} {
			for container := range spec.items(list) {
				if !yield(container) {
					return
				}
			}
		}
	}
}

func eachContainer(rules ...rule) rule {
	return fields{"containers": each(rules...), "initContainers": each(rules...)}
}

func notTrue(field string) check {
	return func(p *place) { p.at(field).refuseIf(p.isTrue(field), Forbidden, "must not be true") }
}

// runsForever is for the spec of a controller that keeps its pods running.
func runsForever() rule {
	return fields{"template": fields{"spec": all{fields{"restartPolicy": enum{"Always"}}, forbidden{"activeDeadlineSeconds"}}}}
}

func checkTemplateLabels(spec *place, selector any) {
	labels := spec.at("template", "metadata", "labels")
	labels.refuseIf(!Selects(selector, tree.GetMap(labels.value)), Invalid, "must match the selector")
}

func isDeletionCost(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil && text[0] != '+' && (text == "0" || text[0] != '0')
}

func isSearchDomain(domain string) bool {
	return domain == "." || len(validation.IsDNS1123SubdomainWithUnderscore(strings.TrimSuffix(domain, "."))) == 0
}

func checkSearchListLength(searches *place) {
	length := -1
	for _, domain := range searches.list() {
		length += 1 + len(tree.GetString(domain))
	}
	searches.refuseIf(length > maxSearchListLength, TooLarge, "may total at most 2048 characters")
}

func checkContainerNames(spec *place) {
	seen := distinct{}
	for container := range allContainers(spec) {
		seen.add(container, "name")
	}
}

// checkHostPorts lets init containers, which run in turn, reuse a port.
func checkHostPorts(spec *place) {
	taken := distinct{}
	for container := range allContainers(spec) {
		isInit := container.parent.key == "initContainers"
		if isInit {
			taken = distinct{}
		}
		for port := range container.items("ports") {
			if !port.has("hostPort") {
				continue
			}
			taken.add(port, "hostPort", "protocol", "hostIP")
			if spec.isTrue("hostNetwork") && !isInit && !tree.Same(port.get("hostPort"), port.get("containerPort")) {
				port.at("hostPort").refuse(Invalid, "must equal containerPort when hostNetwork is true")
			}
		}
	}
}

func checkMounts(spec *place) {
	isClaim := map[string]bool{} // by the name of each volume
	for volume := range spec.items("volumes") {
		isClaim[volume.text("name")] = volume.has("persistentVolumeClaim") || volume.has("ephemeral")
	}
	for _, template := range tree.GetList(spec.Object, "spec", "volumeClaimTemplates") {
		isClaim[tree.GetString(template, "metadata", "name")] = true
	}
	for container := range allContainers(spec) {
		for mount := range container.items("volumeMounts") {
			if _, found := isClaim[mount.text("name")]; !found {
				mount.at("name").refuse(NotFound, "must name one of the pod's volumes")
			}
		}
		for device := range container.items("volumeDevices") {
			device.at("name").refuseIf(!isClaim[device.text("name")], NotFound, "must name one of the pod's volumes that is a claim")
		}
	}
}

func checkClaimNames(spec *place) {
	claims := setOf(spec.list("resourceClaims"), "name")
	for container := range allContainers(spec) {
		for claim := range container.items("resources", "claims") {
			claim.at("name").refuseIf(!claims[claim.text("name")], NotFound, "must name one of the pod's resourceClaims")
		}
	}
}

func checkEnvFiles(spec *place) {
	isEmptyDir := map[string]bool{}
	for volume := range spec.items("volumes") {
		isEmptyDir[volume.text("name")] = volume.has("emptyDir")
	}
	for container := range allContainers(spec) {
		for variable := range container.items("env") {
			if name := variable.text("valueFrom", "fileKeyRef", "volumeName"); name != "" && !isEmptyDir[name] {
				variable.at("valueFrom", "fileKeyRef", "volumeName").refuse(NotFound, "must name one of the pod's volumes that is an emptyDir")
			}
		}
	}
}

func checkSleeps(spec *place) {
	for container := range allContainers(spec) {
		for hook := range container.entries("lifecycle") {
			seconds := hook.at("sleep", "seconds")
			seconds.refuseIf(seconds.exceeds(spec.at("terminationGracePeriodSeconds")), Invalid, "must not exceed terminationGracePeriodSeconds")
		}
	}
}
