package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
)

// fence returns a code block with the marks in the first column, where they are
// highlighted. No line can close it: each starts with a mark or four spaces.
func fence(lines []layout.Line) string {
	var body strings.Builder
	for i, l := range lines {
		if body.Len() > maxFenceBytes {
			fmt.Fprintf(&body, "    ... %s omitted, to fit a comment\n", display.Count(len(lines)-i, "more line"))
			break
		}
		m, indent := l.Mark, l.Indent()
		switch {
		case m == layout.Changed:
			m = layout.Warned
		case m == layout.Refused:
			m, indent = layout.Removed, indent+"refused: "
		case m == layout.Stalled:
			m, indent = layout.Removed, indent+"stalls: "
		case m == layout.Unmarked && l.Depth == 0:
			indent = "  "
		}
		text := display.Paint(l.Spans, false)
		if len(text) > maxFenceBytes/10 {
			text = layout.Clip(text)
		}
		body.WriteString(string(m) + " " + indent + text + "\n")
	}
	return "```diff\n" + body.String() + "```\n"
}

// Between backticks these alone mean something: to the span, to a table, or to a strict filter of HTML.
var unsafeInCode = regexp.MustCompile("^\\s+|\\s+$|\\s*(?:[`|\\\\<]\\s*|\\]\\(\\s*)+")

// markdownCode returns text as inline code that is safe in a table's cell. Only
// backticks stop links and mentions, which form even within <code>. So what cannot
// stand between them is written as entities, between two spans.
func markdownCode(text string) string {
	text = display.Line(layout.Clip(text))
	var out strings.Builder
	end := 0
	for _, at := range append(unsafeInCode.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if end < at[0] {
			out.WriteString("`" + text[end:at[0]] + "`")
		}
		for _, r := range text[at[0]:at[1]] {
			fmt.Fprintf(&out, "&#%d;", r)
		}
		end = at[1]
	}
	return out.String()
}

// markdownText escapes the names within a sentence of ours.
func markdownText(text string) string {
	words := strings.Split(display.Line(text), " ")
	for i, word := range words {
		// Punctuation within a word could make a link, a mention or an emoji.
		start := len(word) - len(strings.TrimLeft(word, "("))
		if core := strings.TrimRight(word[start:], "),.:;"); strings.ContainsFunc(core, isPunctuation) {
			words[i] = word[:start] + markdownCode(core) + word[start+len(core):]
		}
	}
	return strings.Join(words, " ")
}

func isPunctuation(r rune) bool { return !layout.IsAlphanumeric(r) && r != '\'' }
