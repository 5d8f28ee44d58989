package report

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

// maxCauses is how many causes people are shown. The first is the likeliest.
const maxCauses = 3

// details returns all that there is to say under a block's heading.
func (d *document) details(b *block, depth int) []line {
	if b.findings != nil {
		return findingLines(b.findings, depth)
	}
	if b.isShared() {
		return append(d.changesLines(b, depth), nameLines(b, depth)...)
	}
	e := b.entries[0]
	lines := slices.Concat(refusalLines(e, depth), d.changesLines(b, depth), d.statusLines(e, depth))
	return append(lines, d.remarks(e.Result, depth)...)
}

func refusalLines(e *entry, depth int) []line {
	var lines []line
	distinct, ofChanges := e.splitRefusals()
	if len(ofChanges) > 0 {
		lines = append(lines, newLine(depth, refused, display.Red, ofChanges[0].Message))
	}
	for _, refusal := range distinct {
		l := newLine(depth, refused, display.Red, atPath(refusal.Path, refusal.Message))
		if isFile(refusal.Position) && refusal.Position.Line != e.Position.Line {
			l.spans = append(l.spans, span{display.Faint, fmt.Sprintf("  (line %d)", refusal.Position.Line)})
		}
		lines = append(lines, l)
	}
	return lines
}

// statusLines shows a new object, or why one could not be compared.
func (d *document) statusLines(e *entry, depth int) []line {
	if d.showsContent(e) {
		return createdLines(e.Result, depth)
	}
	return errorLines(e, depth)
}

func (d *document) showsContent(e *entry) bool {
	return e.Status == diff.Missing && e.renamedFrom == nil && e.standing != ofChild && d.wording != Validation
}

// errorLines is empty for a malformed manifest, whose refusal says the same.
func errorLines(e *entry, depth int) []line {
	if e.Err == nil || len(e.refusals) > 0 {
		return nil
	}
	return []line{newLine(depth, failed, display.Red, errorWithin(e.Result))}
}

func (d *document) changesLines(b *block, depth int) []line {
	ofSchema, others := splitSchema(b.changes)
	var lines []line
	others = foldRepeats(others)
	manager := soleManager(others)
	for _, c := range others {
		if manager != "" {
			c.Manager = ""
		}
		lines = append(lines, d.changeLines(c, depth)...)
	}
	if manager != "" {
		lines = append(lines, newLine(depth, unmarked, display.Faint, "(all last set by "+manager+")"))
	}
	return append(lines, schemaLines(b.entries[0].Key, ofSchema, depth)...)
}

// remarks returns a result's health, warnings and explanation.
func (d *document) remarks(result *diff.Result, depth int) []line {
	lines := healthLines(result, depth)
	for _, warning := range d.ownWarnings(result) {
		lines = append(lines, newLine(depth, warned, display.Plain, warningText(warning)))
	}
	for _, why := range explanations(d.dismissed(result)) {
		lines = append(lines, newLine(depth, same, display.Faint, why.text))
	}
	return lines
}

// healthLines gives a verdict that is not well, and the causes, which a well one may have too.
func healthLines(result *diff.Result, depth int) []line {
	var causes []string
	if result.Status != diff.Excluded {
		for _, cause := range result.Causes() {
			causes = append(causes, "cause: "+display.AndMore(cause.Kind, cause.Name, cause.Count)+": "+display.Grounds(cause.Reason, cause.Message))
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
	lines := []line{newLine(depth, warned, display.OfHealth(result.Health.Status), verdict)}
	for _, cause := range causes {
		lines = append(lines, newLine(depth+1, unmarked, display.Plain, cause))
	}
	return lines
}

func warningText(w diff.Warning) string {
	if w.Code == diff.WarnUnchecked {
		return "not checked: " + atPath(w.Path, w.Message)
	}
	return atPath(w.Path, w.Message)
}

func atPath(path diff.Path, message string) string {
	if path.String() == "" {
		return message
	}
	return path.String() + ": " + message
}
