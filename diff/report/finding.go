package report

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

// Finding is something that a caller's own rule found. Its text is escaped and
// not masked, so it should quote only values that diff has masked.
type Finding struct {
	// Rule is the rule's ID, such as "latest-image".
	Rule    string
	Level   Level
	Message string
	// Object, Path and Position say where, as far as that is known.
	// [diff.Result.Locate] gives the position of a path.
	Object   diff.Key
	Path     diff.Path
	Position diff.Position
}

// Level is how grave a finding is, in SARIF's words.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)

var levels = []Level{LevelError, LevelWarning, LevelNote}

func (l Level) style() display.Style {
	return map[Level]display.Style{LevelError: display.Alarm, LevelWarning: display.Yellow}[l]
}

func (f Finding) object() string {
	if f.Object == (diff.Key{}) {
		return ""
	}
	return f.Object.String()
}

// subject returns the object and the path, either of which may be empty.
func (f Finding) subject() string { return strings.TrimSpace(f.object() + " " + f.Path.String()) }

func (f Finding) text() string { return strings.TrimPrefix(f.subject()+": "+f.Message, ": ") }

// withFindings adds a block for each level of the caller's findings. Somebody
// wrote a rule for these, so even a warning goes before the ordinary changes.
func (d *document) withFindings(blocks []*block) []*block {
	var own []*block
	for i, gravity := range []gravity{ofRefusal, ofRestart, ofRemark} {
		if found := slices.DeleteFunc(slices.Clone(d.findings), func(f Finding) bool { return f.Level != levels[i] }); len(found) > 0 {
			own = append(own, &block{findings: found, gravity: gravity})
		}
	}
	blocks = append(own, blocks...)
	slices.SortStableFunc(blocks, func(a, b *block) int { return int(a.gravity - b.gravity) })
	return blocks
}

// countFindings is as in "1 error, 2 warnings".
func countFindings(findings []Finding) string {
	counts := map[Level]int{}
	for _, f := range findings {
		counts[f.Level]++
	}
	var parts []string
	for _, level := range levels {
		if counts[level] > 0 {
			parts = append(parts, display.Count(counts[level], string(level)))
		}
	}
	if parts == nil {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

func findingLines(findings []Finding, depth int) []line {
	lines := make([]line, len(findings))
	for i, f := range findings {
		aside := f.Rule
		if isFile(f.Position) {
			aside += "; " + f.Position.String()
		}
		lines[i] = line{depth, warned, []span{{display.Plain, f.text()}, {display.Faint, "  (" + aside + ")"}}}
	}
	return lines
}
