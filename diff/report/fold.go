package report

import (
	"strings"

	"github.com/livediff/livediff/internal/display"
)

const (
	maxRunLines    = 20 // added or removed in a row
	maxChangeLines = 80
	textContext    = 2
)

// foldedDiff returns a line diff of bounded size, which says what it leaves out.
func foldedDiff(before, after []string, depth int) []line {
	var lines []line
	omitted := 0
	runs := splitRuns(hunks(before, after, textContext))
	for i, run := range runs {
		switch m := run[0].mark; {
		case len(lines) >= maxChangeLines && (m == added || m == removed):
			omitted += len(run)
		case len(lines) >= maxChangeLines:
		case m != header:
			lines = append(lines, runLines(run, counterpart(runs, i), depth)...)
		case i > 0 || min(len(before), len(after)) > maxRunLines: // a short text needs no line numbers
			lines = append(lines, newLine(depth, unmarked, m.style(), run[0].text))
		}
	}
	if omitted > 0 {
		lines = append(lines, foldLine(depth, display.Count(omitted, "more changed line")))
	}
	return lines
}

// splitRuns cuts edits where their mark changes.
func splitRuns(edits []edit) [][]edit {
	var runs [][]edit
	start := 0
	for i := 1; i <= len(edits); i++ {
		if i == len(edits) || edits[i].mark != edits[start].mark {
			runs, start = append(runs, edits[start:i]), i
		}
	}
	return runs
}

// counterpart returns the run that replaces, or is replaced by, runs[i].
func counterpart(runs [][]edit, i int) []edit {
	switch m := runs[i][0].mark; {
	case m == removed && i+1 < len(runs) && runs[i+1][0].mark == added:
		return runs[i+1]
	case m == added && i > 0 && runs[i-1][0].mark == removed:
		return runs[i-1]
	}
	return nil
}

func runLines(run, other []edit, depth int) []line {
	shown := run
	if len(run) > maxRunLines {
		shown = run[:maxRunLines/2]
	}
	var lines []line
	for i, e := range shown {
		text := clip(e.text)
		if i < len(other) {
			text = whereItDiffers(e.text, other[i].text)
		}
		if e.mark != unmarked {
			text = withVisibleEnd(text)
		}
		lines = append(lines, newLine(depth, e.mark, e.mark.style(), text))
	}
	if len(shown) < len(run) {
		lines = append(lines, foldLine(depth, display.Count(len(run)-len(shown), "more line")))
	}
	return lines
}

var visibleSpace = strings.NewReplacer(" ", "·", "\t", `\t`)

// withVisibleEnd shows the spaces and tabs that end a line.
func withVisibleEnd(text string) string {
	body := strings.TrimRight(text, " \t")
	return body + visibleSpace.Replace(text[len(body):])
}

// foldLine says what is left out.
func foldLine(depth int, omitted string) line {
	return newLine(depth, unmarked, display.Faint, "... "+omitted+" (the unified format has all)")
}
