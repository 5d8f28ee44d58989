package apply

import (
	"cmp"
	"fmt"

	"github.com/livediff/livediff/internal/merge"
	"github.com/livediff/livediff/internal/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// serverSide merges as a forced server-side apply does.
func (r *Request) serverSide(found *notes) merge.Outcome {
	var ours ownership.Node
	if r.Plan.Entry < 0 {
		found.add(NoRecord, nil, "managedFields has no apply by "+cmp.Or(r.Plan.Manager, "a known deployer")+removalsUnseen)
	} else {
		entry := r.Live.Managers[r.Plan.Entry]
		if ours = entry.Fields; entry.APIVersion != "" && entry.APIVersion != r.Live.APIVersion {
			found.add(BadRecord, managedFieldsPath, fmt.Sprintf(
				"%s last applied %s, so the removal of a field that %s names otherwise goes unseen", entry.Manager, entry.APIVersion, r.Live.APIVersion))
		}
	}
	in := r.mergeInput(r.Desired)
	if r.Kind.Inferred {
		in.Desired = tree.GetMap(merge.CompleteKeys(r.Desired, in.Live, in.Type, ours))
	}
	return merge.ServerSide(in, ours, r.Live.fieldsOf(func(i int) bool { return i != r.Plan.Entry }))
}
