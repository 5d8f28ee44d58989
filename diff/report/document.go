package report

import (
	"cmp"
	"errors"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// document is a report with what all formats share.
type document struct {
	status      diff.Status
	health      health.Status
	results     []*diff.Result
	renames     []diff.Rename
	warnings    []diff.Warning
	inputErrors []inputError
	findings    []Finding
	tool        string
	wording     Wording
	explain     bool

	// These are for people, so JSON does without them.
	entries       []*entry
	embeddedLimit int
	width         int // up to which values stand beside their path
	// common counts the objects that have each warning about a whole object.
	common map[diff.Warning]int
}

const ownName = "livediff"

type inputError struct {
	position diff.Position
	message  string
}

func (e inputError) String() string {
	if e.position.File == "" {
		return e.message
	}
	return e.position.String() + ": " + e.message
}

func newDocument(r *diff.Report, opts Options) *document {
	doc := &document{
		status: r.Status, health: cmp.Or(r.Health, health.None), results: r.Results, renames: r.Renames(), warnings: r.Warnings,
		findings: opts.Findings, tool: cmp.Or(opts.Tool, ownName), wording: opts.Wording, explain: opts.Explain,
	}
	if r.Status == "" && len(r.Results) == 0 {
		doc.status = diff.InSync
	}
	for _, err := range display.Errors(opts.InputErrors...) {
		if located := new(manifest.Error); errors.As(err, &located) {
			doc.inputErrors = append(doc.inputErrors, inputError{located.Position, located.Err.Error()})
		} else {
			doc.inputErrors = append(doc.inputErrors, inputError{message: err.Error()})
		}
	}
	if len(doc.inputErrors) > 0 && doc.status == diff.InSync {
		doc.status = diff.Unknown
	}
	if doc.width = maxInlineWidth; opts.Format == Markdown {
		doc.width = maxCommentWidth
	}
	if opts.Format != JSON {
		doc.common = doc.countWarnings()
		doc.entries = doc.newEntries()
		doc.embeddedLimit = embeddedLimit(doc.entries)
	}
	return doc
}

// refusals returns none between two dumps, since nothing is applied.
func (d *document) refusals(result *diff.Result) []diff.Refusal {
	if d.wording == History {
		return nil
	}
	return result.Refusals()
}

// dismissed returns what an explanation lists for a result.
func (d *document) dismissed(result *diff.Result) []diff.Dismissal {
	if !d.explain {
		return nil
	}
	return result.Dismissed()
}

func errorText(result *diff.Result) string {
	if result.Err == nil {
		return ""
	}
	return result.Err.Error()
}

// errorWithin is the error, less what the result's heading says.
func errorWithin(result *diff.Result) string {
	text := errorText(result)
	if isFile(result.Position) {
		text = strings.TrimPrefix(text, result.Position.String()+": ")
	}
	return strings.TrimPrefix(text, result.Key.String()+": ")
}

// isFile reports whether a position is in a file that a reader could open,
// which standard input and a shell's <(...) are not.
func isFile(p diff.Position) bool {
	return p.File != "" && p.File != "<stdin>" && p.File != "/dev/stdin" &&
		!strings.HasPrefix(p.File, "/dev/fd/") && !strings.HasPrefix(p.File, "/proc/self/fd/")
}
