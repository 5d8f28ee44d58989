package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestValidateSaysWhatBecomesOfAManifest(t *testing.T) {
	var manifests []*object
	expect(t, "no manifests", diff.Valid, newDiffer(diff.Options{}).Validate(nil).Status)
	// Each is worse than the last, and so decides the total.
	for _, c := range []struct {
		manifest *object
		want     diff.Status
	}{
		{build(configMap, ""), diff.Valid},
		{build(secret, "data: []"), diff.Unknown},
		{build(deployment, workload("", "securityContext: {runAsNonRoot: true, runAsUser: 0}")), diff.Stalled},
		{build(service, "spec: {ports: [{port: 70000}]}"), diff.Refused},
	} {
		manifests = append([]*object{c.manifest}, manifests...)
		report := newDiffer(diff.Options{}).Validate(manifests)
		expect(t, "the result and the total", []diff.Status{c.want, c.want}, []diff.Status{report.Results[0].Status, report.Status})
		expect(t, "Fails", c.want != diff.Valid, report.Fails(diff.DefaultFailOn))
	}
}
