package validate

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

const (
	headless               = "None"
	sourceRangesAnnotation = "service.beta.kubernetes.io/load-balancer-source-ranges"
	topologyModeAnnotation = "service.kubernetes.io/topology-mode"
	topologyHintAnnotation = "service.kubernetes.io/topology-aware-hints"
)

func services() group {
	namedIfSeveral := provided(func(ports *place) bool { return len(ports.list()) > 1 }, "when there are several ports", each(required{"name"}))
	port := fields{"name": dnsLabel, "port": portNumber, "appProtocol": qualifiedName}
	withAddress := fields{"clusterIP": format{func(ip string) bool { return ip != headless }, "an address, or unset,"}}
	return group{
		"Service": check(checkServiceAnnotations),
		"ServiceSpec": all{
			fields{
				"selector": labels(), "externalIPs": each(routableAddress, strictAddress()), "loadBalancerClass": qualifiedName, "healthCheckNodePort": portNumber,
				"ports":                    all{namedIfSeveral, unique{"name"}.ifSet(), unique{"port", "protocol"}, unique{"nodePort", "protocol"}.ifSet()},
				"ipFamilies":               all{each(enum{"IPv4", "IPv6"}), unique{}},
				"loadBalancerSourceRanges": each(ipRange.padded(), ifOn(release.StrictIPCIDRValidation, unambiguousRange.padded())),
				"trafficDistribution": gated(release.ServiceTrafficDistribution, enum{"PreferClose", "PreferSameZone", "PreferSameNode"},
					ifOff(release.PreferSameTrafficDistribution, enum{"PreferClose"})),
			},
			provided(func(spec *place) bool {
				return spec.text("clusterIP") != headless && spec.text("type") != "ExternalName"
			},
				"unless the Service is headless or an ExternalName", required{"ports"}),
			when("type", "ClusterIP", fields{"ports": each(forbidden{"nodePort"})}),
			when("type", "NodePort", withAddress), when("type", "LoadBalancer", withAddress),
			unless("type", "LoadBalancer", forbidden{"loadBalancerSourceRanges", "allocateLoadBalancerNodePorts", "loadBalancerClass", "healthCheckNodePort"}),
			unless("externalTrafficPolicy", "Local", forbidden{"healthCheckNodePort"}),
			when("type", "ExternalName", required{"externalName"}, forbidden{"clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"},
				fields{"externalName": format{func(s string) bool { return isSubdomain(strings.TrimSuffix(s, ".")) }, subdomain.want}}),
			provided(isInternal, "unless the Service has a node port, a load balancer or externalIPs", forbidden{"externalTrafficPolicy"}),
			provided(isSingleStack, "unless ipFamilyPolicy is PreferDualStack or RequireDualStack", fields{"clusterIPs": maxItems(1), "ipFamilies": maxItems(1)}),
			check(checkKeepsFamilies), check(checkClusterIPs), fields{"clusterIP": ifOn(release.StrictIPCIDRValidation, unambiguousAddress.or(headless))},
		},
		"ServicePort":    all{port, fields{"targetPort": portNumberOrName(), "nodePort": portNumber}},
		"ClientIPConfig": fields{"timeoutSeconds": between{1, 24 * 60 * 60}},

		"EndpointSubset":  all{atLeastOne{"addresses", "notReadyAddresses"}, fields{"ports": namedIfSeveral}},
		"EndpointAddress": fields{"ip": all{routableAddress, strictAddress()}, "hostname": dnsLabel, "nodeName": subdomain},
		"EndpointPort":    port,
	}
}

// isSingleStack allows for the policy that the server gives a new Service. An update keeps the old one.
func isSingleStack(spec *place) bool {
	if spec.has("ipFamilyPolicy") {
		return spec.text("ipFamilyPolicy") == "SingleStack"
	}
	return spec.Old == nil && !spec.Release.Before(23) && (spec.text("clusterIP") != "None" || spec.has("selector"))
}

func checkKeepsFamilies(spec *place) {
	isReleased := len(spec.list("ipFamilies")) == 1 && len(tree.GetList(spec.Old, "spec", "ipFamilies")) > 1
	spec.at("ipFamilies").refuseIf(isReleased && !isSingleStack(spec), Invalid, "must keep both families unless ipFamilyPolicy is SingleStack")
}

func isInternal(spec *place) bool {
	return spec.text("type") == "ExternalName" || spec.text("type") == "ClusterIP" && !spec.has("externalIPs")
}

func checkClusterIPs(spec *place) {
	address, addresses, families := spec.at("clusterIP"), spec.at("clusterIPs"), spec.list("ipFamilies")
	format{ipAddress.or(headless).accepts, `an IP address or "None"`}.apply(address)
	alone(headless).apply(addresses)
	onePerFamily(addresses)
	for item := range addresses.items() {
		if item.index == 0 {
			item.refuseIf(!tree.Same(item.value, address.value), Invalid, "must equal clusterIP")
		} else {
			legacyAddress().apply(item)
		}
		if family := familyOf(item.value); family != "" && item.index < len(families) && families[item.index] != family {
			item.refuse(Invalid, "must be of the family that ipFamilies has at this position")
		}
	}
}

func checkServiceAnnotations(service *place) {
	annotations := service.at("metadata", "annotations")
	if mode := annotations.at(topologyModeAnnotation); mode.has() && annotations.has(topologyHintAnnotation) {
		mode.refuseIf(mode.text() != annotations.text(topologyHintAnnotation), Invalid, "must equal the annotation "+topologyHintAnnotation)
	}
	ranges := annotations.at(sourceRangesAnnotation)
	if ranges.value == nil || service.has("spec", "loadBalancerSourceRanges") {
		return
	}
	ranges.refuseIf(service.text("spec", "type") != "LoadBalancer", Forbidden, "must not be set unless type is LoadBalancer")
	if list := strings.TrimSpace(ranges.text()); list != "" {
		wanted := ipRange
		if service.Release.Has(release.StrictIPCIDRValidation) {
			wanted = unambiguousRange
		}
		for item := range strings.SplitSeq(list, ",") {
			ranges.refuseIf(!wanted.accepts(strings.TrimSpace(item)), Invalid, "each item must be "+wanted.want)
		}
	}
}
