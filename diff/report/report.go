// Package report writes a [diff.Report] for people and for programs: as text,
// a summary, a unified diff, JSON, Markdown, GitHub annotations, SARIF or JUnit.
//
//	result := differ.CompareAll(after.Objects, diff.View{Objects: before.Objects})
//	if err := report.Write(os.Stdout, result, report.Options{Format: report.Text}); err != nil {
//		log.Fatal(err)
//	}
//
// [Write] writes one, and [Read] reads stored JSON back. The formats for people put
// first what can hurt most, and show once what many objects share. A linter adds
// its own [Finding]s.
//
// It changes no verdict, and prints only what diff has masked. Text from an object
// stays text in every format: it cannot send a terminal escape, leave a Markdown
// fence or table, form a link, or give a command to a CI runner.
package report

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// Format is a way to write a report. docs/reports.md describes each.
type Format string

// The formats.
const (
	Text     Format = "text"     // counts, then the changes, most severe first; long values are folded
	Unified  Format = "unified"  // a diff of each object's YAML; nothing is folded
	JSON     Format = "json"     // everything, in a versioned form
	Markdown Format = "markdown" // capped to fit a pull request comment
	GitHub   Format = "github"   // annotations, as GitHub Actions workflow commands
	SARIF    Format = "sarif"    // SARIF 2.1.0
	JUnit    Format = "junit"    // one test case for each object
	Summary  Format = "summary"  // one line for each object
)

// Formats returns every format.
func Formats() []Format {
	return []Format{Text, Unified, JSON, Markdown, GitHub, SARIF, JUnit, Summary}
}

// Wording says what question a report answers. JSON is the same for all.
type Wording string

// The wordings.
const (
	Prediction Wording = ""           // what an apply would do
	History    Wording = "history"    // what happened between two dumps of a cluster
	Validation Wording = "validation" // which manifests would be refused, as from [diff.Differ.Validate]
)

// Options adjusts [Write]. The zero value gives plain text.
type Options struct {
	Format  Format
	Wording Wording
	// Color adds a terminal's colours to Text, Summary and Unified.
	Color bool
	// Explain also lists each difference that does not count, and why.
	Explain bool
	// InputErrors tells of input that could not be read, such as the errors of
	// manifest.Load. A report that has any never says that all is in sync.
	InputErrors []error
	// Findings are the caller's own, which every format adds to the report's. To
	// write them alone, give Write an empty report.
	Findings []Finding
	// Tool names who reports, in place of "livediff".
	Tool string
}

// Write writes r to w. The same report always gives the same bytes.
func Write(w io.Writer, r *diff.Report, opts Options) error {
	if r == nil || slices.Contains(r.Results, nil) {
		return errors.New("the report, or a result in it, is nil")
	}
	if err := opts.validate(); err != nil {
		return err
	}
	whole := *r
	whole.Health = cmp.Or(r.Health, health.None)
	if r.Status == "" && len(r.Results) == 0 {
		whole.Status = diff.InSync
	}
	if (whole.Status == diff.InSync || whole.Status == diff.Valid) && len(display.Errors(opts.InputErrors...)) > 0 {
		whole.Status = diff.Unknown
	}
	if opts.Format == JSON {
		return writeJSON(w, &whole, opts)
	}
	if slices.ContainsFunc(r.Results, isValidated) {
		opts.Wording = Validation
	}
	// A bufio.Writer keeps its first error, so the formats need not check each write.
	out := bufio.NewWriter(w)
	p, doc := printer{out, opts.Color}, outline.New(&whole, opts.forOutline())
	var err error
	switch opts.Format {
	case Summary:
		writeSummary(p, doc)
	case Unified:
		writeUnified(p, doc)
	case Markdown:
		writeMarkdown(printer{w: out}, doc)
	case GitHub:
		writeGitHub(printer{w: out}, doc)
	case SARIF:
		err = writeSARIF(out, doc)
	case JUnit:
		err = writeJUnit(out, doc)
	default:
		writeText(p, doc)
	}
	return cmp.Or(err, out.Flush())
}

func isValidated(r *diff.Result) bool {
	return r.Status == diff.Valid || r.Status == diff.Refused || r.Status == diff.Stalled
}

func (o Options) forOutline() outline.Options {
	out := outline.Options{
		History: o.Wording == History, Validation: o.Wording == Validation, Explain: o.Explain,
		InputErrors: inputErrors(o.InputErrors), Tool: cmp.Or(o.Tool, outline.OwnName), Width: layout.MaxInlineWidth,
	}
	if o.Format == Markdown {
		out.Width = layout.MaxCommentWidth
	}
	for _, f := range o.Findings {
		out.Findings = append(out.Findings, outline.Finding{
			Rule: f.Rule, Level: outline.Level(f.Level), Message: f.Message, Object: f.Object, Path: f.Path, Position: f.Position,
		})
	}
	return out
}

func inputErrors(errs []error) (located []outline.InputError) {
	for _, err := range display.Errors(errs...) {
		if in, ok := errors.AsType[*manifest.Error](err); ok {
			located = append(located, outline.InputError{Position: in.Position, Message: in.Err.Error()})
		} else {
			located = append(located, outline.InputError{Message: err.Error()})
		}
	}
	return located
}

func (o Options) validate() error {
	if o.Format != "" && !slices.Contains(Formats(), o.Format) {
		return fmt.Errorf("unknown format %q: use one of %v", string(o.Format), Formats())
	}
	if o.Wording != Prediction && o.Wording != History && o.Wording != Validation {
		return fmt.Errorf("unknown wording %q: use Prediction, History or Validation", string(o.Wording))
	}
	for i, finding := range o.Findings {
		if finding.Rule == "" || !slices.Contains(outline.Levels, outline.Level(finding.Level)) {
			return fmt.Errorf("finding %d needs a rule, and one of the levels %v", i, outline.Levels)
		}
	}
	return nil
}
