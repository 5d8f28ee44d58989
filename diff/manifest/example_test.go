package manifest_test

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/diff/manifest"
)

func Example() {
	set, err := manifest.Load(manifest.Options{}, "testdata/app")
	if err != nil {
		fmt.Println(err)
	}
	for _, obj := range set.Objects {
		fmt.Println(obj.GetKind(), obj.GetName())
	}
	for _, note := range set.Notes {
		fmt.Println(note.Message)
	}
	// Output:
	// Service web
	// skipped: the values of a Helm chart
}

// A bad document is an error, and the others are still read.
func ExampleRead() {
	const text = `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
`
	set, err := manifest.Read("app.yaml", strings.NewReader(text), manifest.Options{})
	fmt.Println(err)
	fmt.Println(set.Objects[0].GetName())
	// Output:
	// app.yaml:4: an unrendered template ("{{ }}"): render it first, for example with helm template
	// shop
}

func ExampleSet_Locate() {
	const text = `apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ports:
  - port: 80
`
	set, err := manifest.Read("web.yaml", strings.NewReader(text), manifest.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(set.Locate(set.Objects[0], "/spec/ports/0/port"))
	fmt.Println(set.Locate(set.Objects[0], "/spec/type")) // absent, so its parent
	// Output:
	// web.yaml:7
	// web.yaml:5
}
