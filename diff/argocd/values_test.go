package argocd_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
	"github.com/livediff/livediff/diff/manifest"
)

func ExampleNew() {
	settings, err := argocd.New(argocd.Values{
		Data:              map[string]string{"resource.customizations.ignoreDifferences.all": "jsonPointers: [/spec/paused]"},
		Application:       "shop",
		IgnoreDifferences: []argocd.IgnoreDifference{{Group: "apps", Kind: "Deployment", JQPathExpressions: []string{".spec.replicas"}}},
		SyncOptions:       []string{"ServerSideApply=true"},
	})
	if err != nil {
		log.Fatal(err)
	}
	differ, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		log.Fatal(err)
	}
	files, err := manifest.Read("all.yaml", strings.NewReader(`
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, paused: true}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 5}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: old, labels: {app.kubernetes.io/instance: shop}}}
`), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	results := differ.CompareAll(files.Objects[:1], diff.View{Objects: files.Objects[1:]}).Results
	fmt.Println(results[0].Key, results[0].Status)
	fmt.Println(results[1].Key, results[1].Status, results[1].Mode, settings.Unused)
	// Output:
	// ConfigMap old Extraneous
	// Deployment.apps web InSync ServerSide []
}
