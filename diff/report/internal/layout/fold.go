package layout

import (
	"strings"

	"github.com/livediff/livediff/internal/display"
)

// The most lines of a diff that are shown.
const (
	MaxRunLines    = 20 // added or removed in a row
	MaxChangeLines = 80
	textContext    = 2
)

// FoldedDiff returns a line diff of bounded size, which says what it leaves out.
func FoldedDiff(before, after []string) []Line {
	var lines []Line
	omitted := 0
	runs := SplitRuns(Hunks(before, after, textContext))
	for i, run := range runs {
		switch m := run[0].Mark; {
		case len(lines) >= MaxChangeLines && (m == Added || m == Removed):
			omitted += len(run)
		case len(lines) >= MaxChangeLines:
		case m != Header:
			lines = append(lines, runLines(run, Counterpart(runs, i))...)
		case i > 0 || min(len(before), len(after)) > MaxRunLines: // a short text needs no line numbers
			lines = append(lines, NewLine(Unmarked, m.Style().Span(run[0].Text)))
		}
	}
	if omitted > 0 {
		lines = append(lines, Omitted(display.Count(omitted, "more changed line")))
	}
	return lines
}

// SplitRuns cuts edits where their mark changes.
func SplitRuns(edits []Edit) [][]Edit {
	var runs [][]Edit
	start := 0
	for i := 1; i <= len(edits); i++ {
		if i == len(edits) || edits[i].Mark != edits[start].Mark {
			runs, start = append(runs, edits[start:i]), i
		}
	}
	return runs
}

// Counterpart returns the run that replaces, or is replaced by, runs[i].
func Counterpart(runs [][]Edit, i int) []Edit {
	switch m := runs[i][0].Mark; {
	case m == Removed && i+1 < len(runs) && runs[i+1][0].Mark == Added:
		return runs[i+1]
	case m == Added && i > 0 && runs[i-1][0].Mark == Removed:
		return runs[i-1]
	}
	return nil
}

func runLines(run, other []Edit) []Line {
	shown := run
	if len(run) > MaxRunLines {
		shown = run[:MaxRunLines/2]
	}
	var lines []Line
	for i, e := range shown {
		text := Clip(e.Text)
		if i < len(other) {
			text = whereItDiffers(e.Text, other[i].Text)
		}
		if e.Mark != Unmarked {
			text = WithVisibleEnd(text)
		}
		lines = append(lines, NewLine(e.Mark, e.Mark.Style().Span(text)))
	}
	if len(shown) < len(run) {
		lines = append(lines, Omitted(display.Count(len(run)-len(shown), "more line")))
	}
	return lines
}

var visibleSpace = strings.NewReplacer(" ", "·", "\t", `\t`)

// WithVisibleEnd shows the spaces and tabs that end a line.
func WithVisibleEnd(text string) string {
	body := strings.TrimRight(text, " \t")
	return body + visibleSpace.Replace(text[len(body):])
}

// Omitted says what is left out.
func Omitted(omitted string) Line {
	return Faint("... " + omitted + " (the unified format has all)")
}
