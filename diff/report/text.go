package report

import (
	"github.com/livediff/livediff/internal/display"
)

func writeText(p printer, doc *document) {
	writeHead(p, doc)
	afterDetails := true
	for _, b := range doc.withFindings(sharedBlocks(doc.entries)) {
		details := doc.details(b, 1)
		if afterDetails || len(details) > 0 { // bare headings read as a list
			p.raw("")
		}
		p.raw(doc.heading(b).render(p.color))
		for _, l := range details {
			p.raw(l.render(p.color))
		}
		afterDetails = len(details) > 0
	}
	for i, note := range doc.notes() {
		if i == 0 {
			p.raw("")
		}
		p.spans(span{display.Yellow, "Note: "}, span{display.Plain, warningText(note)})
	}
}

func writeHead(p printer, doc *document) {
	p.spans(doc.headline()...)
	if cautions := doc.cautions(); cautions != "" {
		p.spans(span{display.Alarm, "Caution: " + cautions + "."})
	}
}
