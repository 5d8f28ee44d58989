package strategy

import "github.com/livediff/livediff/internal/tree"

func certificates() group {
	return group{
		types: map[string]Type{"CertificateSigningRequestSpec": unordered("usages")},
		kinds: map[string]Kind{
			// An update of a request's spec is accepted and ignored.
			"CertificateSigningRequest": {Untracked: "spec", Update: func(next, live tree.Map) tree.Map { return keep(next, live, "spec") }},
			"ClusterTrustBundle":        frozen("spec.signerName"),
			"PodCertificateRequest":     frozen("spec"),
		},
	}
}
