package diff

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// record is a comparison as a compare.Record: what it knows of the author's doing.
type record comparison

func (r *record) Written() (last, next tree.Map) {
	switch {
	case r.Manifests:
		return manifestBehind(r.Live, r.liveAsRead), manifestBehind(r.Desired, r.desired)
	case r.request.Released != nil:
		return r.request.Released, r.desired
	case r.plan.WritesLastApplied() || r.plan.MigratesLastApplied():
		last, _ = r.Live.LastApplied(r.desired) // the apply warns of a bad one
	}
	return last, r.desired
}

// manifestBehind returns content itself, unless it is a dump's.
func manifestBehind(obj object.Object, content tree.Map) tree.Map {
	if obj.FromCluster() {
		content, _ = obj.LastApplied(nil) // a bad one shows nothing
	}
	return content
}

func (r *record) Holds(manager string) bool {
	return slices.ContainsFunc(r.live.Managers, func(entry ownership.Entry) bool { return entry.Manager == manager && r.plan.Holds(&entry) })
}
