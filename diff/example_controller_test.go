package diff_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

// ConfigMap is shaped like corev1.ConfigMap.
type ConfigMap struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Data map[string]string `json:"data,omitempty"`
}

func (c *ConfigMap) DeepCopyObject() runtime.Object {
	return &ConfigMap{c.TypeMeta, *c.DeepCopy(), maps.Clone(c.Data)}
}

func ExampleDiffer_CompareTyped() {
	// The types of k8s.io/api need no Scheme.
	scheme := runtime.NewScheme()
	scheme.AddKnownTypes(runtimeschema.GroupVersion{Version: "v1"}, &ConfigMap{})
	differ, err := diff.New(diff.Options{Scheme: scheme})
	if err != nil {
		log.Fatal(err)
	}
	want := &ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "settings"}, Data: map[string]string{"color": "red"}}
	var notFound *ConfigMap
	for _, live := range []*ConfigMap{notFound, want, {ObjectMeta: want.ObjectMeta}} {
		result, err := differ.CompareTyped(want, live)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Key, result.Status)
	}
	// Output:
	// ConfigMap settings Missing
	// ConfigMap settings InSync
	// ConfigMap settings OutOfSync
}

func ExampleResult_GuardedPatch() {
	live := fromYAML(liveWeb)
	live.SetResourceVersion("41")
	result, err := diff.Compare(fromYAML(desiredWeb), live)
	if err != nil {
		log.Fatal(err)
	}
	patch, err := result.GuardedPatch()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(patch))
	// Output:
	// [{"op":"test","path":"/metadata/resourceVersion","value":"41"},{"op":"replace","path":"/spec/replicas","value":3},{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"web:2"}]
}

func ExampleResult_Manifest() {
	differ, err := diff.New(diff.Options{Rules: []normalize.Rule{{Ignore: []string{".spec.replicas"}}}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := differ.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	manifest, err := result.Manifest()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(manifest.Object["spec"])
	// Output:
	// map[template:map[spec:map[containers:[map[image:web:2 name:app resources:map[limits:map[cpu:0.5]]]]]]]
}

func ExampleNewReport() {
	inSync, _ := diff.Compare(fromYAML(liveWeb), fromYAML(liveWeb))
	missing, _ := diff.Compare(fromYAML(`{apiVersion: v1, kind: Namespace, metadata: {name: shop}}`), nil)
	report := diff.NewReport(inSync, missing)
	fmt.Println(report.Status, report.Results[0].Key)
	// Output: OutOfSync Namespace shop
}

func ExampleDiffer_CompareAllContext() {
	differ, err := diff.New(diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, err = differ.CompareAllContext(ctx, []*unstructured.Unstructured{fromYAML(desiredWeb)}, diff.View{})
	fmt.Println(err)
	// Output: context canceled
}

func ExampleError() {
	_, err := diff.Compare(fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: {port: 80}}}`), nil)
	var fault *diff.Error
	if errors.Is(err, diff.ErrMalformed) && errors.As(err, &fault) {
		fmt.Println(fault.Key, fault.Path, fault.InLive)
	}
	// Output: Service web .spec.ports false
}
