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

// isPhase reports whether a field holds the state of the whole, unlike syncStatus.
func (r *reading) isPhase(k key) bool {
	switch strings.Join(k.words, " ") {
	case "phase", "state", "status", "health", "health status", "health state", "current state", "current status", "current phase",
		"overall status", "overall state", "overall health", "cluster status", "cluster state", "lifecycle state", "lifecycle phase", "update status",
		"printable status", "display status":
		return true
	}
	return namesState(k) && len(k.name) == len(r.name)+len(k.last()) && strings.EqualFold(k.name[:len(r.name)], r.name)
}

func namesState(k key) bool {
	switch k.last() {
	case "phase", "state", "status", "health", "result", "outcome", "verdict", "conclusion", "compliant", "progress", "stage", "healthiness", "readiness", "condition":
		return true
	}
	return false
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
			for _, innerKey := range [...]string{"phase", "state", "status", "health"} {
				if text, ok := inner.Get(innerKey).(string); ok {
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
		if !isText || !namesState(k) || r.isPhase(k) || words.PhaseTone(text) == words.Neutral {
			continue
		}
		if alone {
			r.phase(holder, k.name, text)
			continue
		}
		part := reading{name: k.name, depth: r.depth + 1}
		part.phase(holder, k.name, text)
		if len(k.words) == 1 && part.weight == failing {
			r.note(failing, part.result) // The work is done, and its result is bad.
		}
		r.adopt(&part, k)
	}
}

// outcomes reads a bad result one map down, as in summary.verdict, which counts although the work is done.
func (r *reading) outcomes(holder *fields.Map, keys []key) {
	for _, k := range keys {
		tree, isMap := holder.Get(k.name).(map[string]any)
		if !isMap || !r.finished || r.depth > 0 || words.IsAboutLastRun(k.first()) {
			continue
		}
		part := fields.Lenient(tree)
		for _, name := range [...]string{"verdict", "result", "outcome", "conclusion"} {
			if text := fields.AsReason(part.Text(name)); words.PhaseTone(text) == words.Failure {
				r.phase(part, k.name+"."+name, text)
			}
		}
	}
}

func (r *reading) phase(holder *fields.Map, name, value string) {
	if len(words.Split(value)) == 0 {
		return
	}
	explained := func(status verdict.Status) verdict.Result {
		return status.With(fields.AsReason(value), cmp.Or(holder.Remark(), "the "+name+" is "+value))
	}
	tone := words.PhaseTone(value)
	switch remark := holder.Remark(); {
	case words.SaysQueued(value) && words.SaysScarce(remark):
	case tone != words.Good && words.Opening(remark) == words.Failure:
		tone = words.Failure // Some controllers keep the phase while they retry.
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
		if runsToCompletion(r.name) && words.IsUnfinished(value) {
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

// containerState reads the kubelet's form of a state, which operators copy from their Pod.
func (r *reading) containerState(holder *fields.Map) {
	for _, name := range [...]string{"containerState", "state"} {
		tree, _ := holder.Get(name).(map[string]any)
		state := fields.Lenient(tree)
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
	case words.ToneOf(holder.Remark()) == words.Failure && (meaning != words.StepFlag || r.weight < works):
		r.note(failing, said(verdict.Degraded, "Error"))
	case meaning == words.SoundFlag, meaning == words.OutcomeFlag && r.finished:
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
		switch tone := words.ListTone(k.words); {
		case !isName || tone == words.Neutral:
		case tone == words.Good:
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		case tone == words.Failure:
			r.note(partInDoubt, verdict.Degraded.With("Failed", k.name+" lists "+name))
		default:
			r.note(partInDoubt, verdict.Progressing.With("NotReady", k.name+" lists "+name))
		}
	}
}
