package strategy

func scheduling() group {
	resizable := Kind{refuses: func(c change) bool {
		return c.Under("spec") && !resizesGang(c)
	}}
	return group{kinds: map[string]Kind{
		"PriorityClass":     frozen("value", "preemptionPolicy"),
		"Workload":          resizable,
		"PodGroup":          resizable,
		"CompositePodGroup": frozen("spec"),
		"v1alpha1.Workload": {fixed: []string{"spec.podGroups"}, refuses: altersController},
		"v1alpha2.Workload": frozen("spec"),
		"v1alpha2.PodGroup": frozen("spec"),
	}}
}

func altersController(c change) bool {
	return c.altersOnceSet("spec", "controllerRef")
}

// resizesGang reports whether a change is to the size of a gang, the one part
// of a scheduling policy that may change.
func resizesGang(c change) bool {
	return c.keyAt(len(c.Path)-2) == "gang"
}
