package report

import (
	"fmt"
	"strings"

	"github.com/livediff/livediff/diff"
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

	// The table has the first minRows blocks, and of the rest the gravest and the new images.
	minRows = 6
	maxRows = 20
)

// sectionOf names the fold that holds a block.
func (d *document) sectionOf(b *block) string {
	switch {
	case b.findings != nil:
		return "Findings"
	case b.gravity <= ofFailure:
		return "Refusals and errors"
	case b.gravity <= ofReplacement:
		return "Deletions and replacements"
	case b.gravity <= ofImage:
		return "Restarts and images"
	case b.gravity == ofIllHealth:
		return "Health"
	case b.gravity <= ofData:
		return "Spec and data"
	case b.gravity == ofCreation:
		return "New objects"
	case b.gravity == ofBulk:
		return "Long changes to spec and data"
	case b.gravity == ofAnnotation:
		return "Annotations"
	case b.gravity == ofSchema:
		return "CRD schemas"
	case b.gravity == ofLabel:
		return "Labels and prose"
	case b.gravity == ofChild:
		return "What controllers did"
	}
	return "Remarks"
}

func writeMarkdown(p printer, doc *document) {
	blocks := doc.withFindings(sharedBlocks(doc.entries))
	head := "### " + markdownText(paint(doc.headline(), false)) + "\n"
	if cautions := doc.cautions(); cautions != "" {
		head += "\n**Caution: " + cautions + ".**\n"
	}
	var errors []line
	for _, err := range doc.inputErrors {
		errors = append(errors, newLine(0, failed, display.Plain, err.String()))
	}
	if errors != nil {
		head += "\n" + fence(errors)
	}
	head += doc.markdownTable(blocks)
	tail := markdownNotes(doc.notes())
	p.raw(strings.TrimSuffix(head+doc.markdownSections(blocks, maxMarkdownBytes-len(head)-len(tail))+tail, "\n"))
}

func (d *document) markdownTable(blocks []*block) string {
	if len(blocks) == 0 {
		return ""
	}
	var table strings.Builder
	table.WriteString("\n| Object | Outcome | What |\n|---|---|---|\n")
	rows := 0
	for i, b := range blocks {
		isKey := b.gravity < ofRestart || b.gravity == ofIllHealth || b.findings != nil || (len(b.changes) > 0 && b.changes[0].topic == ofImage)
		if rows == maxRows || (i >= minRows && !isKey && len(blocks) > minRows+1) {
			continue
		}
		rows++
		subject, outcome := d.markdownTitle(b)
		if b.restartsPods() && b.gravity == ofRestart {
			outcome = "**" + d.restartWords() + "**"
		}
		if b.isShared() {
			subject = markdownText(kindCounts(b.entries))
		} else if b.findings == nil && b.entries[0].Key.Name != "" { // without its group, to leave room for what happens
			key := b.entries[0].Key
			subject = markdownText(key.Kind) + " " + markdownCode(strings.TrimPrefix(key.Namespace+"/"+key.Name, "/"))
		}
		shown, rest := d.gist(b)
		for j, text := range shown {
			shown[j] = markdownCode(text)
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", subject, outcome, strings.Join(shown, "<br>")+andMore(rest))
	}
	if rows < len(blocks) {
		fmt.Fprintf(&table, "| %d more | | see below |\n", len(blocks)-rows)
	}
	return table.String()
}

func (d *document) markdownTitle(b *block) (subject, outcome string) {
	_, subject, words := d.title(b)
	if !b.isShared() {
		subject = markdownCode(subject)
	}
	if outcome = markdownText(words.text); words.style == display.Alarm {
		outcome = "**" + outcome + "**"
	}
	return subject, outcome
}

// markdownHeading says where an object stands only if something there needs mending.
func (d *document) markdownHeading(b *block) string {
	subject, outcome := d.markdownTitle(b)
	if aside := d.aside(b); aside != "" && (b.isShared() || b.gravity <= ofFailure) {
		outcome += " (" + markdownText(aside) + ")"
	}
	return "\n" + subject + " " + outcome + "\n"
}

// markdownSections gives the gravest blocks their details, the next ones a
// heading, and the rest a count.
func (d *document) markdownSections(blocks []*block, room int) string {
	texts, detailed, size := make([]string, 0, len(blocks)), 0, 0
	headings := make([]string, 0, len(blocks))
	reserved := 0
	for _, b := range blocks {
		heading := d.markdownHeading(b)
		if reserved += len(heading); reserved > room {
			reserved -= len(heading)
			break
		}
		headings = append(headings, heading)
	}
	for i, heading := range headings {
		text := heading
		reserved -= len(heading)
		if detailed == i {
			if details := d.details(blocks[i], 0); len(details) > 0 {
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
		name := d.sectionOf(blocks[start])
		for end < len(texts) && d.sectionOf(blocks[end]) == name {
			end++
		}
		body.WriteString(fold(name, end-start, strings.TrimPrefix(strings.Join(texts[start:end], ""), "\n"), size <= maxOpenBytes))
	}
	if omitted := len(blocks) - detailed; omitted > 0 {
		fmt.Fprintf(&body, "\n_To fit a comment, the details of the %d least grave are omitted. The text format has all._\n", omitted)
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
		list.WriteString("- " + markdownText(excerpt(warningText(note), 0, 2*maxWidth)) + "\n")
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
