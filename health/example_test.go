package health_test

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health"
)

func Example() {
	deployment := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "apps/v1",
		"kind":       "Deployment",
		"metadata":   map[string]any{"name": "web", "generation": 7},
		"spec":       map[string]any{"replicas": 3},
		"status": map[string]any{
			"observedGeneration": 7, "replicas": 3, "updatedReplicas": 3, "availableReplicas": 1,
			"conditions": []map[string]any{{"type": "Progressing", "status": "False", "reason": "ProgressDeadlineExceeded"}},
		},
	}}
	result := health.Assess(deployment)
	fmt.Printf("%s (%s: %s)\n", result.Status, result.Reason, result.Message)
	// Output: Degraded (ProgressDeadlineExceeded: 1 of 3 replicas available)
}

func ExampleFunc() {
	// This cluster's ingress controller publishes no address, so there is none to wait for.
	ingresses := func(obj *unstructured.Unstructured) (health.Result, bool) {
		return health.Result{Status: health.Healthy}, obj.GetKind() == "Ingress"
	}
	ingress := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "networking.k8s.io/v1", "kind": "Ingress"}}
	fmt.Println(health.Assess(ingress).Status, health.Assess(ingress, ingresses).Status)
	// Output: Progressing Healthy
}

func ExampleParseRules() {
	rules, err := health.ParseRules("rules.yaml", []byte(`
version: 1
health:
- match: {groups: [example.com], kinds: [Kiln]}
  verdicts:
  - Progressing: {field: .status.degrees, lessThan: .spec.degrees}
    message: "at {.status.degrees} of {.spec.degrees} degrees"
  - Healthy: otherwise
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	kiln := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1",
		"kind":       "Kiln",
		"spec":       map[string]any{"degrees": 900},
		"status":     map[string]any{"degrees": 640},
	}}
	result := health.Assess(kiln, rules)
	fmt.Println(result.Status, result.Message)
	// Output: Progressing at 640 of 900 degrees
}

func ExampleWorst() {
	fmt.Println(health.Worst(health.Healthy, health.None, health.Progressing))
	// Output: Progressing
}

func ExampleCompare() {
	statuses := []health.Status{health.Healthy, health.Degraded, health.None, health.Suspended}
	slices.SortFunc(statuses, func(a, b health.Status) int { return health.Compare(b, a) })
	fmt.Println(statuses)
	// Output: [Degraded Suspended Healthy None]
}
