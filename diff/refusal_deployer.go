package diff

import "github.com/livediff/livediff/internal/apply"

// checkDeployer finds why the deployer, or the server's field manager, would stop the apply.
func (r *review) checkDeployer(outcome *apply.Outcome) error {
	if r.plan.Refusal != "" {
		r.refuseNamed(nil, RefusedConflict, r.plan.Refusal)
	}
	conflicts, err := apply.Conflicts(&r.request, outcome)
	for _, conflict := range conflicts {
		r.refuse(outcome.Object, conflict.Path, RefusedConflict, describeConflict(conflict))
	}
	return err
}

func describeConflict(conflict apply.Conflict) string {
	return "conflict with " + conflict.Manager + ", which holds this field: leave it out of the manifest, or force conflicts"
}
