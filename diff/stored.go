package diff

import "github.com/livediff/livediff/health"

// Stored holds the answers of a Result's methods where its objects are gone, as
// in a report that is read back from JSON.
type Stored struct {
	Refusals  []Refusal
	Stalls    []Stall
	Contents  []Key
	Recreates bool
	Unchecked []Warning
	Causes    []health.Cause
	Dismissed []Dismissal
	// Positions answers Locate. Any other path has the result's position.
	Positions map[Path]Position
	// RenamedFrom is the name of the Extraneous object that this one takes over from.
	RenamedFrom   string
	RenameChanges []Change
}
