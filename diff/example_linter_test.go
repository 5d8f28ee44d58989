package diff_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
)

func ExamplePath_Steps() {
	path, err := diff.ParsePath(`.spec.ports[port=53,protocol="UDP"].name`)
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range path.Steps() {
		if step.IsItem {
			fmt.Println("the item with", step.Keys)
		} else {
			fmt.Println(step.Field)
		}
	}
	// Output:
	// spec
	// ports
	// the item with map[port:53 protocol:UDP]
	// name
}

func ExampleParsePath() {
	path, err := diff.ParsePath("/metadata/labels/app.kubernetes.io~1name")
	fmt.Println(path, err)
	// Output: .metadata.labels["app.kubernetes.io/name"] <nil>
}

func ExamplePath_Match() {
	path, err := diff.ParsePath(`.spec.template.spec.containers[name="app"].image`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(path.Match("..containers[*].image"))
	fmt.Println(path.Match(".spec.template"))
	fmt.Println(path.Match("..containers[name=proxy]"))
	// Output:
	// true <nil>
	// true <nil>
	// false <nil>
}

func ExampleChange_Leaves() {
	result, err := diff.Compare(
		fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}, {port: 443}]}}`),
		fromYAML(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 80}]}}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, leaf := range result.Changes[0].Leaves() {
		fmt.Println(leaf.Op, leaf.Path, leaf.To)
	}
	// Output:
	// add .spec.ports[port=443,protocol="TCP"].port 443
	// add .spec.ports[port=443,protocol="TCP"].protocol TCP
	// add .spec.ports[port=443,protocol="TCP"].targetPort 443
}

func ExampleChange_Managers() {
	change := diff.Change{Manager: "helm, kubectl-edit"}
	fmt.Printf("%q\n", change.Managers())
	// Output: ["helm" "kubectl-edit"]
}

func ExampleResult_Locate() {
	desired, err := manifest.Read("web.yaml", strings.NewReader(desiredWeb), manifest.Options{})
	if err != nil {
		log.Fatal(err)
	}
	differ, err := diff.New(diff.Options{Locate: desired.Locate})
	if err != nil {
		log.Fatal(err)
	}
	result, err := differ.Compare(desired.Objects[0], fromYAML(liveWeb))
	if err != nil {
		log.Fatal(err)
	}
	for _, dismissal := range result.Dismissed() {
		if dismissal.Reason == diff.ReasonSpelling {
			fmt.Println(result.Locate(dismissal.Path), dismissal.Path)
		}
	}
	// Output: web.yaml:10 .spec.template.spec.containers[name="app"].resources.limits.cpu
}
