package outline

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
)

// problem is a refusal or a stall.
type problem struct {
	isStall bool
	path    diff.Path
	// label is the path, with a wildcard if the problem stands for several.
	label           string
	reason, message string
	position        diff.Position
}

func (p problem) text() string { return labelled(p.label, p.message) }

func (p problem) severity() Severity {
	if p.isStall {
		return Stall
	}
	return Refusal
}

// findProblems sets apart the refusals that a change shows, by being marked immutable.
// Between two dumps there are none, since nothing is applied.
func (d *Outline) findProblems(e *entry) {
	if d.History {
		return
	}
	immutable := map[string]bool{}
	for _, c := range e.Changes {
		if c.Immutable {
			immutable[c.Path.String()] = true
		}
	}
	for _, r := range e.Refusals() {
		if e.isRefused = true; r.Reason == diff.RefusedImmutable && immutable[r.Path.String()] {
			e.whyImmutable = cmp.Or(e.whyImmutable, r.Message)
		} else {
			e.problems = append(e.problems, problem{false, r.Path, r.Path.String(), string(r.Reason), r.Message, r.Position})
		}
	}
	for _, s := range e.Stalls() {
		e.isStalled = true
		e.problems = append(e.problems, problem{true, s.Path, s.Path.String(), string(s.Reason), s.Message, s.Position})
	}
}

// whyImmutable returns the refusal that goes with the block's changes, or "".
func (b *Block) whyImmutable() string {
	if !slices.ContainsFunc(b.changes, func(c change) bool { return c.Immutable }) {
		return ""
	}
	return b.entries[0].whyImmutable
}

// Fails reports whether the block's one object would be refused, or would stall.
func (b *Block) Fails() (isRefused, isStalled bool) {
	return b.entries[0].isRefused, b.entries[0].isStalled
}

func problemLines(b *Block) (lines []layout.Line) {
	if why := b.whyImmutable(); why != "" {
		lines = append(lines, layout.NewLine(layout.Refused, display.Red.Span(why)))
	}
	for _, p := range b.problems {
		l := layout.NewLine(layout.Refused, display.Red.Span(p.text()))
		if p.isStall {
			l.Mark = layout.Stalled
		}
		if IsFile(p.position) && b.IsShared() {
			l.Spans = append(l.Spans, display.Faint.Span("  (first at "+p.position.String()+")"))
		} else if IsFile(p.position) && p.position.Line != b.entries[0].Position.Line {
			l.Spans = append(l.Spans, display.Faint.Span(fmt.Sprintf("  (line %d)", p.position.Line)))
		}
		lines = append(lines, l)
	}
	return lines
}

// contentsLines lists what goes with a Namespace or a CRD.
func contentsLines(e *entry) []layout.Line {
	if len(e.contents) == 0 {
		return nil
	}
	return append([]layout.Line{layout.NewLine(layout.Removed, display.Red.Span(contentsText(e)))}, keyLines(e.contents, "   ", "JSON")...)
}

func contentsText(e *entry) string {
	return "with " + display.Count(len(e.contents), "object") + ": " + kindCounts(e.contents)
}
