package admit

import (
	"iter"
	"strconv"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Allocation is something that a server gives to one Service alone, such as "node port 30080".
type Allocation string

// Allocations yields each node port and cluster IP that a Service asks for or holds.
func Allocations(service tree.Map) iter.Seq2[Allocation, paths.Path] {
	return func(yield func(Allocation, paths.Path) bool) {
		port := func(v any, path paths.Path) bool {
			number, _ := v.(int64)
			return number == 0 || yield(Allocation("node port "+strconv.FormatInt(number, 10)), path)
		}
		for i, item := range tree.GetList(service, "spec", "ports") {
			if !port(tree.Get(item, "nodePort"), append(paths.Of("spec", "ports"), paths.Item(i), paths.Field("nodePort"))) {
				return
			}
		}
		address := tree.GetString(service, "spec", "clusterIP")
		if port(tree.Get(service, "spec", "healthCheckNodePort"), paths.Of("spec", "healthCheckNodePort")) && address != "" && address != "None" && !tree.IsPlaceholder(address) {
			yield(Allocation("cluster IP "+address), paths.Of("spec", "clusterIP"))
		}
	}
}

// IsHeldBy reports whether a Service has the allocation.
func (a Allocation) IsHeldBy(service tree.Map) bool {
	for held := range Allocations(service) {
		if held == a {
			return true
		}
	}
	return false
}

// checkAllocations stands for the server's allocators.
func checkAllocations(r *Request, v *Verdict) {
	if r.Operation == Delete || !r.is("Service") {
		return
	}
	for wanted, path := range Allocations(r.Object) {
		if wanted.IsHeldBy(r.OldObject) {
			continue
		}
		for _, holder := range r.Cluster.Holders(wanted) {
			if holder != r.ID {
				v.deny(Invalid, path, "the %s is already allocated to %s: pick another, or leave it out", wanted, holder)
			}
		}
	}
}
