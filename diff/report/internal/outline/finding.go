package outline

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/internal/display"
)

// Finding is a report.Finding.
type Finding struct {
	Rule     string
	Level    Level
	Message  string
	Object   diff.Key
	Path     diff.Path
	Position diff.Position
}

// Level is a report.Level.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)

// Levels lists them, the most severe first.
var Levels = []Level{LevelError, LevelWarning, LevelNote}

func (l Level) style() display.Style {
	return map[Level]display.Style{LevelError: display.Alarm, LevelWarning: display.Yellow}[l]
}

func (f Finding) object() string {
	if f.Object == (diff.Key{}) {
		return ""
	}
	return f.Object.String()
}

// Subject returns the object and the path, either of which may be empty.
func (f Finding) Subject() string { return strings.TrimSpace(f.object() + " " + f.Path.String()) }

// Text returns the finding as one phrase.
func (f Finding) Text() string { return labelled(f.Subject(), f.Message) }

// withFindings adds a block for each level of the caller's findings. Somebody
// wrote a rule for these, so even a warning goes before the ordinary changes.
func (d *Outline) withFindings(blocks []*Block) []*Block {
	var own []*Block
	for i, severity := range []Severity{Refusal, Restart, Remark} {
		if found := slices.DeleteFunc(slices.Clone(d.Findings), func(f Finding) bool { return f.Level != Levels[i] }); len(found) > 0 {
			own = append(own, &Block{Findings: found, Severity: severity})
		}
	}
	blocks = append(own, blocks...)
	slices.SortStableFunc(blocks, func(a, b *Block) int { return int(a.Severity - b.Severity) })
	return blocks
}

// countFindings is as in "1 error, 2 warnings".
func countFindings(findings []Finding) string {
	counts := map[Level]int{}
	for _, f := range findings {
		counts[f.Level]++
	}
	var parts []string
	for _, level := range Levels {
		if counts[level] > 0 {
			parts = append(parts, display.Count(counts[level], string(level)))
		}
	}
	if parts == nil {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

func findingLines(findings []Finding) []layout.Line {
	lines := make([]layout.Line, len(findings))
	for i, f := range findings {
		aside := f.Rule
		if IsFile(f.Position) {
			aside += "; " + f.Position.String()
		}
		lines[i] = layout.NewLine(layout.Warned, display.Plain.Span(f.Text()), display.Faint.Span("  ("+aside+")"))
	}
	return lines
}
