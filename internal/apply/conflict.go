package apply

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Conflict is a field that an apply would change and another manager holds.
type Conflict struct {
	// Path leads into the merged object, and names items by index.
	Path    paths.Path
	Manager string
}

// Nobody reads more, and each costs a search of the lists on its path.
const maxConflicts = 100

// Conflicts returns the conflicts for which the server would refuse the apply.
func Conflicts(r *Request, outcome *Outcome) ([]Conflict, error) {
	if r.Plan.Way != deployer.ServerSide || r.Plan.Forces || r.Live.Canonical == nil {
		return nil, nil
	}
	changed := r.applyDelta(outcome).Set
	if r.Plan.MigratesLastApplied() {
		changed = changed.Difference(r.unchangedSinceLastApplied())
	}
	return r.heldByOthers(changed, outcome.Merged)
}

// applyDelta returns what a server-side apply changes. The server compares with
// live as its Go type encodes it, so a null that the type writes is no change.
func (r *Request) applyDelta(outcome *Outcome) ownership.Delta {
	delta := ownership.Between(r.Live.Canonical, outcome.Merged, r.Kind.Root)
	if r.Kind.Builtin && !delta.Set.Empty() {
		delta.Set = delta.Set.Intersection(ownership.Between(r.encoded(r.Live.Canonical), outcome.Merged, r.Kind.Root).Set)
	}
	return delta
}

// unchangedSinceLastApplied returns the fields that still have the value that
// last-applied gives them. The server lets kubectl take those from anyone.
func (r *Request) unchangedSinceLastApplied() *fieldpath.Set {
	last, err := r.Live.LastApplied(nil)
	if err == nil && last != nil {
		if checked, err := canon.Check(last, r.Kind.Root); err == nil {
			delta := ownership.Between(checked.Map(), r.Live.Canonical, r.Kind.Root)
			return ownership.Applied(checked.Map(), r.Kind.Root).Difference(delta.Set).Difference(delta.Removed)
		}
	}
	return fieldpath.NewSet() // the server, too, allows nothing for a record that it cannot read
}

// heldByOthers returns those of the changed fields of obj that another manager holds.
func (r *Request) heldByOthers(changed *fieldpath.Set, obj tree.Map) ([]Conflict, error) {
	var conflicts []Conflict
	for i := range r.Live.Managers {
		entry := &r.Live.Managers[i]
		// kubectl takes over its client-side fields only after a first apply has succeeded.
		isOurs := r.Plan.Holds(entry) && (entry.IsApply || r.Plan.Tool != deployer.Kubectl)
		if isOurs || changed.Empty() {
			continue
		}
		held, err := entry.Fields.Set()
		if err != nil {
			return conflicts, err
		}
		held.Iterate(func(path fieldpath.Path) {
			// A masked or encrypted value may equal the live one, which is no conflict.
			if len(conflicts) < maxConflicts && changed.Has(path) {
				if at := ownership.Resolve(path, obj, r.Kind.Root); !tree.IsStandIn(at.Get(obj, paths.After)) {
					conflicts = append(conflicts, Conflict{at, entry.Manager})
				}
			}
		})
	}
	return conflicts, nil
}
