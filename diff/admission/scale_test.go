package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
	"github.com/livediff/livediff/diff/manifest"
)

// BenchmarkDeploy judges a whole deploy, of a third each of Deployments, Services and ConfigMaps.
// A fifth of the policies match each of those kinds, Pods, and a kind that is not deployed.
func BenchmarkDeploy(b *testing.B) {
	for _, changed := range []int{10, 100} {
		for _, size := range [][2]int{{5000, 0}, {5000, 50}, {500, 50}, {5000, 5}} {
			b.Run(fmt.Sprintf("changed=%d%%/objects=%d/policies=%d", changed, size[0], size[1]), func(b *testing.B) {
				differ, err := diff.New(diff.Options{Admission: admission.New()})
				if err != nil {
					b.Fatal(err)
				}
				live := readAll(b, policiesText(size[1]))
				for _, obj := range readAll(b, applicationText(size[0], 0)) {
					stored, err := differ.Apply(obj, nil)
					if err != nil {
						b.Fatal(err)
					}
					live = append(live, stored)
				}
				desired := readAll(b, applicationText(size[0], changed))
				b.ReportAllocs()
				for b.Loop() {
					for _, result := range differ.CompareAll(desired, diff.View{Objects: live}).Results {
						if len(result.Refusals())+len(result.Stalls())+len(result.Unchecked()) > 0 {
							b.Fatal(result.Key, result.Refusals(), result.Stalls(), result.Unchecked())
						}
					}
				}
			})
		}
	}
}

func readAll(b *testing.B, text string) []*unstructured.Unstructured {
	set, err := manifest.Read("input", strings.NewReader(text), manifest.Options{AllowEmpty: true})
	if err != nil {
		b.Fatal(err)
	}
	return set.Objects
}

func applicationText(objects, percentChanged int) string {
	var text strings.Builder
	for i := range objects {
		version := 1
		if i%100 < percentChanged {
			version = 2
		}
		fmt.Fprintf(&text, "---\n"+[]string{
			`{apiVersion: apps/v1, kind: Deployment, %s, spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}},
  spec: {containers: [{name: app, image: "example.com/app:%d", ports: [{containerPort: 80}], resources: {limits: {cpu: 1, memory: 1Gi}}}]}}}}`,
			"{apiVersion: v1, kind: Service, %s, spec: {selector: {app: a}, ports: [{port: %d}]}}",
			"{apiVersion: v1, kind: ConfigMap, %s, data: {version: v%d}}",
		}[i%3]+"\n", fmt.Sprintf("metadata: {name: app-%d, namespace: team-%d, labels: {team: a}}", i, i/100), version)
	}
	return text.String()
}

func policiesText(policies int) string {
	var text strings.Builder
	for i := range policies {
		rule := [][2]string{
			{"deployments", "object.spec.replicas <= %d + 5"},
			{"pods", "object.spec.containers.all(c, !c.image.startsWith('registry-%d'))"},
			{"services", "object.spec.ports.all(p, p.port != 1000 + %d)"},
			{"configmaps", "object.metadata.labels.team != 'team-%d'"},
			{"ingresses", "size(object.spec.rules) < %d"},
		}[i%5]
		fmt.Fprintf(&text, `---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p%d}, spec: {validations: [{expression: %q}],
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [%s]}]}}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p%[1]d}, spec: {policyName: p%[1]d, validationActions: [Deny]}}
`, i, fmt.Sprintf(rule[1], i), rule[0])
	}
	return text.String()
}
