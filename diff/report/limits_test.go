package report_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report"
)

func custom(kind, name, field string, value any) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": kind, "metadata": map[string]any{"name": name, "uid": name}, field: value,
	}}
}

// table has n values below a key that is repeated depth times.
func table(key string, depth, n int, value string) objects {
	spec := map[string]any{}
	for i := range n {
		spec[fmt.Sprint("a", i)] = value
	}
	for range depth {
		spec = map[string]any{key: spec}
	}
	return objects{custom("Table", "a", "spec", spec)}
}

func TestManyChangesBelowALongPathAreOne(t *testing.T) {
	key := strings.Repeat("k", 20_000)
	for n, want := range map[int]int{100: 100, 2000: 1} {
		changes := compare(t, diff.Options{Mode: diff.Manifests}, table(key, 1, n, "new"), table(key, 1, n, "old")).Results[0].Changes
		if len(changes) != want || (want == 1 && changes[0].Path.String() != ".spec."+key) {
			t.Errorf("%d values: got %d changes, want %d", n, len(changes), want)
		}
	}
}

// BenchmarkLimits compares and writes awkward input at 1 and 10 times its size.
func BenchmarkLimits(b *testing.B) {
	for _, c := range []struct {
		name  string
		sides func(times int) (desired, live objects)
	}{
		{"long-key", func(times int) (objects, objects) {
			key := strings.Repeat("k", 20_000*times)
			return table(key, 1, 2000*times, "new"), table(key, 1, 2000*times, "old")
		}},
		{"120-deep", func(times int) (objects, objects) {
			return table("level", 120, 5000*times, "new"), table("level", 120, 5000*times, "old")
		}},
		{"cut-messages-by-secrets", func(times int) (all, _ objects) {
			for i := range 1200 * times {
				secret := custom("Secret", fmt.Sprint("s", i), "stringData", map[string]any{"url": fmt.Sprintf("postgres://app:word%dx@db", i)})
				secret.SetAPIVersion("v1")
				failed := map[string]any{"type": "Ready", "status": "False", "message": fmt.Sprintf("postgres is not up, try %d...", i)}
				all = append(all, secret, custom("Migration", fmt.Sprint("m", i), "status", map[string]any{"conditions": []any{failed}}))
			}
			return all, all
		}},
		{"text-like-secrets", func(times int) (objects, objects) {
			values := map[string]any{}
			for i := range 100 {
				values[fmt.Sprint("k", i)] = strings.Repeat("a1", 5*times*(i+1)) + "b"
			}
			secret := custom("Secret", "s", "stringData", values)
			secret.SetAPIVersion("v1")
			return objects{secret, custom("Text", "t", "spec", strings.Repeat("a1", 25_000*times))}, objects{secret, custom("Text", "t", "spec", "")}
		}},
	} {
		for _, times := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", c.name, times), func(b *testing.B) {
				desired, live := c.sides(times)
				b.ReportAllocs()
				for b.Loop() {
					r := compare(b, diff.Options{}, desired, live)
					for _, format := range []report.Format{report.Text, report.JSON} {
						if err := report.Write(io.Discard, r, report.Options{Format: format}); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}
