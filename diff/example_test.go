package diff_test

import (
	"errors"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

// fromYAML stands for a manifest from a file, or an object from a dynamic client.
func fromYAML(text string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), obj); err != nil {
		log.Fatal(err)
	}
	return obj
}

const (
	desiredWeb = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 3
  template:
    spec:
      containers:
      - {name: app, image: "web:2", resources: {limits: {cpu: 0.5}}}`
	liveWeb = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 5
  revisionHistoryLimit: 10
  template:
    spec:
      containers:
      - {name: app, image: "web:1", resources: {limits: {cpu: 500m}}}`
)

func Example() {
	result, err := diff.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Key, result.Status)
	for _, change := range result.Changes {
		fmt.Println(change.Path, change.From, "->", change.To)
	}
	// Output:
	// Deployment.apps shop/web OutOfSync
	// .spec.replicas 5 -> 3
	// .spec.template.spec.containers[name="app"].image web:1 -> web:2
}

func ExampleNew() {
	_, err := diff.New(diff.Options{Rules: []normalize.Rule{{Name: "autoscaled", Ignore: []string{"spec.replicas"}}}})
	fmt.Println(err)
	// Output:
	// Options.Rules: rules[0] (autoscaled): ignore[0]: bad path "spec.replicas": a path starts with "." (.spec.replicas) or "/" (/spec/replicas)
}

func ExampleDiffer_Compare() {
	differ, err := diff.New(diff.Options{Rules: []normalize.Rule{{
		Match:  normalize.Selector{Kinds: []string{"Deployment"}},
		Ignore: []string{".spec.replicas"},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := differ.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range result.Changes {
		fmt.Println(change.Op, change.Path)
	}
	// Output:
	// replace .spec.template.spec.containers[name="app"].image
}

func ExampleDiffer_CompareAll() {
	differ, err := diff.New(diff.Options{Namespace: "shop"})
	if err != nil {
		log.Fatal(err)
	}
	report := differ.CompareAll([]*unstructured.Unstructured{
		fromYAML(desiredWeb),
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}`),
		fromYAML(`{apiVersion: v1, kind: Secret, metadata: {name: token}}`),
	}, diff.View{
		Objects:  []*unstructured.Unstructured{fromYAML(liveWeb)},
		Failures: []diff.ListFailure{{Kind: "Secret", Err: errors.New("forbidden")}},
	})
	for _, result := range report.Results {
		fmt.Println(result.Key, result.Status)
	}
	fmt.Println(report.Status)
	// Output:
	// ConfigMap shop/settings Missing
	// Secret shop/token Unknown
	// Deployment.apps shop/web OutOfSync
	// OutOfSync
}

func ExampleResult_Dismissed() {
	result, err := diff.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	for _, dismissal := range result.Dismissed() {
		fmt.Println(dismissal.Reason, dismissal.Path)
	}
	// Output:
	// default .spec.revisionHistoryLimit
	// spelling .spec.template.spec.containers[name="app"].resources.limits.cpu
}

func ExampleResult_Patch() {
	result, err := diff.Compare(fromYAML(desiredWeb), fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	patch, err := result.Patch()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(patch))
	// Output:
	// [{"op":"replace","path":"/spec/replicas","value":3},{"op":"test","path":"/spec/template/spec/containers/0/name","value":"app"},{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"web:2"}]
}

func ExampleResult_MergePatch() {
	result, err := diff.Compare(
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: blue}}`),
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: red, size: big}}`))
	if err != nil {
		log.Fatal(err)
	}
	patch, err := result.MergePatch()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(patch))
	// Output:
	// {"data":{"color":"blue"}}
}

func ExampleResult_Predicted() {
	result, err := diff.Compare(
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: blue}}`),
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {color: red, size: big}}`))
	if err != nil {
		log.Fatal(err)
	}
	predicted, err := result.Predicted()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predicted.Object["data"])
	// Output:
	// map[color:blue size:big]
}

func ExampleResult_BeforeAfter() {
	result, err := diff.Compare(
		fromYAML(`{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: admin, password: new}}`),
		fromYAML(`{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {user: YWRtaW4=, password: b2xk}}`))
	if err != nil {
		log.Fatal(err)
	}
	before, after := result.BeforeAfter()
	fmt.Println(before["data"])
	fmt.Println(after["data"])
	// Output:
	// map[password:*** (before) user:***]
	// map[password:*** (after) user:***]
}

func ExampleResult_NeedsReplace() {
	result, err := diff.Compare(
		fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None}}`),
		fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: 10.0.0.7}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.NeedsReplace())
	// Output:
	// true
}
