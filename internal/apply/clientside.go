package apply

import (
	"github.com/livediff/livediff/internal/merge"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/paths"
)

// clientSide merges as kubectl apply does: three-way with last-applied.
func (r *Request) clientSide(found *notes) merge.Outcome {
	in := r.mergeInput(merge.AsKubectlSends(r.Desired))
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
		return merge.JSONMerge(in, last, r.Live.untouchedSinceApply)
	}
	return merge.JSONMerge(in, last, nil)
}

// untouchedSinceApply reports whether the manager that wrote last-applied holds
// the whole list under keys. Anyone else's write would have taken it over.
func (t *Target) untouchedSinceApply(keys []string) bool {
	held := false
	for _, entry := range t.Managers {
		if entry.Fields.Under(keys...) != nil {
			if held = entry.WroteLastApplied(); !held {
				break
			}
		}
	}
	return held
}
