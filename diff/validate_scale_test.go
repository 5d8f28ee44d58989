package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

// Each input sets two things that grow against each other. ns/item stays level between the sizes.
func BenchmarkScaleValidate(b *testing.B) {
	workload := func(kind, spec, podSpec string) *object {
		return build(kind, "spec: {"+spec+"selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {"+podSpec+"}}}")
	}
	crd := func(properties string) *object {
		return parse(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com},
			spec: {group: example.com, scope: Cluster, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true,
			schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, ` + properties + `}}}}}]}}`)
	}
	for _, c := range []struct {
		name  string
		input func(n int) []*object
		want  diff.Status
	}{
		{"mounts by volumes", func(n int) []*object {
			return []*object{workload(deployment, "", "volumes: ["+numbered(n, "{name: v%d}")+"], containers: [{name: a, image: a, volumeMounts: ["+
				numbered(n, "{name: v%[1]d, mountPath: /%[1]d}")+"]}]")}
		}, diff.Valid},
		{"volumes by claim templates", func(n int) []*object {
			claims := numbered(n, "{metadata: {name: c%d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}")
			return []*object{workload("apps/v1 StatefulSet", "volumeClaimTemplates: ["+claims+"], ", "volumes: ["+numbered(n, "{name: v%d}")+"], containers: [{name: a, image: a}]")}
		}, diff.Valid},
		{"pod resources by containers", func(n int) []*object {
			return []*object{workload(deployment, "", "resources: {requests: {"+numbered(n, "r%d: 1")+"}}, containers: ["+numbered(n, "{name: c%d, image: a}")+"]")}
		}, diff.Refused},
		{"a limit range's defaults", func(n int) []*object {
			limits := build("v1 LimitRange", "{metadata: {namespace: a}, spec: {limits: [{type: Container, default: {"+numbered(n, "a.io/r%d: 1")+"}}]}}")
			return []*object{limits, build(pod, "{metadata: {namespace: a}, spec: {containers: [{name: a, image: a}]}}")}
		}, diff.Valid},
		{"scopes by resources", func(n int) []*object {
			return []*object{build("v1 ResourceQuota", "spec: {scopes: ["+numbered(n, "s%d")+"], hard: {"+numbered(n, "a.io/r%d: 1")+"}}")}
		}, diff.Refused},
		{"unknown fields by known ones", func(n int) []*object {
			return []*object{crd("properties: {" + numbered(n, "known%d: {type: string}") + "}"), build(gadget, "spec: {"+numbered(n, "knwon%d: a")+"}")}
		}, diff.Refused},
		{"a long name near another", func(n int) []*object {
			name := strings.Repeat("a", 20*n)
			return []*object{crd("properties: {? " + name + "b: {type: string}}"), build(gadget, "spec: {? "+name+"c: a}")}
		}, diff.Refused},
		{"alternatives", func(n int) []*object {
			return []*object{crd("properties: {" + numbered(n, "f%d: {type: string}") + "}, anyOf: [" + numbered(n, "{required: [f%d]}") + "]"), build(gadget, "spec: {}")}
		}, diff.Refused},
	} {
		for _, n := range []int{1000, 10000} {
			b.Run(fmt.Sprintf("%s/n=%d", c.name, n), func(b *testing.B) {
				differ, manifests := newDiffer(diff.Options{KubeVersion: "1.34"}), c.input(n)
				b.ReportAllocs()
				for b.Loop() {
					if last := differ.Validate(manifests).Results[len(manifests)-1]; last.Status != c.want {
						b.Fatalf("%s: %v %.300v", last.Status, last.Err, fmt.Sprint(last.Refusals(), last.Stalls()))
					}
				}
				scaleReportPerItem(b, n)
			})
		}
	}
}
