package strategy

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// updateService keeps the addresses and ports that were allocated, and clears
// what a new type has no use for. What would be newly allocated stays absent.
func updateService(next, live tree.Map) tree.Map {
	old := tree.GetMap(live, "spec")
	return within(next, "spec", func(spec tree.Map) tree.Map {
		if tree.SameMap(spec, old) {
			return spec
		}
		spec = keepClusterIPs(spec, old)
		if !isExternalName(spec) {
			spec = settleFamilies(spec, old)
		}
		if allocatesNodePorts(spec) && allocatesNodePorts(old) {
			spec = keepNodePorts(spec, old)
		}
		if hasHealthCheck(spec) && hasHealthCheck(old) {
			spec = fillZero(spec, "healthCheckNodePort", old["healthCheckNodePort"])
		}
		return dropFieldsOfOldType(spec, old)
	})
}

func allocatesNodePorts(spec tree.Map) bool {
	return allowsNodePorts(spec) && (!isLoadBalancer(spec) || isTrue(spec["allocateLoadBalancerNodePorts"]))
}

func keepClusterIPs(spec, old tree.Map) tree.Map {
	if !isExternalName(spec) && !isExternalName(old) {
		spec = fillZero(spec, "clusterIP", old["clusterIP"])
		spec = fillZero(spec, "clusterIPs", old["clusterIPs"])
	}
	ip := spec["clusterIP"]
	switch {
	case tree.Same(ip, old["clusterIP"]):
		// clusterIPs may only be defaultServiceSpec's copy of clusterIP, so it counts as unset.
		if ips := tree.GetList(spec, "clusterIPs"); len(ips) == 1 && tree.Same(ips[0], ip) {
			return keep(spec, old, "clusterIPs")
		}
	case !tree.Equal(spec["clusterIPs"], old["clusterIPs"]):
	case ip == nil:
		return tree.Without(spec, "clusterIPs")
	default:
		return tree.With(spec, []any{ip}, "clusterIPs")
	}
	return spec
}

// settleFamilies completes ipFamilyPolicy and ipFamilies, and releases the
// second address of a Service that becomes single-stack.
func settleFamilies(spec, old tree.Map) tree.Map {
	if predatesDualStack := old["ipFamilyPolicy"] == nil && !isExternalName(old); predatesDualStack {
		return spec
	}
	isSame := func(field string) bool { return tree.Equal(spec[field], old[field]) }
	if spec["ipFamilyPolicy"] == "PreferDualStack" && isSame("ipFamilyPolicy") && isSame("type") && isSame("clusterIPs") && isSame("ipFamilies") {
		return spec // a preference is weighed once
	}
	hasNoBackends := isHeadless(spec) && tree.IsZero(spec["selector"])
	spec = fill(spec, "ipFamilyPolicy", old["ipFamilyPolicy"])
	if hasNoBackends {
		spec = fill(spec, "ipFamilyPolicy", "RequireDualStack")
	}
	spec = fill(spec, "ipFamilyPolicy", singleStack)
	if isHeadless(spec) {
		// A headless Service has no address to derive its families from.
		spec = fillZero(spec, "ipFamilies", old["ipFamilies"])
	}
	switch families := tree.GetList(spec, "ipFamilies"); {
	case tree.GetString(spec, "ipFamilyPolicy") == singleStack:
		for _, field := range [...]string{"clusterIPs", "ipFamilies"} {
			if list := tree.GetList(spec, field); len(list) > 1 && isSame(field) {
				spec = tree.With(spec, list[:1:1], field)
			}
		}
	case len(families) == 1 && len(tree.GetList(old, "ipFamilies")) > 1:
		return spec // validation refuses it
	case len(families) == 1 && hasNoBackends:
		spec = tree.With(spec, []any{families[0], otherFamily(families[0])}, "ipFamilies")
	}
	return addFamiliesOfAddresses(spec)
}

func otherFamily(family any) string {
	if tree.Same(family, "IPv4") {
		return "IPv6"
	}
	return "IPv4"
}

func addFamiliesOfAddresses(spec tree.Map) tree.Map {
	ips, families := tree.GetList(spec, "clusterIPs"), slices.Clip(tree.GetList(spec, "ipFamilies"))
	if isHeadless(spec) || len(families) >= len(ips) {
		return spec
	}
	for _, ip := range ips[len(families):] {
		if strings.Contains(tree.GetString(ip), ":") {
			families = append(families, "IPv6")
		} else {
			families = append(families, "IPv4")
		}
	}
	return tree.With(spec, families, "ipFamilies")
}

// keepNodePorts gives a port with no node port the one that its name had,
// unless another port now asks for it.
func keepNodePorts(spec, old tree.Map) tree.Map {
	if !slices.ContainsFunc(tree.GetList(spec, "ports"), func(port any) bool { return tree.Get(port, "nodePort") == nil }) {
		return spec
	}
	taken, previous := nodePorts(spec), map[string]int64{}
	for _, port := range tree.GetList(old, "ports") {
		previous[byName(port)], _ = tree.Get(port, "nodePort").(int64)
	}
	return eachItem(spec, "ports", func(port tree.Map) tree.Map {
		if number := previous[byName(port)]; number != 0 && !taken[number] {
			return fillZero(port, "nodePort", number)
		}
		return port
	})
}

func nodePorts(spec tree.Map) map[int64]bool {
	numbers := map[int64]bool{}
	for _, port := range tree.GetList(spec, "ports") {
		if number, ok := tree.Get(port, "nodePort").(int64); ok {
			numbers[number] = true
		}
	}
	return numbers
}

// dropFieldsOfOldType clears each field that no longer applies, unless the
// update changes it, which validation then rejects.
func dropFieldsOfOldType(spec, old tree.Map) tree.Map {
	drop := func(fields ...string) {
		for _, field := range fields {
			if tree.Equal(spec[field], old[field]) {
				spec = tree.Without(spec, field)
			}
		}
	}
	if isExternalName(spec) && !isExternalName(old) {
		drop("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")
	}
	if hasHealthCheck(old) && !hasHealthCheck(spec) {
		drop("healthCheckNodePort")
	}
	if isLoadBalancer(old) && !isLoadBalancer(spec) {
		drop("allocateLoadBalancerNodePorts", "loadBalancerClass")
	}
	if isExternallyReachable(old) && !isExternallyReachable(spec) {
		drop("externalTrafficPolicy")
	}
	if allowsNodePorts(old) && !allowsNodePorts(spec) && !addsNodePort(spec, old) {
		spec = eachItem(spec, "ports", func(port tree.Map) tree.Map { return tree.Without(port, "nodePort") })
	}
	return spec
}

func addsNodePort(spec, old tree.Map) bool {
	had := nodePorts(old)
	for number := range nodePorts(spec) {
		if !had[number] {
			return true
		}
	}
	return false
}
