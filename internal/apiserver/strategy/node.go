package strategy

func node() group {
	return group{
		types: map[string]Type{"Scheduling": unordered("tolerations")},
		kinds: map[string]Kind{
			"RuntimeClass":          frozen("handler"),
			"v1alpha1.RuntimeClass": frozen("spec.runtimeHandler"),
		},
	}
}
