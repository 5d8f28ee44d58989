package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

const (
	maxGistWidth  = 100
	maxGistImages = 3
)

func writeSummary(p printer, doc *document) {
	writeHead(p, doc)
	for _, b := range doc.withFindings(blocksOf(doc.entries)) {
		if b.findings != nil {
			for _, l := range findingLines(b.findings, 0) {
				p.raw(l.render(p.color))
			}
			continue
		}
		m, subject, outcome := doc.title(b)
		l := line{0, m, []span{{display.Bold, subject}, {display.Plain, " "}, outcome}}
		if b.restartsPods() {
			l.spans = append(l.spans, span{display.Plain, ", "}, span{display.Notice, doc.restartWords()})
		}
		if shown, rest := doc.gist(b); shown != nil {
			l.spans = append(l.spans, span{display.Plain, ": " + strings.Join(shown, "; ") + andMore(rest)})
		}
		p.raw(l.render(p.color))
	}
}

func (b *block) restartsPods() bool {
	return slices.ContainsFunc(b.changes, func(c change) bool { return c.RestartsPods })
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}

// gist returns the first things to know of a block, each in a few words, and how many others there are.
func (d *document) gist(b *block) (shown []string, rest int) {
	short := func(text string) []string { return []string{excerpt(text, 0, 2*maxGistWidth)} }
	if b.findings != nil {
		return short(b.findings[0].text()), len(b.findings) - 1
	}
	e := b.entries[0]
	refusals, _ := e.splitRefusals()
	switch {
	case b.isShared():
	case len(refusals) > 0:
		return short(atPath(refusals[0].Path, refusals[0].Message)), len(refusals) - 1
	case e.Err != nil:
		return short(errorWithin(e.Result)), 0
	case e.Status == diff.Excluded && len(e.Warnings) > 0:
		return short(e.Warnings[0].Message), 0
	case d.showsContent(e):
		if facts := mainFacts(e.Key, createdBody(e.Result)); len(facts) > 0 {
			return short(facts[0].String()), 0
		}
	case len(b.changes) == 0 || b.gravity == ofIllHealth:
		if remarks := d.remarks(e.Result, 0); len(remarks) > 0 {
			return short(remarks[0].spans[0].text), len(b.changes)
		}
	}
	if len(b.changes) == 0 {
		return nil, 0
	}
	if b.changes[0].topic == ofSchema {
		schema, others := splitSchema(b.changes)
		return []string{display.Count(len(schema), "change") + " to its schema"}, len(others)
	}
	for i, c := range b.changes {
		if i == 0 || (strings.HasSuffix(c.label, ".image") && len(shown) < maxGistImages) {
			shown = append(shown, c.gist())
		}
	}
	return shown, len(b.changes) - len(shown)
}

// gist leaves out the start of a long path, values that are long, and what two images share.
func (c change) gist() string {
	place := c.label
	if i := strings.Index(place, ".template.spec."); i >= 0 {
		place = place[i+len(".template.spec."):]
	}
	place = excerpt(place, len(place), maxGistWidth)
	from, to := inline(c.From), inline(c.To)
	if c.topic == ofImage && c.Op == diff.Replace && !c.Masked {
		if before, after := tree.GetString(c.From), tree.GetString(c.To); before != "" && after != "" {
			if name, _, tagged := strings.Cut(before[strings.LastIndexByte(before, '/')+1:], ":"); tagged {
				if repository, _, _ := strings.Cut(before, name+":"); strings.HasPrefix(after, repository+name+":") {
					place, from, to = "image "+name, before[len(repository+name+":"):], after[len(repository+name+":"):]
				}
			}
			from, to = excerpts(from, to, maxGistWidth/2)
			return place + ": " + from + " -> " + to
		}
	}
	switch {
	case c.Op == diff.Reorder:
		return place + " reordered"
	case c.Op == diff.Remove:
		return place + " removed"
	case c.Op == diff.Add && (c.Masked || len(to) > maxGistWidth/2):
		return place + " added"
	case c.Op == diff.Add:
		return place + " added: " + to
	case c.Masked || len(from)+len(to) > maxGistWidth:
		return place
	}
	return place + ": " + from + " -> " + to
}
