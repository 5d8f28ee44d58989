// Package merge holds the ways in which an apply merges a manifest into a live object:
// client-side (kubectl's and Helm's patches) and server-side (by field ownership).
//
// All take checked trees and are copy-on-write: whatever the apply leaves alone is, in
// the result, the live object's own subtree.
package merge

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// Input is what every merge takes.
type Input struct {
	Desired, Live tree.Map
	Type          *catalog.Type
	// AsIntended also makes the changes that the real merge silently skips.
	AsIntended bool
}

// Outcome is a merge's result, before the server's defaults.
type Outcome struct {
	// Merged has null for a map that a server-side apply has emptied.
	Merged tree.Map
	// MaySkip says that merging AsIntended may give another result.
	MaySkip bool
	// BadKeys says that a list's items lack keys or repeat them in a way that
	// the apply would refuse.
	BadKeys bool
	// BadRecord says that part of last-applied, or of our entry in managedFields, is malformed.
	BadRecord bool
}

// state is what the walkers of one merge share.
type state struct {
	asIntended bool
	Outcome
}

// reuse returns live if desired equals it, and otherwise desired.
func reuse(desired, live any) any {
	if tree.Equal(desired, live) {
		return live
	}
	return desired
}

// listOrSame returns items, or live if it holds just those.
func listOrSame(items []any, live any) any {
	if old, isList := live.([]any); isList && slices.EqualFunc(items, old, tree.Same) {
		return live
	}
	return items
}
