package diff_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
)

func ExampleReport_Renames() {
	generated := func(name, level string) []*unstructured.Unstructured {
		return []*unstructured.Unstructured{{Object: map[string]any{
			"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}, "data": map[string]any{"level": level},
		}}}
	}
	differ, err := diff.New(diff.Options{Mode: diff.Manifests})
	if err != nil {
		log.Fatal(err)
	}
	report := differ.CompareAll(generated("web-88gtcf87d8", "debug"), diff.View{Objects: generated("web-59mhf52692", "info")})
	for _, rename := range report.Renames() {
		fmt.Println(rename.From.Key.Name, "becomes", rename.To.Key.Name)
		for _, change := range rename.Changes {
			fmt.Println(change.Path, change.From, change.To)
		}
	}
	// Output:
	// web-59mhf52692 becomes web-88gtcf87d8
	// .data.level info debug
}
