package health

import (
	"strconv"

	"github.com/livediff/livediff/health/internal/fields"
)

// because returns a verdict with a condition's reason and message.
func because(c fields.Condition, status Status) Result {
	if status == Healthy {
		return verdict(status, c.Reason, c.Message)
	}
	reason, message := c.Explain()
	return verdict(status, reason, message)
}

// findCondition returns the first condition of a type.
func findCondition(status *fields.Map, name string) fields.Condition {
	conditions := status.List("conditions")
	for i := range conditions.Len() {
		if item := conditions.At(i); item.String("type") == name {
			return item.Condition()
		}
	}
	return fields.Condition{}
}

func noStatus() Result {
	return verdict(Progressing, "NoStatus", "waiting for the controller to report a status")
}

func staleStatus(observed, generation int64) Result {
	return verdict(Progressing, "StaleStatus",
		"the status describes generation "+itoa(observed)+", the spec is at "+itoa(generation))
}

// unobserved reports whether a controller that always writes observedGeneration
// has yet to see the current spec.
func unobserved(o *object, status *fields.Map) (Result, bool) {
	observed := status.Int("observedGeneration")
	switch {
	case observed == 0 && (o.generation > 0 || isBlank(status)):
		return noStatus(), true
	case observed < o.generation:
		return staleStatus(observed, o.generation), true
	}
	return Result{}, false
}

// trailing is unobserved for a controller that may not write observedGeneration.
func trailing(o *object, status *fields.Map) (Result, bool) {
	if observed := status.Int("observedGeneration"); observed > 0 && observed < o.generation {
		return staleStatus(observed, o.generation), true
	}
	return Result{}, false
}

// isBlank reports whether a status holds only the zeros that the API server
// writes on creation.
func isBlank(status *fields.Map) bool {
	for _, field := range status.Fields() {
		v := fields.Plain(field)
		if n, ok := fields.Int(v); !fields.Empty(v) && (!ok || n != 0) {
			return false
		}
	}
	return true
}

func itoa(n int64) string { return strconv.FormatInt(n, 10) }

// outOf spells "1 of 3 replicas available".
func outOf(have, want int64, what string) string {
	return itoa(have) + " of " + itoa(want) + " " + what
}
