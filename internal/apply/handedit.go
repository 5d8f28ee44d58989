package apply

import (
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
)

// A server keeps ten entries for updates, and each costs a walk.
const maxHandEdits = 32

// UndoHandEdits returns applied, an outcome of r, as it would be had nobody
// edited the object by hand.
func UndoHandEdits(r *Request, applied tree.Map) (Outcome, error) {
	var edits []ownership.Node
	for i := range r.Live.Managers {
		if entry := &r.Live.Managers[i]; r.isHandEdit(entry) {
			edits = append(edits, entry.Fields)
		}
	}
	if len(edits) == 0 {
		return Outcome{Object: applied}, nil
	}
	var found notes
	if len(edits) > maxHandEdits {
		found.add(BadRecord, managedFieldsPath, "managedFields has more hand edits than a server keeps; the rest are not used")
		edits = edits[:maxHandEdits]
	}
	var others []ownership.Node
	for i := range r.Live.Managers {
		if entry := &r.Live.Managers[i]; !r.isHandEdit(entry) {
			others = append(others, entry.Fields)
		}
	}
	released, wanted := applied, r.wanted(strategy.KeepActions(r.send(), applied))
	for _, held := range edits {
		released = merge.Release(released, wanted, r.Kind.Root, held, others)
	}
	if tree.SameMap(released, applied) {
		return Outcome{Object: applied, Notes: found}, nil
	}
	outcome, err := r.Store(released, applied)
	outcome.Notes = found
	return outcome, err
}

// isHandEdit is also true of a controller's own updates where it now applies. The
// server records the two apart, so the apply cannot remove what they set. So it is of
// kubectl apply where another tool deploys.
func (r *Request) isHandEdit(entry *ownership.Entry) bool {
	isOwnUpdate := r.Plan.Tool == nil && entry.Manager == r.Plan.Manager && entry.Subresource == ""
	isHotfix := r.Plan.Tool != nil && r.Plan.Tool != deployer.Kubectl && entry.Subresource == "" && deployer.Kubectl.WritesAs(entry.Manager)
	return (isOwnUpdate || isHotfix || entry.IsHandEdit()) && !r.Plan.Holds(entry)
}
