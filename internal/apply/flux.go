package apply

import (
	"slices"

	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// fluxWritesNothing reports whether Flux would stop after a dry run that gave next.
// Of metadata, it compares only labels and annotations.
func (r *Request) fluxWritesNothing(next tree.Map) bool {
	live := r.Live.Canonical
	if r.Plan.Tool != deployer.Flux || r.AsMeant || live == nil || changesSpec(live, next) {
		return false
	}
	isSame := func(field string) bool {
		return tree.Equal(tree.Get(live, "metadata", field), tree.Get(next, "metadata", field))
	}
	takesOver := func(e ownership.Entry) bool { return r.Plan.Holds(&e) && (!e.IsApply || e.Manager != r.Plan.Manager) }
	return isSame("labels") && isSame("annotations") && !slices.ContainsFunc(r.Live.Managers, takesOver) &&
		!(r.Plan.DiscardsLastApplied() && r.Live.lastAppliedText() != "")
}
