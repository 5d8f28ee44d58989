package admission_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
	"github.com/livediff/livediff/diff/manifest"
)

func Example() {
	set, err := manifest.Read("shop.yaml", strings.NewReader(`
---
{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {hostPID: true, containers: [{name: app, image: "web:1"}]}}
`), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	differ, err := diff.New(diff.Options{Admission: admission.New()})
	if err != nil {
		log.Fatal(err)
	}
	for _, result := range differ.Validate(set.Objects).Results {
		for _, refusal := range result.Refusals() {
			fmt.Println(result.Key, refusal.Reason, refusal.Path)
		}
	}
	// Output: Pod shop/web pod-security .spec.hostPID
}
