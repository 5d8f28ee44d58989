package normalize_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

const (
	configMap = "apiVersion: v1\nkind: ConfigMap\n"
	named     = "metadata: {name: a}\n"
	secret    = "apiVersion: v1\nkind: Secret\n" + named
	role      = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\n"
	gadget    = "apiVersion: example.com/v1\nkind: Gadget\n" + named
)

func rulesOf(t *testing.T, rule string) []normalize.Rule {
	t.Helper()
	var rules []normalize.Rule
	if err := yaml.UnmarshalStrict([]byte("[{"+rule+"}]"), &rules); err != nil {
		t.Fatal(err)
	}
	return rules
}

// normalized also checks that the input is untouched, and that a second pass changes nothing.
func normalized(t *testing.T, text string, options normalize.Options) *unstructured.Unstructured {
	t.Helper()
	obj := fromYAML(text)
	once, err := normalize.Object(obj, options)
	if err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(fromYAML(text), obj); d != "" {
		t.Errorf("the input was modified:\n%s", d)
	}
	twice, err := normalize.Object(once, options)
	if err != nil {
		t.Fatalf("normalizing %v again: %v", once.Object, err)
	}
	if d := cmp.Diff(once, twice); d != "" {
		t.Errorf("(-once +twice):\n%s", d)
	}
	return once
}

func TestObject(t *testing.T) {
	for _, c := range []struct {
		reason, head, rule, in, want string
		options                      normalize.Options
	}{
		{reason: "bookkeeping goes", head: configMap, want: named,
			in: `metadata: {name: a, uid: u, generation: 1, managedFields: [], creationTimestamp: null, annotations: {kubectl.kubernetes.io/last-applied-configuration: "{}"}}`},
		{reason: "what the server drops goes", head: configMap + named, in: "data: {}\nbinaryData: null\nimmutable: false", want: "immutable: false"},
		{reason: "a cluster-scoped object has no namespace", head: role, in: `metadata: {name: a, namespace: shop}`, want: named},
		{reason: "a Secret is masked on request", head: secret, options: normalize.Options{MaskSecrets: true}, in: "data: {a: eA==}\nstringData: {b: x}", want: "type: Opaque\ndata: {a: '***', b: '***'}"},
		{reason: "stringData becomes data", head: secret, options: normalize.Options{ShowSecrets: true}, in: "stringData: {b: x}", want: "type: Opaque\ndata: {b: eA==}"},
		{reason: "sets are sorted at every level", head: role + named, in: `rules: [{verbs: [list, get]}, {verbs: [create]}]`, want: `rules: [{verbs: [create]}, {verbs: [get, list]}]`},
		{reason: "unless Recommended is off", head: role + named, options: normalize.Options{NoRecommended: true}, in: `rules: [{verbs: [list, get]}]`, want: `rules: [{verbs: [list, get]}]`},
		{reason: "other lists keep their order", head: gadget, in: `spec: {a: [2, 1], b: false, c: {}}`, want: `spec: {a: [2, 1], b: false, c: {}}`},
		{reason: "an ignored key leaves no empty parent", head: configMap + named, rule: `ignore: [.data.a]`, in: `data: {a: x}`},
		{reason: "an ignored item goes", head: gadget, rule: `ignore: [".spec.l[a=1]"]`, in: `spec: {l: [{a: 1}, {a: 2}]}`, want: `spec: {l: [{a: 2}]}`},
		{reason: "a rule's default goes", head: gadget, rule: `defaults: {.spec.a: 1, .spec.b: 1}`, in: `spec: {a: 1, b: 2}`, want: `spec: {b: 2}`},
		{reason: "a rule's type respells", head: gadget, rule: `types: {.spec.d: Duration, .spec.q: Quantity}`, in: `spec: {d: 60m, q: 1024Mi}`, want: `spec: {d: 1h0m0s, q: 1Gi}`},
		{reason: "a rule's set is sorted", head: gadget, rule: `unordered: [.spec.a]`, in: `spec: {a: [b, a]}`, want: `spec: {a: [a, b]}`},
	} {
		t.Run(c.reason, func(t *testing.T) {
			c.options.Rules = rulesOf(t, c.rule)
			if d := cmp.Diff(fromYAML(c.head+c.want), normalized(t, c.head+c.in, c.options)); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestObjectIsIdempotentUnderRules(t *testing.T) {
	const web = "apiVersion: apps/v1\nkind: Deployment\n" + named + `
spec:
  replicas: 2
  strategy: {type: Recreate}
  template:
    spec:
      tolerations: [{key: b, value: x}, {key: a, value: z}]
      containers: [{name: app, image: "a:1", args: [a, b], env: [{name: A, value: x}], resources: {limits: {cpu: 1}}}]`
	const spec = ".spec.template.spec"
	for _, rule := range []string{
		`ignore: [.spec.replicas]`, `ignore: [.spec.template]`, `ignore: ["` + spec + `.containers[*].args[0]"]`,
		`ignore: ["` + spec + `.tolerations[key=b].value"]`, `defaults: {.spec.minReadySeconds: 2}`,
		`mask: [.spec.replicas]`, `mask: ["` + spec + `.containers[*].resources"]`, `mask: ["` + spec + `.containers[*].args"]`, `mask: ["` + spec + `.containers[*].env"]`,
	} {
		t.Run(rule, func(t *testing.T) { normalized(t, web, normalize.Options{Rules: rulesOf(t, rule)}) })
	}
}

func TestObjectRefusesBadInput(t *testing.T) {
	if _, err := normalize.Object(nil, normalize.Options{}); err == nil {
		t.Error("a nil object is accepted")
	}
	for rule, want := range map[string]string{`ignore: [spec]`: "rules[0]: ignore[0]", `types: {.spec: core/v1/PodSpec}`: ".spec"} {
		if _, err := normalize.Object(fromYAML(gadget+"spec: 1"), normalize.Options{Rules: rulesOf(t, rule)}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want an error with %q", rule, err, want)
		}
	}
}

func TestLastApplied(t *testing.T) {
	recorded := func(text string) *unstructured.Unstructured {
		obj := fromYAML(secret)
		obj.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": text})
		return obj
	}
	if got, err := normalize.LastApplied(fromYAML(secret)); got != nil || err != nil {
		t.Errorf("with no record: got %v, %v", got, err)
	}
	if got, err := normalize.LastApplied(recorded(`{"n":9007199254740993}`)); err != nil || got.Object["n"] != int64(9007199254740993) {
		t.Errorf("a large integer: got %v, %v", got, err)
	}
	for _, text := range []string{`{"data":hunter2}`, `["hunter2"]`, strings.Repeat(`{"hunter2":`, 129) + "1" + strings.Repeat("}", 129)} {
		if _, err := normalize.LastApplied(recorded(text)); err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "Secret a") {
			t.Errorf("%.30s: got %v, want an error that names the object and quotes nothing", text, err)
		}
	}
}

func TestRecommendedIsData(t *testing.T) {
	normalize.Recommended()[0].Preset = "changed"
	encoded, err := json.Marshal(normalize.Recommended()[0])
	if want := `{"name":"set-order","preset":"set-order"}`; err != nil || string(encoded) != want {
		t.Errorf("got %s, %v; want a fresh %s", encoded, err, want)
	}
}

func TestAFieldWithThePasswordFormatIsSecret(t *testing.T) {
	schemas, err := schema.Builtin().WithCRDs(fromYAML(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: logins.example.com},
spec: {group: example.com, names: {kind: Login, plural: logins}, scope: Namespaced, versions: [{name: v1, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {pin: {type: string, format: password}}}}}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := normalize.Redact(fromYAML(`{apiVersion: example.com/v1, kind: Login, metadata: {name: a}, pin: one}`), normalize.Options{Schemas: schemas})
	if err != nil || got.Object["pin"] != "***" {
		t.Errorf("got %v and %v", got, err)
	}
	got, err = normalize.Redact(fromYAML(`{apiVersion: example.com/v1, kind: Login, metadata: {name: a}, pin: hunter2hunt3, note: is hunter2hunt3}`), normalize.Options{Schemas: schemas})
	if err != nil || got.Object["note"] != "is ***" {
		t.Errorf("a copy of the value must be masked too: got %v and %v", got, err)
	}
}
