package report

import (
	"bufio"

	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

func writeText(p printer, doc *outline.Outline) {
	writeHead(p, doc)
	afterDetails := true
	for _, b := range doc.Folded() {
		details := doc.Details(b)
		if afterDetails || len(details) > 0 { // bare headings read as a list
			p.raw("")
		}
		p.lines(layout.Under(doc.Heading(b), details)...)
		afterDetails = len(details) > 0
	}
	for i, note := range doc.Notes() {
		if i == 0 {
			p.raw("")
		}
		p.spans(display.Yellow.Span("Note: "), display.Plain.Span(note.Message))
	}
}

func writeHead(p printer, doc *outline.Outline) {
	p.spans(doc.Headline()...)
	if cautions := doc.Cautions(); cautions != "" {
		p.spans(display.Alarm.Span("Caution: " + cautions + "."))
	}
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

func (p printer) lines(lines ...layout.Line) {
	for _, l := range lines {
		p.raw(l.Render(p.color))
	}
}

func (p printer) spans(spans ...display.Span) { p.raw(display.Paint(spans, p.color)) }
