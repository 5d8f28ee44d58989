package outline

import (
	"regexp"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// changeLines describes one change: its path, its values, and what else to know.
func (d *Outline) changeLines(c change) []layout.Line {
	head := layout.NewLine(opMark(c.Op), display.Plain.Span(layout.Clip(c.label)))
	c = withoutKeys(c)
	var values []layout.Line
	var asides []string
	if c.item != "" {
		asides = append(asides, c.item)
	}
	if c.isDecoded {
		asides = append(asides, "decoded")
	}
	found, isFile := diffEmbedded(c)
	switch spans := inlineValues(c, d.Width); {
	case len(c.follows) > 0:
		asides = append(asides, c.followsText())
	case len(found.changes) > 0 && (spans == nil || len(found.changes) == 1):
		asides, values = append(asides, "as "+found.language), d.embeddedLines(found)
	case spans != nil:
		head.Spans = append(head.Spans, spans...)
	case isFile && !c.Masked:
		asides, values = append(asides, "the same "+found.language+", written differently"), valueLines(c)
	default:
		values = valueLines(c)
	}
	if c.Masked && !isHidden(c) {
		asides = append(asides, "partly hidden")
	}
	if c.repeats > 0 {
		asides = append(asides, display.Count(c.repeats, "time"))
	}
	if asides != nil {
		head.Spans = append(head.Spans, display.Faint.Span("  ("+strings.Join(asides, ", ")+")"))
	}
	if c.Immutable {
		head.Spans = append(head.Spans, display.Alarm.Span("  [IMMUTABLE]"))
	}
	if c.RestartsPods {
		head.Spans = append(head.Spans, display.Notice.Span("  ["+d.RestartWords()+"]"))
	}
	lines := layout.Under(head, values)
	if c.Manager != "" {
		lines = append(lines, layout.NewLine(layout.Unmarked, managerNote(c.Change)))
	}
	return lines
}

// withoutKeys takes from an item that comes or goes the fields that its path gives.
func withoutKeys(c change) change {
	value := &c.To
	if c.Op == diff.Remove {
		value = &c.From
	} else if c.Op != diff.Add {
		return c
	}
	item, steps := tree.GetMap(*value), stepsOf(c.Path)
	if item == nil || len(steps) == 0 || strings.HasSuffix(c.label, "[*]") {
		return c
	}
	for _, term := range steps[len(steps)-1].Filter {
		item = tree.Without(item, term.Key)
	}
	if len(item) > 0 {
		*value = item
	}
	return c
}

// foldRepeats makes one change of those that differ only by the indexes in their
// paths, or that follow one rename in several items.
func foldRepeats(changes []change) []change {
	if len(changes) < minSharers {
		return changes
	}
	keys, counts := make([]sameChange, len(changes)), map[sameChange]int{}
	for i, c := range changes {
		c.item = ""
		keys[i] = c.key()
		if c.followsRename {
			c.label = anyVariable.ReplaceAllString(c.label, ".env[*]")
		}
		if keys[i].label = anyIndex.ReplaceAllString(c.label, "[*]"); !c.Masked && !c.Immutable {
			counts[keys[i]]++
		}
	}
	var folded []change
	for i, c := range changes {
		switch n := counts[keys[i]]; {
		case n < 0:
			continue
		case n >= minSharers:
			c.label, c.item, c.repeats, counts[keys[i]] = keys[i].label, "", n, -1
		}
		folded = append(folded, c)
	}
	return folded
}

var (
	anyIndex    = regexp.MustCompile(`\[\d+\]`)
	anyVariable = regexp.MustCompile(`\.env\[name="[^"]*"\]`)
)

func opMark(op diff.Op) layout.Mark {
	switch op {
	case diff.Add:
		return layout.Added
	case diff.Remove:
		return layout.Removed
	default:
		return layout.Changed
	}
}

// inlineValues returns the values if they fit beside the path, or nil.
func inlineValues(c change, limit int) []display.Span {
	if isHidden(c) {
		return []display.Span{display.Plain.Span(": "), display.Faint.Span(tree.Masked + " (value hidden)")}
	}
	if isText(c.From) || isText(c.To) {
		return nil
	}
	from, to := display.Red.Span(layout.Inline(c.From)), display.Green.Span(layout.Inline(c.To))
	spans := []display.Span{display.Plain.Span(": ")}
	switch c.Op {
	case diff.Add:
		spans = append(spans, to)
	case diff.Remove:
		spans = append(spans, from)
	case diff.Reorder:
		spans = append(spans, display.Plain.Span("reordered "), from, display.Plain.Span(" -> "), to)
	default:
		spans = append(spans, from, display.Plain.Span(" -> "), to)
	}
	width := 0
	for _, s := range spans {
		width += len(s.Text)
	}
	if width > limit/5 && width+len(c.label) > limit {
		return nil
	}
	return spans
}

// isHidden reports whether masking leaves nothing of a change to see.
func isHidden(c change) bool {
	isMask := func(v any) bool { return v == nil || v == tree.Masked }
	return c.Masked && ((isMask(c.From) && isMask(c.To)) || tree.Equal(c.From, c.To))
}

// isText reports whether a value is a string of several lines.
func isText(value any) bool {
	s, ok := value.(string)
	return ok && strings.Contains(strings.TrimSuffix(s, "\n"), "\n")
}

// valueLines shows the values below the path, as a line diff.
func valueLines(c change) []layout.Line {
	from, fromString := c.From.(string)
	to, toString := c.To.(string)
	var before, after []string
	var remark string
	switch {
	case fromString && toString:
		before, after = layout.SplitLines(from), layout.SplitLines(to)
		if ends := strings.HasSuffix(to, "\n"); ends && !strings.HasSuffix(from, "\n") {
			remark = "(a final newline is added)"
		} else if !ends && strings.HasSuffix(from, "\n") {
			remark = "(the final newline is removed)"
		}
	case c.Op == diff.Add:
		after = briefLines(c.To)
	case c.Op == diff.Remove:
		before = briefLines(c.From)
	default:
		before, after = blockLines(c.From), blockLines(c.To)
	}
	if c.Op == diff.Reorder {
		remark = "(only the order changes)"
	}
	lines := layout.FoldedDiff(before, after)
	if remark != "" {
		lines = append(lines, layout.Faint(remark))
	}
	return lines
}

// briefLines gives each field or item of a large value one line, so that a new
// container's image is not folded away behind its args and env.
func briefLines(value any) []string {
	if !tree.IsContainer(value) {
		return blockLines(value)
	}
	// A chain of single fields reads as a path.
	var chain []string
	end := value
	for fields := tree.GetMap(end); len(fields) == 1; fields = tree.GetMap(end) {
		key := tree.SortedKeys(fields)[0]
		chain, end = append(chain, layout.YAMLString(key)), fields[key]
	}
	if layout.Fits(end, layout.MaxInlineWidth) >= 0 {
		return []string{labelled(strings.Join(chain, "."), layout.Inline(end))}
	}
	texts := layout.CompactLines(value)
	if len(texts) <= layout.MaxRunLines {
		return texts
	}
	texts = nil
	for _, item := range tree.GetList(value) {
		texts = append(texts, "- "+layout.Inline(item))
	}
	fields := tree.GetMap(value)
	for _, key := range tree.SortedKeys(fields) {
		texts = append(texts, layout.YAMLString(key)+": "+layout.Inline(fields[key]))
	}
	return texts
}

func blockLines(value any) []string {
	s, ok := value.(string)
	switch {
	case !ok:
		return layout.YAMLLines(value)
	case isText(s):
		return layout.SplitLines(s)
	}
	return []string{layout.Inline(s)}
}
