package report

import (
	"strings"

	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

const unifiedContext = 3

// writeUnified puts what a diff cannot show in # lines, which diff tools skip.
func writeUnified(p printer, doc *outline.Outline) {
	for _, err := range doc.InputErrors {
		p.spans(display.Red.Span("# input error: " + err.String()))
	}
	for _, b := range doc.Ranked() {
		if b.Severity == outline.Nothing {
			continue
		}
		_, subject, outcome := doc.Title(b)
		p.spans(display.Bold.Span("# "+subject+" "), outcome)
		for _, remark := range doc.BesideDiff(b) {
			p.raw("#   " + display.Paint(remark.Spans, p.color))
		}
		before, after := doc.Sides(b)
		writeObjectDiff(p, before, after)
	}
	for _, note := range doc.Notes() {
		p.spans(display.Faint.Span("# note: " + note.Message))
	}
}

func writeObjectDiff(p printer, before, after outline.Side) {
	oldName, oldLines := unifiedSide("before", before)
	newName, newLines := unifiedSide("after", after)
	for i, l := range layout.Hunks(oldLines, newLines, unifiedContext) {
		if i == 0 {
			p.spans(display.Bold.Span("--- " + oldName))
			p.spans(display.Bold.Span("+++ " + newName))
		}
		if l.Mark == layout.Added || l.Mark == layout.Removed {
			l.Text = layout.WithVisibleEnd(l.Text)
		}
		if l.Mark != layout.Header {
			l.Text = string(l.Mark) + l.Text
		}
		p.spans(l.Mark.Style().Span(l.Text))
	}
}

func unifiedSide(folder string, side outline.Side) (name string, lines []string) {
	if side.Content == nil {
		return "/dev/null", nil
	}
	return folder + "/" + strings.ReplaceAll(side.Key.String(), " ", "/"), layout.YAMLLines(side.Content)
}
