package apply

import (
	"fmt"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
)

// serverSide merges as a server-side apply does, whether or not it conflicts.
func (r *Request) serverSide(sent tree.Map, found *notes) merge.Outcome {
	ours, others := r.split(found)
	if len(r.Live.Managers) == 0 && r.Released != nil {
		var err error
		if ours, err = ownership.NodeOf(ownership.Applied(r.Released, r.Kind.Root)); err != nil {
			found.add(BadRecord, nil, err.Error())
		}
	}
	if ours == nil {
		found.add(NoRecord, nil, "managedFields has no apply by "+r.Plan.Manager+removalsUnseen)
	}
	in := r.mergeInput(sent)
	if r.Kind.Inferred {
		in.Desired = tree.GetMap(merge.CompleteKeys(sent, in.Live, in.Type, ours))
	}
	return merge.ServerSide(in, ours, others)
}

// appliesTwice reports whether kubectl moves to server-side apply. It takes over its
// client-side fields only after a first apply has succeeded, and then applies again.
func (r *Request) appliesTwice() bool {
	return r.Plan.Tool == deployer.Kubectl && r.Plan.Way == deployer.ServerSide && !r.AsMeant &&
		slices.ContainsFunc(r.Live.Managers, func(e ownership.Entry) bool { return !e.IsApply && r.Plan.Holds(&e) })
}

// firstApply returns what the first of the two would store. Only its failure is kubectl's.
func (r *Request) firstApply(sent tree.Map) (tree.Map, error) {
	first := *r
	first.Plan.Tool = nil // adopts nothing
	outcome, err := r.Store(first.serverSide(sent, new(notes)).Merged, r.Live.Canonical)
	return outcome.Object, err
}

// split returns all that our record holds, or nil, and each other manager's fields.
func (r *Request) split(found *notes) (ours ownership.Node, others []ownership.Node) {
	var held []ownership.Node
	for i := range r.Live.Managers {
		entry := &r.Live.Managers[i]
		if !r.Plan.Holds(entry) {
			others = append(others, entry.Fields)
			continue
		}
		if ours == nil {
			ours = entry.Fields
		} else {
			held = append(held, entry.Fields)
		}
		if entry.Manager == r.Plan.Manager && entry.APIVersion != "" && entry.APIVersion != r.Live.APIVersion {
			found.add(BadRecord, managedFieldsPath, fmt.Sprintf(
				"%s last applied %s, so the removal of a field that %s names otherwise goes unseen", entry.Manager, entry.APIVersion, r.Live.APIVersion))
		}
	}
	if held != nil {
		ours = ownership.Union(append(held, ours))
	}
	return ours, others
}
