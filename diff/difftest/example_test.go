package difftest_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/difftest"
)

// printingT stands for a test's *testing.T.
type printingT struct{ testing.TB }

func (printingT) Helper()                           {}
func (printingT) Logf(string, ...any)               {}
func (printingT) Errorf(format string, args ...any) { fmt.Printf(format+"\n", args...) }

func quota(memory string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "ResourceQuota",
		"metadata":   map[string]any{"name": "team"},
		"spec":       map[string]any{"hard": map[string]any{"memory": memory}},
	}}
}

func ExampleObjects() {
	var t printingT
	// The file says 1Gi, so this passes and prints nothing.
	difftest.Objects(t, "testdata/quota.yaml", []*unstructured.Unstructured{quota("1024Mi")}, difftest.Options{})
	// Output:
}

func ExampleManifests() {
	var t printingT
	rendered := []byte(`
apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {memory: 1024Mi}
`)
	difftest.Manifests(t, "testdata/quota.yaml", rendered, difftest.Options{})
	// Output:
}

func ExampleReport() {
	var t printingT
	differ, err := diff.New(diff.Options{Mode: diff.Manifests})
	if err != nil {
		fmt.Println(err)
		return
	}
	before := diff.View{Objects: []*unstructured.Unstructured{quota("1Gi")}}
	difftest.Report(t, "testdata/quota.json", differ.CompareAll([]*unstructured.Unstructured{quota("2Gi")}, before))
	// Output:
}

func ExampleEquate() {
	option := difftest.Equate(difftest.Options{})
	fmt.Println(cmp.Equal(quota("1Gi"), quota("1024Mi"), option))
	fmt.Println(cmp.Equal(quota("1Gi"), quota("1G"), option))
	// Output:
	// true
	// false
}

func Example() {
	want := []*unstructured.Unstructured{quota("1Gi")}
	text, err := difftest.Diff(want, []*unstructured.Unstructured{quota("2048Mi")}, difftest.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(text)
	// Output: ResourceQuota team: .spec.hard.memory: want "1Gi", got "2Gi"
}
