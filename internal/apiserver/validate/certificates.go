package validate

import (
	"crypto/x509"
	"encoding/pem"
	"strings"
)

var signerName = format{isSignerName, "a lower-case domain, '/' and a name, like example.com/signer, and not the legacy signer"}

var certificateLifetime = between{60 * 60, 91 * 24 * 60 * 60}

func certificates() group {
	return group{
		"CertificateSigningRequestSpec": onCreate(required{"usages"}, fields{
			"request":           format{encoded(isSigningRequest), "a signed CERTIFICATE REQUEST in PEM"},
			"signerName":        signerName,
			"usages":            unique{},
			"expirationSeconds": atLeast(600),
		}),
		"ClusterTrustBundle": check(checkBundleName),
		"ClusterTrustBundleSpec": fields{
			"signerName": signerName, "trustBundle": format{isTrustBundle, "one or more different certificates of authorities, in PEM"},
		},
		"PodCertificateRequestSpec": onCreate(fields{
			"signerName": signerName, "podName": subdomain, "serviceAccountName": subdomain, "nodeName": subdomain,
			"podUID": maxLength(128), "serviceAccountUID": maxLength(128), "nodeUID": maxLength(128),
			"maxExpirationSeconds": certificateLifetime,
		}),
	}
}

func checkBundleName(bundle *place) {
	name, hasPrefix := bundle.objectName(), true
	if signer := bundle.text("spec", "signerName"); signer != "" {
		name, hasPrefix = strings.CutPrefix(name, strings.ReplaceAll(signer, "/", ":")+":")
	}
	bundle.at("metadata", "name").refuseIf(bundle.objectName() != "" && (!hasPrefix || !isSubdomain(name)), Invalid,
		"must be a lower-case domain, after any signerName with ':' for '/' and a ':'")
}

func isTrustBundle(text string) bool {
	seen := map[string]bool{}
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		if block.Type != "CERTIFICATE" || err != nil || !certificate.IsCA || seen[string(block.Bytes)] {
			return false
		}
		seen[string(block.Bytes)] = true
	}
	return len(seen) > 0
}

func isSignerName(name string) bool {
	domain, path, _ := strings.Cut(name, "/")
	return strings.Contains(domain, ".") && isSubdomain(domain) && name != "kubernetes.io/legacy-unknown" &&
		dnsLabel.acceptsAll(strings.Split(domain, ".")) && subdomain.acceptsAll(strings.Split(path, "."))
}

func isSigningRequest(text []byte) bool {
	block, _ := pem.Decode(text)
	if block == nil || block.Type != "CERTIFICATE REQUEST" {
		return false
	}
	request, err := x509.ParseCertificateRequest(block.Bytes)
	return err == nil && request.CheckSignature() == nil
}
