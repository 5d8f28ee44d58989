package diff_test

import (
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestPut(t *testing.T) {
	whole := diff.Options{Mode: diff.Put}
	keeping := withRules(`[{ignore: [.spec.replicas]}]`)
	keeping.Mode = diff.Put
	tell(t, []story{
		{reason: "it removes with no record", kind: configMap, options: whole,
			live: `data: {a: x, b: x}`, desired: `data: {a: x}`, changes: []string{"remove .data.b"}, mode: diff.Put},
		{reason: "it wipes another controller's annotation", kind: configMap, options: whole, managers: []string{`operator Update {f:metadata: {f:annotations: {f:seen: {}}}}`},
			live: `metadata: {annotations: {seen: x}}`, changes: []string{"remove .metadata.annotations.seen"}},
		{reason: "it resets an autoscaler's replicas", kind: deployment, options: whole, live: `spec: {replicas: 5}`, changes: []string{"replace .spec.replicas"}},
		{reason: "a rule keeps them", kind: deployment, options: keeping, live: `spec: {replicas: 5}`, dismissed: []string{"rule .spec.replicas"}},
		{reason: "the server keeps a Service's addresses", kind: service, options: whole,
			live:    `spec: {type: NodePort, clusterIP: 10.0.0.1, clusterIPs: [10.0.0.1], ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, ports: [{port: 80, nodePort: 30080}]}`,
			desired: `spec: {type: NodePort, ports: [{port: 80}]}`, dismissed: []string{"server .spec.clusterIP"}},
		{reason: "an unknown field is dropped", kind: configMap, options: whole, desired: `date: {a: x}`, warnings: []string{"unknown-field .date"}},
	})
	expect(t, "warnings with no record", nil, warningsOf(mustCompare(t, whole, build(configMap, ""), build(configMap, ""))))
	stored := must(newDiffer(whole).Apply(build(configMap, ""), withRecord(build(configMap, ""), build(configMap, ""))))
	expect(t, "annotations after a PUT", nil, stored.GetAnnotations())
}
