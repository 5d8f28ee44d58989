// Command linter shows a CI check with rules of its own, which are in rules.go. It
// reads the manifests before and after a change, and writes SARIF.
//
//	go run ./examples/linter examples/linter/testdata/old.yaml examples/linter/testdata/new.yaml
package main

import (
	"errors"
	"io"
	"log"
	"os"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: linter OLD NEW")
	}
	findings, err := lint(os.Args[1], os.Args[2])
	if err == nil {
		err = write(os.Stdout, findings)
	}
	if err != nil {
		log.Fatal(err)
	}
	if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Level == report.LevelError }) {
		os.Exit(1)
	}
}

func lint(oldPath, newPath string) ([]report.Finding, error) {
	before, beforeErr := manifest.Load(manifest.Options{AllowEmpty: true}, oldPath)
	after, afterErr := manifest.Load(manifest.Options{}, newPath)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return nil, err
	}
	// Locate is what gives results their files and lines.
	differ, err := diff.New(diff.Options{Mode: diff.Manifests, Locate: after.Locate})
	if err != nil {
		return nil, err
	}
	var findings []report.Finding
	for _, result := range differ.CompareAll(after.Objects, diff.View{Objects: before.Objects}).Results {
		if result.Err != nil {
			return nil, result.Err
		}
		findings = append(findings, imagesThatBecomeLatest(result)...)
	}
	for _, obj := range after.Objects {
		found, err := fieldsSetToTheirDefault(obj, after)
		if err != nil {
			return nil, err
		}
		findings = append(findings, found...)
	}
	return findings, nil
}

// write passes an empty report, so that only the findings are listed, not the changes.
func write(w io.Writer, findings []report.Finding) error {
	return report.Write(w, &diff.Report{}, report.Options{Format: report.SARIF, Tool: "shop-lint", Findings: findings})
}
