package report

import (
	"bufio"
	"strings"

	"github.com/livediff/livediff/internal/display"
)

// span is text in one style. It is made safe when it is painted.
type span struct {
	style display.Style
	text  string
}

// mark says what a line is about.
type mark string

const (
	unmarked mark = " "
	added    mark = "+"
	removed  mark = "-"
	changed  mark = "~"
	warned   mark = "!"
	failed   mark = "?"
	same     mark = "="
	refused  mark = "x"
	header   mark = "@" // of a hunk
)

func (m mark) style() display.Style {
	switch m {
	case added:
		return display.Green
	case removed, failed, refused:
		return display.Red
	case changed, warned:
		return display.Yellow
	case header:
		return display.Cyan
	default:
		return display.Plain
	}
}

// line is one line of an object's details, which several formats lay out.
type line struct {
	depth int
	mark  mark
	spans []span
}

func newLine(depth int, m mark, style display.Style, text string) line {
	return line{depth, m, []span{{style, text}}}
}

func (l line) indent() string { return strings.Repeat("  ", l.depth) }

// render returns the line with its mark beside its text.
func (l line) render(color bool) string {
	return l.indent() + l.mark.style().Paint(string(l.mark), color) + " " + paint(l.spans, color)
}

func paint(spans []span, color bool) string {
	if len(spans) == 1 {
		return spans[0].style.Paint(spans[0].text, color)
	}
	var out strings.Builder
	for _, s := range spans {
		out.WriteString(s.style.Paint(s.text, color))
	}
	return out.String()
}

// plain returns lines as text with no colour.
func plain(lines []line) string {
	rendered := make([]string, len(lines))
	for i, l := range lines {
		rendered[i] = l.render(false)
	}
	return strings.Join(rendered, "\n")
}

// printer writes lines. Its writer keeps the first error for Flush.
type printer struct {
	w     *bufio.Writer
	color bool
}

// raw writes a line that is already safe.
func (p printer) raw(text string) {
	_, _ = p.w.WriteString(text)
	_ = p.w.WriteByte('\n')
}

func (p printer) spans(spans ...span) { p.raw(paint(spans, p.color)) }
