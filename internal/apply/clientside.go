package apply

import (
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// clientSide merges as kubectl apply does: three-way with last-applied.
func (r *Request) clientSide(sent tree.Map, found *notes) merge.Outcome {
	in := r.mergeInput(sent)
	// With no annotations and no record, kubectl's own would only cost two copies.
	if _, annotated := tree.GetMap(sent, "metadata")["annotations"]; annotated || r.Live.lastAppliedText() != "" {
		in.Desired = merge.AsKubectlSends(sent)
	}
	last, err := r.Live.LastApplied(in.Desired)
	switch {
	case err != nil:
		found.add(BadRecord, paths.Of("metadata", "annotations", object.LastAppliedAnnotation), err.Error()+removalsUnseen)
	case last == nil:
		found.add(NoRecord, nil, "the live object has no record of an earlier apply"+removalsUnseen)
	}
	switch {
	case r.Kind.Builtin:
		return merge.Strategic(in, last)
	case r.Kind.Inferred:
		return merge.JSONMerge(in, last, r.Live.heldOnlyBy((*ownership.Entry).WroteLastApplied))
	}
	return merge.JSONMerge(in, last, nil)
}

// heldOnlyBy returns a test of whether the chosen managers hold the whole list
// under some keys. Anyone else's write would have taken it over.
func (t *Target) heldOnlyBy(chosen func(*ownership.Entry) bool) func(keys []string) bool {
	return func(keys []string) (held bool) {
		for i := range t.Managers {
			if entry := &t.Managers[i]; entry.Fields.Under(keys...) != nil {
				if held = chosen(entry); !held {
					break
				}
			}
		}
		return held
	}
}
