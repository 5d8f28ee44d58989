package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func scheduling() group {
	resizable := Kind{Refuses: func(change paths.Path, _, _, _ tree.Map, _ release.Release) bool {
		return change.Under("spec") && !resizesGang(change)
	}}
	return group{kinds: map[string]Kind{
		"PriorityClass":     frozen("value", "preemptionPolicy"),
		"Workload":          resizable,
		"PodGroup":          resizable,
		"CompositePodGroup": frozen("spec"),
		"v1alpha1.Workload": {fixed: []string{"spec.podGroups"}, Refuses: altersController},
		"v1alpha2.Workload": frozen("spec"),
		"v1alpha2.PodGroup": frozen("spec"),
	}}
}

func altersController(change paths.Path, next, live, _ tree.Map, _ release.Release) bool {
	return altersOnceSet(change, next, live, "spec", "controllerRef")
}

// resizesGang reports whether a change is to the size of a gang, the one part
// of a scheduling policy that may change.
func resizesGang(change paths.Path) bool {
	return keyAt(change, len(change)-2) == "gang"
}
