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
		if c.IsTrue() && (roles[i] == words.Summary || roles[i] == words.Completion && words.ToneOf(c.Reason) != words.Failure) {
			r.summarized = r.summarized || roles[i] == words.Summary
			r.succeeded = r.succeeded || strings.HasPrefix(c.Type, "Succe")
			completed = completed || roles[i] == words.Completion
			goodSince = max(goodSince, c.Since)
		}
	}
	r.survey(conditions)
	// Where conditions are a log of states, a good one at the end shows that setting up is over.
	isSetUp := false
	if last := len(conditions) - 1; last > 0 && allTrue {
		isSetUp = roles[last] == words.Running || roles[last] == words.Completion || conditions[last].Type == "Active"
	}
	for i, c := range conditions {
		switch role := roles[i]; {
		case c.Type == "" && c.Status == "":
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

// survey notes what some conditions say about how to read the others.
func (r *reading) survey(conditions []fields.Condition) {
	for _, c := range conditions {
		r.queued = r.queued || words.SaysQueued(c.Reason) && !c.IsTrue() || words.SaysQueued(c.Type) && c.IsTrue()
		r.awaitsPart = r.awaitsPart || c.IsFalse() && strings.HasPrefix(c.Reason, "Waiting")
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
		return r.finished && (allTrue || isOlder)
	case words.Trouble:
		return strings.HasPrefix(strings.ToLower(c.Message), "successfully ") || isOlder && allTrue && r.summarized && c.Type != "Degraded"
	default:
		return false
	}
}

// roleOf reads a type such as BackupSuspended on a Backup as Suspended.
func (r *reading) roleOf(conditionType string) words.Role {
	if rest, ok := strings.CutPrefix(conditionType, r.name); ok && rest != "" && unicode.IsUpper(rune(rest[0])) {
		if role := words.RoleOf(rest); role == words.Pause || role == words.Completion {
			return role
		}
	}
	role := words.RoleOf(conditionType)
	switch {
	case role != words.Running:
		return role
	case runsToCompletion(r.name):
		return words.Step
	}
	return words.Running
}

func (r *reading) trueCondition(c fields.Condition, role words.Role) {
	tone := words.ToneOf(c.Reason)
	switch role {
	case words.Summary:
		r.doubtReason(c, tone)
		r.note(works, verdict.Healthy.Because(c))
	case words.Running:
		if strings.Contains(strings.ToLower(c.Message), "reconcil") && c.Reason == "Running" { // The Ansible operator SDK at work.
			r.note(underWay, verdict.Progressing.Because(c))
		}
		r.doubtReason(c, tone)
		r.note(partsWork, verdict.Healthy.Because(c))
	case words.Done:
		r.doubtReason(c, tone)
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
		if !r.summarized {
			r.doubtReason(c, tone)
		}
		if c.Type == "Synced" && c.Reason == "ReconcileSuccess" { // Crossplane, which goes on to set Ready.
			r.note(earlyStep, verdict.Progressing.With("NoStatus", "waiting for the Ready condition"))
			return
		}
		r.note(partsWork, verdict.Healthy.Because(c))
	case words.Step:
		// The Ansible operator SDK rests at Running, and what runs nothing needs only to be created.
		if c.Reason == "Successful" || isDefinition(r.name) || words.CreatesPassiveThing(c.Type) && !runsToCompletion(r.name) && !r.asksForPods {
			r.note(partsWork, verdict.Healthy.Because(c))
		}
		r.note(earlyStep, verdict.Progressing.Because(c))
	case words.Work, words.Setup:
		if isRetrying(c) {
			r.note(failing, verdict.Degraded.Because(c))
		}
		if !isFinishedRollout(c) {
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
	case words.Activity:
		r.note(noTrouble, verdict.Healthy.Because(c))
	case words.Unrelated:
		if tone == words.Failure {
			r.note(partInDoubt, verdict.Degraded.Because(c))
		}
		if tone == words.Good || c.Reason+c.Message == "" && strings.HasSuffix(c.Type, "tion") {
			r.note(noTrouble, verdict.Healthy.Because(c))
		}
	}
}

// doubtReason reads a good condition whose own reason says otherwise, as Ready with Degraded does.
func (r *reading) doubtReason(c fields.Condition, tone words.Tone) {
	switch {
	case tone == words.Unready && strings.HasPrefix(c.Reason, "Partial"):
		r.note(fallsShort, verdict.Progressing.Because(c))
	case !words.IsUnmixed(c.Reason):
	case tone == words.Failure && (words.SaysFailed(c.Reason) || c.Reason == "Degraded"):
		r.note(failing, verdict.Degraded.Because(c))
	case tone == words.Busy && !r.deniesWork && words.ToneOf(c.Message) != words.Good && words.RoleOf(c.Type) == words.Summary:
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
	return c.Type == "Progressing" && words.ToneOf(c.Reason) == words.Good &&
		!strings.HasSuffix(c.Reason, "Created") && !strings.HasSuffix(c.Reason, "Updated")
}

func (r *reading) falseCondition(c fields.Condition, role words.Role) {
	switch role {
	case words.Summary, words.Required:
		r.unmet(c)
	case words.Trouble, words.NotSummary, words.Shortfall:
		// Some operators set the status to whether all went well, whatever the type.
		if strings.HasPrefix(strings.ToLower(c.Message), "error: ") {
			r.note(partInDoubt, verdict.Degraded.Because(c))
		}
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	case words.Setup:
		if words.ToneOf(c.Reason) == words.Good {
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		}
	case words.Work:
		// A rollout can fail while the old version stays available.
		switch tone := words.ToneOf(c.Reason); {
		case (c.Type == "Progressing" || !r.summarized) && tone == words.Failure:
			r.note(failing, verdict.Degraded.Because(c))
		case tone == words.Good && words.IsFinished(c.Reason) && !runsToCompletion(r.name):
			r.note(partsWork, verdict.Result{Status: verdict.Healthy})
		case c.Type != "Progressing" || r.summarized:
		case tone == words.Paused:
			r.note(paused, verdict.Suspended.Because(c))
		case tone == words.Unready || words.SaysQueued(c.Reason) || strings.HasPrefix(c.Reason, "Waiting"): // The work cannot start yet.
			r.note(partInDoubt, verdict.Progressing.Because(c))
		}
	case words.Completion, words.Part, words.Done, words.Step, words.Running, words.Activity, words.Unrelated:
		if !r.summarized || r.outweighsSummary(c, role) {
			r.falsePart(c, role)
		}
	case words.Pause:
	}
}

// outweighsSummary reports whether a false condition counts beside a true one such as Ready. Most
// are about something optional, but not a task's completion, a step under way or an outright error.
func (r *reading) outweighsSummary(c fields.Condition, role words.Role) bool {
	if role == words.Completion {
		return runsToCompletion(r.name) && !r.succeeded
	}
	if role != words.Part && role != words.Done || words.IsAboutExtra(c.Type) || r.succeeded {
		return false
	}
	return words.ToneOf(c.Reason) == words.Busy || words.SaysFailed(c.Reason) && !r.deniesTrouble
}

func (r *reading) falsePart(c fields.Condition, role words.Role) {
	switch cause := causeOf(c); {
	case role == words.Unrelated || role == words.Activity:
		// Its polarity is unknown, so only a failure that it names outright counts.
		if c.Severity == "Error" || words.ToneOf(c.Reason) == words.Failure || words.Opening(c.Message) == words.Failure {
			r.note(failing, verdict.Degraded.Because(c))
		}
		if role == words.Unrelated && words.ToneOf(c.Reason) == words.Busy && !strings.HasSuffix(c.Type, "ing") {
			r.note(partInDoubt, verdict.Progressing.Because(c))
		}
	case cause == words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
	case cause == words.Unready && c.Severity != "Info" && words.ToneOf(c.Message) == words.Failure:
		r.note(unexplained, verdict.Degraded.Because(c)) // The reason only says "not ready", and the message why.
	case cause == words.Paused: // The part is turned off.
	case cause == words.Good && role == words.Done: // Its polarity was guessed wrong.
	case cause == words.Neutral && role == words.Part && c.Reason+c.Message != "":
		r.note(partInDoubt, verdict.Degraded.Because(c))
	case (role == words.Part || role == words.Done) && cause != words.Neutral, role == words.Completion && r.summarized:
		r.note(fallsShort, verdict.Progressing.Because(c))
	default:
		r.note(partInDoubt, verdict.Progressing.Because(c))
	}
}

// undecidedCondition reads a condition that is neither True nor False.
func (r *reading) undecidedCondition(c fields.Condition, role words.Role) {
	switch {
	case (c.Type == "Progressing" || role == words.Summary || role == words.Required) && words.ToneOf(c.Reason) == words.Paused:
		r.note(paused, verdict.Suspended.Because(c))
	case c.Type == "Progressing" && c.Reason+c.Message != "":
		r.note(fallsShort, verdict.Progressing.Because(c))
	case c.Status == "" && role == words.Trouble, // It is listed only while it holds.
		words.SaysFailed(c.Reason) && (role == words.Summary || role == words.Required || role == words.Step):
		r.note(failing, verdict.Degraded.Because(c))
	case (role == words.Unrelated || role == words.Step) && words.ToneOf(c.Reason) == words.Busy, role == words.Done, role == words.Running:
		r.note(partInDoubt, verdict.Progressing.Because(c))
	case role == words.Unrelated || role == words.Step:
		r.note(earlyStep, verdict.Progressing.Because(c))
	case role != words.Summary && role != words.Required && role != words.Part && role != words.Completion:
	case words.PhaseTone(c.Status) == words.Failure:
		r.note(failing, verdict.Degraded.Because(c))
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
	case c.Reason == "" && c.Message == "" && c.Type != "Succeeded":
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
	case words.Opening(c.Message) == words.Busy && words.SaysAbsent(c.Reason):
		return words.Busy // The controller is making what is absent, or waits for it.
	case (words.SaysRetrying(c.Reason) || tone == words.Paused) && words.ToneOf(c.Message) == words.Failure:
		return words.Failure // An error is why it tries again, or why it was turned off.
	case tone > words.Good:
		return tone
	case c.Severity == "Info":
		return words.Busy
	}
	// In a message, "stopped" and "disabled" are too ambiguous to mean a pause.
	if tone = words.ToneOf(c.Message); tone != words.Paused && tone != words.Good {
		return tone
	}
	return words.Neutral
}

// attachments reads the Gateway API's convention for routes and policies, which
// have one set of conditions for each parent that they attach to.
func (r *reading) attachments(o *fields.Object, status *fields.Map) {
	for _, key := range [...]string{"parents", "ancestors"} {
		items, ok := status.Get(key).([]any)
		if !ok || len(items) > 0 && !isAttachment(items[0]) {
			continue
		}
		if len(items) == 0 {
			r.note(earlyStep, notAttached())
		}
		r.parents(o, status.List(key))
	}
}

func isAttachment(item any) bool {
	entry, _ := fields.Plain(item).(map[string]any)
	return entry["conditions"] != nil || entry["controllerName"] != nil
}

func (r *reading) parents(o *fields.Object, parents fields.List) {
	// Skip a controller's stale entries if it has written one for this generation.
	caughtUp := map[string]bool{}
	for i := range parents.Len() {
		parent := parents.At(i)
		if _, old := outdated(o, &parent, parent.Conditions()); !old {
			caughtUp[parent.Text("controllerName")] = true
		}
	}
	for i := range parents.Len() {
		parent := parents.At(i)
		conditions := parent.Conditions()
		if result, old := outdated(o, &parent, conditions); old {
			if !caughtUp[parent.Text("controllerName")] {
				r.note(underWay, result)
			}
			continue
		}
		switch own := readConditions("", conditions); {
		case own.weight <= noTrouble:
			r.note(fallsShort, notAttached())
		case own.result.Status == verdict.Degraded:
			r.note(failing, own.result)
		case own.result.Status == verdict.Progressing:
			r.note(underWay, own.result)
		default:
			r.note(own.weight, own.result)
		}
	}
}

func notAttached() verdict.Result {
	return verdict.Progressing.With("Pending", "waiting to be accepted by a parent")
}
