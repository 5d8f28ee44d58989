package generic

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// counter is a whole number in a status, such as readyWorkerReplicas.
type counter struct {
	words.Count
	n int64
}

func countersOf(holder *fields.Map, keys []key) []counter {
	var all []counter
	for _, k := range keys {
		if n, ok := fields.Int(holder.Get(k.name)); ok {
			if count := words.CountOf(k.words); count.Of != words.Uncounted {
				all = append(all, counter{count, n})
			}
		}
	}
	return all
}

// maxCounters bounds the quadratic pairing of counters.
const maxCounters = 32

// counters compares what is ready with what is wanted.
func (r *reading) counters(holder *fields.Map, keys []key, spec map[string]any) {
	all := countersOf(holder, keys)
	all = all[:min(len(all), maxCounters)]
	anyReady := slices.ContainsFunc(all, func(c counter) bool { return c.Of == words.Ready })
	anyWorking := slices.ContainsFunc(all, func(c counter) bool { return c.Of == words.Working })
	for _, c := range all {
		want, known := wanted(c, all, spec)
		switch c.Of {
		case words.Ready:
			r.readyCounter(c, want, known)
		case words.Working:
			if known && c.n < want && !anyReady && !runsToCompletion(r.name) {
				r.note(partInDoubt, verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(c.n, want, c.Label)))
			} else if known && c.n >= want && !runsToCompletion(r.name) {
				r.note(partsWork, verdict.Result{Status: verdict.Healthy})
			}
		case words.Updated:
			total, _ := findCounter(all, words.Total, c.Noun)
			if known && c.n < want {
				r.note(fallsShort, verdict.Progressing.With("Updating", verdict.OutOf(c.n, want, c.Label)))
			} else if c.n < total {
				r.note(fallsShort, verdict.Progressing.With("Updating", verdict.OutOf(total-c.n, total, c.Noun+"s are old and still running")))
			}
		case words.NotReady:
			if c.n > 0 {
				r.note(partInDoubt, verdict.Progressing.With("ReplicasUnavailable", c.Label+": "+verdict.Itoa(c.n)))
			}
		case words.Total:
			// A status counts the replicas of all shards, and a spec those of one.
			if c.Noun == "replica" && c.n > want && spec["shards"] == nil {
				r.note(fallsShort, verdict.Progressing.With("ScalingDown", "scaling down from "+verdict.Itoa(c.n)+" to "+verdict.Itoa(want)+" replicas"))
			}
		case words.Desired, words.Uncounted:
		}
		// Controllers omit zero counters, so no ready counter means that none is ready.
		if !anyReady && !anyWorking && !r.partReady && want > 0 && c.impliesReadyCounter(r.depth) {
			r.note(partInDoubt, verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(0, want, c.Noun+"s ready")))
		}
	}
}

func (r *reading) readyCounter(c counter, want int64, known bool) {
	switch {
	case known && c.n < want:
		r.note(fallsShort, verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(c.n, want, c.Label)))
	case known:
		r.note(partsWork, verdict.Result{Status: verdict.Healthy})
	case c.n > 0:
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	default:
		r.note(earlyStep, verdict.Progressing.With("ReplicasUnavailable", "no "+c.Label))
	}
}

// impliesReadyCounter reports whether a status with c would also count what is
// ready. An autoscaler's counts only what is desired, and a part may hold replicas for the scale subresource alone.
func (c counter) impliesReadyCounter(depth int) bool {
	return c.Of == words.Updated || depth == 0 && (c.Of == words.Total && c.Noun == "replica" || c.IsWorker && strings.HasSuffix(c.Label, " expected"))
}

// wanted returns how many there should be of what c counts. An autoscaler may overrule
// the spec, so a count in status comes first.
func wanted(c counter, all []counter, spec map[string]any) (int64, bool) {
	nouns := []string{c.Noun}
	if c.Noun == words.AnyNoun {
		nouns = append(nouns, "replica", "pod", "instance", "node", "member")
	}
	for _, noun := range nouns {
		if n, ok := findCounter(all, words.Desired, noun); ok {
			return n, true
		}
		if n, ok := fields.Int(fields.Plain(spec[noun+"s"])); ok {
			return n, true
		}
		if n, ok := findCounter(all, words.Total, noun); ok {
			return n, true
		}
	}
	// What is ready and what is wanted may go by different names.
	for _, of := range [...]words.Counted{words.Desired, words.Total} {
		for _, noun := range [...]string{words.AnyNoun, "replica"} {
			if n, ok := findCounter(all, of, noun); ok && c.IsWorker {
				return n, true
			}
		}
	}
	if i := slices.IndexFunc(all, func(other counter) bool { return other.Of == words.Desired }); i >= 0 && c.Noun == words.AnyNoun {
		return all[i].n, true
	}
	for _, name := range [...]string{"replicas", "size"} {
		if n, ok := fields.Int(fields.Plain(spec[name])); ok && c.IsWorker {
			return n, true
		}
	}
	return 0, false
}

func findCounter(all []counter, of words.Counted, noun string) (int64, bool) {
	for _, c := range all {
		if c.Of == of && c.Noun == noun {
			return c.n, true
		}
	}
	return 0, false
}

// failureCounters tells a shortfall that has a count of failures beside it, such as
// failedTasks, from one that only needs time. A task's failures may be tried again.
func (r *reading) failureCounters(holder *fields.Map, keys []key) {
	if r.weight != fallsShort || runsToCompletion(r.name) {
		return
	}
	for _, k := range keys {
		if n, _ := fields.Int(holder.Get(k.name)); n > 0 && len(k.words) > 1 && k.first() == "failed" {
			r.note(failing, verdict.Degraded.With("Failed", r.result.Message+"; "+k.name+" is "+verdict.Itoa(n)))
		}
	}
}

// taskCounters reads a Job's counters, where nothing else gives a state.
func (r *reading) taskCounters(holder *fields.Map) {
	counts := fields.Lenient(holder.Fields())
	if r.weight > noTrouble || r.depth > 0 || !counts.Has("succeeded") && !counts.Has("failed") {
		return
	}
	succeeded, failed, want := counts.Int("succeeded"), counts.Int("failed"), counts.Int("desired")
	switch ended := hasEnded(counts); {
	case counts.Int("active") > 0 || !ended && succeeded+failed < want:
		r.note(earlyStep, verdict.Progressing.With("Running", verdict.Itoa(succeeded)+" succeeded, "+verdict.Itoa(failed)+" failed"))
	case failed > 0 && succeeded < max(want, 1):
		r.note(partInDoubt, verdict.Degraded.With("Failed", verdict.Itoa(succeeded)+" succeeded, "+verdict.Itoa(failed)+" failed"))
	case succeeded > 0:
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	}
}
