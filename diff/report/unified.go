package report

import (
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

const unifiedContext = 3

// writeUnified puts what a diff cannot show in # lines, which diff tools skip.
func writeUnified(p printer, doc *document) {
	for _, err := range doc.inputErrors {
		p.spans(span{display.Red, "# input error: " + err.String()})
	}
	for _, b := range doc.withFindings(blocksOf(doc.entries)) {
		if b.gravity == ofNothing {
			continue
		}
		_, subject, outcome := doc.title(b)
		p.spans(span{display.Bold, "# " + subject + " "}, outcome)
		for _, remark := range doc.unifiedRemarks(b) {
			p.raw("#   " + paint(remark.spans, p.color))
		}
		if len(b.entries) > 0 && doc.wording != Validation && !isQuiet(b.entries[0].Result) {
			writeObjectDiff(p, b.entries[0])
		}
	}
	for _, note := range doc.notes() {
		p.spans(span{display.Faint, "# note: " + warningText(note)})
	}
}

func (d *document) unifiedRemarks(b *block) []line {
	if b.findings != nil {
		return d.details(b, 0)
	}
	e := b.entries[0]
	lines := append(refusalLines(e, 0), errorLines(e, 0)...)
	add := func(style display.Style, text string) { lines = append(lines, newLine(0, warned, style, text)) }
	for _, c := range e.changes {
		if c.Immutable {
			add(display.Alarm, c.label+" is IMMUTABLE")
		}
		if e.Stored != nil { // it has no objects to diff
			add(display.Plain, c.gist())
		}
		if c.Masked {
			add(display.Plain, c.label+" changes (value hidden)")
		}
	}
	if restartsPods(e.Result) {
		add(display.Notice, d.restartWords())
	}
	return append(lines, d.remarks(e.Result, 0)...)
}

func writeObjectDiff(p printer, e *entry) {
	before, after := e.BeforeAfter()
	oldKey := e.Key
	if e.renamedFrom != nil {
		before, _ = e.renamedFrom.BeforeAfter()
		oldKey = e.renamedFrom.Key
	}
	oldName, oldLines := unifiedSide("before", oldKey, before)
	newName, newLines := unifiedSide("after", e.Key, after)
	for i, l := range hunks(oldLines, newLines, unifiedContext) {
		if i == 0 {
			p.spans(span{display.Bold, "--- " + oldName})
			p.spans(span{display.Bold, "+++ " + newName})
		}
		if l.mark == added || l.mark == removed {
			l.text = withVisibleEnd(l.text)
		}
		if l.mark != header {
			l.text = string(l.mark) + l.text
		}
		p.spans(span{l.mark.style(), l.text})
	}
}

func unifiedSide(side string, key diff.Key, object map[string]any) (name string, lines []string) {
	if object == nil {
		return "/dev/null", nil
	}
	return side + "/" + strings.ReplaceAll(key.String(), " ", "/"), yamlLines(decodedObject(key, object))
}
