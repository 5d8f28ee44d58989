package admit

import (
	"maps"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/livediff/livediff/internal/tree"
)

// Resources is a list of amounts, such as a quota's or a container's. Its methods return new lists.
type Resources map[string]resource.Quantity

// ResourcesAt reads the list under keys. It leaves out what is no quantity, which validation reports.
func ResourcesAt(v any, keys ...string) Resources {
	list := Resources{}
	for name, amount := range tree.GetMap(v, keys...) {
		if quantity, err := tree.Quantity(amount); err == nil {
			list[name] = quantity
		}
	}
	return list
}

// Plus returns r with times other added. times may be negative.
func (r Resources) Plus(times int64, other Resources) Resources {
	sum := make(Resources, len(r))
	maps.Copy(sum, r)
	for name, amount := range other {
		amount = amount.DeepCopy()
		amount.Mul(times) // it only reports whether the result still fits 64 bits
		amount.Add(sum[name])
		sum[name] = amount
	}
	return sum
}

// Max returns the larger amount of each resource.
func (r Resources) Max(other Resources) Resources {
	most := make(Resources, len(r))
	maps.Copy(most, r)
	for name, amount := range other {
		if own, ok := most[name]; !ok || compare(amount, own) > 0 {
			most[name] = amount
		}
	}
	return most
}

// Tree returns the list as an object has it.
func (r Resources) Tree() tree.Map {
	list := make(tree.Map, len(r))
	for name, amount := range r {
		list[name] = show(amount)
	}
	return list
}

// Cmp and String write to their receiver, which several lists may share, so these work on copies.
func compare(a, b resource.Quantity) int {
	a = a.DeepCopy()
	return a.Cmp(b.DeepCopy())
}

func show(amount resource.Quantity) string {
	amount = amount.DeepCopy()
	return amount.String()
}

// podResources returns a Pod's "requests" or "limits", as the scheduler adds them up: init
// containers run one at a time, beside the sidecars that started before them.
func podResources(pod tree.Map, field string) Resources {
	var running, peak Resources
	for c := range ContainersOf(pod) {
		own := ResourcesAt(c.Map, "resources", field)
		if c.list == "containers" || c.Map["restartPolicy"] == "Always" {
			running = running.Plus(1, own)
		} else {
			peak = peak.Max(running.Plus(1, own))
		}
	}
	total := running.Max(peak)
	maps.Copy(total, ResourcesAt(pod, "spec", "resources", field))
	return total
}
