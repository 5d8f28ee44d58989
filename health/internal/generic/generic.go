// Package generic judges a custom resource that has no rule, by the conventions that most
// operators follow. It knows no project and no kind by name.
//
// Each condition, state, flag, counter and error in a status is a sign with a weight, and the
// heaviest decides. Signs of trouble outweigh signs of health, so conflicting evidence is not Healthy.
package generic

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// weight ranks the signs of health in a status. The highest decides.
type weight int

const (
	noSign       weight = iota
	hint                // not Healthy: a part is paused, or a condition that may not matter is false
	noTrouble           // Healthy: every condition that would name a problem is false
	earlyStep           // Progressing: only a first step is done
	unclearState        // Unknown: the phase is not recognised
	partsWork           // Healthy: the parts or the replicas are ready
	partInDoubt         // not Healthy: a part is not ready, or an error is recorded
	works               // Healthy: the summary condition or the phase says so
	fallsShort          // Progressing: a counter or a flag is not there yet
	unexplained         // not Healthy: the summary is false, for an unrecognised reason
	underWay            // Progressing: something says that work is going on
	failing             // Degraded: something names a failure
	paused              // Suspended
)

// reading collects the signs in a status, or in a part of one, and keeps the first with
// the highest weight.
type reading struct {
	weight weight
	result verdict.Result

	// name is the object's kind, or the field that holds the part.
	name   string
	nature words.Nature
	// depth is 0 for the status itself.
	depth int
	// summarized says that a condition such as Ready is true.
	summarized bool
	// succeeded says that the summary is a task's Succeeded.
	succeeded bool
	// deniesTrouble and deniesWork say that Degraded and Progressing are false.
	deniesTrouble, deniesWork bool
	// atRest says that a condition such as UpgradeInProgress is false.
	atRest bool
	// asksForPods says that the spec is that of a workload.
	asksForPods bool
	// queued says that the phase or a condition puts the object in a queue.
	queued bool
	// started and ended say that the status has a time for that.
	started, ended bool
	// awaitsPart says that a false condition has a reason such as WaitingForPods.
	awaitsPart bool
	// finished says that a phase or a condition calls the work done.
	finished bool
	// partReady says that something other than a counter calls a part ready.
	partReady bool
	// badResult says that a field such as verdict names a failure.
	badResult bool
	// byPart says that result came from a nested map or list item.
	byPart bool
	// wordless says that result came from a failed phase with no message.
	wordless bool
}

func newReading(name string, depth int) *reading {
	return &reading{name: name, nature: words.NatureOf(name), depth: depth, result: verdict.Result{Status: verdict.None}}
}

func (r *reading) note(w weight, result verdict.Result) {
	if w > r.weight {
		r.weight, r.result = w, result
	}
}

// doubt is the weight of a part that is not well. It outweighs a good phase, which is often written
// once and left, but not a summary condition or the end of the work.
func (r *reading) doubt(part string) weight {
	if r.summarized || r.finished || r.nature == words.Recurring || words.IsAboutExtra(part) {
		return partInDoubt
	}
	return fallsShort
}

// Judge returns None if it finds no sign at all.
func Judge(o *fields.Object) verdict.Result {
	if !o.Root.Has("spec") && !o.Root.Has("status") && !isTask(o.Kind) {
		return verdict.Result{Status: verdict.None} // It is plain data, as a ConfigMap is.
	}
	if result, ok := suspendedOnRequest(o); ok && !isOver(o) {
		return result
	}
	status := o.Root.Map("status")
	conditions := status.Conditions()
	stale, isStale := outdated(o, status, conditions)
	if !isStale {
		return unlessSwitchedOff(o, readStatus(o, status, conditions))
	}
	current := slices.DeleteFunc(slices.Clone(conditions), func(c fields.Condition) bool { return c.OlderThan(o.Generation) })
	r := readConditions(o.Kind, current)
	if r.weight < failing && !failedEarlier(o, conditions) {
		r = readStatus(o, status, current)
	}
	switch {
	case r.weight == failing:
		return despiteStamp(o, r.result, stale)
	case r.weight == paused && slices.ContainsFunc(current, func(c fields.Condition) bool { return c.Generation > 0 }):
		return r.result
	}
	return withLastFailure(stale, readStatus(o, status, conditions).result)
}

func readConditions(name string, conditions []fields.Condition) *reading {
	r := newReading(name, 0)
	r.conditions(conditions)
	return r
}

func readStatus(o *fields.Object, status *fields.Map, conditions []fields.Condition) *reading {
	r, spec := newReading(o.Kind, 0), o.Root.Lenient("spec")
	r.asksForPods = asksForPods(spec)
	if len(status.Fields()) > 0 {
		phase, keys := cmp.Or(status.Text("phase"), status.Text("state")), splitKeys(status)
		r.finished, r.queued = words.IsFinished(phase) && words.PhaseTone(phase) == words.Good, words.SaysQueued(phase)
		times := timesOf(status, keys)
		r.started, r.ended = !times[words.Started].IsZero(), !times[words.Ended].IsZero()
		r.conditions(conditions)
		r.attachments(o, status)
		r.fields(o, status, keys, spec.Fields())
		r.unreadablePhase(status)
		r.lastResort(status, keys, conditions, times)
		r.unfinishedTask(status)
	}
	if r.weight == noSign && r.awaitsStatus(status, spec) {
		r.note(earlyStep, verdict.NoStatus())
	}
	return r
}

// fields reads all of a status, or of a part, but its conditions.
func (r *reading) fields(o *fields.Object, holder *fields.Map, keys []key, spec map[string]any) {
	r.phases(holder, keys)
	r.containerState(holder)
	r.flags(holder, keys)
	r.counters(holder, keys, spec)
	r.lists(holder, keys)
	r.otherPhases(holder, keys)
	r.parts(o, holder, keys)
	r.errors(holder, keys)
}

// key is the name of a field, and its words.
type key struct {
	name  string
	words []string
}

func (k key) first() string { return k.words[0] }
func (k key) last() string  { return k.words[len(k.words)-1] }

// splitKeys returns the sorted keys that describe the current state.
func splitKeys(holder *fields.Map) []key {
	keys := make([]key, 0, len(holder.Fields()))
	for name := range holder.Fields() {
		if name == "conditions" && !holdsStates(holder) || name == "observedGeneration" || name == "status" && holder.IsCondition() {
			continue
		}
		k := key{name, words.OfField(name)}
		_, isCount := fields.Int(holder.Get(name))
		wished := (k.first() == "desired" || k.first() == "target") && !isCount
		if !wished && name != "lastState" && !words.IsNotAboutNow(k.words) {
			keys = append(keys, k)
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.name, b.name) })
	return keys
}

// holdsStates reports whether the items of "conditions" have a state in place of a type and a status.
func holdsStates(holder *fields.Map) bool {
	items, _ := holder.Get("conditions").([]any)
	if len(items) == 0 {
		return false
	}
	first, _ := items[0].(map[string]any)
	return first["status"] == nil && (first["state"] != nil || first["phase"] != nil)
}

// UnlessShort replaces a rule's Healthy if the status counts fewer ready replicas than are wanted.
// A phase is often written later than the counts.
func UnlessShort(o *fields.Object, result verdict.Result) verdict.Result {
	if result.Status != verdict.Healthy {
		return result
	}
	r, status := newReading(o.Kind, 0), o.Root.Lenient("status")
	if r.counters(status, splitKeys(status), o.Root.Lenient("spec").Fields()); r.weight >= fallsShort && r.result.Reason == "ReplicasUnavailable" {
		return r.result
	}
	return result
}
