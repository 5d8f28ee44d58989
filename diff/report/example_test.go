package report_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

func Example() {
	read := func(level string) *manifest.Set {
		text := "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: " + level + "}}"
		set, err := manifest.Read("settings.yaml", strings.NewReader(text), manifest.Options{})
		if err != nil {
			log.Fatal(err)
		}
		return set
	}
	before, after := read("info"), read("debug")
	differ, err := diff.New(diff.Options{Mode: diff.Manifests, Locate: after.Locate})
	if err != nil {
		log.Fatal(err)
	}
	result := differ.CompareAll(after.Objects, diff.View{Objects: before.Objects})
	if err := report.Write(os.Stdout, result, report.Options{Format: report.Text}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Out of sync: 1 to change.
	//
	// ~ ConfigMap settings would change  (settings.yaml:1)
	//   ~ .data.level: "info" -> "debug"
}

func ExampleFormats() {
	fmt.Println(report.Formats())
	// Output: [text unified json markdown github sarif junit summary]
}

func ExampleFinding() {
	path, err := diff.ParsePath(".spec.replicas")
	if err != nil {
		log.Fatal(err)
	}
	finding := report.Finding{
		Rule: "one-replica", Level: report.LevelWarning, Message: "one replica cannot survive a drain",
		Object: diff.Key{Group: "apps", Kind: "Deployment", Name: "web"}, Path: path, Position: diff.Position{File: "web.yaml", Line: 7},
	}
	opts := report.Options{Format: report.GitHub, Tool: "shoplint", Findings: []report.Finding{finding}}
	if err := report.Write(os.Stdout, &diff.Report{}, opts); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ::warning file=web.yaml,line=7,title=shoplint one-replica::Deployment.apps web .spec.replicas: one replica cannot survive a drain
	// Findings of shoplint: 1 warning.
}

func ExampleRead() {
	const stored = `{"version": 1, "status": "OutOfSync", "health": "None", "results": [
		{"group": "apps", "kind": "Deployment", "name": "web", "status": "OutOfSync", "health": {"status": "None"},
		 "changes": [{"op": "replace", "path": ".spec.replicas", "pointer": "/spec/replicas", "from": 5, "to": 3}]}]}`
	result, opts, err := report.Read(strings.NewReader(stored))
	if err != nil {
		log.Fatal(err)
	}
	opts.Format = report.Summary
	if err := report.Write(os.Stdout, result, opts); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Out of sync: 1 to change.
	// ~ Deployment.apps web would change: .spec.replicas: 5 -> 3
}
