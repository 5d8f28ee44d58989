package manifest_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  creationTimestamp: "2025-01-01T00:00:00Z"
  labels:
    app: web
  name: web
  namespace: shop
  resourceVersion: "1234"
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - env:
        - name: MODE
          value: production
        image: example.com/web:1.2.3
        name: web
        ports:
        - containerPort: 8080
          protocol: TCP
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
status:
  observedGeneration: 1
  readyReplicas: 3
`

// benchmarkRead also reports the memory that the result holds on to.
func benchmarkRead(b *testing.B, name, text string) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		b.ReportAllocs()
		for b.Loop() {
			mustRead(b, text)
		}
		before := heapInUse()
		set := mustRead(b, text)
		b.ReportMetric(heapInUse()-before, "kept-B")
		runtime.KeepAlive(set)
	})
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkDump(b *testing.B) {
	asJSON, err := yaml.YAMLToJSON([]byte(deployment))
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range []int{5_000, 50_000} {
		benchmarkRead(b, fmt.Sprint("yaml-list/", n), "kind: List\nitems:\n"+strings.Repeat(item(deployment), n))
		benchmarkRead(b, fmt.Sprint("yaml-documents/", n), strings.Repeat("---\n"+deployment, n))
		benchmarkRead(b, fmt.Sprint("json-list/", n), jsonList(strings.Repeat(string(asJSON)+",", n-1)+string(asJSON)))
	}
}

func manyKeys(n int) string {
	var text strings.Builder
	text.WriteString(head + "data:\n")
	for i := range n {
		fmt.Fprintf(&text, "  key%d: value\n", i)
	}
	return text.String()
}

func BenchmarkKeys(b *testing.B) {
	for _, n := range []int{5_000, 50_000} {
		benchmarkRead(b, fmt.Sprint(n), manyKeys(n))
	}
}

func BenchmarkLocate(b *testing.B) {
	set := mustRead(b, manyKeys(50_000))
	for b.Loop() {
		set.Locate(set.Objects[0], "/data/key49999")
	}
}

// BenchmarkAliases stays within the limits, which grow with the text.
func BenchmarkAliases(b *testing.B) {
	object := head + "a: &a [" + strings.Repeat("value, ", 100) + "]\nb: [*a, *a, *a, *a]\n---\n"
	for _, n := range []int{150, 1_500} {
		benchmarkRead(b, fmt.Sprint(n), strings.Repeat(object, n))
	}
}
