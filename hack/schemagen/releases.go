package main

import (
	"strconv"
	"strings"
)

// A release is a Kubernetes version without its major number.
type release string

// releases is ordered newest first. An older one is here only for the kinds that all newer ones lack.
var releases = []release{
	"37.3",
	"36.8",  // scheduling v1alpha2
	"35.12", // autoscaling v2beta1 and v2beta2, scheduling v1alpha1
	"34.3",  // certificates v1alpha1 PodCertificateRequest, storagemigration v1alpha1
	"33.13", // networking v1alpha1, most of resource v1alpha3
	"31.14", // coordination v1alpha1, resource v1alpha3 PodSchedulingContext
	"30.14", // resource v1alpha2
	"28.6",  // ClusterCIDR, flowcontrol v1alpha1, policy v1beta1 PodSecurityPolicy
	"26.3",  // extensions v1beta1 PodSecurityPolicy, resource v1alpha1
	"20.15", // batch v2alpha1, discovery v1alpha1
	"15.12", // auditregistration, settings
}

// between fills the gaps in releases. Only their OpenAPI is read.
var between = []release{"32.0", "29.4", "27.0", "25.0", "24.0", "23.0", "22.0", "21.0", "19.0", "18.0", "17.0", "16.0"}

// contentDependent lists the defaults that depend on content which no sample has, and so look
// constant.
var contentDependent = map[string][]string{
	// The signer is chosen by parsing the PEM in spec.request.
	"certificates.k8s.io/v1beta1\tCertificateSigningRequest": {"spec.signerName"},
}

func (r release) String() string { return "v1." + string(r) }

func (r release) stagingVersion() string { return "v0." + string(r) }

func (r release) minor() int {
	digits, _, _ := strings.Cut(string(r), ".")
	minor, _ := strconv.Atoi(digits) // a test checks that the minors are consecutive
	return minor
}
