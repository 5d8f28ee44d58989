package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

const (
	maxKinds     = 4
	maxNameLines = 20
	// maxNamedForLabels is the most objects that are named for sharing a label.
	maxNamedForLabels = 12
)

// say picks the words for a prediction, or for what happened between two dumps.
func (d *document) say(prediction, history string) string {
	if d.wording == History {
		return history
	}
	return prediction
}

func (d *document) restartWords() string { return d.say("restarts pods", "restarted pods") }

// outcome says what would happen to an object.
func (d *document) outcome(e *entry) (mark, span) {
	distinct, _ := e.splitRefusals()
	switch {
	case len(e.refusals) > 0 && len(distinct) == 0:
		return refused, span{display.Alarm, "would have to be REPLACED"}
	case len(e.refusals) > 0 && e.Status == diff.Unknown && d.wording != Validation:
		return refused, span{display.Alarm, "could not be compared, and would be REFUSED"}
	case len(e.refusals) > 0 && e.Status == diff.Missing && d.wording != Validation:
		return refused, span{display.Alarm, "is new, and would be REFUSED"}
	case len(e.refusals) > 0:
		return refused, span{display.Alarm, "would be REFUSED"}
	case e.NeedsReplace():
		return changed, span{display.Alarm, d.say("would have to be REPLACED", "was REPLACED")}
	case e.renamedFrom != nil:
		words := span{display.Yellow, d.say("would be renamed from ", "was renamed from ") + e.renamedFrom.Key.Name}
		if !holdsOnlyData(e.Key) {
			words = span{display.Alarm, words.text + d.say(", which deletes that", ", which deleted that")}
		}
		return changed, words
	}
	switch e.Status {
	case diff.OutOfSync:
		return changed, span{display.Yellow, d.say("would change", "changed")}
	case diff.Missing:
		if d.wording == Validation {
			return same, span{display.Plain, "is valid"}
		}
		return added, span{display.Green, d.say("would be created", "was created")}
	case diff.Extraneous:
		if e.standing == ofChild {
			return removed, span{display.Red, "was deleted"}
		}
		return removed, span{display.Alarm, d.say("would be DELETED", "was DELETED")}
	case diff.InSync:
		return same, span{display.Plain, d.say("is in sync", "is unchanged")}
	case diff.Excluded:
		return same, span{display.Plain, "is excluded"}
	}
	if d.wording == Validation {
		return failed, span{display.Alarm, "could not be checked"}
	}
	return failed, span{display.Alarm, "could not be compared"}
}

// title returns what a block is about, and what happens to that.
func (d *document) title(b *block) (m mark, subject string, outcome span) {
	if b.findings != nil {
		return warned, d.tool, span{b.findings[0].Level.style(), "found " + countFindings(b.findings)}
	}
	if b.isShared() {
		return changed, display.Count(len(b.entries), "object"), span{display.Yellow, d.say("would change alike", "changed alike")}
	}
	e := b.entries[0]
	if m, outcome = d.outcome(e); e.Key.Name == "" && e.Position.File != "" {
		return m, e.Key.String() + " at " + e.Position.String(), outcome
	}
	return m, e.Key.String(), outcome
}

func (d *document) heading(b *block) line {
	m, subject, outcome := d.title(b)
	spans := []span{{display.Bold, subject}, {display.Plain, " "}, outcome}
	if aside := d.aside(b); aside != "" {
		spans = append(spans, span{display.Faint, "  (" + aside + ")"})
	}
	return line{0, m, spans}
}

// aside is the rest of a heading: where the object stands, or the kinds of several.
func (d *document) aside(b *block) string {
	if b.findings != nil {
		return ""
	}
	if b.isShared() {
		return kindCounts(b.entries)
	}
	var parts []string
	if position := b.entries[0].Position; isFile(position) && b.entries[0].Key.Name != "" {
		parts = append(parts, position.String())
	}
	if b.sharedElsewhere > 0 {
		parts = append(parts, "also "+display.Count(b.sharedElsewhere, "shared change"))
	}
	return strings.Join(parts, "; ")
}

// kindCounts is as in "35 ConfigMap, 2 Service", the commonest first.
func kindCounts(entries []*entry) string {
	counts := map[string]int{}
	for _, e := range entries {
		counts[e.Key.Kind]++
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
func nameLines(b *block, depth int) []line {
	if b.gravity >= ofLabel && len(b.entries) > maxNamedForLabels {
		return nil
	}
	keys := make([]diff.Key, len(b.entries))
	for i, e := range b.entries {
		keys[i] = e.Key
	}
	texts, rest := wrap(shortNames(keys), maxNameLines)
	if rest > 0 {
		texts = append(texts, fmt.Sprintf("and %d more (the summary format has all)", rest))
	}
	var lines []line
	for lead := "in "; len(texts) > 0; lead, texts = "   ", texts[1:] {
		lines = append(lines, newLine(depth, unmarked, display.Faint, lead+texts[0]))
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
