package generic

import (
	"strings"
	"unicode"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

func (r *reading) conditions(conditions []fields.Condition) {
	// If a summary such as Ready is true, false conditions on parts count as optional.
	roles := make([]words.Role, len(conditions))
	var goodSince string
	allTrue, completed := true, false
	for i, c := range conditions {
		roles[i], allTrue = r.roleOf(c.Type), allTrue && c.IsTrue()
		r.atRest = r.atRest || roles[i] == words.Work && c.IsFalse()
		if c.IsTrue() && (roles[i] == words.Summary || roles[i] == words.Completion && words.ToneOf(c.Reason) != words.Failure) {
			r.summarized = r.summarized || roles[i] == words.Summary
			r.succeeded = r.succeeded || strings.HasPrefix(c.Type, "Succe")
			completed = completed || roles[i] == words.Completion
			goodSince = max(goodSince, c.Since)
		}
	}
	r.survey(conditions)
	r.finished = r.finished || r.nature == words.Task && (r.succeeded || completed && allTrue)
	// Where conditions are a log of states, a good one at the end shows that setting up is over.
	isSetUp := false
	if last := len(conditions) - 1; last > 0 && allTrue {
		isSetUp = roles[last] == words.Running || roles[last] == words.Completion || conditions[last].Type == "Active"
	}
	for i, c := range conditions {
		switch role := roles[i]; {
		case c.Type == "" && c.Status == "":
		case !fields.IsTruth(c.Status) && words.PhaseTone(c.Status) != words.Neutral && role.IsGoal():
			r.stateCondition(c)
		case !c.IsTrue() && words.SaysSkipped(c.Reason) && role != words.Summary && role != words.Required:
		case !c.IsTrue() && r.finished && r.nature == words.Task && role != words.Summary && role != words.Required && causeOf(c) != words.Failure: // A step on the way.
		case r.isWaiting(c, role):
			r.note(underWay, verdict.Progressing.Because(c))
		case c.IsTrue() && (role == words.Setup && isSetUp || r.hasPassed(c, role, goodSince, allTrue)):
		case c.IsTrue():
			r.trueCondition(c, role)
		case c.IsFalse():
			r.falseCondition(c, role)
		default:
			r.undecidedCondition(c, role)
		}
	}
	r.finished = r.finished || completed
}

// stateCondition reads a condition whose status is a state, such as Established, in place of True or False.
func (r *reading) stateCondition(c fields.Condition) {
	switch words.PhaseTone(c.Status) {
	case words.Good:
		r.note(partsWork, verdict.Healthy.Because(c))
	case words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
	case words.Busy, words.Unready:
		r.note(fallsShort, verdict.Progressing.Because(c))
	case words.Neutral, words.Paused:
		r.note(earlyStep, verdict.Progressing.Because(c))
	}
}

// survey notes what some conditions say about how to read the others.
func (r *reading) survey(conditions []fields.Condition) {
	for _, c := range conditions {
		r.queued = r.queued || words.SaysQueued(c.Reason) && !c.IsTrue() || words.SaysQueued(c.Type) && c.IsTrue()
		r.awaitsPart = r.awaitsPart || c.IsFalse() && words.SaysWaiting(c.Reason)
		r.deniesWork = r.deniesWork || c.Type == "Progressing" && c.IsFalse()
		r.deniesTrouble = r.deniesTrouble || c.Type == "Degraded" && c.IsFalse()
	}
}

// isWaiting reports whether a condition that sounds like a failure describes ordinary waiting:
// no room yet for something that is in a queue, or a part that has not been created yet.
func (r *reading) isWaiting(c fields.Condition, role words.Role) bool {
	isNegative := role == words.Trouble || role == words.Shortfall || role == words.NotSummary
	if isNegative != c.IsTrue() || role == words.Pause || role == words.Work || role == words.Setup || r.summarized || words.SaysFailed(c.Reason) {
		return false
	}
	return r.queued && (words.SaysScarce(c.Reason+" "+c.Message) || isNegative && words.SaysScarce(c.Type)) || r.awaitsPart && c.Reason == "NotFound"
}

// hasPassed reports whether a true condition is obsolete. Some operators keep each step
// that they have been through as true, and never write a false one.
func (r *reading) hasPassed(c fields.Condition, role words.Role, goodSince string, allTrue bool) bool {
	isOlder := c.Since != "" && c.Since < goodSince
	switch role {
	case words.Setup:
		return isOlder || r.finished
	case words.Work:
		return r.finished && (allTrue || isOlder || r.nature == words.Task)
	case words.Trouble:
		return strings.HasPrefix(strings.ToLower(c.Message), "successfully ") || isOlder && allTrue && r.summarized && words.SaysFailed(c.Type)
	default:
		return false
	}
}

// roleOf reads a type such as BackupSuspended on a Backup as Suspended.
func (r *reading) roleOf(conditionType string) words.Role {
	if rest, ok := strings.CutPrefix(conditionType, r.name); ok && rest != "" && unicode.IsUpper(rune(rest[0])) {
		if role := words.RoleOf(rest); role == words.Pause || role == words.Completion || role == words.Running {
			return role
		}
	}
	role := words.RoleOf(conditionType)
	if role == words.Running && r.nature == words.Task {
		return words.Step
	}
	return role
}
