// Package apply predicts one apply: the merge that a deployer asks for, and what
// the server then stores. It is a function of its request, and knows nothing of
// rules or of comparing.
package apply

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Target is the live object that an apply goes to. For a create it is zero.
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
	Manifest *object.Object
	// Desired is the manifest's checked content.
	Desired tree.Map
	// Released is the content of the manifest in Helm's release record, or nil.
	Released tree.Map
	Live     *Target
	Kind     *catalog.Kind
	Plan     deployer.Plan
	// AsMeant asks for what the manifest's author meant, where the real apply
	// silently skips a change.
	AsMeant bool
}

// Outcome is what an apply leaves. Its trees are canonical, lack status and
// bookkeeping, and share with the live object whatever did not change.
type Outcome struct {
	Object tree.Map
	// Validated is what the server judges. It is Object, unless the deployer stops
	// after a dry run, or applies twice.
	Validated tree.Map
	// Requested is Object before the server put back what an update cannot change.
	Requested tree.Map
	// Merged is the merge's own result, which is not canonical: it has no defaults,
	// and a map that a server-side apply has emptied is null in it.
	Merged tree.Map
	Notes  []Note
	// Findings holds the fields of Requested that the schema lacks.
	Findings []canon.Finding
	// MaySkip says that the same request AsMeant may have another outcome.
	MaySkip bool
	// LeavesDrift says that what it skips is drift in fields that the manifest sets,
	// which counts although the deployer does not undo it.
	LeavesDrift bool

	sent      tree.Map // the manifest, as the deployer sends it
	unwritten bool     // the deployer sends nothing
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
	Skipped                  // the deployer may not make this change
)

type notes []Note

func (n *notes) add(problem Problem, path paths.Path, message string) {
	*n = append(*n, Note{problem, path, message})
}

// Run predicts the apply. The error is for an object that grows past the limit.
func Run(r *Request) (Outcome, error) {
	var merged merge.Outcome
	var found notes
	sent := r.send()
	switch {
	case r.Live.Canonical == nil && r.Plan.WritesLastApplied():
		merged.Merged = tree.GetMap(merge.WithoutNulls(merge.AsKubectlSends(sent)))
	case r.Live.Canonical == nil:
		merged.Merged = sent
	case r.Plan.Way == deployer.ServerSide:
		merged = r.serverSide(sent, &found)
	case r.Plan.Way == deployer.Update:
		merged = r.update(sent, &found)
	case r.Plan.Tool == deployer.Helm:
		merged = r.helmClientSide(sent, &found)
	default:
		merged = r.clientSide(sent, &found)
	}
	if merged.BadKeys {
		found.add(BadKeys, nil, "a list has items that lack their key or repeat it; the apply would refuse the manifest")
	}
	if merged.BadRecord {
		found.add(BadRecord, nil, "part of the record of the last apply is malformed, so a field removed from the manifest may go unseen")
	}
	outcome, err := r.Store(merged.Merged, r.Live.Canonical)
	outcome.Notes, outcome.MaySkip, outcome.sent, outcome.Merged = found, merged.MaySkip, sent, merged.Merged
	if r.fluxWritesNothing(outcome.Object) {
		outcome.MaySkip = outcome.MaySkip || !tree.SameMap(outcome.Object, r.Live.Canonical)
		outcome.Object, outcome.Requested, outcome.unwritten = r.Live.Canonical, r.Live.Canonical, true
	}
	if err == nil && r.appliesTwice() {
		outcome.Validated, err = r.firstApply(sent)
	}
	outcome.LeavesDrift = outcome.unwritten || r.patchesTwoWay()
	return outcome, err
}

// send returns the manifest as it reaches the server.
func (r *Request) send() tree.Map {
	manifest := r.Desired
	if r.Plan.UsesGoType(r.Manifest.ID, r.Kind) {
		manifest = r.asFluxNormalizes(manifest)
	}
	return r.Plan.Send(manifest, &r.Live.Object)
}

// Store returns what the server stores when it is sent merged. like is a similar
// canonical object, or nil, with which the outcome shares what it can.
func (r *Request) Store(merged, like tree.Map) (Outcome, error) {
	former, live := canon.Former{Accepted: r.Live.Accepted, DropsUndeclared: r.Plan.DropsUnknownFields()}, r.Live.Canonical
	requested, findings := former.Object(merged, like, r.Kind.Root)
	stored := requested
	switch {
	case live == nil && r.Kind.Create != nil:
		stored = r.Kind.Create(requested)
	case live != nil && r.Kind.Update != nil && !tree.SameMap(requested, live):
		stored = r.Kind.Update(requested, live, tree.GetMap(r.Live.Root, "status"))
	}
	if !tree.SameMap(stored, requested) {
		stored, _ = former.Object(stored, live, r.Kind.Root)
	}
	return Outcome{Object: stored, Validated: stored, Requested: requested, Findings: findings}, former.Err()
}

func (r *Request) mergeInput(desired tree.Map) merge.Input {
	return merge.Input{Desired: desired, Live: r.Live.Canonical, Type: r.Kind.Root, AsMeant: r.AsMeant}
}

const removalsUnseen = ", so a field removed from the manifest cannot be seen"

var managedFieldsPath = paths.Of("metadata", "managedFields")
