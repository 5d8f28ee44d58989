package health

import (
	"slices"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/words"
)

// outdated reports whether a custom resource's status describes an older generation. It
// reads observedGeneration from the summary condition, else the newest other one, else
// status, where some controllers set it only on success.
func outdated(o *object, status *fields.Map, conditions []fields.Condition) (Result, bool) {
	var observed int64
	for _, c := range conditions {
		if c.Generation > 0 && words.RoleOf(c.Type) == words.Summary {
			observed = c.Generation
			break
		}
		observed = max(observed, c.Generation)
	}
	if observed == 0 {
		stamp := status.Get("observedGeneration")
		if _, isScalar := fields.Text(stamp); !isScalar && stamp != nil {
			status.Reject("observedGeneration", "a number")
		}
		for _, name := range [...]string{"lastObservedGeneration", "reconciledGeneration", "lastReconciledGeneration", "lastEvaluatedGeneration"} {
			if stamp == nil {
				stamp = status.Get(name)
			}
		}
		var isNumber bool
		// Some controllers put a hash there.
		if observed, isNumber = fields.Int(stamp); !isNumber {
			return Result{}, false
		}
	}
	switch {
	case o.generation == 0 || observed >= o.generation:
		return Result{}, false
	case observed <= 0:
		return noStatus(), true
	}
	return staleStatus(observed, o.generation), true
}

// staleness returns the verdict to give in place of result if the status trails the
// spec. Suspended is never stale.
func staleness(o *object, result Result) (Result, bool) {
	if result.Status == Suspended || result.Status == None {
		return Result{}, false
	}
	status := o.lenientStatus()
	return outdated(o, status, status.Conditions())
}

// unlessStale replaces a known kind's verdict on a status that trails the spec. A
// failure stands, unless its own condition has an older observedGeneration.
func unlessStale(o *object, result Result) Result {
	stale, isStale := staleness(o, result)
	if !isStale {
		return result
	}
	status := o.lenientStatus()
	conditions := status.Conditions()
	if result.Status == Degraded && !failedEarlier(o, conditions) {
		return despiteStamp(o, result, stale)
	}
	if result.Status != Degraded {
		result = readStatus(o, status, conditions).result
	}
	return withLastFailure(stale, result)
}

// failedEarlier reports whether a condition records a failure under an older generation.
// Such a controller sets observedGeneration on failure too, so the status is stale.
func failedEarlier(o *object, conditions []fields.Condition) bool {
	older := slices.DeleteFunc(slices.Clone(conditions), func(c fields.Condition) bool { return !c.OlderThan(o.generation) })
	return readConditions(o.kind, older).result.Status == Degraded
}

// despiteStamp returns a failure from a status that claims an older generation. Many
// controllers set observedGeneration only on success.
func despiteStamp(o *object, failure, stale Result) Result {
	status := o.lenientStatus()
	stamped := slices.ContainsFunc(status.Conditions(), func(c fields.Condition) bool { return c.Generation >= o.generation })
	if stale.Reason == "StaleStatus" && !stamped {
		failure.Message = oneLine(failure.Message, maxMessage-len(mayPredate)) + mayPredate
	}
	return failure
}

const mayPredate = " (this may be from before the last edit)"

// withLastFailure adds to a stale verdict what had gone wrong, if anything had.
func withLastFailure(stale, last Result) Result {
	if last.Status == Degraded {
		stale.Message += "; it says: " + last.Message
	}
	return stale
}

// lenientStatus is for a kind whose status may have an unusual shape.
func (o *object) lenientStatus() *fields.Map {
	status, _ := o.root.Get("status").(map[string]any)
	return fields.Lenient(status)
}
