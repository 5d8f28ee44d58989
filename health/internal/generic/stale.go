package generic

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// outdated reports whether a custom resource's status describes an older generation. It
// reads observedGeneration from the summary condition, else the newest other one, else
// status, where some controllers set it only on success.
func outdated(o *fields.Object, status *fields.Map, conditions []fields.Condition) (verdict.Result, bool) {
	var observed int64
	for _, c := range conditions {
		if c.Generation > 0 && words.RoleOf(c.Type) == words.Summary {
			observed = c.Generation
			break
		}
		observed = max(observed, c.Generation)
	}
	known := observed > 0
	if !known {
		stamp := status.Get("observedGeneration")
		if _, isScalar := fields.Text(stamp); !isScalar && stamp != nil {
			status.Reject("observedGeneration", "a number")
		}
		// Some controllers put a hash there.
		observed, known = fields.Int(stamp)
	}
	// A controller may see a generation at once, and record apart when it has acted on it.
	if acted, ok := actedOn(status); ok && (!known || acted > 0 && acted < observed) {
		observed, known = acted, true
	}
	switch {
	case !known || o.Generation == 0 || observed >= o.Generation:
		return verdict.Result{}, false
	case observed <= 0:
		return verdict.NoStatus(), true
	}
	return verdict.Stale(observed, o.Generation), true
}

// actedOn returns the oldest of the generations in fields such as reconciledGeneration and generations.reconciled.
func actedOn(status *fields.Map) (oldest int64, found bool) {
	oldest, found = fields.Int(status.Lenient("generations").Get("reconciled"))
	for name := range status.Fields() {
		if name == "observedGeneration" || !strings.Contains(name, "eneration") || !words.NamesSeenGeneration(words.Split(name)) {
			continue
		}
		if n, ok := fields.Int(status.Get(name)); ok && (!found || n < oldest) {
			oldest, found = n, true
		}
	}
	return oldest, found
}

// staleness returns the verdict to give in place of result if the status trails the
// spec. Suspended is never stale.
func staleness(o *fields.Object, result verdict.Result) (verdict.Result, bool) {
	if result.Status == verdict.Suspended || result.Status == verdict.None {
		return verdict.Result{}, false
	}
	status := o.Root.Lenient("status")
	return outdated(o, status, status.Conditions())
}

// UnlessStale replaces a known kind's verdict on a status that trails the spec. A
// failure stands, unless its own condition has an older observedGeneration.
func UnlessStale(o *fields.Object, result verdict.Result) verdict.Result {
	stale, isStale := staleness(o, result)
	if !isStale {
		return result
	}
	status := o.Root.Lenient("status")
	conditions := status.Conditions()
	if result.Status == verdict.Degraded && !failedEarlier(o, conditions) {
		return despiteStamp(o, result, stale)
	}
	if result.Status != verdict.Degraded {
		result = readStatus(o, status, conditions).result
	}
	return withLastFailure(stale, result)
}

// failedEarlier reports whether a condition records a failure under an older generation.
// Such a controller sets observedGeneration on failure too, so the status is stale.
func failedEarlier(o *fields.Object, conditions []fields.Condition) bool {
	older := slices.DeleteFunc(slices.Clone(conditions), func(c fields.Condition) bool { return !c.OlderThan(o.Generation) })
	return readConditions(o.Kind, older).result.Status == verdict.Degraded
}

// despiteStamp returns a failure from a status that claims an older generation. Many
// controllers set observedGeneration only on success.
func despiteStamp(o *fields.Object, failure, stale verdict.Result) verdict.Result {
	status := o.Root.Lenient("status")
	stamped := slices.ContainsFunc(status.Conditions(), func(c fields.Condition) bool { return c.Generation >= o.Generation })
	if stale.Reason == "StaleStatus" && !stamped {
		failure.Message += MayPredate
	}
	return failure
}

// MayPredate ends the message of a failure that may be older than the spec.
const MayPredate = " (this may be from before the last edit)"

// withLastFailure adds to a stale verdict what had gone wrong, if anything had.
func withLastFailure(stale, last verdict.Result) verdict.Result {
	if last.Status == verdict.Degraded {
		stale.Message += "; it says: " + last.Message
	}
	return stale
}

// UnlessOlder replaces a verdict on a status that trails the spec, even a failure.
func UnlessOlder(o *fields.Object, result verdict.Result) verdict.Result {
	if stale, isStale := staleness(o, result); isStale {
		return withLastFailure(stale, result)
	}
	return result
}
