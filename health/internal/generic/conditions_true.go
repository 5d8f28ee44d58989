package generic

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

func (r *reading) trueCondition(c fields.Condition, role words.Role) {
	tone := words.ToneOf(c.Reason)
	// A step's reason is often left as it was, so it counts only while nothing speaks for the whole.
	isStep := role == words.Required || role == words.Part || role == words.Step || role == words.Completion
	if role.IsGoal() && role != words.Unrelated && (!isStep || !r.summarized && !r.finished) {
		r.doubtReason(c, tone)
	}
	if r.nature == words.Task && role.IsGoal() && role != words.Step && words.IsUnfinished(c.Type) {
		r.note(hint, verdict.Progressing.Because(c)) // A task that is accepted or active has yet to end.
		return
	}
	switch role {
	case words.Summary:
		r.note(works, verdict.Healthy.Because(c))
	case words.Running:
		if strings.Contains(strings.ToLower(c.Message), "reconcil") && c.Reason == "Running" { // The Ansible operator SDK at work.
			r.note(underWay, verdict.Progressing.Because(c))
		}
		r.note(partsWork, verdict.Healthy.Because(c))
	case words.Done, words.Activity:
		r.note(noTrouble, verdict.Healthy.Because(c))
	case words.NotSummary:
		r.unmet(c)
	case words.Shortfall:
		if r.summarized && r.deniesTrouble && causeOf(c) == words.Failure {
			return // The controller has weighed this failure, and says that the whole is not degraded.
		}
		if causeOf(c) == words.Failure {
			r.note(failing, verdict.Degraded.Because(c))
		}
		r.note(fallsShort, verdict.Progressing.Because(c))
	case words.Completion:
		if tone == words.Failure {
			r.note(failing, verdict.Degraded.Because(c))
		}
		r.note(works, verdict.Healthy.Because(c))
	case words.Required, words.Part:
		r.partReady = r.partReady || words.SaysReady(c.Type)
		if c.Type == "Synced" && c.Reason == "ReconcileSuccess" { // Crossplane, which goes on to set Ready.
			r.note(earlyStep, verdict.Progressing.With("NoStatus", "waiting for the Ready condition"))
			return
		}
		r.note(partsWork, verdict.Healthy.Because(c))
	case words.Step:
		// The Ansible operator SDK rests at Running, even in a task.
		switch {
		case c.Reason == "Successful" || c.Reason == "Healthy":
			r.note(partsWork, verdict.Healthy.Because(c))
		case r.isDone(c.Type), r.nature != words.Task && (c.Reason == "OK" || r.atRest && !r.asksForPods):
			r.note(noTrouble, verdict.Healthy.Because(c))
		default:
			r.note(earlyStep, verdict.Progressing.Because(c))
		}
	case words.Work, words.Setup:
		if isRetrying(c) {
			r.note(failing, verdict.Degraded.Because(c))
		}
		if !isFinishedRollout(c) && (!r.summarized || !words.SaysDone(c.Reason)) {
			r.note(underWay, verdict.Progressing.Because(c))
		}
	case words.Pause:
		if tone == words.Failure || words.Opening(c.Message) == words.Failure {
			r.note(failing, verdict.Degraded.Because(c))
			return
		}
		r.note(paused, verdict.Suspended.Because(c))
	case words.Trouble:
		r.note(failing, verdict.Degraded.Because(c))
	case words.Unrelated:
		r.unrelated(c, tone)
	}
}

// isDone reports whether a first step is also the last: what runs nothing needs only to be created.
func (r *reading) isDone(step string) bool {
	return r.nature == words.Definition || r.nature == words.Recurring || r.nature == words.Passive && !r.asksForPods && words.CreatesPassiveThing(step)
}

// unrelated reads a true condition of no known type by its reason, or else by its type as a phase.
func (r *reading) unrelated(c fields.Condition, tone words.Tone) {
	switch own := words.PhaseTone(c.Type); {
	case tone == words.Failure || words.RoleOf(c.Reason) == words.Trouble:
		r.note(partInDoubt, verdict.Degraded.Because(c))
	case tone == words.Busy || tone == words.Unready:
		r.note(partInDoubt, verdict.Progressing.Because(c))
	case own == words.Failure: // A warning, whatever its reason.
	case tone == words.Good, tone == words.Neutral && (own != words.Busy || strings.HasSuffix(c.Type, "ing")) && words.RoleOf(c.Reason) == words.Done && words.PhaseTone(c.Reason) == words.Good,
		c.Reason+c.Message == "" && strings.HasSuffix(c.Type, "tion"),
		tone == words.Neutral && words.IsNoun(c.Type) && (own == words.Good || words.Opening(c.Message) == words.Good && words.ToneOf(c.Message) == words.Good):
		r.note(noTrouble, verdict.Healthy.Because(c))
	case own == words.Busy && c.Reason == c.Type:
		r.note(earlyStep, verdict.Progressing.Because(c))
	}
}

// doubtReason reads a good condition whose own reason says otherwise, as Ready with Degraded does.
func (r *reading) doubtReason(c fields.Condition, tone words.Tone) {
	switch {
	case tone == words.Unready && strings.HasPrefix(c.Reason, "Partial"):
		r.note(fallsShort, verdict.Progressing.Because(c))
	case !words.IsUnmixed(c.Reason):
	case tone == words.Failure && (words.SaysFailed(c.Reason) || words.Opening(c.Reason) == words.Failure):
		r.note(failing, verdict.Degraded.Because(c))
	case strings.HasSuffix(c.Reason, "Paused") || strings.HasSuffix(c.Reason, "Suspended"):
		if tone == words.Paused && words.RoleOf(c.Type) == words.Summary {
			r.note(paused, verdict.Suspended.Because(c))
		}
	case tone == words.Busy && !r.deniesWork && words.ToneOf(c.Message) != words.Good && (words.RoleOf(c.Type) == words.Summary || words.SaysWaiting(c.Message)):
		r.note(fallsShort, verdict.Progressing.Because(c))
	}
}

// isRetrying reports whether work is under way only because the last attempt failed.
func isRetrying(c fields.Condition) bool {
	return words.SaysFailed(c.Reason) || words.Opening(c.Message) == words.Failure || words.SaysRetrying(c.Reason) && words.ToneOf(c.Message) == words.Failure
}

// isFinishedRollout follows Deployment's convention, which many operators copy: Progressing
// stays true, and its reason goes from ...Created to ...Updated to ...Available.
func isFinishedRollout(c fields.Condition) bool {
	return c.Type == "Progressing" && words.ToneOf(c.Reason) == words.Good && c.Reason != "AsExpected" &&
		!strings.HasSuffix(c.Reason, "Created") && !strings.HasSuffix(c.Reason, "Updated")
}
