package strategy

func lifecycle() group {
	return group{kinds: map[string]Kind{
		"Eviction":        frozen("spec.target"),
		"EvictionRequest": frozen("spec.target", "spec.requester"),
	}}
}
