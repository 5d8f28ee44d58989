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
			// A bare "available" of a bare "total" is room that is left.
			if total, isRoom := findCounter(all, words.Total, words.AnyNoun); !isRoom || c.Label != "available" || total != want {
				r.readyCounter(c, want, known)
			}
		case words.Working:
			if known && c.n < want && !anyReady && r.nature != words.Task {
				r.note(partInDoubt, verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(c.n, want, c.Label)))
			} else if known && c.n >= want && r.nature != words.Task {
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
		}
		// Controllers omit zero counters, so no ready counter means that none is ready.
		if !anyReady && !anyWorking && !r.partReady && want > 0 && c.impliesReadyCounter(r.depth) {
			r.note(partInDoubt, verdict.Progressing.With("ReplicasUnavailable", verdict.OutOf(0, want, c.Noun+"s ready")))
		}
	}
	r.workCounters(all, spec)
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

// workCounters reads counts of work that has succeeded or failed. Failures tell a shortfall that
// needs more than time. Where nothing else gives a state, the counts are read as a Job's.
func (r *reading) workCounters(all []counter, spec map[string]any) {
	var done, failed, active, want int64
	for _, c := range all {
		switch c.Of { //nolint:exhaustive // The rest count replicas.
		case words.Finished:
			n, _ := wanted(c, all, spec)
			done, want = done+c.n, want+n
		case words.Broken:
			failed += c.n
		case words.Active:
			active += c.n
		}
	}
	switch tally := verdict.Itoa(done) + " succeeded, " + verdict.Itoa(failed) + " failed"; {
	case r.weight == fallsShort && failed > 0 && r.nature != words.Task: // A task's failures may be tried again.
		r.note(failing, verdict.Degraded.With(r.result.Reason, r.result.Message+"; "+verdict.Itoa(failed)+" failed"))
	case r.weight > noTrouble || r.depth > 0:
	case active > 0 && (done+failed > 0 || r.nature == words.Task) || !r.ended && done+failed < want:
		r.note(earlyStep, verdict.Progressing.With("Running", tally))
	case failed > 0 && (done < want || want == 0 && (done == 0 || r.nature != words.Task)):
		r.note(partInDoubt, verdict.Degraded.With("Failed", tally))
	case done > 0 && done >= want:
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	}
}
