package health

import (
	"cmp"
	"slices"
)

// Status is a verdict on one object, or on a set of them.
type Status string

// The verdicts, from best to worst.
const (
	None        Status = "None"        // There is nothing to judge, as with a ConfigMap.
	Healthy     Status = "Healthy"     // The object does what its spec asks.
	Suspended   Status = "Suspended"   // It was paused or stopped on purpose.
	Progressing Status = "Progressing" // It is not there yet, and may get there unaided.
	Missing     Status = "Missing"     // It does not exist.
	Degraded    Status = "Degraded"    // It has failed, or its controller reports an error.
	Unknown     Status = "Unknown"     // Its status cannot be read, or says that the state is unknown.
)

// Compare returns -1 if a is better than b, 0 if they are alike and +1 if a is
// worse, in the order None, Healthy, Suspended, Progressing, Missing, Degraded,
// Unknown. The zero Status ranks as None, and any other string as Unknown.
func Compare(a, b Status) int {
	return cmp.Compare(a.rank(), b.rank())
}

// Worst returns the total of several verdicts. None never counts, and is the
// total only when there is nothing else.
func Worst(statuses ...Status) Status {
	worst := None
	for _, status := range statuses {
		if Compare(status, worst) > 0 {
			worst = status
		}
	}
	if !worst.valid() {
		return Unknown
	}
	return worst
}

// fromBest holds the verdicts in order.
var fromBest = [...]Status{None, Healthy, Suspended, Progressing, Missing, Degraded, Unknown}

func (s Status) rank() int {
	if i := slices.Index(fromBest[:], cmp.Or(s, None)); i >= 0 {
		return i
	}
	return Unknown.rank()
}

func (s Status) valid() bool { return slices.Contains(fromBest[:], s) }
