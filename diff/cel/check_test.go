package cel_test

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/cel"
)

// refusalsOf validates a manifest, in which %q stands for an expression.
func refusalsOf(t *testing.T, release, manifest, expression string) (messages []string) {
	t.Helper()
	differ, err := diff.New(diff.Options{CEL: cel.New(), KubeVersion: release})
	if err != nil {
		t.Fatal(err)
	}
	object := &unstructured.Unstructured{Object: decode[tree](t, fmt.Sprintf(manifest, expression))}
	for _, refusal := range differ.Validate([]*unstructured.Unstructured{object}).Results[0].Refusals() {
		messages = append(messages, refusal.Message)
	}
	return messages
}

const (
	definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: webs.a.io},
		spec: {group: a.io, scope: Cluster, names: {plural: webs, kind: Web}, versions: [{name: v1, served: true, storage: true,
		schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: %q}],
		properties: {a: {type: array, maxItems: 9, items: {type: integer}}, b: {type: string, maxLength: 9}, c-d: {type: string}, e: {type: object}}}}}]}}`
	policy = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: a},
		spec: {matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]},
		variables: [{name: a, expression: "true"}], validations: [{expression: %q}]}}`
	deviceClass = `{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {selectors: [{cel: {expression: %q}}]}}`
)

func TestExpressionsInBuiltInKinds(t *testing.T) {
	for manifest, byProblem := range map[string]map[string][]string{
		definition: {
			"": {
				`self.a.all(x, x in [1, 2,] && -x <= 0x1F)`, `has(self.b) ? self.b.matches(r'\d"') : !false // a "comment`,
				`self.?b.orValue("") != 'it\'s'`, `sets.contains(self.a, []) || {'a': 1.5e3}['a'] > .5`, `type(self.b) == string`,
				`self.a.all(i, v, v > i)`, `self.a[?0].hasValue()`, `self.c__dash__d == """a"b"""`, `self == oldSelf`, `1 - 'a'.size() < 1`,
				`'a' in [self.b, 'b']`, `self.a.all(object, object > 0)`, `oldSelf.optMap(o, o.b).orValue('') == self.b`,
			},
			"must be a CEL expression": {`self.a ==`, `self.b = 'a'`, `self.b == 'a`, `has(self.b`, `self.b and true`, `true, true`, `9`},
			"uses an undeclared name":  {`slef.b == ''`, `object.b == ''`, `self.b.isPrime()`},
			"reads a field of self":    {`self.z == 1`, `has(self.e.z)`},
			"has an operand":           {`self.b == 'a'.b`, `self.b == 'a' + 1`, `self.b.matches('(')`},
		},
		policy: {
			"":                           {`variables.a`, `authorizer.requestResource.check('get').allowed()`},
			"uses an undeclared name":    {`params.a == 1`},
			"reads a field of variables": {`variables.b`},
		},
		deviceClass: {"": {`cel.bind(a, device.attributes['a.io'], a.version.isGreaterThan(semver('1.0.0')))`}},
	} {
		for problem, expressions := range byProblem {
			for _, expression := range expressions {
				if got := refusalsOf(t, "1.34", manifest, expression); problem == "" {
					expect(t, expression, got)
				} else {
					expect(t, expression, got, problem)
				}
			}
		}
	}
	expect(t, "a newer release may have the function", refusalsOf(t, "", definition, `self.b.isPrime()`))
}
