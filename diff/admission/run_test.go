package admission

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
)

func objects(t testing.TB, texts ...string) (all []*unstructured.Unstructured) {
	t.Helper()
	for _, text := range texts {
		all = append(all, &unstructured.Unstructured{Object: decode(t, text)})
	}
	return all
}

// guard returns a live policy and its binding.
func guard(name, resource, validation string) []string {
	const start = "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: %s, uid: a}, kind: ValidatingAdmissionPolicy"
	return []string{
		fmt.Sprintf(start+`Binding, spec: {policyName: %[1]s, validationActions: [Deny]}}`, name),
		fmt.Sprintf(start+`, spec: {validations: [%s],
			matchConstraints: {resourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: [%s]}]}}}`, name, validation, resource),
	}
}

func deployment(name, env string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop}, spec: {selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: app, image: "app:1", env: [%s]}]}}}}`, name, env)
}

// findings returns the messages of a deploy's refusals, stalls and unchecked guards.
func findings(t testing.TB, mode diff.Mode, desired, live []*unstructured.Unstructured) (messages []string) {
	t.Helper()
	differ, err := diff.New(diff.Options{Mode: mode, Admission: New()})
	if err != nil {
		t.Fatal(err)
	}
	for _, result := range differ.CompareAll(desired, diff.View{Objects: live}).Results {
		for _, refusal := range result.Refusals() {
			messages = append(messages, "refused: "+refusal.Message)
		}
		for _, stall := range result.Stalls() {
			messages = append(messages, fmt.Sprintf("stalls at %s: %s", stall.Path, stall.Message))
		}
		for _, unchecked := range result.Unchecked() {
			messages = append(messages, "unchecked: "+unchecked.Message)
		}
	}
	return messages
}

func TestDeploys(t *testing.T) {
	const (
		service   = `{apiVersion: v1, kind: Service, metadata: {name: a, namespace: shop}, spec: {type: NodePort, ports: [{port: 80}]}}`
		annotated = `{expression: "!('a' in object.metadata.annotations)"}`
	)
	web := deployment("web", "{name: DB_PASSWORD, value: hunter2hunter2}")
	for _, c := range []struct {
		reason, manifest, resource, validation string
		mode                                   diff.Mode
		want                                   string
	}{
		{"a denied Pod is a stall", web, "pods", `{expression: "object.spec.containers.all(c, has(c.livenessProbe))"}`, diff.ServerSide,
			`stalls at .spec.template.spec.containers[name="app"]`},
		{"no message is computed from a credential", web, "deployments",
			`{expression: "false", message: plain, messageExpression: "'' + object.spec.template.spec.containers[0].env[0].value.upperAscii()"}`, diff.ServerSide, ": plain"},
		{"kubectl apply adds an annotation", web, "deployments", annotated, diff.ClientSide, ""},
		{"server-side apply does not", web, "deployments", annotated, diff.ServerSide, "annotations is not set"},
		{"a Service has been given its address and ports, so they are not taken for absent", service, "services",
			`{expression: "has(object.spec.clusterIP) && has(object.spec.ports[0].nodePort) && has(object.metadata.uid) && has(object.status)"}`, diff.ServerSide, "unchecked: "},
		{"nor are their values known", service, "services", `{expression: "object.spec.ports[0].nodePort > 31000"}`, diff.ServerSide, "unchecked: "},
	} {
		got := findings(t, c.mode, objects(t, c.manifest), objects(t, guard("p", c.resource, c.validation)...))
		if len(got) != min(1, len(c.want)) || !strings.Contains(strings.Join(got, ""), c.want) {
			t.Errorf("%s: got %q, want %q", c.reason, got, c.want)
		}
	}
}

func TestAnUpdateSeesTheStoredStatus(t *testing.T) {
	live := objects(t, append(guard("p", "deployments", `{expression: "object.status.replicas == 0 || oldObject.metadata.generation != 7", message: busy}`), deployment("web", ""))...)
	metadata := live[2].Object["metadata"].(map[string]any)
	metadata["uid"], metadata["generation"], live[2].Object["status"] = "a", int64(7), map[string]any{"replicas": int64(1)}
	if got := findings(t, diff.ServerSide, objects(t, deployment("web", "{name: A}")), live); len(got) != 1 || !strings.HasSuffix(got[0], ": busy") {
		t.Errorf("got %q", got)
	}
}

// BenchmarkDeploy creates Deployments, Services and ConfigMaps in equal parts. Each policy is
// for one of those or for Pods, and every object and Pod passes.
func BenchmarkDeploy(b *testing.B) {
	rules := [][2]string{
		{"deployments", `object.spec.template.spec.containers.all(c, !c.image.startsWith('r%d/'))`},
		{"pods", `object.spec.containers.all(c, c.?securityContext.runAsUser.orValue(-1) != %d)`},
		{"services", `object.spec.ports.all(p, p.port != 1000 + %d)`},
		{"configmaps", `!('k%d' in object.data)`},
	}
	for _, size := range []struct{ objects, policies int }{{5000, 0}, {5000, 50}, {500, 50}, {500, 500}} {
		b.Run(fmt.Sprintf("objects=%d/policies=%d", size.objects, size.policies), func(b *testing.B) {
			var manifests, guards []string
			for i := range size.objects {
				metadata := fmt.Sprintf("apiVersion: v1, metadata: {name: o%d, namespace: shop}", i)
				manifests = append(manifests, []string{
					deployment(fmt.Sprint("o", i), "{name: A, value: b}"),
					"{kind: Service, " + metadata + ", spec: {ports: [{port: 80}]}}",
					"{kind: ConfigMap, " + metadata + ", data: {a: b}}",
				}[i%3])
			}
			for i := range size.policies {
				rule := rules[i%len(rules)]
				guards = append(guards, guard(fmt.Sprint("p", i), rule[0], fmt.Sprintf(`{expression: "`+rule[1]+`"}`, i))...)
			}
			desired, live := objects(b, manifests...), objects(b, guards...)
			b.ReportAllocs()
			for b.Loop() {
				if got := findings(b, diff.ServerSide, desired, live); len(got) > 0 {
					b.Fatal(got[0])
				}
			}
		})
	}
}
