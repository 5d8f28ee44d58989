package diff

import (
	"sync/atomic"

	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
)

// comparison is a pair and its prediction. It never changes once made, so a
// Result can keep it to explain or patch on request.
type comparison struct {
	*pair
	// request is the apply that was predicted, and outcome what it gives. They
	// are zero unless a manifest met a cluster's object.
	request apply.Request
	outcome apply.Outcome
	// predicted is what the apply would leave, in canonical form. It is nil
	// without a manifest.
	predicted tree.Map
	// fullConfig is the pair's config, with what the rules' functions found.
	fullConfig compare.Config
	// reviewed holds the refusals, once they have been asked for.
	reviewed atomic.Pointer[review]
}

// mode returns Auto unless there are two objects.
func (c *comparison) mode() Mode {
	switch {
	case c.desiredSource == nil || c.liveSource == nil:
		return Auto
	case c.Manifests:
		return Manifests
	}
	return modeOf(c.request.Plan.Way)
}

// verdict compares the live object with the prediction.
func (c *comparison) verdict(warn *warnings) (Status, []Change) {
	switch {
	case c.liveSource == nil:
		return Missing, nil
	case c.desiredSource == nil:
		return Extraneous, nil
	}
	outcome := c.fullConfig.Compare(c.live.Canonical, c.predicted)
	for _, misfit := range outcome.Misfits {
		warn.add(WarnInvalid, misfit.Path, misfit.Cause.Error()+", so it is compared as written")
	}
	for _, list := range outcome.Reordered {
		if c.isImmutable(compare.Difference{Path: list}, c.predicted, c.liveStatus()) {
			warn.add(WarnInvalid, list, "the new order does not count, but the field is immutable, so the server would refuse it")
		}
	}
	for _, list := range outcome.Unexplained {
		warn.add(WarnOrder, list, "the order differs, and nothing shows who changed it, so it does not count")
	}
	if len(outcome.Changes) == 0 {
		return InSync, nil
	}
	return OutOfSync, c.changes(outcome.Changes)
}
