package diff_test

import (
	"bufio"
	"bytes"
	"compress/gzip"
	stdjson "encoding/json"
	"maps"
	"os"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/schema"
)

// recordedCase is a real API server's answer, as hack/conformance saves it.
type recordedCase struct {
	ID      string             `json:"id"`
	Story   string             `json:"story"`
	Want    string             `json:"want"`
	Patch   stdjson.RawMessage `json:"patch"`
	Desired map[string]any     `json:"desired"`
	Live    map[string]any     `json:"live"`
}

func recordedLines[T any](tb testing.TB, name string) []T {
	tb.Helper()
	compressed, err := os.ReadFile("../testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	text, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		tb.Fatal(err)
	}
	var values []T
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		var value T
		if err := json.Unmarshal(lines.Bytes(), &value); err != nil {
			tb.Fatal(err)
		}
		values = append(values, value)
	}
	if lines.Err() != nil || len(values) == 0 {
		tb.Fatalf("%s: read %d lines, error %v", name, len(values), lines.Err())
	}
	return values
}

func recordedCases(tb testing.TB) []recordedCase {
	tb.Helper()
	return recordedLines[recordedCase](tb, "recorded.jsonl.gz")
}

func recordedSchemas(tb testing.TB) *schema.Set {
	tb.Helper()
	var crds []*unstructured.Unstructured
	for _, crd := range recordedLines[map[string]any](tb, "recorded-crds.jsonl.gz") {
		crds = append(crds, &unstructured.Unstructured{Object: crd})
	}
	schemas, err := schema.Builtin().WithCRDs(crds...)
	if err != nil {
		tb.Fatal(err)
	}
	return schemas
}

// A set reuses the prediction's merge when it validates, and a pair alone does not.
func TestRecordedRefusalsAreTheSameInASet(t *testing.T) {
	for _, manager := range []string{"deployer", "kubectl"} {
		differ := must(diff.New(diff.Options{Schemas: recordedSchemas(t), FieldManager: manager}))
		for _, c := range recordedCases(t) {
			desired, live := &object{Object: c.Desired}, &object{Object: c.Live}
			inSet := differ.CompareAll([]*object{desired}, diff.View{Objects: []*object{live}}).Results[0]
			if d := cmp.Diff(must(differ.Compare(desired, live)).Refusals(), inSet.Refusals()); d != "" {
				t.Errorf("%s as %s (-alone +in a set):\n%s", c.ID, manager, d)
			}
		}
	}
}

func TestRecordedServerAnswers(t *testing.T) {
	// The server counts a list's order, so the rules that dismiss it are off.
	differ, err := diff.New(diff.Options{Schemas: recordedSchemas(t), FieldManager: "deployer", NoRecommended: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range recordedCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			result, err := differ.Compare(&unstructured.Unstructured{Object: c.Desired}, &unstructured.Unstructured{Object: c.Live})
			if err != nil {
				t.Fatalf("%s: %v", c.Story, err)
			}
			if got := recordedVerdict(result); got != c.Want {
				t.Fatalf("%s: the verdict is %q, the server's %q; changes: %+v", c.Story, got, c.Want, result.Changes)
			}
			if c.Want == "immutable" {
				return
			}
			patch, err := result.Patch()
			if err != nil {
				t.Fatal(err)
			}
			if d := cmp.Diff(recordedOutcome(t, c.Live, c.Patch), recordedOutcome(t, c.Live, patch)); d != "" {
				t.Errorf("%s: the patch must give the server's object (-server +ours):\n%s", c.Story, d)
			}
		})
	}
}

func recordedVerdict(result *diff.Result) string {
	switch {
	case result.NeedsReplace():
		return "immutable"
	case result.Status == diff.OutOfSync:
		return "drift"
	case result.Status == diff.InSync:
		return "synced"
	}
	return string(result.Status)
}

// recordedOutcome returns live after a patch, less what the recording leaves
// out: the annotations that each write renews, and a built-in kind's nulls.
func recordedOutcome(t *testing.T, live map[string]any, patch []byte) map[string]any {
	t.Helper()
	text, err := json.Marshal(live)
	if err != nil {
		t.Fatal(err)
	}
	operations, err := jsonpatch.DecodePatch(patch)
	if err == nil {
		text, err = operations.Apply(text)
	}
	var obj map[string]any
	if err == nil {
		err = json.Unmarshal(text, &obj)
	}
	if err != nil {
		t.Fatalf("the patch %s must apply to the live object: %v", patch, err)
	}
	metadata, _ := obj["metadata"].(map[string]any)
	annotations, _ := metadata["annotations"].(map[string]any)
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	delete(annotations, "deprecated.daemonset.template.generation")
	if len(annotations) == 0 {
		delete(metadata, "annotations")
	}
	if obj["apiVersion"] != "conformance.example.com/v1" {
		recordedDropNulls(obj)
	}
	return obj
}

func recordedDropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(_ string, child any) bool { return child == nil })
		for _, child := range value {
			recordedDropNulls(child)
		}
	case []any:
		for _, item := range value {
			recordedDropNulls(item)
		}
	}
}
