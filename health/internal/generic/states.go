package generic

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// isPhase reports whether a field holds the state of the whole, as phase does, and kilnStatus in a Kiln.
func (r *reading) isPhase(k key) bool {
	return words.NamesWholeState(k.words) || words.NamesState(k.last()) && len(k.name) == len(r.name)+len(k.last()) && strings.EqualFold(k.name[:len(r.name)], r.name)
}

// phases reads the fields that hold the state in words.
func (r *reading) phases(holder *fields.Map, keys []key) {
	for _, k := range keys {
		if !r.isPhase(k) {
			continue
		}
		switch value := holder.Get(k.name).(type) {
		case string:
			r.phase(holder, k.name, value)
		case map[string]any:
			inner := holder.Map(k.name)
			for _, innerKey := range [...]string{"phase", "state", "status", "health", "type", "value", "code", "name", "current"} {
				if text, ok := inner.Get(innerKey).(string); ok && (words.NamesState(innerKey) || words.StateIn(text) != words.Neutral) {
					r.phase(inner, k.name, text)
				}
			}
		}
	}
}

// unreadablePhase reads a phase that is no string, unless something inside it has given a sign.
func (r *reading) unreadablePhase(status *fields.Map) {
	phase := status.Get("phase")
	if _, isText := phase.(string); !isText && !fields.Empty(phase) && (r.weight == noSign || !r.byPart) {
		r.note(unclearState, verdict.Unknown.With("Malformed", ".status.phase is "+fields.Shape(phase)+", and names no state"))
	}
}

// otherPhases reads fields such as syncStatus and result: as the object's state if
// nothing else gave one, and otherwise as a part's.
func (r *reading) otherPhases(holder *fields.Map, keys []key) {
	alone := r.weight <= unclearState
	for _, k := range keys {
		text, isText := holder.Get(k.name).(string)
		isState := words.NamesState(k.last()) || text == "Failed" && r.depth == 0 && !slices.ContainsFunc(k.words, words.IsAboutSetting)
		if !isText || !isState || r.isPhase(k) || words.PhaseTone(text) == words.Neutral {
			continue
		}
		r.badResult = r.badResult || words.NamesResult(k.name) && words.PhaseTone(fields.AsReason(text)) == words.Failure
		if alone {
			r.phase(holder, k.name, text)
			continue
		}
		part := newReading(k.name, r.depth+1)
		part.phase(holder, k.name, text)
		if len(k.words) == 1 && part.weight == failing {
			r.note(failing, part.result) // The work is done, and its result is bad.
		}
		r.note(r.weigh(part, k))
	}
}

func (r *reading) phase(holder *fields.Map, name, value string) {
	if len(words.Split(value)) == 0 {
		return
	}
	explained := func(status verdict.Status) verdict.Result {
		return status.With(fields.AsReason(value), cmp.Or(holder.Remark(), "the "+name+" is "+value))
	}
	tone, remark := words.PhaseTone(value), holder.Remark()
	switch opensBadly := words.Opening(remark) == words.Failure; {
	case words.SaysQueued(value) && words.SaysScarce(remark):
	case r.nature == words.Recurring && strings.EqualFold(value, "scheduled"):
		tone = words.Good
	case tone != words.Good && (opensBadly || words.QuotesError(remark)),
		!r.summarized && (opensBadly && words.QuotesError(remark) || verdict.CannotStart(remark) || remark == "CrashLoopBackOff"):
		tone = words.Failure // Some controllers keep the phase while they retry.
	case tone == words.Good && slices.ContainsFunc(strings.Fields(value), isShortRatio):
		tone = words.Unready
	case (tone == words.Unready || tone == words.Paused || words.SaysRetrying(value)) && words.ToneOf(remark) == words.Failure:
		tone = words.Failure
	}
	switch tone {
	case words.Failure:
		r.wordless = r.wordless || r.weight < failing && holder.Remark() == ""
		r.note(failing, explained(verdict.Degraded))
	case words.Paused:
		r.note(paused, explained(verdict.Suspended))
	case words.Busy:
		r.note(underWay, explained(verdict.Progressing))
	case words.Unready:
		r.note(fallsShort, explained(verdict.Progressing))
	case words.Good:
		if r.nature == words.Task && words.IsUnfinished(value) {
			r.note(underWay, explained(verdict.Progressing))
		}
		r.finished = r.finished || words.IsFinished(value)
		r.note(works, verdict.Healthy.With(fields.AsReason(value), ""))
	case words.Neutral:
		if r.depth == 0 {
			r.note(unclearState, explained(verdict.Unknown))
		}
	}
}

// isShortRatio reports whether a word of a state counts too few, as in "Running (1/3)".
func isShortRatio(word string) bool {
	have, want, isRatio := fields.Ratio(strings.Trim(word, "()[],"))
	return isRatio && have < want
}

// containerState reads the kubelet's form of a state, which operators copy from their Pod.
func (r *reading) containerState(holder *fields.Map) {
	for _, name := range [...]string{"containerState", "state"} {
		state := holder.Lenient(name)
		waiting, exit := state.Map("waiting"), state.Map("terminated")
		switch reason := cmp.Or(waiting.Text("reason"), exit.Text("reason")); {
		case exit.Fields() != nil && (exit.Int("exitCode") != 0 || words.ToneOf(reason) == words.Failure):
			r.note(failing, verdict.Degraded.With(cmp.Or(reason, "Error"), "the container"+verdict.HowItExited(exit)))
		case exit.Fields() != nil:
			r.note(partsWork, verdict.Healthy.With(reason, ""))
		case verdict.CannotStart(reason) || reason == "CrashLoopBackOff":
			r.note(failing, verdict.Degraded.With(reason, cmp.Or(waiting.Text("message"), "the container cannot start")))
		case waiting.Fields() != nil:
			r.note(underWay, verdict.Progressing.With(reason, cmp.Or(waiting.Text("message"), "the container has not started yet")))
		case state.Map("running").Fields() != nil:
			r.note(partsWork, verdict.Result{Status: verdict.Healthy})
		}
	}
}

// flags reads the fields that hold a state as a boolean, or as a ratio such as 2/3.
func (r *reading) flags(holder *fields.Map, keys []key) {
	for _, k := range keys {
		value := holder.Get(k.name)
		text, isText := value.(string)
		if have, want, isRatio := fields.Ratio(text); isRatio && slices.ContainsFunc(k.words, words.CountsWorkers) {
			if have < want {
				r.note(fallsShort, verdict.Progressing.With("NotReady", verdict.OutOf(have, want, strings.Join(k.words, " "))))
			}
			r.note(partsWork, verdict.Result{Status: verdict.Healthy})
		}
		if isTrue := value == true || isText && strings.EqualFold(text, "true"); isTrue || value == false || strings.EqualFold(text, "false") {
			r.flag(holder, k, isTrue)
		}
	}
}

func (r *reading) flag(holder *fields.Map, k key, isTrue bool) {
	said := func(status verdict.Status, reason string) verdict.Result {
		return status.With(reason, cmp.Or(holder.Remark(), k.name+" is "+strconv.FormatBool(isTrue)))
	}
	switch meaning := words.FlagOf(k.words); {
	case meaning == words.NoFlag:
	case meaning == words.FailureFlag && isTrue:
		r.note(failing, said(verdict.Degraded, "Failed"))
	case meaning == words.PauseFlag && isTrue:
		r.note(paused, said(verdict.Suspended, "Suspended"))
	case meaning == words.WorkFlag && isTrue:
		r.note(fallsShort, said(verdict.Progressing, "InProgress"))
	case meaning == words.FailureFlag, meaning == words.PauseFlag, meaning == words.WorkFlag:
	case isTrue:
		r.partReady = r.partReady || meaning != words.StepFlag
		r.finished = r.finished || r.depth == 0 && words.IsFinished(k.name)
		r.note(partsWork, verdict.Result{Status: verdict.Healthy})
	case (words.ToneOf(holder.Remark()) == words.Failure || words.SaysFailed(holder.Text("reason"))) && (meaning != words.StepFlag || r.weight < works):
		r.note(failing, said(verdict.Degraded, "Error"))
	case meaning == words.SoundFlag, meaning == words.OutcomeFlag && (r.finished || r.ended):
		r.note(unexplained, said(verdict.Degraded, "Unhealthy"))
	case meaning == words.ReadyFlag:
		r.note(fallsShort, said(verdict.Progressing, "NotReady"))
	default:
		r.note(partInDoubt, said(verdict.Progressing, "NotReady"))
	}
}

// lists reads lists of names that are sorted by state, such as readyNodes and pendingNodes.
func (r *reading) lists(holder *fields.Map, keys []key) {
	for _, k := range keys {
		items, _ := holder.Get(k.name).([]any)
		if len(items) == 0 {
			continue
		}
		name, isName := items[0].(string)
		if item, isMap := items[0].(map[string]any); isMap {
			name, isName = cmp.Or(fields.Lenient(item).Text("name"), fields.Lenient(item).Remark(), "an item"), true
		}
		switch tone := words.ListTone(k.words); {
		case !isName || tone == words.Neutral:
		case tone == words.Good:
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		case tone == words.Failure:
			r.note(r.doubt(k.name), verdict.Degraded.With("Failed", k.name+" lists "+name))
		default:
			r.note(r.doubt(k.name), verdict.Progressing.With("NotReady", k.name+" lists "+name))
		}
	}
}
