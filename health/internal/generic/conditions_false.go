package generic

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

func (r *reading) falseCondition(c fields.Condition, role words.Role) {
	switch role {
	case words.Summary, words.Required:
		r.unmet(c)
	case words.Trouble, words.NotSummary, words.Shortfall:
		// Some operators set the status to whether all went well, whatever the type.
		if strings.HasPrefix(strings.ToLower(c.Message), "error: ") || c.Type == "Invalid" && words.ToneOf(c.Message) == words.Failure {
			r.note(partInDoubt, verdict.Degraded.Because(c))
		}
		if r.nature != words.Task && (words.ToneOf(c.Reason) != words.Failure || strings.Contains(c.Reason, c.Type) && !words.QuotesError(c.Message)) {
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		}
	case words.Setup:
		if words.ToneOf(c.Reason) == words.Good {
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		}
	case words.Work:
		// A rollout can fail while the old version stays available.
		switch tone := words.ToneOf(c.Reason); {
		case (c.Type == "Progressing" || !r.summarized) && tone == words.Failure && causeOf(c) == words.Failure:
			r.note(failing, verdict.Degraded.Because(c))
		case r.nature != words.Task && (words.SaysDone(c.Reason) || tone == words.Neutral && words.SaysDone(c.Message)):
			r.note(partsWork, verdict.Result{Status: verdict.Healthy})
		case c.Type != "Progressing" || r.summarized:
		case tone == words.Paused:
			r.note(paused, verdict.Suspended.Because(c))
		case tone == words.Unready || words.SaysQueued(c.Reason) || words.SaysWaiting(c.Reason): // The work cannot start yet.
			r.note(partInDoubt, verdict.Progressing.Because(c))
		}
	case words.Completion, words.Part, words.Done, words.Step, words.Running, words.Activity, words.Unrelated:
		if !r.summarized || r.outweighsSummary(c, role) {
			r.falsePart(c, role)
		}
	}
}

// outweighsSummary reports whether a false condition counts beside a true one such as Ready. Most
// are about something optional, but not a task's completion, a step under way or an outright error.
func (r *reading) outweighsSummary(c fields.Condition, role words.Role) bool {
	if role == words.Completion {
		return r.nature == words.Task && !r.succeeded
	}
	if role != words.Part && role != words.Done || words.IsAboutExtra(c.Type) || r.succeeded {
		return false
	}
	return words.ToneOf(c.Reason) == words.Busy || words.SaysFailed(c.Reason) && !r.deniesTrouble
}

func (r *reading) falsePart(c fields.Condition, role words.Role) {
	doubt := partInDoubt
	if words.SaysReady(c.Type) || words.IsAboutValidity(c.Type) {
		doubt = r.doubt(c.Type)
	}
	switch cause := causeOf(c); {
	case role == words.Unrelated || role == words.Activity:
		r.falseUnrelated(c, role, cause)
	case cause == words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
	case cause == words.Unready && c.Severity != "Info" && words.ToneOf(c.Message) == words.Failure:
		r.note(unexplained, verdict.Degraded.Because(c)) // The reason only says "not ready", and the message why.
	case cause == words.Paused: // The part is turned off.
	case cause == words.Good && role == words.Done: // Its polarity was guessed wrong.
	case cause == words.Neutral && role == words.Part && (c.Reason+c.Message != "" || words.IsAboutValidity(c.Type)):
		r.note(doubt, verdict.Degraded.Because(c))
	case (role == words.Part || role == words.Done) && cause != words.Neutral, role == words.Completion && r.summarized:
		r.note(fallsShort, verdict.Progressing.Because(c))
	default:
		r.note(doubt, verdict.Progressing.Because(c))
	}
}

// falseUnrelated reads a condition that may harmlessly be false, so that little but an outright failure counts.
func (r *reading) falseUnrelated(c fields.Condition, role words.Role, cause words.Tone) {
	switch tone := words.ToneOf(c.Reason); {
	case c.Severity == "Error" || tone == words.Failure || words.Opening(c.Message) == words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
	case role == words.Unrelated && (tone == words.Busy || tone == words.Unready && words.IsNoun(c.Type)) && !strings.HasSuffix(c.Type, "ing"):
		r.note(partInDoubt, verdict.Progressing.Because(c))
	case cause == words.Failure:
		r.note(hint, verdict.Degraded.Because(c))
	case role == words.Activity && words.PhaseTone(c.Reason) == words.Paused, c.Type == "Enabled" && tone == words.Neutral:
		r.note(hint, verdict.Suspended.Because(c))
	case tone == words.Busy || tone == words.Unready:
		r.note(hint, verdict.Progressing.Because(c))
	}
}

// undecidedCondition reads a condition that is neither True nor False.
func (r *reading) undecidedCondition(c fields.Condition, role words.Role) {
	switch {
	case (c.Type == "Progressing" || role == words.Summary || role == words.Required) && words.ToneOf(c.Reason) == words.Paused:
		r.note(paused, verdict.Suspended.Because(c))
	case c.Status == "" && role.IsGoal() && words.ToneOf(c.Reason) == words.Good: // Some list a state only once it is reached.
		r.trueCondition(c, role)
	case c.Type == "Progressing" && c.Reason+c.Message != "":
		r.note(fallsShort, verdict.Progressing.Because(c))
	case c.Status == "" && role == words.Trouble, // It is listed only while it holds.
		words.SaysFailed(c.Reason) && (role == words.Summary || role == words.Required || role == words.Step || !r.summarized && role.IsGoal()):
		r.note(failing, verdict.Degraded.Because(c))
	case (role == words.Unrelated || role == words.Step) && words.ToneOf(c.Reason) == words.Busy, role == words.Done, role == words.Running:
		r.note(partInDoubt, verdict.Progressing.Because(c))
	case role == words.Unrelated || role == words.Step:
		r.note(earlyStep, verdict.Progressing.Because(c))
	case role != words.Summary && role != words.Required && role != words.Part && role != words.Completion:
	case role == words.Summary:
		r.note(underWay, verdict.Progressing.Because(c))
	case role == words.Required:
		r.note(fallsShort, verdict.Progressing.Because(c))
	default:
		r.note(partInDoubt, verdict.Progressing.Because(c))
	}
}

// unmet reads a condition that must hold and does not.
func (r *reading) unmet(c fields.Condition) {
	switch cause := causeOf(c); {
	case cause == words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
	case cause == words.Paused:
		r.note(paused, verdict.Suspended.Because(c))
	case c.Type == "Succeeded" && c.Reason != "" && words.ToneOf(c.Reason) == words.Neutral:
		r.note(failing, verdict.Degraded.Because(c)) // Succeeded is Unknown, not False, while work goes on.
	case cause == words.Unready && c.Severity != "Info" && words.ToneOf(c.Message) == words.Failure:
		r.note(unexplained, verdict.Degraded.Because(c)) // The reason only says "not ready", and the message why.
	case cause == words.Busy || cause == words.Unready:
		r.note(underWay, verdict.Progressing.Because(c))
	case c.Reason+c.Message == "" && !words.IsAboutValidity(c.Type), r.awaitsPart:
		r.note(unexplained, verdict.Progressing.Because(c))
	default:
		r.note(unexplained, verdict.Degraded.Because(c))
	}
}

// causeOf tells why a condition does not hold: from its severity, its reason
// or, failing those, its message.
func causeOf(c fields.Condition) words.Tone {
	tone := words.ToneOf(c.Reason)
	switch {
	case c.Severity == "Error" || words.Opening(c.Message) == words.Failure:
		return words.Failure
	case words.SaysAbsent(c.Reason) && (words.Opening(c.Message) == words.Busy || strings.Contains(c.Message, " yet")):
		return words.Busy // The controller is making what is absent, or waits for it.
	case (words.SaysRetrying(c.Reason) || tone == words.Paused) && words.ToneOf(c.Message) == words.Failure, tone == words.Busy && words.QuotesError(c.Message):
		return words.Failure // An error is why it tries again, or why it was turned off.
	case tone > words.Good:
		return tone
	case c.Severity == "Info":
		return words.Busy
	case words.RoleOf(c.Reason) == words.Trouble:
		return words.Failure
	}
	// In a message, "stopped" and "disabled" are too ambiguous to mean a pause.
	if tone = words.ToneOf(c.Message); tone != words.Paused && tone > words.Good {
		return tone
	}
	if words.SaysHowFar(c.Reason) {
		return words.Busy
	}
	return words.Neutral
}
