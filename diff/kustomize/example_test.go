package kustomize_test

import (
	"fmt"
	"log"

	"github.com/livediff/livediff/diff/kustomize"
	"github.com/livediff/livediff/diff/manifest"
)

func Example() {
	set, err := manifest.Load(manifest.Options{Kustomize: kustomize.Build}, "testdata/overlay")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(set.Objects[0].GetKind(), set.Objects[0].GetName())
	// Output: ConfigMap prod-settings
}
