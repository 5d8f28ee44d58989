package strategy

func coordination() group {
	return group{kinds: map[string]Kind{"LeaseCandidate": frozen("spec.leaseName")}}
}
