package ownership

import (
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Split returns all that our entries hold, or nil, and each other entry's fields.
func Split(entries []Entry, isOurs func(*Entry) bool) (ours Node, others []Node) {
	var more []Node
	for i := range entries {
		switch entry := &entries[i]; {
		case !isOurs(entry):
			others = append(others, entry.Fields)
		case ours == nil:
			ours = entry.Fields
		default:
			more = append(more, entry.Fields)
		}
	}
	if more != nil {
		ours = Union(append(more, ours))
	}
	return ours, others
}

// Conflict is a changed field that another manager holds.
type Conflict struct {
	// Path names items by their index in the changed object.
	Path    paths.Path
	Manager string
}

// Nobody reads more, and each costs a search of the lists on its path.
const maxConflicts = 100

// Conflicts returns those of the changed fields of obj that another manager holds.
func Conflicts(entries []Entry, isOurs func(*Entry) bool, changed *fieldpath.Set, obj tree.Map, t *catalog.Type) ([]Conflict, error) {
	var conflicts []Conflict
	for i := range entries {
		entry := &entries[i]
		if changed.Empty() || isOurs(entry) {
			continue
		}
		held, err := entry.Fields.Set()
		if err != nil {
			return conflicts, err
		}
		held.Iterate(func(path fieldpath.Path) {
			// A masked or encrypted value may equal the live one, which is no conflict.
			if len(conflicts) < maxConflicts && changed.Has(path) {
				if at := Resolve(path, obj, t); !tree.IsPlaceholder(at.Get(obj, paths.After)) {
					conflicts = append(conflicts, Conflict{at, entry.Manager})
				}
			}
		})
	}
	return conflicts, nil
}
