package argocd_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
	"github.com/livediff/livediff/diff/manifest"
)

func ExampleLoad() {
	files, err := manifest.Read("argocd-cm.yaml", strings.NewReader(`
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm}
data:
  resource.customizations.health.example.com_Widget: return {status = "Healthy"}
`), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	settings, err := argocd.Load(files.Objects...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(settings.Unused[0])
	// Output: argocd-cm resource.customizations.health.example.com_Widget: Lua is not run; livediff's own health rules decide
}

func Example() {
	files, err := manifest.Read("all.yaml", strings.NewReader(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  ignoreDifferences:
  - {group: apps, kind: Deployment, jsonPointers: [/spec/replicas]}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}
`), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	application, desired, live := files.Objects[0], files.Objects[1], files.Objects[2]

	settings, err := argocd.Load(application)
	if err != nil {
		log.Fatal(err)
	}
	differ, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	result, err := differ.Compare(desired, live)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status)
	// Output: InSync
}
