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
	var in jsonReport
	// The decoder's errors may quote values, which need not be masked.
	if json.Unmarshal([]byte(text), &in) != nil || in.Version == 0 || in.Status == "" {
		return nil, Options{}, errors.New("it is not a JSON report of a comparison")
	}
	if in.Version != jsonVersion {
		return nil, Options{}, fmt.Errorf("the report is of version %d, and this release reads %d", in.Version, jsonVersion)
	}
	report := &diff.Report{Status: in.Status, Health: in.Health, Warnings: readWarnings(in.Warnings)}
	opts := Options{Format: JSON, Tool: in.Tool}
	for i := range in.Results {
		report.Results = append(report.Results, in.Results[i].read())
		opts.Explain = opts.Explain || len(in.Results[i].Dismissed) > 0
	}
	for _, stored := range in.Errors {
		err := errors.New(stored.Message)
		if stored.Position.File != "" {
			err = &manifest.Error{Position: diff.Position(stored.Position), Err: err}
		}
		opts.InputErrors = append(opts.InputErrors, err)
	}
	for _, f := range in.Findings {
		opts.Findings = append(opts.Findings, Finding{f.Rule, f.Level, f.Message, diff.Key(f.Object), readPath(f.Path, f.Pointer), diff.Position(f.Position)})
	}
	return report, opts, nil
}

func (in *jsonResult) read() *diff.Result {
	stored := &diff.Stored{Recreates: in.Recreates, Causes: in.Causes, Unchecked: readWarnings(in.Unchecked), Positions: map[diff.Path]diff.Position{}}
	result := &diff.Result{
		Key: diff.Key(in.jsonKey), Status: in.Status, Mode: in.Mode, Deployer: in.Deployer, Health: in.Health, ResourceVersion: in.ResourceVersion,
		Position: diff.Position(in.Position), Changes: readChanges(in.Changes), Warnings: readWarnings(in.Warnings), Stored: stored,
	}
	result.HookEvents = in.HookEvents
	if in.Error != "" {
		result.Err = errors.New(in.Error)
	}
	if in.RenamedFrom != nil {
		stored.RenamedFrom, stored.RenameChanges = in.RenamedFrom.Name, readChanges(in.RenamedFrom.Changes)
	}
	for _, r := range in.Refusals {
		refusal := diff.Refusal{Path: readPath(r.Path, r.Pointer), Reason: r.Reason, Message: r.Message, Position: diff.Position(r.Position)}
		stored.Refusals = append(stored.Refusals, refusal)
	}
	for _, s := range in.Stalls {
		stored.Stalls = append(stored.Stalls, diff.Stall{Path: readPath(s.Path, s.Pointer), Reason: s.Reason, Message: s.Message, Position: diff.Position(s.Position)})
	}
	for _, key := range in.Contents {
		stored.Contents = append(stored.Contents, diff.Key(key))
	}
	for _, d := range in.Dismissed {
		stored.Dismissed = append(stored.Dismissed, diff.Dismissal{
			Path: readPath(d.Path, d.Pointer), Reason: d.Reason, Message: d.Message,
			Desired: d.Desired, Live: d.Live, Masked: d.Masked, Manager: d.Manager, Rule: d.Rule,
		})
	}
	for _, warnings := range [][]jsonWarning{in.Warnings, in.Unchecked} {
		for _, w := range warnings {
			stored.Positions[readPath(w.Path, w.Pointer)] = diff.Position(w.Position)
		}
	}
	return result
}

func readChanges(stored []jsonChange) (changes []diff.Change) {
	value := func(v *any) any {
		if v == nil {
			return nil
		}
		return *v
	}
	for _, c := range stored {
		changes = append(changes, diff.Change{
			Op: c.Op, Path: readPath(c.Path, c.Pointer), From: value(c.From), To: value(c.To), Masked: c.Masked,
			Immutable: c.Immutable, RestartsPods: c.RestartsPods, Manager: c.Manager, Position: diff.Position(c.Position),
		})
	}
	return changes
}

func readWarnings(stored []jsonWarning) (warnings []diff.Warning) {
	for _, w := range stored {
		warnings = append(warnings, diff.Warning{Code: w.Code, Path: readPath(w.Path, w.Pointer), Message: w.Message})
	}
	return warnings
}

func readPath(dotted, pointer string) diff.Path { return diff.Path(paths.NewPrinted(dotted, pointer)) }
