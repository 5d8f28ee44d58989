package report

import (
	"github.com/livediff/livediff/diff"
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

// Level is how severe a finding is, in SARIF's words.
type Level string

// The levels.
const (
	LevelError   Level = "error"
	LevelWarning Level = "warning"
	LevelNote    Level = "note"
)
