// Package apply predicts one apply: the merge that a deployer asks for, and what
// the server then stores. It is a function of its request, and knows nothing of
// rules or of comparing.
package apply

import (
	"github.com/livediff/livediff/internal/canon"
	"github.com/livediff/livediff/internal/catalog"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/merge"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/ownership"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
)

// Target is the live object that an apply goes to.
type Target struct {
	object.Object
	// Canonical is its content in canonical form.
	Canonical tree.Map
	Managers  []ownership.Entry
	// Accepted holds the fields that it has and its schema lacks.
	Accepted canon.FieldSet
}

// Request is one apply.
type Request struct {
	// Desired is the manifest's checked content.
	Desired tree.Map
	Live    *Target
	Kind    *catalog.Kind
	Plan    deployer.Plan
	// AsMeant asks for what the manifest's author meant, where the real apply
	// silently skips a change.
	AsMeant bool
}

// Outcome is what an apply leaves. Its trees are canonical, lack status and
// bookkeeping, and share with the live object whatever did not change.
type Outcome struct {
	Object tree.Map
	// Requested is Object before the server put back what an update cannot change.
	Requested tree.Map
	Notes     []Note
	// Findings holds the fields of Requested that the schema lacks.
	Findings []canon.Finding
	// MaySkip says that the same request AsMeant may have another outcome.
	MaySkip bool
}

// Note is something that weakens the prediction or fails the apply. It holds no
// value of the object's.
type Note struct {
	Problem Problem
	Path    paths.Path
	Message string
}

// Problem is the kind of a note.
type Problem uint8

// The problems.
const (
	NoRecord  Problem = iota // nothing says what was applied last
	BadRecord                // the record is malformed
	BadKeys                  // the merge refuses a list of the manifest
)

type notes []Note

func (n *notes) add(problem Problem, path paths.Path, message string) {
	*n = append(*n, Note{problem, path, message})
}

// Run predicts the apply. The error is for an object that grows past the limit.
func Run(r *Request) (Outcome, error) {
	var merged merge.Outcome
	var found notes
	if r.Plan.Way == deployer.ServerSide {
		merged = r.serverSide(&found)
	} else {
		merged = r.clientSide(&found)
	}
	if merged.BadKeys {
		found.add(BadKeys, nil, "a list has items that lack their key or repeat it; the apply would refuse the manifest")
	}
	if merged.BadRecord {
		found.add(BadRecord, nil, "part of the record of the last apply is malformed, so a field removed from the manifest may go unseen")
	}
	outcome, err := r.Store(merged.Merged, r.Live.Canonical)
	outcome.Notes, outcome.MaySkip = found, merged.MaySkip
	return outcome, err
}

// Store returns what the server stores when an update sends it merged. like is a
// similar canonical object, with which the outcome shares what it can.
func (r *Request) Store(merged, like tree.Map) (Outcome, error) {
	former, live := canon.Former{Accepted: r.Live.Accepted}, r.Live.Canonical
	requested, findings := former.Object(merged, like, r.Kind.Root)
	stored := requested
	if r.Kind.Update != nil && !tree.SameMap(requested, live) {
		if stored = r.Kind.Update(requested, live, tree.GetMap(r.Live.Root, "status")); !tree.SameMap(stored, requested) {
			stored, _ = former.Object(stored, live, r.Kind.Root)
		}
	}
	return Outcome{Object: stored, Requested: requested, Findings: findings}, former.Err()
}

func (r *Request) mergeInput(desired tree.Map) merge.Input {
	return merge.Input{Desired: desired, Live: r.Live.Canonical, Type: r.Kind.Root, AsMeant: r.AsMeant}
}

// fieldsOf returns the field sets of the entries whose index is chosen.
func (t *Target) fieldsOf(chosen func(index int) bool) []ownership.Node {
	var sets []ownership.Node
	for i, entry := range t.Managers {
		if chosen(i) {
			sets = append(sets, entry.Fields)
		}
	}
	return sets
}

const removalsUnseen = ", so a field removed from the manifest cannot be seen"

var managedFieldsPath = paths.Of("metadata", "managedFields")
