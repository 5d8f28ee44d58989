package cel_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/cel"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

type tree = map[string]any

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func load[T any](t testing.TB, name string) T {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return decode[T](t, string(text))
}

func widget(spec any) *unstructured.Unstructured {
	if spec == nil {
		return nil
	}
	return &unstructured.Unstructured{Object: tree{"apiVersion": "example.com/v1", "kind": "Widget", "metadata": tree{"name": "w"}, "spec": spec}}
}

// withSpec returns options for Widgets whose spec has this schema.
func withSpec(t testing.TB, spec tree) diff.Options {
	t.Helper()
	schemas, err := schema.Builtin().WithCRDs(&unstructured.Unstructured{Object: tree{
		"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": tree{"name": "widgets.example.com"},
		"spec": tree{"group": "example.com", "names": tree{"kind": "Widget"}, "versions": []any{
			tree{"name": "v1", "schema": tree{"openAPIV3Schema": tree{"type": "object", "properties": tree{"spec": spec}}}},
		}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	return diff.Options{Schemas: schemas, CEL: cel.New(), Mode: diff.Manifests}
}

// judge returns the refusals, and then what is unchecked.
func judge(t testing.TB, options diff.Options, value, old any) (lines []string) {
	t.Helper()
	differ, err := diff.New(options)
	if err != nil {
		t.Fatal(err)
	}
	result, err := differ.Compare(widget(value), widget(old))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range result.Refusals() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", r.Path, r.Reason, r.Message))
	}
	for _, w := range result.Unchecked() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", w.Path, w.Code, w.Message))
	}
	return lines
}

// expect compares each line with the start that it should have.
func expect(t *testing.T, about any, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("%v:\n got %q\nwant %q", about, got, want)
	}
}

func withRule(schema tree, rule string) tree {
	schema["x-kubernetes-validations"] = []any{tree{"rule": rule}}
	return schema
}

func TestConstraints(t *testing.T) {
	for _, entry := range load[[]struct {
		Reason string
		Schema tree
		Cases  []struct {
			Value, Old any
			Want       []string
		}
	}](t, "constraints.yaml") {
		t.Run(entry.Reason, func(t *testing.T) {
			options := withSpec(t, entry.Schema)
			for _, c := range entry.Cases {
				expect(t, c.Value, judge(t, options, c.Value, c.Old), c.Want...)
			}
		})
	}
}

type expressions struct {
	Schema, Value tree
	Hold, Faults  []string
}

func TestExpressions(t *testing.T) {
	e := load[expressions](t, "expressions.yaml")
	for _, rule := range e.Hold {
		expect(t, rule, judge(t, withSpec(t, withRule(e.Schema, rule)), e.Value, nil))
		expect(t, "not "+rule, judge(t, withSpec(t, withRule(e.Schema, "!("+rule+")")), e.Value, nil), ".spec invalid: fails the rule")
	}
	for _, rule := range e.Faults {
		got := judge(t, withSpec(t, withRule(e.Schema, rule)), e.Value, nil)
		if expect(t, rule, got, ".spec invalid: "); strings.Contains(strings.Join(got, ""), "b22") {
			t.Errorf("%s: the message quotes a value: %q", rule, got)
		}
	}
}

func TestARuleThatCannotBeEvaluatedIsUnchecked(t *testing.T) {
	long := strings.Repeat("a", 5000)
	for _, c := range []struct{ rule, value, why string }{
		{"self.isPrime()", "a", "a function, a type or a variable that livediff lacks"},
		{"self ==", "a", "Syntax error"},
		{"self", "a", "it gives no boolean"},
		{"lists.range(200).all(a, size(lists.range(9000)) > a)", "a", "past the cost limit"},
		{"lists.range(9).all(i, self.contains(self))", long, "past the cost limit"},
		{"isQuantity(self)", "1e999999999", "past the cost limit"},
	} {
		got := judge(t, withSpec(t, withRule(tree{"type": "string"}, c.rule)), c.value, nil)
		if expect(t, c.rule, got, ".spec unchecked: "); len(got) == 1 && !strings.Contains(got[0], c.why) {
			t.Errorf("%s: %q does not say %q", c.rule, got[0], c.why)
		}
	}
}

func TestEncryptedValuesAreNotJudged(t *testing.T) {
	spec := decode[tree](t, `{type: object, properties: {pin: {type: string, pattern: '^[0-9]+$'}}, x-kubernetes-validations: [{rule: size(self.pin) == 4}]}`)
	expect(t, "SOPS", judge(t, withSpec(t, spec), tree{"pin": "ENC[AES256_GCM,data:x]"}, nil),
		".spec unchecked: the rule size(self.pin) == 4 cannot be evaluated: a value is encrypted or masked")
}

func TestWithoutCELRulesAreUncheckedAndTheRestStillCounts(t *testing.T) {
	options := withSpec(t, decode[tree](t, `{type: object, properties: {
		odd: {type: integer, minimum: 0, x-kubernetes-validations: [{rule: self % 2 == 1}]},
		fixed: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}`))
	options.CEL = nil
	expect(t, "update", judge(t, options, tree{"odd": -2, "fixed": "b"}, tree{"fixed": "a"}),
		".spec.fixed immutable", ".spec.odd invalid: must be at least 0", " unchecked: the CRD's CEL rules (1 here)")
}

func TestAMessageExpressionQuotesNoMaskedValue(t *testing.T) {
	options := withSpec(t, decode[tree](t, `{type: object, properties: {pin: {type: string}}, x-kubernetes-validations: [
		{rule: size(self.pin) == 4, message: bad pin, messageExpression: "self.pin + ' is a bad pin'"}]}`))
	expect(t, "not masked", judge(t, options, tree{"pin": "hunter2"}, nil), ".spec invalid: hunter2 is a bad pin")
	options.Rules = []normalize.Rule{{Mask: []string{".spec.pin"}}}
	expect(t, "masked", judge(t, options, tree{"pin": "hunter2"}, nil), ".spec invalid: bad pin")
}

// FuzzRule checks that no rule makes the checks panic.
func FuzzRule(f *testing.F) {
	e := load[expressions](f, "expressions.yaml")
	for _, rule := range slices.Concat(e.Hold[:4], e.Faults[:4]) {
		f.Add(rule, ".labels['a.b']")
	}
	f.Fuzz(func(t *testing.T, rule, fieldPath string) {
		e.Schema["x-kubernetes-validations"] = []any{tree{"rule": rule, "messageExpression": rule, "fieldPath": fieldPath}}
		for _, line := range judge(t, withSpec(t, e.Schema), e.Value, nil) {
			if strings.Contains(line, "the checks did not finish") {
				t.Fatal(line)
			}
		}
	})
}
