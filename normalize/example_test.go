package normalize_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/normalize"
)

func fromYAML(text string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), obj); err != nil {
		log.Fatal(err)
	}
	return obj
}

func Example() {
	written := fromYAML(`
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, labels: {}, resourceVersion: "7"}
spec: {hard: {cpu: 0.5, memory: 1024Mi}}
status: {used: {cpu: "0"}}`)
	quota, err := normalize.Object(written, normalize.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(quota.Object)
	// Output:
	// map[apiVersion:v1 kind:ResourceQuota metadata:map[name:team] spec:map[hard:map[cpu:500m memory:1Gi]]]
}

func ExampleRule() {
	settings, err := normalize.Object(
		fromYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {built: today, color: red, token: abc}}`),
		normalize.Options{Rules: []normalize.Rule{{
			Match:  normalize.Selector{Kinds: []string{"ConfigMap"}, Names: []string{"set*"}},
			Ignore: []string{".data.built"},
			Mask:   []string{".data.token"},
		}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Object["data"])
	// Output:
	// map[color:red token:***]
}

func ExampleLastApplied() {
	applied, err := normalize.LastApplied(fromYAML(`
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"v1","kind":"ConfigMap","data":{"color":"red"}}'
data: {color: blue}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(applied.Object["data"])
	// Output:
	// map[color:red]
}

func ExampleRecommended() {
	for _, rule := range normalize.Recommended() {
		fmt.Println(rule.Name)
	}
	// Output:
	// set-order
	// aggregated-rules
	// injected-ca-bundle
	// quantity-spelling
}

func ExampleObject_secret() {
	secret := fromYAML(`{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {login: one}}`)
	for _, options := range []normalize.Options{{}, {ShowSecrets: true}, {MaskSecrets: true}} {
		if canonical, err := normalize.Object(secret, options); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(canonical.Object["data"])
		}
	}
	// Output:
	// Secret db: it holds secret values: set Options.ShowSecrets to keep them, or Options.MaskSecrets to mask them
	// map[login:b25l]
	// map[login:***]
}
