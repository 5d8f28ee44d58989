package strategy

import (
	"cmp"

	"github.com/livediff/livediff/internal/tree"
)

const (
	headless               = "None"
	singleStack            = "SingleStack"
	defaultAffinitySeconds = int64(3 * 60 * 60)
)

func services() group {
	return group{
		types: map[string]Type{
			"ServiceSpec":    {Default: defaultServiceSpec, Unordered: []string{"ports", "externalIPs", "loadBalancerSourceRanges"}},
			"ServicePort":    {Default: defaultServicePort},
			"Endpoints":      unordered("subsets"),
			"EndpointSubset": unordered("addresses", "notReadyAddresses", "ports"),
		},
		kinds: map[string]Kind{"Service": {Create: createService, Tracked: trackService, Update: updateService, Withholds: staysHeadless, refuses: serviceRefuses}},
	}
}

func isExternalName(spec tree.Map) bool { return tree.GetString(spec, "type") == "ExternalName" }
func isLoadBalancer(spec tree.Map) bool { return tree.GetString(spec, "type") == "LoadBalancer" }
func isHeadless(spec tree.Map) bool     { return tree.GetString(spec, "clusterIP") == headless }

func allowsNodePorts(spec tree.Map) bool {
	return tree.GetString(spec, "type") == "NodePort" || isLoadBalancer(spec)
}

func isExternallyReachable(spec tree.Map) bool {
	return allowsNodePorts(spec) || !isExternalName(spec) && len(tree.GetList(spec, "externalIPs")) > 0
}

func hasHealthCheck(spec tree.Map) bool {
	return isLoadBalancer(spec) && tree.GetString(spec, "externalTrafficPolicy") == "Local"
}

func defaultServiceSpec(spec tree.Map) tree.Map {
	switch tree.GetString(spec, "sessionAffinity") {
	case "", "None":
		spec = tree.Without(spec, "sessionAffinityConfig")
	case "ClientIP":
		if tree.Get(spec, "sessionAffinityConfig", "clientIP", "timeoutSeconds") == nil {
			spec = tree.With(spec, defaultAffinitySeconds, "sessionAffinityConfig", "clientIP", "timeoutSeconds")
		}
	}
	if isExternallyReachable(spec) {
		spec = fillZero(spec, "externalTrafficPolicy", "Cluster")
	}
	if isLoadBalancer(spec) {
		spec = fill(spec, "allocateLoadBalancerNodePorts", true)
	}
	if ip := spec["clusterIP"]; !tree.IsZero(ip) && tree.IsZero(spec["clusterIPs"]) {
		spec = tree.With(spec, []any{ip}, "clusterIPs")
	}
	// The server validates the policy before it drops it.
	if policy := spec["internalTrafficPolicy"]; isExternalName(spec) && (policy == nil || policy == "Cluster" || policy == "Local") {
		return tree.Without(spec, "internalTrafficPolicy")
	}
	return fill(spec, "internalTrafficPolicy", "Cluster")
}

func defaultServicePort(port tree.Map) tree.Map {
	return fillZero(port, "targetPort", port["port"])
}

// shareNodePorts gives a new Service's port the node port that is asked for under the same number and another protocol.
func shareNodePorts(spec tree.Map) tree.Map {
	if !allocatesNodePorts(spec) {
		return spec
	}
	asked := map[int64]any{}
	numberOf := func(port any) int64 { number, _ := tree.Get(port, "port").(int64); return number }
	for _, port := range tree.GetList(spec, "ports") {
		asked[numberOf(port)] = cmp.Or(asked[numberOf(port)], tree.Get(port, "nodePort"))
	}
	return eachItem(spec, "ports", func(port tree.Map) tree.Map { return fill(port, "nodePort", asked[numberOf(port)]) })
}

func serviceRefuses(c change) bool {
	spec, old := tree.GetMap(c.next, "spec"), tree.GetMap(c.live, "spec")
	if !c.Under("spec") || isExternalName(spec) || isExternalName(old) {
		return false
	}
	switch field := c.keyAt(1); field {
	case "clusterIP", "clusterIPs":
		// If the earlier manifest set no clusterIP, the server allocated one.
		return replacesMember(old["clusterIPs"], spec["clusterIPs"]) || isHeadless(spec) && !isHeadless(old)
	case "ipFamilies":
		return !isHeadless(spec) && !isHeadless(old) && replacesMember(old[field], spec[field])
	case "healthCheckNodePort":
		return hasHealthCheck(spec) && hasHealthCheck(old) && old[field] != nil && spec[field] != nil
	case "loadBalancerClass":
		return isLoadBalancer(spec) && isLoadBalancer(old)
	}
	return false
}

// replacesMember reports whether the primary or the secondary address or
// family is set on both sides and differs. A secondary may come and go.
func replacesMember(before, after any) bool {
	for i := range 2 {
		if old, now := itemAt(before, i), itemAt(after, i); old != nil && now != nil && !tree.Same(old, now) {
			return true
		}
	}
	return false
}
