// Package docs_test runs the code that the README and docs/ show, where no other example has it.
// A test in hack/checks holds each page to it.
package docs_test

import (
	"fmt"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
	"github.com/livediff/livediff/diff/cel"
	"github.com/livediff/livediff/diff/difftest"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func read(text string) []*unstructured.Unstructured {
	return must(manifest.Read("input.yaml", strings.NewReader(text), manifest.Options{})).Objects
}

// web returns a Deployment with some replicas, of which all are available or none is.
func web(replicas int, available bool) *unstructured.Unstructured {
	status := fmt.Sprintf("{observedGeneration: 1, replicas: %d, updatedReplicas: %[1]d, availableReplicas: %[1]d}", replicas)
	if !available {
		status = `{observedGeneration: 1, conditions: [{type: Progressing, status: "False", reason: ProgressDeadlineExceeded}]}`
	}
	return read(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, generation: 1}, status: %s,
  spec: {replicas: %d, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: "web:1"}]}}}}`,
		status, replicas))[0]
}

func settings(fields string) *unstructured.Unstructured {
	return read(`{apiVersion: v1, kind: ConfigMap, ` + fields + `}`)[0]
}

func Example_compare() {
	desired, live := web(2, true), web(5, true)

	result, err := diff.Compare(desired, live)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Health.Status)
	for _, change := range result.Changes {
		fmt.Println(change.Path, change.From, change.To)
	}
	for _, refusal := range result.Refusals() {
		fmt.Println(refusal.Path, refusal.Message)
	}
	// Output:
	// OutOfSync Healthy
	// .spec.replicas 5 2
}

func Example_argoCD() {
	argocdCM := settings(`metadata: {name: argocd-cm}`)
	application := read(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop},
  spec: {ignoreDifferences: [{group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}]}}`)[0]
	desired, live := []*unstructured.Unstructured{web(2, true)}, []*unstructured.Unstructured{web(5, true)}

	settings, err := argocd.Load(argocdCM, application)
	if err != nil {
		log.Fatal(err)
	}
	for _, line := range settings.Unused {
		log.Print(line)
	}
	differ, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	report := differ.CompareAll(desired, diff.View{Objects: live})
	fmt.Println(report.Status)
	// Output: InSync
}

func Example_chainingApplies() {
	differ := must(diff.New(diff.Options{Mode: diff.ServerSide, FieldManager: "ci"}))
	other := must(diff.New(diff.Options{Mode: diff.ServerSide, FieldManager: "admin"}))
	v1, v2 := settings(`metadata: {name: web}, data: {a: x, b: x}`), settings(`metadata: {name: web}, data: {a: x}`)
	edited := settings(`metadata: {name: web}, data: {c: x}`)

	live, err := differ.Apply(v1, nil)
	if err != nil {
		log.Fatal(err)
	}
	live, err = other.Apply(edited, live)
	if err != nil {
		log.Fatal(err)
	}
	result, err := differ.Compare(v2, live)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(result.Changes), result.Changes[0].Op, result.Changes[0].Path)
	// Output: 1 remove .data.b
}

func Example_health() {
	obj, other := web(3, false), health.Result{Status: health.Healthy}

	result := health.Assess(obj)
	total := health.Worst(result.Status, other.Status)
	fmt.Println(total, result.Reason)
	// Output: Degraded ProgressDeadlineExceeded
}

func Example_causes() {
	objects := []*unstructured.Unstructured{web(3, true)}

	for i, a := range health.AssessAll(objects) {
		fmt.Println(objects[i].GetName(), a.Result.Status, a.Causes())
	}
	// Output: web Healthy []
}

func Example_healthCheck() {
	obj := read(`{apiVersion: example.com/v1, kind: Kiln, metadata: {name: a}}`)[0]

	kilns := func(obj *unstructured.Unstructured) (health.Result, bool) {
		if obj.GetKind() != "Kiln" {
			return health.Result{}, false
		}
		return health.Result{Status: health.Healthy}, true
	}
	result := health.Assess(obj, kilns)
	fmt.Println(result.Status)
	// Output: Healthy
}

func Example_load() {
	folder := "../shop/manifests"

	set, err := manifest.Load(manifest.Options{}, folder)
	fmt.Println(len(set.Objects), err)
	// Output: 5 <nil>
}

func Example_validate() {
	manifests := []*unstructured.Unstructured{web(-1, true)}

	differ, err := diff.New(diff.Options{KubeVersion: "1.34", CEL: cel.New()})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range differ.Validate(manifests).Results {
		for _, refusal := range result.Refusals() {
			fmt.Println(result.Key, refusal.Path, refusal.Message)
		}
	}
	// Output: Deployment.apps shop/web .spec.replicas must be at least 0
}

func Example_report() {
	result := diff.NewReport()

	err := report.Write(os.Stdout, result, report.Options{Format: report.Markdown, Explain: true})
	if err != nil {
		log.Fatal(err)
	}
	// Output: ### In sync: no objects.
}

func Example_ignoreFunc() {
	differ, err := diff.New(diff.Options{Rules: []normalize.Rule{{
		Name: "timestamps",
		IgnoreFunc: func(obj *unstructured.Unstructured) ([]string, error) {
			var paths []string
			for key, value := range obj.GetAnnotations() {
				if _, err := time.Parse(time.RFC3339, value); err == nil {
					paths = append(paths, fmt.Sprintf(".metadata.annotations[%q]", key))
				}
			}
			return paths, nil
		},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	built := func(at string) *unstructured.Unstructured {
		return settings(`metadata: {name: web, annotations: {built: "` + at + `"}}`)
	}
	fmt.Println(must(differ.Compare(built("2025-01-02T00:00:00Z"), built("2025-01-01T00:00:00Z"))).Status)
	// Output: InSync
}

func renderChart() ([]byte, error) {
	return settings(`metadata: {name: web}, data: {level: info}`).MarshalJSON()
}

func TestChart(t *testing.T) {
	rendered, err := renderChart()
	if err != nil {
		t.Fatal(err)
	}
	difftest.Manifests(t, "testdata/app.yaml", rendered, difftest.Options{})
}
