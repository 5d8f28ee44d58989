package report_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

type objects = []*unstructured.Unstructured

func compare(t testing.TB, opts diff.Options, desired, live objects) *diff.Report {
	t.Helper()
	differ, err := diff.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	return differ.CompareAll(desired, diff.View{Objects: live})
}

func write(t testing.TB, r *diff.Report, opts report.Options) string {
	t.Helper()
	var out strings.Builder
	if err := report.Write(&out, r, opts); err != nil {
		t.Fatalf("writing %s: %v", opts.Format, err)
	}
	return out.String()
}

func configMap(name string, data map[string]any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name, "namespace": "shop"}, "data": data,
	}}
}

// rewrite reports on a ConfigMap whose one value changes.
func rewrite(t testing.TB, from, to string) *diff.Report {
	t.Helper()
	return compare(t, diff.Options{Mode: diff.Manifests},
		objects{configMap("files", map[string]any{"file": to})}, objects{configMap("files", map[string]any{"file": from})})
}

func expectInOrder(t *testing.T, got string, parts ...string) {
	t.Helper()
	rest := got
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Errorf("want %q in this order, but found no %q in its place:\n%.3000s", parts, part, got)
			return
		}
	}
}
