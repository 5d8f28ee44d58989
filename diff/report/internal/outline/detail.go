package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// maxCauses is how many causes people are shown. The first is the likeliest.
const maxCauses = 3

// Details returns all that there is to say under a block's heading.
func (d *Outline) Details(b *Block) []layout.Line {
	if b.Findings != nil {
		return findingLines(b.Findings)
	}
	if b.IsShared() {
		return slices.Concat(problemLines(b), d.changesLines(b), nameLines(b))
	}
	e := b.entries[0]
	return slices.Concat(problemLines(b), d.changesLines(b), d.statusLines(e), e.remarks)
}

// statusLines shows a new object, what a deleted one takes along, or why one could not be compared.
func (d *Outline) statusLines(e *entry) []layout.Line {
	if d.showsContent(e) {
		return createdLines(e.Result)
	}
	return append(contentsLines(e), errorLines(e)...)
}

func (d *Outline) showsContent(e *entry) bool {
	return e.Status == diff.Missing && e.renamedFrom == nil && e.ownSeverity != ByController && !d.Validation
}

// errorLines is empty for a malformed manifest, whose refusal says the same.
func errorLines(e *entry) []layout.Line {
	if e.Err == nil || e.isRefused {
		return nil
	}
	return []layout.Line{layout.NewLine(layout.Failed, display.Red.Span(errorWithin(e.Result)))}
}

func (d *Outline) changesLines(b *Block) []layout.Line {
	schema, others := splitSchema(b.changes)
	var lines []layout.Line
	others = foldRepeats(others)
	manager := soleManager(others)
	for _, c := range others {
		if manager != "" {
			c.Manager = ""
		}
		lines = append(lines, d.changeLines(c)...)
	}
	if manager != "" {
		lines = append(lines, layout.Faint("(all last set by "+manager+")"))
	}
	return append(lines, schemaLines(b.entries[0].Key, schema)...)
}

// remarks returns a result's health, warnings and explanation.
func (d *Outline) remarks(result *diff.Result) []layout.Line {
	lines := healthLines(result)
	for _, warning := range d.ownWarnings(result) {
		lines = append(lines, layout.NewLine(layout.Warned, display.Plain.Span(warningText(warning))))
	}
	for _, why := range d.explanations(result) {
		lines = append(lines, layout.NewLine(layout.Same, display.Faint.Span(why.Text)))
	}
	return lines
}

// healthLines gives a verdict that is not well, and the causes, which a well one may have too.
func healthLines(result *diff.Result) []layout.Line {
	var causes []string
	if result.Status != diff.Excluded {
		for _, cause := range result.Causes() {
			causes = append(causes, "cause: "+cause.Kind+" "+cause.Name+display.AndMore(cause.Count-1)+": "+display.Grounds(cause.Reason, cause.Message))
		}
	}
	if len(causes) == 0 && !needsAttention(result) {
		return nil
	}
	if len(causes) > maxCauses+1 {
		causes = append(slices.Clip(causes[:maxCauses]), fmt.Sprintf("and %d more causes (livediff health has all)", len(causes)-maxCauses))
	}
	verdict := string(result.Health.Status)
	if grounds := display.Grounds(result.Health.Reason, result.Health.Message); grounds != "" {
		verdict += " (" + grounds + ")"
	}
	var lines []layout.Line
	for _, cause := range causes {
		lines = append(lines, layout.NewLine(layout.Unmarked, display.Plain.Span(cause)))
	}
	return layout.Under(layout.NewLine(layout.Warned, display.OfHealth(result.Health.Status).Span(verdict)), lines)
}

func warningText(w diff.Warning) string {
	if w.Code == diff.WarnUnchecked {
		return "not checked: " + labelled(w.Path.String(), w.Message)
	}
	return labelled(w.Path.String(), w.Message)
}

// labelled puts a label, unless it is empty, before a message.
func labelled(label, message string) string { return strings.TrimPrefix(label+": "+message, ": ") }

// BesideDiff returns the details that a diff of the block's object does not show.
func (d *Outline) BesideDiff(b *Block) []layout.Line {
	if b.Findings != nil {
		return d.Details(b)
	}
	e := b.entries[0]
	lines := slices.Concat(problemLines(b), contentsLines(e), errorLines(e))
	add := func(style display.Style, text string) {
		lines = append(lines, layout.NewLine(layout.Warned, style.Span(text)))
	}
	before, after := d.Sides(b)
	hasObjects := before.Content != nil || after.Content != nil // a stored report has none
	for _, c := range e.changes {
		if c.Immutable {
			add(display.Alarm, c.label+" is IMMUTABLE")
		}
		if !hasObjects {
			add(display.Plain, c.gist())
		}
		if c.Masked {
			add(display.Plain, c.label+" changes (value hidden)")
		}
	}
	if restartsPods(e.Result) {
		add(display.Notice, d.RestartWords())
	}
	return append(lines, e.remarks...)
}

// Side is an object before or after the deploy. Content is nil if it does not exist then.
type Side struct {
	Key     diff.Key
	Content tree.Map
}

// Sides returns what to diff for a block, which may be nothing.
func (d *Outline) Sides(b *Block) (before, after Side) {
	result, renamedFrom := b.Object()
	if result == nil || d.Validation || isQuiet(result) {
		return before, after
	}
	old, next := result.BeforeAfter()
	if before.Key = result.Key; renamedFrom != nil {
		before.Key = renamedFrom.Key
		old, _ = renamedFrom.BeforeAfter()
	}
	return Side{before.Key, decodedObject(before.Key, old)}, Side{result.Key, decodedObject(result.Key, next)}
}
