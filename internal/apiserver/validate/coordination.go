package validate

func coordination() group {
	strategy := check(func(p *place) { checkKnownOrQualified(p, p.text(), "", "OldestEmulationVersion") })
	return group{
		"LeaseSpec": fields{"leaseDurationSeconds": positive, "leaseTransitions": nonNegative},
		"LeaseCandidateSpec": all{
			fields{"binaryVersion": semanticVersion(), "emulationVersion": semanticVersion(), "strategy": strategy},
			when("strategy", "OldestEmulationVersion", required{"emulationVersion"}),
		},
	}
}
