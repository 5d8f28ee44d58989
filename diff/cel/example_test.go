package cel_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/cel"
	"github.com/livediff/livediff/diff/manifest"
)

const gears = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gears.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Gear, plural: gears}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          teeth: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0, message: must be even}]}
---
{apiVersion: example.com/v1, kind: Gear, metadata: {name: small}, teeth: 7}
`

func Example() {
	set, err := manifest.Read("gears.yaml", strings.NewReader(gears), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	differ, err := diff.New(diff.Options{KubeVersion: "1.34", CEL: cel.New(), Locate: set.Locate})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range differ.Validate(set.Objects).Results {
		for _, refusal := range result.Refusals() {
			fmt.Printf("%s: %s: %s: %s\n", refusal.Position, result.Key, refusal.Path, refusal.Message)
		}
	}
	// Output: gears.yaml:19: Gear.example.com small: .teeth: must be even
}
