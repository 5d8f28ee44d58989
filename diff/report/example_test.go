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

func ExampleWrite() {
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
