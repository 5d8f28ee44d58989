package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

const (
	maxGistWidth  = 100
	maxGistImages = 3
)

// RestartsPods reports whether one of the block's changes does.
func (b *Block) RestartsPods() bool {
	return slices.ContainsFunc(b.changes, func(c change) bool { return c.RestartsPods })
}

// Gist returns the first things to know of a block, each in a few words, and how many others there are.
func (d *Outline) Gist(b *Block) (shown []string, rest int) {
	short := func(text string) []string { return []string{layout.Excerpt(text, 0, 2*maxGistWidth)} }
	if b.Findings != nil {
		return short(b.Findings[0].Text()), len(b.Findings) - 1
	}
	e := b.entries[0]
	switch {
	case len(b.problems) > 0:
		first := b.problems[0]
		if len(first.text()) > 2*maxGistWidth { // the message says more than the start of the path
			first.label = podPrefix.ReplaceAllString(first.label, "")
		}
		return short(first.text()), len(b.problems) - 1
	case b.IsShared():
	case len(e.contents) > 0:
		return short(contentsText(e)), 0
	case e.Err != nil:
		return short(errorWithin(e.Result)), 0
	case e.Status == diff.Excluded && len(e.Warnings) > 0:
		return short(e.Warnings[0].Message), 0
	case d.showsContent(e):
		if facts := mainFacts(e.Key, createdBody(e.Result)); len(facts) > 0 {
			return short(facts[0].String()), 0
		}
	case len(e.remarks) > 0 && (len(b.changes) == 0 || b.Severity == Unhealthy):
		return short(e.remarks[0].Spans[0].Text), len(b.changes)
	}
	if len(b.changes) == 0 {
		return nil, 0
	}
	if b.changes[0].topic == SchemaChange {
		schema, others := splitSchema(b.changes)
		return []string{display.Count(len(schema), "change") + " to its schema"}, len(others)
	}
	rest = len(b.changes)
	for i, c := range b.changes {
		if i > 0 && (!c.isImage() || len(shown) == maxGistImages) {
			continue
		}
		rest--
		if text := c.gist(); !slices.Contains(shown, text) { // an init container often has the same image
			shown = append(shown, text)
		}
	}
	return shown, rest
}

var podPrefix = regexp.MustCompile(`^.*\.template\.(spec|metadata)\.((containers|initContainers)\[[^\]]*\]\.)?`)

// gist leaves out the start of a long path, and values that are long.
func (c change) gist() string {
	if before, after := tree.GetString(c.From), tree.GetString(c.To); c.isImage() && before != "" && after != "" && !c.Masked {
		return imageGist(before, after)
	}
	place := podPrefix.ReplaceAllString(c.label, "")
	place = layout.Excerpt(place, len(place), maxGistWidth*2/3)
	if follows := c.followsText(); follows != "" {
		return place + " " + follows
	}
	if within := c.gistWithin(); within != "" {
		return place + ": " + within
	}
	from, to := layout.Inline(c.From), layout.Inline(c.To)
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

// gistWithin gives the first change inside a file, or "" if the values are no files.
func (c change) gistWithin() string {
	if c.Op != diff.Replace || isHidden(c) {
		return ""
	}
	if found, _ := diffEmbedded(c); len(found.changes) > 0 {
		return found.changes[0].gist() + alsoInFile(len(found.changes)-1, "change")
	}
	before, after := tree.GetString(c.From), tree.GetString(c.To)
	if !isText(before) || !isText(after) {
		return ""
	}
	runs := layout.SplitRuns(layout.DiffLines(layout.SplitLines(before), layout.SplitLines(after)))
	first := slices.IndexFunc(runs, func(run []layout.Edit) bool { return run[0].Mark != layout.Unmarked })
	if first < 0 {
		return ""
	}
	others := -1
	for i, run := range runs {
		switch run[0].Mark {
		case layout.Added:
			others += len(run)
		case layout.Removed: // a replaced line counts once
			others += max(0, len(run)-len(layout.Counterpart(runs, i)))
		}
	}
	return lineGist(runs[first][0], layout.Counterpart(runs, first)) + alsoInFile(others, "line")
}

func lineGist(e layout.Edit, replacement []layout.Edit) string {
	text := func(e layout.Edit) string { return layout.WithVisibleEnd(strings.TrimLeft(e.Text, " \t")) }
	switch {
	case e.Mark == layout.Added:
		return `"` + layout.Excerpt(text(e), 0, maxGistWidth/2) + `" added`
	case replacement == nil:
		return `"` + layout.Excerpt(text(e), 0, maxGistWidth/2) + `" removed`
	case text(e) == text(replacement[0]):
		return `"` + layout.Excerpt(text(e), 0, maxGistWidth/2) + `" indented differently`
	}
	from, to := layout.Excerpts(text(e), text(replacement[0]), maxGistWidth/2)
	return `"` + from + `" -> "` + to + `"`
}

func alsoInFile(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return " (+" + display.Count(n, noun) + ")"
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
