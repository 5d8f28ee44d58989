// Package outline decides what a report says to people, and in which order: it
// ranks objects and changes by severity, shows once what many objects share, and
// folds what is long. The formats only print an [Outline].
package outline

import (
	"strings"

	"github.com/livediff/livediff/diff"
)

// Options are the parts of report.Options that decide what is said.
type Options struct {
	// History and Validation are the wordings other than a prediction.
	History, Validation bool
	Explain             bool
	InputErrors         []InputError
	Findings            []Finding
	Tool                string
	// Width is the width up to which values stand beside their path.
	Width int
}

// OwnName is the Tool of a report that is livediff's own.
const OwnName = "livediff"

// InputError tells of input that could not be read.
type InputError struct {
	Message  string        `json:"message"`
	Position diff.Position `json:"position,omitzero"`
}

func (e InputError) String() string {
	if e.Position.File == "" {
		return e.Message
	}
	return e.Position.String() + ": " + e.Message
}

// Outline is a report, ranked and folded.
type Outline struct {
	Options
	*diff.Report

	entries       []*entry
	embeddedLimit int
	// common counts the objects that have each warning about a whole object.
	common map[diff.Warning]int
}

// New returns the outline of a report.
func New(r *diff.Report, opts Options) *Outline {
	d := &Outline{Options: opts, Report: r}
	d.common = d.countWarnings()
	d.entries = d.newEntries()
	d.embeddedLimit = embeddedLimit(d.entries)
	return d
}

// errorWithin is the error, less what the result's heading says.
func errorWithin(result *diff.Result) string {
	text := result.Err.Error()
	if IsFile(result.Position) {
		text = strings.TrimPrefix(text, result.Position.String()+": ")
	}
	return strings.TrimPrefix(text, result.Key.String()+": ")
}

// IsFile reports whether a position is in a file that a reader could open,
// which standard input and a shell's <(...) are not.
func IsFile(p diff.Position) bool {
	return p.File != "" && p.File != "<stdin>" && p.File != "/dev/stdin" &&
		!strings.HasPrefix(p.File, "/dev/fd/") && !strings.HasPrefix(p.File, "/proc/self/fd/")
}
