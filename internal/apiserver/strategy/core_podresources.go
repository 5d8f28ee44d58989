package strategy

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/tree"
)

// defaultPodResources completes the resources of the pod as a whole, if it
// sets any, from those of its containers.
func defaultPodResources(spec tree.Map) tree.Map {
	return within(spec, "resources", func(resources tree.Map) tree.Map {
		limits, requests := tree.GetMap(resources, "limits"), tree.GetMap(resources, "requests")
		if len(limits) == 0 && len(requests) == 0 {
			return resources
		}
		resources = fillKeys(resources, "limits", containerTotals(spec, "limits", func(name string) bool {
			return strings.HasPrefix(name, "hugepages-") && limits[name] == nil && requests[name] == nil
		}))
		if limits = tree.GetMap(resources, "limits"); len(limits) == 0 {
			return resources
		}
		resources = fillKeys(resources, "requests", containerTotals(spec, "requests", func(name string) bool {
			return (name == "cpu" || name == "memory") && requests[name] == nil
		}))
		return fillKeys(resources, "requests", limits)
	})
}

// containerTotals returns the most that a pod's containers need at one time of each
// wanted resource. An init container runs beside only the sidecars before it.
func containerTotals(spec tree.Map, field string, wanted func(name string) bool) tree.Map {
	var running, peak amounts
	for _, container := range tree.GetList(spec, "initContainers") {
		isSidecar := tree.GetString(container, "restartPolicy") == "Always"
		for name, v := range tree.GetMap(container, "resources", field) {
			if total, ok := running.plus(name, v, wanted); ok {
				peak.raise(name, total)
				if isSidecar {
					running.raise(name, total)
				}
			}
		}
	}
	for _, container := range tree.GetList(spec, "containers") {
		for name, v := range tree.GetMap(container, "resources", field) {
			if total, ok := running.plus(name, v, wanted); ok {
				peak.raise(name, total)
				running.raise(name, total)
			}
		}
	}
	var totals tree.Edit
	for name, amount := range peak {
		totals.Set(name, amount.String())
	}
	return totals.Map
}

type amounts map[string]resource.Quantity

// plus returns a's amount of a wanted resource plus v. A v that is no quantity
// is left out here and reported where the container is read.
func (a amounts) plus(name string, v any, wanted func(string) bool) (resource.Quantity, bool) {
	if !wanted(name) {
		return resource.Quantity{}, false
	}
	amount, err := tree.Quantity(v)
	total := a[name].DeepCopy()
	total.Add(amount)
	return total, err == nil
}

func (a *amounts) raise(name string, amount resource.Quantity) {
	if *a == nil {
		*a = amounts{}
	}
	if current, ok := (*a)[name]; !ok || amount.Cmp(current) > 0 {
		(*a)[name] = amount
	}
}
