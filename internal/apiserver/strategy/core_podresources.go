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
		resources = fillKeys(resources, "limits", ContainerTotals(spec, "limits", func(name string) bool {
			return strings.HasPrefix(name, "hugepages-") && limits[name] == nil && requests[name] == nil
		}))
		if limits = tree.GetMap(resources, "limits"); len(limits) == 0 {
			return resources
		}
		resources = fillKeys(resources, "requests", ContainerTotals(spec, "requests", func(name string) bool {
			return (name == "cpu" || name == "memory") && requests[name] == nil
		}))
		return fillKeys(resources, "requests", limits)
	})
}

// ContainerTotals returns the most that a pod's containers need at one time of each
// wanted resource. An init container runs beside only the sidecars before it.
func ContainerTotals(spec tree.Map, field string, wanted func(name string) bool) tree.Map {
	running, peak := map[string]resource.Quantity{}, map[string]resource.Quantity{}
	for _, list := range [...]string{"initContainers", "containers"} {
		for _, container := range tree.GetList(spec, list) {
			keepsRunning := list == "containers" || tree.GetString(container, "restartPolicy") == "Always"
			for name, v := range tree.GetMap(container, "resources", field) {
				if !wanted(name) {
					continue
				}
				amount, err := tree.Quantity(v)
				if err != nil {
					continue // it is reported where the container is read
				}
				total := running[name].DeepCopy()
				total.Add(amount)
				if raise(peak, name, total); keepsRunning {
					raise(running, name, total)
				}
			}
		}
	}
	var totals tree.Edit
	for name, amount := range peak {
		totals.Set(name, amount.String())
	}
	return totals.Map
}

func raise(amounts map[string]resource.Quantity, name string, amount resource.Quantity) {
	if current, ok := amounts[name]; !ok || amount.Cmp(current) > 0 {
		amounts[name] = amount
	}
}
