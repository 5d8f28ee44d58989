package report

import (
	"fmt"
	"regexp"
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
		if i == 0 || (c.isImage() && len(shown) < maxGistImages) {
			shown = append(shown, c.gist())
		}
	}
	return shown, len(b.changes) - len(shown)
}

var podPrefix = regexp.MustCompile(`^.*\.template\.(spec|metadata)\.((containers|initContainers)\[[^\]]*\]\.)?`)

// gist leaves out the start of a long path, and values that are long.
func (c change) gist() string {
	if before, after := tree.GetString(c.From), tree.GetString(c.To); c.isImage() && before != "" && after != "" && !c.Masked {
		return imageGist(before, after)
	}
	place := podPrefix.ReplaceAllString(c.label, "")
	place = excerpt(place, len(place), maxGistWidth*2/3)
	from, to := inline(c.From), inline(c.To)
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
		return place + " changes"
	}
	return place + ": " + from + " -> " + to
}

func (c change) isImage() bool { return strings.HasSuffix(c.label, ".image") }

// imageGist gives just the tags of an image that keeps its repository.
func imageGist(before, after string) string {
	from, _, _ := strings.Cut(before, "@")
	to, _, _ := strings.Cut(after, "@")
	if from == to {
		return "image " + to + ": another digest"
	}
	colon, slash := strings.LastIndexByte(from, ':'), strings.LastIndexByte(from, '/')
	if colon > slash && strings.HasPrefix(to, from[:colon+1]) {
		return "image " + from[slash+1:colon] + ": " + from[colon+1:] + " -> " + to[colon+1:]
	}
	return "image " + from + " -> " + to
}
