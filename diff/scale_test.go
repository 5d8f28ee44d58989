package diff_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
)

// These benchmarks show that time and memory grow linearly: ns/item stays level
// between the sizes of one case, and B/op grows as the size does. Each checks
// its answer first, so that a refusal cannot pass for speed.

func BenchmarkScaleEnv(b *testing.B) {
	scaleRun(b, scaleEnv, []int{1000, 10000}, scaleSame, scaleOneChanged, scaleReversed)
}

func BenchmarkScalePorts(b *testing.B) {
	scaleRun(b, scalePorts, []int{1000, 10000}, scaleSame, scaleOneChanged, scaleAllChanged, scaleSetReversed)
}

func BenchmarkScaleSecretKeys(b *testing.B) {
	scaleRun(b, scaleSecret, []int{1000, 10000}, scaleSame, scaleOneChanged, scaleAllChanged)
}

// The lines have 50 bytes, so the sizes are 100 kB and 1 MB.
func BenchmarkScaleConfigMapLines(b *testing.B) {
	scaleRun(b, scaleConfigMap, []int{2000, 20000}, scaleSame, scaleOneChanged)
}

// Run with -cpu 1,2 to see what a second core gives.
func BenchmarkScaleCompareAll(b *testing.B) {
	for _, size := range []int{5000, 50000} {
		b.Run(fmt.Sprintf("n=%d", size), func(b *testing.B) {
			desired, live := scaleApplication(b, size)
			differ := scaleDiffer(b)
			counts := map[diff.Status]int{}
			for _, result := range differ.CompareAll(desired, live).Results {
				counts[result.Status]++
			}
			if drifted := size / scaleDriftEvery; counts[diff.OutOfSync] != drifted || counts[diff.InSync] != size-drifted {
				b.Fatalf("want %d of %d objects out of sync and the rest in sync, got %v", drifted, size, counts)
			}
			b.ReportAllocs()
			b.ResetTimer()
			// Not b.Loop: it measures once before -cpu takes effect.
			for range b.N {
				differ.CompareAll(desired, live)
			}
			scaleReportPerItem(b, size)
		})
	}
}

func scaleRun(b *testing.B, shape scaleShape, sizes []int, edits ...scaleEdit) {
	operations := []struct {
		name string
		then func(*diff.Result) error
	}{
		{"Compare", func(*diff.Result) error { return nil }},
		{"Compare+Dismissed", func(r *diff.Result) error { r.Dismissed(); return nil }},
		{"Compare+Patch", func(r *diff.Result) error { _, err := r.Patch(); return err }},
	}
	for _, edit := range edits {
		for _, mode := range []diff.Mode{diff.ClientSide, diff.ServerSide} {
			for _, operation := range operations {
				for _, size := range sizes {
					b.Run(fmt.Sprintf("%s/%s/%s/n=%d", edit.name, mode, operation.name, size), func(b *testing.B) {
						desired, live := scalePair(b, shape, "big", size, edit, mode)
						differ := scaleDiffer(b)
						scaleCheck(b, differ, desired, live, mode, edit.changes(size))
						b.ReportAllocs()
						for b.Loop() {
							result, err := differ.Compare(desired, live)
							if err == nil {
								err = operation.then(result)
							}
							if err != nil {
								b.Fatal(err)
							}
						}
						scaleReportPerItem(b, size)
					})
				}
			}
		}
	}
}

func scaleCheck(b *testing.B, differ *diff.Differ, desired, live *unstructured.Unstructured, mode diff.Mode, changes int) {
	b.Helper()
	result, err := differ.Compare(desired, live)
	if err != nil {
		b.Fatal(err)
	}
	if result.Err != nil || result.Mode != mode || len(result.Changes) != changes || len(result.Warnings) > 0 {
		b.Fatalf("want %d changes in mode %s with no warning; got %d in mode %s, warnings %.300s, error %v",
			changes, mode, len(result.Changes), result.Mode, fmt.Sprint(result.Warnings), result.Err)
	}
}

func scaleDiffer(b *testing.B) *diff.Differ {
	b.Helper()
	differ, err := diff.New(diff.Options{FieldManager: scaleManager})
	if err != nil {
		b.Fatal(err)
	}
	return differ
}

func scaleReportPerItem(b *testing.B, size int) {
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(size), "ns/item")
}

const (
	scaleManager    = "deployer"
	scaleDriftEvery = 7
)

// scaleItem is an env var, a port, a key or a line: id names it, and value is what an edit changes.
type scaleItem struct{ id, value int }

// scaleEdit is what was done to the manifest since it was applied.
type scaleEdit struct {
	name    string
	apply   func([]scaleItem)
	changes func(size int) int
}

var (
	scaleSame        = scaleEdit{"same", func([]scaleItem) {}, func(int) int { return 0 }}
	scaleOneChanged  = scaleEdit{"one-changed", func(items []scaleItem) { items[len(items)/2].value++ }, func(int) int { return 1 }}
	scaleReversed    = scaleEdit{"reversed", slices.Reverse[[]scaleItem], func(int) int { return 1 }}
	scaleSetReversed = scaleEdit{"reversed", slices.Reverse[[]scaleItem], func(int) int { return 0 }}
	scaleAllChanged  = scaleEdit{"all-changed", func(items []scaleItem) {
		for i := range items {
			items[i].value++
		}
	}, func(size int) int { return size }}
)

// scaleShape builds an object around items, and the fieldsV1 that applying it
// leaves. With stored, the object also has what the server adds.
type scaleShape func(items []scaleItem, stored bool) (object, fields scaleMap)

type scaleMap = map[string]any

func scalePair(b *testing.B, shape scaleShape, name string, size int, edit scaleEdit, mode diff.Mode) (desired, live *unstructured.Unstructured) {
	b.Helper()
	items := make([]scaleItem, size)
	for i := range items {
		items[i] = scaleItem{id: i + 1, value: i + 1}
	}
	build := func(stored bool) (*unstructured.Unstructured, scaleMap) {
		object, fields := shape(items, stored)
		object["metadata"] = scaleMap{"name": name, "namespace": "scale"}
		return &unstructured.Unstructured{Object: object}, fields
	}

	applied, fields := build(false)
	live, _ = build(true)
	live.SetResourceVersion("1")
	if mode == diff.ServerSide {
		live.Object["metadata"].(scaleMap)["managedFields"] = []any{scaleMap{
			"manager": scaleManager, "operation": "Apply", "apiVersion": live.GetAPIVersion(),
			"fieldsType": "FieldsV1", "fieldsV1": fields,
		}}
	} else {
		text, err := json.Marshal(applied.Object)
		if err != nil {
			b.Fatal(err)
		}
		live.SetAnnotations(map[string]string{"kubectl.kubernetes.io/last-applied-configuration": string(text) + "\n"})
	}

	edit.apply(items)
	desired, _ = build(false)
	return desired, live
}

// scaleApplication mixes four kinds and both modes, and lists live in another order.
func scaleApplication(b *testing.B, size int) (desired []*unstructured.Unstructured, live diff.View) {
	b.Helper()
	shapes := []scaleShape{scaleEnv, scalePorts, scaleSecret, scaleConfigMap}
	modes := []diff.Mode{diff.ClientSide, diff.ServerSide}
	for i := range size {
		edit := scaleSame
		if (i+1)%scaleDriftEvery == 0 {
			edit = scaleOneChanged
		}
		manifest, stored := scalePair(b, shapes[i%len(shapes)], "app-"+strconv.Itoa(i), 5, edit, modes[i/len(shapes)%len(modes)])
		desired, live.Objects = append(desired, manifest), append(live.Objects, stored)
	}
	slices.Reverse(live.Objects)
	return desired, live
}

func scaleEnv(items []scaleItem, stored bool) (object, fields scaleMap) {
	env, ownedEnv := make([]any, len(items)), scaleMap{}
	for i, item := range items {
		name := "VAR_" + strconv.Itoa(item.id)
		env[i] = scaleMap{"name": name, "value": strconv.Itoa(item.value)}
		ownedEnv[`k:{"name":"`+name+`"}`] = scaleOwned(".", "f:name", "f:value")
	}
	container := scaleMap{"name": "app", "image": "app:1", "env": env}
	pod := scaleMap{"containers": []any{container}}
	spec := scaleMap{
		"selector": scaleMap{"matchLabels": scaleMap{"app": "scale"}},
		"template": scaleMap{"metadata": scaleMap{"labels": scaleMap{"app": "scale"}}, "spec": pod},
	}
	if stored {
		spec["replicas"], pod["restartPolicy"], container["imagePullPolicy"] = int64(1), "Always", "IfNotPresent"
	}
	ownedContainer := scaleOwned(".", "f:name", "f:image")
	ownedContainer["f:env"] = ownedEnv
	return scaleMap{"apiVersion": "apps/v1", "kind": "Deployment", "spec": spec},
		scaleMap{"f:spec": scaleMap{"f:selector": scaleMap{}, "f:template": scaleMap{
			"f:metadata": scaleMap{"f:labels": scaleOwned("f:app")},
			"f:spec":     scaleMap{"f:containers": scaleMap{`k:{"name":"app"}`: ownedContainer}},
		}}}
}

func scalePorts(items []scaleItem, stored bool) (object, fields scaleMap) {
	ports, owned := make([]any, len(items)), scaleMap{}
	for i, item := range items {
		port := scaleMap{"name": "p" + strconv.Itoa(item.id), "port": int64(item.id), "targetPort": int64(item.value)}
		if stored {
			port["protocol"] = "TCP"
		}
		ports[i] = port
		owned[fmt.Sprintf(`k:{"port":%d,"protocol":"TCP"}`, item.id)] = scaleOwned(".", "f:name", "f:port", "f:targetPort")
	}
	spec := scaleMap{"ports": ports}
	if stored {
		spec["type"], spec["clusterIP"], spec["clusterIPs"] = "ClusterIP", "10.0.0.7", []any{"10.0.0.7"}
	}
	return scaleMap{"apiVersion": "v1", "kind": "Service", "spec": spec}, scaleMap{"f:spec": scaleMap{"f:ports": owned}}
}

func scaleSecret(items []scaleItem, stored bool) (object, fields scaleMap) {
	data, owned := scaleMap{}, scaleMap{}
	for _, item := range items {
		key := "key-" + strconv.Itoa(item.id)
		data[key] = base64.StdEncoding.EncodeToString([]byte("password-" + strconv.Itoa(item.value)))
		owned["f:"+key] = scaleMap{}
	}
	object = scaleMap{"apiVersion": "v1", "kind": "Secret", "data": data}
	if stored {
		object["type"] = "Opaque"
	}
	return object, scaleMap{"f:data": owned}
}

func scaleConfigMap(items []scaleItem, _ bool) (object, fields scaleMap) {
	var text strings.Builder
	for _, item := range items {
		fmt.Fprintf(&text, "setting.%08d = %030d\n", item.id, item.value)
	}
	return scaleMap{"apiVersion": "v1", "kind": "ConfigMap", "data": scaleMap{"app.conf": text.String()}},
		scaleMap{"f:data": scaleOwned("f:app.conf")}
}

func scaleOwned(members ...string) scaleMap {
	set := scaleMap{}
	for _, member := range members {
		set[member] = scaleMap{}
	}
	return set
}

// BenchmarkCompare takes the recorded pairs in turn, as hack/bench times them.
func BenchmarkCompare(b *testing.B) {
	differ, cases := must(diff.New(diff.Options{Schemas: recordedSchemas(b), FieldManager: "deployer"})), recordedCases(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		c := &cases[i%len(cases)]
		if _, err := differ.Compare(&object{Object: c.Desired}, &object{Object: c.Live}); err != nil {
			b.Fatal(c.ID, err)
		}
	}
}
