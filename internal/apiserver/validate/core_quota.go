package validate

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

const hugePages = "hugepages-"

var (
	computeResources = []string{"cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"}
	storageResources = []string{"ephemeral-storage", "requests.ephemeral-storage", "limits.ephemeral-storage", "requests.storage"}
	countedResources = []string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps",
		"persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
	}
)

// quotas has the rules for amounts of resources.
func quotas() group {
	return group{
		"ResourceRequirements": all{
			uncheckedWithout(release.DynamicResourceAllocation, "claims"),
			fields{"limits": containerResources(), "requests": containerResources(), "claims": gated(release.DynamicResourceAllocation, unique{"name", "request"})},
			check(checkRequests),
		},
		"ResourceClaim": fields{"request": dnsLabel},

		"LimitRangeSpec": fields{"limits": unique{"type"}},
		"LimitRangeItem": all{
			fields{"type": check(func(p *place) { checkKnownOrQualified(p, p.text(), "", "Pod", "Container", "PersistentVolumeClaim") })},
			when("type", "Pod", forbidden{"default", "defaultRequest"}),
			when("type", "PersistentVolumeClaim", check(func(item *place) {
				item.refuseIf(!item.has("min", "storage") && !item.has("max", "storage"), Required, "must have min.storage or max.storage")
			})),
			check(checkLimitRange),
		},

		"ResourceQuotaSpec": all{
			fields{"hard": each(check(func(amount *place) { checkStandardResource(amount) }), check(checkAmount))},
			check(func(spec *place) {
				checkScopes(spec, slices.Collect(spec.items("scopes")))
				var selected []*place
				for requirement := range spec.items("scopeSelector", "matchExpressions") {
					selected = append(selected, requirement.at("scopeName"))
				}
				checkScopes(spec, selected)
			}),
		},
		"ScopedResourceSelectorRequirement": all{operands(), provided(
			func(p *place) bool {
				return p.text("scopeName") != "PriorityClass" && p.text("scopeName") != "VolumeAttributesClass"
			},
			"for this scope", fields{"operator": enum{"Exists"}},
		)},
	}
}

// isExtended reports whether a resource is not Kubernetes' own.
func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, "kubernetes.io/")
}

func mayOvercommit(name string) bool { return !isExtended(name) && !strings.HasPrefix(name, hugePages) }

// checkKnownOrQualified asks for a name that has a domain or is one of Kubernetes' own.
func checkKnownOrQualified(p *place, name, subject string, known ...string) {
	if slices.Contains(known, name) || strings.Contains(name, "/") && qualifiedName.accepts(name) {
		return
	}
	p.refuse(Invalid, subject+"must be "+strings.Join(known, ", ")+", or a name with a domain, like example.com/name"+didYouMean(name, known))
}

func checkContainerResource(p *place, name, subject string) {
	if isExtended(name) && strings.HasPrefix(name, "requests.") {
		p.refuse(Invalid, subject+`must not start with "requests."`)
	} else if !strings.HasPrefix(name, hugePages) || !qualifiedName.accepts(name) {
		checkKnownOrQualified(p, name, subject, "cpu", "memory", "ephemeral-storage")
	}
}

// checkStandardResource is for the keys of a quota, and of a limit on what is not a pod.
func checkStandardResource(amount *place, others ...string) {
	if !isHugePagesQuota(amount.key) || !qualifiedName.accepts(amount.key) {
		checkKnownOrQualified(amount, amount.key, "the key ", slices.Concat(computeResources, storageResources, countedResources, others)...)
	}
}

func isHugePagesQuota(name string) bool {
	return strings.HasPrefix(strings.TrimPrefix(name, "requests."), hugePages)
}

// containerResources is for a map of what a container asks for.
func containerResources() check {
	return func(amounts *place) {
		for amount := range amounts.entries() {
			checkContainerResource(amount, amount.key, "the key ")
			checkAmount(amount)
			if size, ok := strings.CutPrefix(amount.key, hugePages); ok {
				page, err := tree.Quantity(size)
				total, _ := amount.quantity()
				amount.refuseIf(err != nil || page.Value() <= 0 || total.Value()%page.Value() != 0, Invalid, "must be a whole number of pages of the size in the key")
			}
		}
	}
}

func checkAmount(amount *place) {
	nonNegativeQuantity(amount)
	if isExtended(amount.key) && !strings.HasPrefix(amount.key, "requests.") || slices.Contains(countedResources, amount.key) {
		quantity, _ := amount.quantity()
		amount.refuseIf(!quantity.RoundUp(0), Invalid, "must be a whole number")
	}
}

func checkRequests(resources *place) {
	for request := range resources.entries("requests") {
		limit := resources.at("limits", request.key)
		switch {
		case mayOvercommit(request.key):
			request.refuseIf(request.exceeds(limit), Invalid, "must not exceed its limit")
		case limit.value == nil:
			limit.refuse(Required, "is required for a request of this resource")
		default:
			request.refuseIf(request.exceeds(limit) || limit.exceeds(request), Invalid, "must equal its limit for this resource")
		}
	}
	var hasPages, hasCompute bool
	for _, side := range [...]string{"requests", "limits"} {
		for name := range tree.GetMap(resources.value, side) {
			hasPages, hasCompute = hasPages || strings.HasPrefix(name, hugePages), hasCompute || name == "cpu" || name == "memory"
		}
	}
	resources.refuseIf(hasPages && !hasCompute, Required, "must have cpu or memory beside huge pages")
}

// checkPodResources compares a pod's own resources with its containers'.
func checkPodResources(spec *place) {
	pod := spec.at("resources")
	if !pod.has() {
		return
	}
	all{forbidden{"claims"}, noEmpty{"claims"}}.apply(pod)
	for _, side := range [...]string{"requests", "limits"} {
		for amount := range pod.entries(side) {
			amount.refuseIf(amount.key != "cpu" && amount.key != "memory" && !strings.HasPrefix(amount.key, hugePages),
				Unsupported, "the key must be cpu, memory or a size of huge pages")
		}
	}
	for container := range spec.items("containers") {
		for own := range container.entries("resources", "limits") {
			own.refuseIf(own.exceeds(pod.at("limits", own.key)), Invalid, "must not exceed the pod's limit")
		}
	}
	for _, side := range [...]string{"requests", "limits"} {
		isSummed := func(name string) bool { return side == "requests" || strings.HasPrefix(name, hugePages) }
		for name, total := range strategy.ContainerTotals(tree.GetMap(spec.value), side, isSummed) {
			own := pod.at(side, name)
			own.refuseIf((&place{value: total}).exceeds(own), Invalid, "must cover the "+side+" of the containers that run at one time")
		}
	}
}

func checkLimitRange(item *place) {
	ascending := []string{"min", "defaultRequest", "default", "max"}
	for i, bound := range append(ascending, "maxLimitRequestRatio") {
		for amount := range item.entries(bound) {
			if limited := item.text("type"); limited == "Pod" || limited == "Container" {
				checkContainerResource(amount, amount.key, "the key ")
			} else {
				checkStandardResource(amount, "storage")
			}
			for _, higher := range ascending[min(i+1, len(ascending)):] {
				amount.refuseIf(amount.exceeds(item.at(higher, amount.key)), Invalid, "must not exceed "+higher)
			}
		}
	}
	for request := range item.entries("defaultRequest") {
		request.refuseIf(!mayOvercommit(request.key) && item.at("default", request.key).exceeds(request), Invalid, "must equal default for this resource")
	}
	for p := range item.entries("maxLimitRequestRatio") {
		ratio, ok := p.quantity()
		p.refuseIf(ok && ratio.CmpInt64(1) < 0, Invalid, "must be at least 1")
		least, hasLeast := item.quantity("min", p.key)
		most, hasMost := item.quantity("max", p.key)
		// The margin is for rounding.
		if hasLeast && hasMost && least.Sign() > 0 && ratio.AsApproximateFloat64() > 1.000001*most.AsApproximateFloat64()/least.AsApproximateFloat64() {
			p.refuse(Invalid, "must not exceed max divided by min")
		}
	}
}

// maxScopes is more than exist. Each takes a pass over the quota's resources.
const maxScopes = 16

func checkScopes(spec *place, scopes []*place) {
	seen := map[string]bool{}
	for _, scope := range scopes {
		name := scope.text()
		scope.refuseIf(seen["Not"+name] || strings.HasPrefix(name, "Not") && seen[name[len("Not"):]], Invalid, "contradicts an earlier scope")
		if seen[name] || len(seen) > maxScopes {
			continue
		}
		seen[name] = true
		allowed := append([]string{"pods"}, computeResources...)
		switch name {
		case "BestEffort":
			allowed = []string{"pods"}
		case "VolumeAttributesClass":
			allowed = []string{"persistentvolumeclaims", "requests.storage"}
		}
		for resourceName := range tree.GetMap(spec.value, "hard") {
			if !strings.Contains(resourceName, "/") && !slices.Contains(allowed, resourceName) {
				scope.refuse(Invalid, "this scope can limit only "+alternatives(allowed))
				break
			}
		}
	}
}
