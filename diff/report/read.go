package report

import (
	"errors"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	input "github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree/paths"
)

// maxReportBytes is the limit for a stream of manifests too.
const maxReportBytes = 1 << 30

// Read reads a report that was written as JSON, by this release or an earlier
// one. The Options hold the rest of what was written: input errors, findings and
// the tool. With them, [Write] gives the same JSON again, or another format.
//
// JSON does not hold the objects, so a result has no patch or prediction, and
// formats show no new object's content. Unified only names the changes.
func Read(r io.Reader) (*diff.Report, Options, error) {
	text, err := input.ReadText(r, 0, maxReportBytes)
	if err != nil {
		return nil, Options{}, fmt.Errorf("reading the report: %w", err)
	}
	var in jsonReport[[]diff.Result]
	// The decoder's errors may quote values, which need not be masked.
	if json.Unmarshal([]byte(text), &in) != nil || in.Version == 0 || in.Status == "" {
		return nil, Options{}, errors.New("it is not a JSON report of a comparison")
	}
	if in.Version != jsonVersion {
		return nil, Options{}, fmt.Errorf("the report is of version %d, and this release reads %d", in.Version, jsonVersion)
	}
	report := &diff.Report{Status: in.Status, Health: in.Health}
	opts := Options{Format: JSON, Tool: in.Tool}
	for i := range in.Results {
		report.Results = append(report.Results, &in.Results[i])
		opts.Explain = opts.Explain || len(in.Results[i].Dismissed()) > 0
	}
	for _, w := range in.Warnings {
		report.Warnings = append(report.Warnings, diff.Warning{Code: w.Code, Path: readPath(w.Path, w.Pointer), Message: w.Message})
	}
	for _, stored := range in.Errors {
		err := errors.New(stored.Message)
		if stored.Position.File != "" {
			err = &manifest.Error{Position: stored.Position, Err: err}
		}
		opts.InputErrors = append(opts.InputErrors, err)
	}
	for _, f := range in.Findings {
		opts.Findings = append(opts.Findings, Finding{f.Rule, f.Level, f.Message, f.Object, readPath(f.Path, f.Pointer), f.Position})
	}
	return report, opts, nil
}

func readPath(dotted, pointer string) diff.Path { return diff.Path(paths.NewPrinted(dotted, pointer)) }
