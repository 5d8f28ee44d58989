package kinds

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// unobserved reports whether a controller that always writes observedGeneration
// has yet to see the current spec.
func unobserved(o *fields.Object, status *fields.Map) (verdict.Result, bool) {
	observed := status.Int("observedGeneration")
	switch {
	case observed == 0 && (o.Generation > 0 || status.IsBlank()):
		return verdict.NoStatus(), true
	case observed < o.Generation:
		return verdict.Stale(observed, o.Generation), true
	}
	return verdict.Result{}, false
}

// trailing is unobserved for a controller that may not write observedGeneration.
func trailing(o *fields.Object, status *fields.Map) (verdict.Result, bool) {
	if observed := status.Int("observedGeneration"); observed > 0 && observed < o.Generation {
		return verdict.Stale(observed, o.Generation), true
	}
	return verdict.Result{}, false
}
