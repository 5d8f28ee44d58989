package report

import (
	"strings"

	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

func writeSummary(p printer, doc *outline.Outline) {
	writeHead(p, doc)
	for _, b := range doc.Ranked() {
		if b.Findings != nil {
			p.lines(doc.Details(b)...)
			continue
		}
		m, subject, outcome := doc.Title(b)
		l := layout.NewLine(m, display.Bold.Span(subject), display.Plain.Span(" "), outcome)
		if b.RestartsPods() {
			l.Spans = append(l.Spans, display.Plain.Span(", "), display.Notice.Span(doc.RestartWords()))
		}
		if shown, rest := doc.Gist(b); shown != nil {
			l.Spans = append(l.Spans, display.Plain.Span(": "+strings.Join(shown, "; ")+display.AndMore(rest)))
		}
		p.lines(l)
	}
}
