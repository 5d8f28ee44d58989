// Package layout turns values into lines of bounded length: inline, as YAML, or
// as a line diff. It knows nothing of Kubernetes.
package layout

import (
	"strings"

	"github.com/livediff/livediff/internal/display"
)

// Mark says what a line is about.
type Mark string

// The marks.
const (
	Unmarked Mark = " "
	Added    Mark = "+"
	Removed  Mark = "-"
	Changed  Mark = "~"
	Warned   Mark = "!"
	Failed   Mark = "?"
	Same     Mark = "="
	Refused  Mark = "x"
	Stalled  Mark = "s"
	Header   Mark = "@" // of a hunk
)

// Style returns the colour that goes with a mark.
func (m Mark) Style() display.Style {
	switch m {
	case Added:
		return display.Green
	case Removed, Failed, Refused, Stalled:
		return display.Red
	case Changed, Warned:
		return display.Yellow
	case Header:
		return display.Cyan
	default:
		return display.Plain
	}
}

// Line is one line of an object's details, which several formats lay out.
type Line struct {
	Depth int
	Mark  Mark
	Spans []display.Span
}

// NewLine returns a line that is not indented.
func NewLine(m Mark, spans ...display.Span) Line { return Line{0, m, spans} }

// Faint returns a quiet line with no mark.
func Faint(text string) Line { return NewLine(Unmarked, display.Faint.Span(text)) }

// Under returns head, and below it the lines one level deeper.
func Under(head Line, lines []Line) []Line {
	all := append(make([]Line, 0, 1+len(lines)), head)
	for _, l := range lines {
		all = append(all, Line{l.Depth + 1, l.Mark, l.Spans})
	}
	return all
}

// Indent returns the spaces for the line's depth.
func (l Line) Indent() string { return strings.Repeat("  ", l.Depth) }

// Render returns the line with its mark beside its text.
func (l Line) Render(color bool) string {
	return l.Indent() + l.Mark.Style().Paint(string(l.Mark), color) + " " + display.Paint(l.Spans, color)
}

// Plain returns lines as text with no colour.
func Plain(lines []Line) string {
	rendered := make([]string, len(lines))
	for i, l := range lines {
		rendered[i] = l.Render(false)
	}
	return strings.Join(rendered, "\n")
}
