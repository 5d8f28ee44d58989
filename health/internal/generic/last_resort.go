package generic

import (
	"slices"
	"strings"
	"time"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// lastResort reads a status that follows no convention: by its message, by any field that holds a state, and by its times.
func (r *reading) lastResort(status *fields.Map, keys []key, conditions []fields.Condition, times moments) {
	if r.weight != noSign && r.weight != unclearState {
		return
	}
	remark := status.Remark()
	// A state that is a code, or in unknown words, can be shown to be bad but not to be good.
	hasState := r.weight == unclearState || slices.ContainsFunc(keys, func(k key) bool {
		return words.NamesState(k.last()) && status.Text(k.name) != "" || r.isPhase(k) && !fields.Empty(status.Get(k.name))
	})
	switch opening, tone := words.Opening(remark), words.ToneOf(remark); {
	case opening == words.Failure || words.QuotesError(remark) || hasState && tone == words.Failure:
		r.note(partInDoubt, verdict.Degraded.With("Error", remark))
	case opening == words.Busy && tone == words.Busy:
		r.note(partInDoubt, verdict.Progressing.With("InProgress", remark))
	case tone == words.Good && (opening == words.Good || !hasState && (words.IsFinished(remark) || words.SaysReady(remark) || r.nature == words.Passive && !r.asksForPods)):
		r.note(noTrouble, verdict.Healthy.With("", remark))
	case !hasState && tone <= words.Good && !slices.ContainsFunc(conditions, func(c fields.Condition) bool { return words.RoleOf(c.Type).IsGoal() }):
		r.looseStates(status, keys, words.StateIn)
		r.times(status, times)
		if !fields.Empty(status.Lenient("loadBalancer").Get("ingress")) {
			r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
		}
	}
}

// looseStates reads fields of any name that hold a state, as in {db: Running} and {mounted: true}.
func (r *reading) looseStates(holder *fields.Map, keys []key, toneOf func(string) words.Tone) {
	for _, k := range keys {
		text, _ := holder.Get(k.name).(string)
		isTrue, isFlag := holder.Get(k.name).(bool)
		switch tone := words.StateIn(k.name); {
		case slices.ContainsFunc(k.words, words.IsAboutSetting) && !strings.ContainsAny(k.name, "-./"):
		case toneOf(text) != words.Neutral:
			r.looseState("state of "+k.name, text)
		case strings.Contains(text, " ") && (words.Opening(text) == words.Failure || k.last() == "message" && words.QuotesError(text)):
			r.note(partInDoubt, verdict.Degraded.With("Error", text))
		case isFlag && isTrue && (tone == words.Good || tone == words.Failure) && (words.RoleOf(k.name) != words.Step || r.isDone(k.name)):
			r.looseState("state", k.name)
		case isFlag && !isTrue && strings.HasPrefix(k.last(), "succe"):
			r.note(partInDoubt, verdict.Degraded.With("Failed", k.name+" is false"))
		case isFlag && tone == words.Good:
			r.note(earlyStep, verdict.Progressing.With("NotReady", "so far, "+k.name+" is "+holder.Text(k.name)))
		}
	}
}

// looseState counts a good state for less than a phase, so that any doubt outweighs it.
func (r *reading) looseState(name, state string) {
	own := newReading(r.name, r.depth)
	if own.phase(fields.Lenient(nil), name, state); own.weight == works {
		own.weight, r.finished = noTrouble, r.finished || own.finished
	}
	r.note(own.weight, own.result)
}

// moments holds the latest time of each words.Moment.
type moments [words.Failed + 1]time.Time

func timesOf(status *fields.Map, keys []key) (latest moments) {
	for _, k := range keys {
		if moment := words.MomentOf(k.words); moment != words.NoMoment {
			if at, err := time.Parse(time.RFC3339, status.Text(k.name)); err == nil && at.After(latest[moment]) {
				latest[moment] = at
			}
		}
	}
	return latest
}

// times reads when work was scheduled, began, ended, worked and failed, as a CronJob's status is read.
func (r *reading) times(status *fields.Map, at moments) {
	good := at[words.Worked]
	if good.IsZero() && r.nature == words.Task {
		good = at[words.Ended]
	}
	switch {
	case !at[words.Failed].IsZero() && !at[words.Worked].After(at[words.Failed]):
		r.note(partInDoubt, verdict.Degraded.With("LastRunFailed", "it failed at "+at[words.Failed].Format(time.RFC3339)))
	case good.IsZero():
	case good.Before(at[words.Scheduled]) && fields.Empty(status.Get("active")):
		r.note(partInDoubt, verdict.Degraded.With("LastRunFailed", "the run scheduled at "+at[words.Scheduled].Format(time.RFC3339)+" did not succeed"))
	default:
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	}
}
