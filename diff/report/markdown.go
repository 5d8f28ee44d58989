package report

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/diff/report/internal/outline"
	"github.com/livediff/livediff/internal/display"
)

// GitHub refuses a comment of more than 65,536 characters. The rest is left for
// the lines that say what was cut, and for a heading of the caller's.
const (
	maxMarkdownBytes = 60_000
	maxFenceBytes    = maxMarkdownBytes / 6
	// maxBareBytes is kept for the headings of the blocks whose details are cut.
	maxBareBytes = maxMarkdownBytes / 6
	// maxOpenBytes is the most details that show without a click.
	maxOpenBytes = 3000
	maxOpenNotes = 3

	// The table has the first minRows blocks, and of the rest the most severe and the new images.
	minRows = 6
	maxRows = 20
)

func writeMarkdown(p printer, doc *outline.Outline) {
	blocks := doc.Folded()
	head := "### " + markdownText(display.Paint(doc.Headline(), false)) + "\n"
	if cautions := doc.Cautions(); cautions != "" {
		head += "\n**Caution: " + cautions + ".**\n"
	}
	var errors []layout.Line
	for _, err := range doc.InputErrors {
		errors = append(errors, layout.NewLine(layout.Failed, display.Plain.Span(err.String())))
	}
	if errors != nil {
		head += "\n" + fence(errors)
	}
	head += markdownTable(doc, blocks)
	tail := markdownNotes(doc.Notes())
	p.raw(strings.TrimSuffix(head+markdownSections(doc, blocks, maxMarkdownBytes-len(head)-len(tail))+tail, "\n"))
}

func markdownTable(d *outline.Outline, blocks []*outline.Block) string {
	if len(blocks) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString("\n| Object | Outcome | What |\n|---|---|---|\n")
	rows := 0
	for i, b := range blocks {
		if rows == maxRows || (i >= minRows && !b.IsNotable() && len(blocks) > minRows+1) {
			continue
		}
		rows++
		subject, outcome := markdownTitle(d, b)
		if b.RestartsPods() && b.Severity == outline.Restart {
			outcome = "**" + d.RestartWords() + "**"
		}
		if b.IsShared() {
			subject = markdownText(d.Aside(b))
		} else if result, _ := b.Object(); result != nil && result.Key.Name != "" { // without its group, to leave room for what happens
			key := result.Key
			subject = markdownText(key.Kind) + " " + markdownCode(strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
		}
		shown, rest := d.Gist(b)
		for j, text := range shown {
			shown[j] = markdownCode(text)
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", subject, outcome, strings.Join(shown, "<br>")+display.AndMore(rest))
	}
	if rows < len(blocks) {
		fmt.Fprintf(&table, "| %d more | | see below |\n", len(blocks)-rows)
	}
	return table.String()
}

func markdownTitle(d *outline.Outline, b *outline.Block) (subject, outcome string) {
	_, subject, words := d.Title(b)
	if !b.IsShared() {
		subject = markdownCode(subject)
	}
	if outcome = markdownText(words.Text); words.Style == display.Alarm {
		outcome = "**" + outcome + "**"
	}
	return subject, outcome
}

// markdownHeading says where an object stands only if something there needs mending.
func markdownHeading(d *outline.Outline, b *outline.Block) string {
	subject, outcome := markdownTitle(d, b)
	if aside := d.Aside(b); aside != "" && (b.IsShared() || b.Severity <= outline.Failure) {
		outcome += " (" + markdownText(aside) + ")"
	}
	return "\n" + subject + " " + outcome + "\n"
}

// markdownSections gives the most severe blocks their details, the next ones a
// heading, and the rest a count.
func markdownSections(d *outline.Outline, blocks []*outline.Block, room int) string {
	var headings, texts []string
	var reserved, detailed, size int
	for _, b := range blocks {
		heading := markdownHeading(d, b)
		if reserved+len(heading) > room {
			break
		}
		headings, reserved = append(headings, heading), reserved+len(heading)
	}
	for i, heading := range headings {
		text := heading
		reserved -= len(heading)
		if detailed == i {
			if details := d.Details(blocks[i]); len(details) > 0 {
				text += "\n" + fence(details)
			}
			if size+len(text)+min(reserved, maxBareBytes) <= room {
				detailed++
			} else {
				text = heading
			}
		}
		if size += len(text); size > room {
			break
		}
		texts = append(texts, text)
	}

	var body strings.Builder
	for start, end := 0, 0; start < len(texts); start = end {
		name := blocks[start].Section()
		for end < len(texts) && blocks[end].Section() == name {
			end++
		}
		body.WriteString(fold(name, end-start, strings.TrimPrefix(strings.Join(texts[start:end], ""), "\n"), size <= maxOpenBytes))
	}
	if omitted := len(blocks) - detailed; omitted > 0 {
		fmt.Fprintf(&body, "\n_To fit a comment, the details of the %d least severe are omitted. The text format has all._\n", omitted)
	}
	return body.String()
}

// markdownNotes is a list, since long lines do not wrap in a fence.
func markdownNotes(notes []diff.Warning) string {
	if len(notes) == 0 {
		return ""
	}
	var list strings.Builder
	for i, note := range notes {
		if list.Len() > maxFenceBytes/2 {
			fmt.Fprintf(&list, "- %s omitted, to fit a comment\n", display.Count(len(notes)-i, "more note"))
			break
		}
		list.WriteString("- " + markdownText(layout.Excerpt(note.Message, 0, 2*layout.MaxWidth)) + "\n")
	}
	return fold("Notes", len(notes), list.String(), len(notes) <= maxOpenNotes)
}

func fold(title string, count int, content string, isOpen bool) string {
	tag := "<details>"
	if isOpen {
		tag = "<details open>"
	}
	return fmt.Sprintf("\n%s<summary>%s (%d)</summary>\n\n%s\n</details>\n", tag, title, count, content)
}
