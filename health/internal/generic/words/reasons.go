package words

import (
	"slices"
	"strings"
)

// SaysFailed reports whether a reason starts or ends with a failure, as LaunchFailed and FailedToJoin do.
// NodeNotFound does not: beside an unknown status it is ordinary waiting.
func SaysFailed(reason string) bool {
	list := Split(reason)
	return len(list) > 0 && (!negatesLast(list) && isFailure(list[len(list)-1]) || isFailure(list[0]) && list[0] != "failure" && IsUnmixed(reason))
}

func isFailure(word string) bool {
	return isOneOf(word, "failed", "failure", "error", "err", "fail", "timeout")
}

// QuotesError reports whether a message says that an attempt failed, and not only that something is lacking.
func QuotesError(message string) bool {
	list := Split(message)
	for i, word := range list {
		if isOneOf(word, "failed", "error", "forbidden", "denied", "invalid", "unauthorized") &&
			!slices.ContainsFunc(list[max(i-2, 0):i], isNegation) && !strings.Contains(message, "0 "+word) && !strings.Contains(message, word+": 0") {
			return true
		}
	}
	return false
}

// SaysWaiting reports whether a reason starts with a wait, as WaitingForQuota does.
func SaysWaiting(reason string) bool {
	list := Split(reason)
	return len(list) > 0 && isWait(list[0])
}

// SaysHowFar reports whether a reason beside a false condition names a stage of the work, and no fault:
// JobCreated, BuildComplete, SpecChanged, Snapshotting, NotEnoughReplicas.
func SaysHowFar(reason string) bool {
	list := Split(reason)
	if len(list) == 0 {
		return false
	}
	last := list[len(list)-1]
	if last == "replicas" || last == "endpoints" || reason == "Unknown" {
		return true
	}
	isStage := last == "running" || len(list) > 1 && (isEnd(last) || last == "changed" || wordTone(last) == Good && strings.HasSuffix(last, "ed"))
	return !slices.ContainsFunc(list, isNegation) && (isStage || roleOf(list) == Step || len(list) < 3 && PhaseTone(reason) == Busy)
}

// SaysDone reports whether a text says that work has ended well, and nothing else.
func SaysDone(text string) bool { return ToneOf(text) == Good && IsFinished(text) }

// SaysAbsent reports whether a reason says only that something is not there.
func SaysAbsent(reason string) bool {
	return strings.HasSuffix(reason, "NotFound") || strings.HasSuffix(reason, "NotExist") || strings.HasSuffix(reason, "NotExists") || strings.HasSuffix(reason, "Missing")
}

// SaysScarce reports whether a text says that there is no room at present, which a queue waits out.
func SaysScarce(text string) bool {
	return hasAny(Split(text), "insufficient", "unschedulable", "preempted", "enough", "quota")
}

// SaysQueued reports whether a state or a reason is that of waiting in a queue.
func SaysQueued(state string) bool {
	return isOneOf(strings.Join(Split(state), ""), "pending", "waiting", "queued", "inqueue", "enqueued", "queueing", "queuing", "requeued") ||
		SaysWaiting(state) && SaysScarce(state)
}

// SaysRetrying reports whether a reason says that the controller tries again.
func SaysRetrying(reason string) bool {
	return hasAny(Split(reason), "retry", "retrying", "requeue")
}

// SaysSkipped reports whether a reason says that a step does not apply.
func SaysSkipped(reason string) bool {
	return slices.ContainsFunc([]string{"Skipped", "NotApplicable", "NotRequired", "NotNeeded", "NotRequested", "Unused"},
		func(end string) bool { return strings.HasSuffix(reason, end) })
}

// IsUnmixed reports whether a reason has no good word to soften it, as ErrorResolved has.
func IsUnmixed(reason string) bool {
	return !slices.ContainsFunc(Split(reason), func(word string) bool {
		return wordTone(word) == Good || isOneOf(word, "cleared", "finished", "ignored", "skipped", "recovered")
	})
}
