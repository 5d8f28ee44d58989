package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// document is a report with the totals that all formats share.
type document struct {
	status      diff.Status
	health      health.Status
	results     []*diff.Result
	renames     []diff.Rename
	warnings    []diff.Warning
	inputErrors []inputError
	counts      map[diff.Status]int
	explain     bool
}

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
		status:   r.Status,
		health:   cmp.Or(r.Health, health.None),
		results:  r.Results,
		renames:  r.Renames(),
		warnings: r.Warnings,
		counts:   map[diff.Status]int{},
		explain:  opts.Explain,
	}
	for _, result := range r.Results {
		doc.counts[result.Status]++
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
	return doc
}

// verdict is the total in words.
func (d *document) verdict() span {
	switch d.status {
	case diff.InSync:
		return span{display.Green, "In sync"}
	case diff.OutOfSync:
		return span{display.Notice, "Out of sync"}
	default:
		return span{display.Alarm, "Incomplete"}
	}
}

// tally counts the results, in words that suit two renders as well as a cluster.
func (d *document) tally() string {
	var parts []string
	for _, row := range []struct {
		status diff.Status
		label  string
	}{
		{diff.OutOfSync, "to change"}, {diff.Missing, "to create"}, {diff.Extraneous, "to delete"},
		{diff.Unknown, "unknown"}, {diff.InSync, "in sync"}, {diff.Excluded, "excluded"},
	} {
		if n := d.counts[row.status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, row.label))
		}
	}
	if differing := d.counts[diff.OutOfSync] + d.counts[diff.Missing] + d.counts[diff.Extraneous]; differing > 0 && d.status != diff.OutOfSync {
		return strings.Join(parts, ", ") + " (a policy keeps the differences out of the total)"
	}
	switch len(d.results) {
	case 0:
		return "no objects"
	case d.counts[diff.InSync]:
		return display.Count(len(d.results), "object")
	}
	return strings.Join(parts, ", ")
}

// cautions counts what a reviewer must not miss.
func (d *document) cautions() string {
	var replaced, restarted int
	for _, result := range d.results {
		if result.NeedsReplace() {
			replaced++
		}
		if restartsPods(result) {
			restarted++
		}
	}
	var parts []string
	add := func(n int, noun, rest string) {
		if n > 0 {
			parts = append(parts, display.Count(n, noun)+rest)
		}
	}
	add(len(d.inputErrors), "input error", "")
	add(d.counts[diff.Extraneous], "deletion", "")
	add(replaced, "object", " with an immutable change")
	add(restarted, "workload", " would restart")
	return strings.Join(parts, "; ")
}

// dismissed returns what an explanation lists for a result.
func (d *document) dismissed(result *diff.Result) []diff.Dismissal {
	if !d.explain {
		return nil
	}
	return result.Dismissed()
}

func restartsPods(result *diff.Result) bool {
	return slices.ContainsFunc(result.Changes, func(c diff.Change) bool { return c.RestartsPods })
}

// needsAttention reports whether a live object that is compared is anything but well.
func needsAttention(result *diff.Result) bool {
	if result.Status == diff.Unknown && result.Health.Status == health.Unknown {
		return false // its error says why
	}
	return result.Status != diff.Excluded && result.Health.Status != health.Missing &&
		health.Compare(result.Health.Status, health.Healthy) > 0
}

func errorText(result *diff.Result) string {
	if result.Err == nil {
		return ""
	}
	return result.Err.Error()
}

// cause is the error, less what the result's heading says.
func cause(result *diff.Result) string {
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
