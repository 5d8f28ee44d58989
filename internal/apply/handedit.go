package apply

import (
	"github.com/livediff/livediff/internal/merge"
	"github.com/livediff/livediff/internal/server"
	"github.com/livediff/livediff/internal/tree"
)

// A server keeps ten entries for updates, and each costs a walk.
const maxHandEdits = 32

// UndoHandEdits returns applied, an outcome of r, as it would be had nobody
// edited the object by hand.
func UndoHandEdits(r *Request, applied tree.Map) (Outcome, error) {
	entries := r.Live.Managers
	isHandEdit := func(i int) bool { return entries[i].IsHandEdit() && entries[i].Manager != r.Plan.Manager }
	edits := r.Live.fieldsOf(isHandEdit)
	if len(edits) == 0 {
		return Outcome{Object: applied}, nil
	}
	var found notes
	if len(edits) > maxHandEdits {
		found.add(BadRecord, managedFieldsPath, "managedFields has more hand edits than a server keeps; the rest are not used")
		edits = edits[:maxHandEdits]
	}
	wanted := server.KeepActions(r.Desired, applied)
	if root := r.Kind.Root.Def; root.Aliases != nil {
		wanted = root.Default(wanted) // a value under a field's other name is wanted too
	}
	released, others := applied, r.Live.fieldsOf(func(i int) bool { return !isHandEdit(i) })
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
