// Package verdict is what each way of judging an object returns, with the wording that they share.
package verdict

import (
	"strconv"

	"github.com/livediff/livediff/health/internal/fields"
)

// Status has the values of health.Status, which explains them.
type Status string

// The statuses that can be read from an object.
const (
	None        Status = "None"
	Healthy     Status = "Healthy"
	Suspended   Status = "Suspended"
	Progressing Status = "Progressing"
	Degraded    Status = "Degraded"
	Unknown     Status = "Unknown"
)

// Result is a status and the grounds for it.
type Result struct {
	Status          Status
	Reason, Message string
}

// With returns the status with a reason and a message.
func (s Status) With(reason, message string) Result { return Result{s, reason, message} }

// Because returns the status with a condition's reason and message.
func (s Status) Because(c fields.Condition) Result {
	if s == Healthy {
		return s.With(c.Reason, c.Message)
	}
	return s.With(c.Explain())
}

// NoStatus is for an object that its controller has not reported on.
func NoStatus() Result {
	return Progressing.With("NoStatus", "waiting for the controller to report a status")
}

// Stale is for a status that describes an older generation.
func Stale(observed, generation int64) Result {
	return Progressing.With("StaleStatus", "the status describes generation "+Itoa(observed)+", the spec is at "+Itoa(generation))
}

// Itoa spells a number.
func Itoa(n int64) string { return strconv.FormatInt(n, 10) }

// OutOf spells "1 of 3 replicas available".
func OutOf(have, want int64, what string) string {
	return Itoa(have) + " of " + Itoa(want) + " " + what
}
