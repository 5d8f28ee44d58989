package golden_test

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/difftest"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/examples/golden"
)

// To update the files in testdata: LIVEDIFF_UPDATE=1 go test ./examples/golden

// The password and the Job's name are new on every run. The golden file has the
// password's key, and a placeholder in the name.
func TestChart(t *testing.T) {
	difftest.Manifests(t, "testdata/app.yaml", render(t, "example.com/web:1.0", ""), difftest.Options{
		Volatile:     []*regexp.Regexp{regexp.MustCompile(`^migrate-([a-z0-9]{5})$`)},
		FailOnUnused: true,
	})
}

// The file lists a few fields, and the rest may change freely.
func TestRequirements(t *testing.T) {
	difftest.Manifests(t, "testdata/requirements.yaml", render(t, "example.com/web:2.0", ""), difftest.Options{Subset: true})
}

// An upgrade must change the image and nothing else.
func TestUpgrade(t *testing.T) {
	differ, err := diff.New(diff.Options{Mode: diff.Manifests})
	if err != nil {
		t.Fatal(err)
	}
	// The Job, which comes last, is a new one each time.
	before, after := objects(t, "example.com/web:1.0")[:2], objects(t, "example.com/web:1.1")[:2]
	difftest.Report(t, "testdata/upgrade.json", differ.CompareAll(after, diff.View{Objects: before}))
}

// A Secret's values are checked in the test itself. A failure does not print them.
func TestPassword(t *testing.T) {
	want := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1",
		"kind":       "Secret",
		"metadata":   map[string]any{"name": "web"},
		"data":       map[string]any{"PASSWORD": []byte("example")},
	}}
	got := objects(t, "example.com/web:1.0")[1]
	if d := cmp.Diff(want, got, difftest.Equate(difftest.Options{})); d != "" {
		t.Errorf("the Secret differs (-want +got):\n%s", d)
	}
}

func render(t *testing.T, image, password string) []byte {
	t.Helper()
	text, err := golden.Render(image, password)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func objects(t *testing.T, image string) []*unstructured.Unstructured {
	t.Helper()
	set, err := manifest.Read("render", bytes.NewReader(render(t, image, "example")), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Objects
}
