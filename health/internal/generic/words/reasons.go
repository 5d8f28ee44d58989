package words

import (
	"slices"
	"strings"
)

// SaysFailed reports whether a reason ends in a failure, as LaunchFailed does.
// NodeNotFound does not: beside an unknown status it is ordinary waiting.
func SaysFailed(reason string) bool {
	list := Split(reason)
	return len(list) > 0 && !negatesLast(list) && slices.Contains([]string{"failed", "failure", "error"}, list[len(list)-1])
}

// SaysAbsent reports whether a reason says only that something is not there.
func SaysAbsent(reason string) bool {
	return strings.HasSuffix(reason, "NotFound") || strings.HasSuffix(reason, "NotExist") || strings.HasSuffix(reason, "Missing")
}

// SaysScarce reports whether a text says that there is no room at present, which a queue waits out.
func SaysScarce(text string) bool {
	return slices.ContainsFunc(Split(text), func(word string) bool {
		return word == "insufficient" || word == "unschedulable" || word == "preempted" || word == "enough" || word == "quota"
	})
}

// SaysQueued reports whether a state or a reason is that of waiting in a queue.
func SaysQueued(state string) bool {
	switch strings.Join(Split(state), "") {
	case "pending", "waiting", "queued", "inqueue", "enqueued", "queueing", "queuing", "requeued":
		return true
	}
	return false
}

// SaysRetrying reports whether a reason says that the controller tries again.
func SaysRetrying(reason string) bool {
	return slices.ContainsFunc(Split(reason), func(word string) bool { return word == "retry" || word == "retrying" || word == "requeue" })
}

// SaysSkipped reports whether a reason says that a step does not apply.
func SaysSkipped(reason string) bool {
	return slices.ContainsFunc([]string{"Skipped", "NotApplicable", "NotRequired", "NotNeeded", "NotRequested", "Unused"},
		func(end string) bool { return strings.HasSuffix(reason, end) })
}

// IsUnmixed reports whether a reason has no good word to soften it, as ErrorResolved has.
func IsUnmixed(reason string) bool {
	return !slices.ContainsFunc(Split(reason), func(word string) bool {
		return wordTone(word) == Good || word == "cleared" || word == "finished" || word == "ignored" || word == "skipped" || word == "recovered"
	})
}
