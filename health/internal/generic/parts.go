package generic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// maxPartDepth is how far into a status the reader looks, in maps.
const maxPartDepth = 4

// parts reads the maps inside a status, and the items of its lists, each as a
// small status of its own.
func (r *reading) parts(o *fields.Object, holder *fields.Map, keys []key) {
	// The parts of a task that is under way are steps and attempts, which may fail harmlessly.
	if r.depth == maxPartDepth || r.weight >= failing || r.weight >= works && r.nature == words.Task && !r.finished {
		return
	}
	whole := *r
	for _, k := range keys {
		_, isList := holder.Get(k.name).([]any)
		if isAttachments := isList && (k.name == "parents" || k.name == "ancestors"); isAttachments || isList && r.finished || words.NamesError(k.words) {
			continue
		}
		parts := partsAt(holder, k.name)
		r.steps(parts)
		for _, part := range parts {
			w, result := whole.weigh(r.readPart(o, fields.Lenient(part), k), k)
			r.byPart = r.byPart || w > r.weight
			r.note(w, result)
		}
	}
}

// steps reads a list in which one item has succeeded and another runs: the items are steps, so running is not done.
func (r *reading) steps(items []map[string]any) {
	anyDone, running := false, ""
	for _, item := range items {
		step := fields.Lenient(item)
		state := cmp.Or(step.Text("phase"), step.Text("state"), step.Text("status"))
		anyDone = anyDone || words.IsFinished(state)
		if strings.EqualFold(state, "running") {
			running = cmp.Or(running, step.Text("name"), "a step")
		}
	}
	if anyDone && running != "" {
		r.note(partInDoubt, verdict.Progressing.With("Running", running+" is still running"))
	}
}

// partsAt returns the map in a field, or the maps in its list, but none that is turned off.
func partsAt(holder *fields.Map, name string) []map[string]any {
	items, isList := holder.Get(name).([]any)
	if !isList {
		items = []any{holder.Get(name)}
	}
	var parts []map[string]any
	for _, item := range items {
		if part, ok := fields.Plain(item).(map[string]any); ok && part["enabled"] != false {
			parts = append(parts, part)
		}
	}
	return parts
}

func (r *reading) readPart(o *fields.Object, holder *fields.Map, k key) *reading {
	part := newReading(k.name, r.depth+1)
	if r.nature == words.Task && !r.finished && !r.ended {
		part.nature = words.Task // A task whose part runs is not done.
	}
	part.conditions(slices.DeleteFunc(holder.Conditions(), func(c fields.Condition) bool { return c.OlderThan(o.Generation) }))
	keys := splitKeys(holder)
	part.fields(o, holder, keys, nil)
	// A map such as {api: Ready, db: Failed} holds nothing but states.
	toneOf := words.StateIn
	if words.NamesState(k.last()) || k.last() == "statuses" || k.last() == "states" {
		toneOf = words.ListedState
	}
	isOther := func(k key) bool {
		return toneOf(holder.Text(k.name)) == words.Neutral && !fields.Empty(holder.Get(k.name))
	}
	if part.weight == noSign && !slices.ContainsFunc(keys, isOther) {
		part.looseStates(holder, keys, toneOf)
	}
	if part.result.Status != verdict.Healthy && part.result.Message != "" {
		part.result.Message = cmp.Or(holder.Text("name"), k.name) + ": " + part.result.Message
	}
	return part
}

// weigh returns what a part's verdict adds to r, the reading of the whole.
func (r *reading) weigh(part *reading, k key) (weight, verdict.Result) {
	switch status := part.result.Status; {
	case status == verdict.Healthy && (r.weight == earlyStep || r.weight == unclearState || isTask(r.name) && !part.finished):
		// Healthy parts do not make an unfinished whole Healthy.
	case status == verdict.Healthy:
		return min(part.weight, partsWork), verdict.Result{Status: verdict.Healthy}
	case status == verdict.Suspended && !strings.EqualFold(part.result.Reason, "disabled"):
		return hint, part.result
	case status != verdict.Degraded && status != verdict.Progressing, part.weight < partInDoubt && r.weight > noSign:
		// A part that is turned off or not understood says nothing of the whole.
	case r.finished && (!part.badResult || words.IsAboutLastRun(k.first())):
		// The parts of finished work no longer matter, but for its result.
	case words.IsAboutLastRun(k.first()) && (r.summarized || status == verdict.Progressing && r.weight >= partsWork):
		// The last run of recurring work does not override a healthy whole.
	case status == verdict.Progressing && r.weight == works && words.IsAboutExtra(k.name) && !words.IsAboutExtra(r.name):
		// Nor does a backup or a dashboard that is not there yet.
	case r.summarized && part.weight != failing && (part.byPart || part.weight != underWay && part.weight != fallsShort):
		// Only a failure, or an unready direct part, overrides a true summary.
	case status == verdict.Degraded && part.weight >= unexplained:
		return failing, part.result
	case part.weight >= fallsShort:
		return fallsShort, part.result
	default:
		return part.weight, part.result
	}
	return noSign, verdict.Result{}
}
