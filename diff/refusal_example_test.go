package diff_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
)

func ExampleResult_Refusals() {
	settings := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "settings"},
		"data": map[string]any{"port": 8080}, "imutable": true,
	}}
	result, err := diff.Compare(settings, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, refusal := range result.Refusals() {
		fmt.Printf("%s: %s\n", refusal.Path, refusal.Message)
	}
	// Output:
	// .data.port: expected a string, found a number: put it in quotes
	// .imutable: unknown field: did you mean immutable?
}
