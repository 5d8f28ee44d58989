package validate

import "github.com/livediff/livediff/internal/apiserver/release"

func coordination() group {
	strategy := check(func(p *place) { checkKnownOrQualified(p, p.text(), "", "OldestEmulationVersion") })
	return group{
		"LeaseSpec": all{
			fields{"leaseDurationSeconds": positive, "leaseTransitions": nonNegative},
			gated(release.CoordinatedLeaderElection, fields{"strategy": strategy},
				onlyIf(func(spec *place) bool { return spec.text("preferredHolder") != "" }, with("preferredHolder", required{"strategy"}))),
		},
		"LeaseCandidateSpec": all{
			fields{"binaryVersion": semanticVersion(), "emulationVersion": semanticVersion(), "strategy": strategy},
			when("strategy", "OldestEmulationVersion", required{"emulationVersion"}),
		},
	}
}
