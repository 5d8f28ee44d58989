package admit

import (
	"iter"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// NodePorts yields each node port that a Service asks for or holds.
func NodePorts(service tree.Map) iter.Seq2[int64, paths.Path] {
	return func(yield func(int64, paths.Path) bool) {
		for i, item := range tree.GetList(service, "spec", "ports") {
			if port, _ := tree.Get(item, "nodePort").(int64); port != 0 && !yield(port, append(paths.Of("spec", "ports"), paths.Item(i), paths.Field("nodePort"))) {
				return
			}
		}
		if port, _ := tree.Get(service, "spec", "healthCheckNodePort").(int64); port != 0 {
			yield(port, paths.Of("spec", "healthCheckNodePort"))
		}
	}
}

// HoldsNodePort reports whether a Service has this node port.
func HoldsNodePort(service tree.Map, port int64) bool {
	for held := range NodePorts(service) {
		if held == port {
			return true
		}
	}
	return false
}

// checkNodePorts stands for the server's allocator, which gives a port to one Service alone.
func checkNodePorts(r *Request, v *Verdict) {
	if r.Operation == Delete || !r.is("Service") {
		return
	}
	for port, path := range NodePorts(r.Object) {
		for _, holder := range r.Cluster.NodePortHolders(port) {
			if holder != r.ID && !HoldsNodePort(r.OldObject, port) {
				v.deny(Invalid, path, "the node port %d is already allocated to %s: pick another, or leave it out", port, holder)
			}
		}
	}
}
