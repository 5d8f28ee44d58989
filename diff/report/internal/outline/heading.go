package outline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
)

const (
	maxKinds     = 4
	maxNameLines = 20
	// maxNamedForLabels is the most objects that are named for sharing a label.
	maxNamedForLabels = 12
)

// say picks the words for a prediction, or for what happened between two dumps.
func (d *Outline) say(prediction, history string) string {
	if d.History {
		return history
	}
	return prediction
}

// RestartWords is what is said of a change that restarts pods.
func (d *Outline) RestartWords() string { return d.say("restarts pods", "restarted pods") }

// outcome says what would happen to an object.
func (d *Outline) outcome(e *entry) (layout.Mark, display.Span) {
	switch {
	case e.Recreates() && e.isRefused:
		return layout.Refused, display.Alarm.Span("would be DELETED, and then REFUSED")
	case e.Recreates():
		return layout.Changed, display.Alarm.Span("would be DELETED and created anew")
	case e.isRefused && len(e.problems) == 0:
		return layout.Refused, display.Alarm.Span("would have to be REPLACED")
	case e.isRefused && e.Status == diff.Unknown && !d.Validation:
		return layout.Refused, display.Alarm.Span("could not be compared, and would be REFUSED")
	case e.isRefused && e.Status == diff.Missing && !d.Validation:
		return layout.Refused, display.Alarm.Span("is new, and would be REFUSED")
	case e.isRefused:
		return layout.Refused, display.Alarm.Span("would be REFUSED")
	case e.isStalled && e.Status == diff.Extraneous:
		return layout.Stalled, display.Alarm.Span("would be DELETED, and others would STALL")
	case e.isStalled && e.Status == diff.Missing && e.renamedFrom == nil && !d.Validation:
		return layout.Stalled, display.Alarm.Span("is new, and would STALL")
	case e.isStalled && e.renamedFrom == nil:
		return layout.Stalled, display.Alarm.Span("would STALL")
	case e.NeedsReplace():
		return layout.Changed, display.Alarm.Span(d.say("would have to be REPLACED", "was REPLACED"))
	case e.renamedFrom != nil:
		words := display.Yellow.Span(d.say("would be renamed from ", "was renamed from ") + e.renamedFrom.Key.Name)
		if !holdsOnlyData(e.Key) {
			words = display.Alarm.Span(words.Text + d.say(", which deletes that", ", which deleted that"))
		}
		return layout.Changed, words
	}
	switch e.Status {
	case diff.OutOfSync:
		return layout.Changed, display.Yellow.Span(d.say("would change", "changed"))
	case diff.Missing, diff.Valid:
		if d.Validation {
			return layout.Same, display.Plain.Span("is valid")
		}
		return layout.Added, display.Green.Span(d.say("would be created", "was created"))
	case diff.Extraneous:
		if e.ownSeverity == ByController {
			return layout.Removed, display.Red.Span("was deleted")
		}
		return layout.Removed, display.Alarm.Span(d.say("would be DELETED", "was DELETED"))
	case diff.InSync:
		return layout.Same, display.Plain.Span(d.say("is in sync", "is unchanged"))
	case diff.Excluded:
		return layout.Same, display.Plain.Span("is excluded")
	}
	if d.Validation {
		return layout.Failed, display.Alarm.Span("could not be checked")
	}
	return layout.Failed, display.Alarm.Span("could not be compared")
}

func (d *Outline) sharedOutcome(b *Block) (layout.Mark, display.Span) {
	switch {
	case b.Severity == Refusal && len(b.problems) == 0:
		return layout.Refused, display.Alarm.Span("would have to be REPLACED")
	case b.Severity == Refusal:
		return layout.Refused, display.Alarm.Span("would be REFUSED alike")
	case b.Severity == Stall:
		return layout.Stalled, display.Alarm.Span("would STALL alike")
	}
	return layout.Changed, display.Yellow.Span(d.say("would change alike", "changed alike"))
}

// Title returns what a block is about, and what happens to that.
func (d *Outline) Title(b *Block) (m layout.Mark, subject string, outcome display.Span) {
	if b.Findings != nil {
		return layout.Warned, d.Tool, b.Findings[0].Level.style().Span("found " + countFindings(b.Findings))
	}
	if b.IsShared() {
		m, outcome = d.sharedOutcome(b)
		return m, display.Count(len(b.entries), "object"), outcome
	}
	e := b.entries[0]
	if m, outcome = d.outcome(e); e.Key.Name == "" && e.Position.File != "" {
		return m, e.Key.String() + " at " + e.Position.String(), outcome
	}
	return m, e.Key.String(), outcome
}

// Heading returns the title and its aside as one line.
func (d *Outline) Heading(b *Block) layout.Line {
	m, subject, outcome := d.Title(b)
	spans := []display.Span{display.Bold.Span(subject), display.Plain.Span(" "), outcome}
	if aside := d.Aside(b); aside != "" {
		spans = append(spans, display.Faint.Span("  ("+aside+")"))
	}
	return layout.NewLine(m, spans...)
}

// Aside is the rest of a heading: where the object stands, or the kinds of several.
func (d *Outline) Aside(b *Block) string {
	if b.Findings != nil {
		return ""
	}
	if b.IsShared() {
		return kindCounts(keysOf(b.entries))
	}
	var parts []string
	if position := b.entries[0].Position; IsFile(position) && b.entries[0].Key.Name != "" {
		parts = append(parts, position.String())
	}
	if n := len(b.entries[0].problems) - len(b.problems); n > 0 {
		parts = append(parts, "also "+display.Count(n, "shared problem"))
	}
	if n := len(b.entries[0].changes) - len(b.changes); n > 0 {
		parts = append(parts, "also "+display.Count(n, "shared change"))
	}
	return strings.Join(parts, "; ")
}

// kindCounts is as in "35 ConfigMap, 2 Service", the commonest first.
func kindCounts(keys []diff.Key) string {
	counts := map[string]int{}
	for _, key := range keys {
		counts[key.Kind]++
	}
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, kind := range kinds {
		kinds[i] = fmt.Sprint(counts[kind], " ", kind)
	}
	if len(kinds) > maxKinds {
		kinds = append(kinds[:maxKinds-1], "and "+display.Count(len(kinds)-maxKinds+1, "other kind"))
	}
	return strings.Join(kinds, ", ")
}

// nameLines lists the objects of a shared block, unless they are many and share only labels.
func nameLines(b *Block) []layout.Line {
	if b.Severity >= LabelChange && len(b.entries) > maxNamedForLabels {
		return nil
	}
	return keyLines(keysOf(b.entries), "in ", "the summary format")
}

// keyLines names objects after lead. whole is the format that has those for which there is no room.
func keyLines(keys []diff.Key, lead, whole string) []layout.Line {
	texts, rest := layout.Wrap(shortNames(keys), maxNameLines)
	if rest > 0 {
		texts = append(texts, fmt.Sprintf("and %d more (%s has all)", rest, whole))
	}
	var lines []layout.Line
	for ; len(texts) > 0; lead, texts = "   ", texts[1:] {
		lines = append(lines, layout.Faint(lead+texts[0]))
	}
	return lines
}

// shortNames names objects without their groups, and each kind once.
func shortNames(keys []diff.Key) []string {
	names := make([]string, len(keys))
	for i, key := range keys {
		key.Group = ""
		if names[i] = key.String(); i > 0 && key.Kind == keys[i-1].Kind && key.Name != "" {
			_, names[i], _ = strings.Cut(names[i], " ")
		}
	}
	return names
}
