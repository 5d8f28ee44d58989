package generic

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// runsToCompletion guesses from a name that Running means "not done yet".
func runsToCompletion(name string) bool {
	list := words.Split(name)
	if len(list) > 1 && list[len(list)-1] == "result" {
		list = list[:len(list)-1]
	}
	if len(list) == 0 || slices.ContainsFunc(list, words.IsRecurring) {
		return false
	}
	if strings.HasSuffix(name, "OpsRequest") {
		return true
	}
	switch list[len(list)-1] {
	case "job", "run", "task", "workflow", "build", "backup", "restore", "snapshot", "migration", "experiment", "test",
		"operation", "upgrade", "scan", "import", "export", "promotion", "execution", "rollback", "switchover", "transfer", "benchmark",
		"analysis", "training", "trial", "evaluation", "simulation", "conversion", "dump", "upload", "download", "ops", "repair", "cleanup":
		return true
	}
	return false
}

// isTask reports whether a kind is surely one run of something, and not its definition.
func isTask(kind string) bool {
	return (strings.HasSuffix(kind, "Job") || strings.HasSuffix(kind, "Run")) && runsToCompletion(kind)
}

// unfinishedTask reads a task whose steps so far have worked, and that has started and not ended.
func (r *reading) unfinishedTask(holder *fields.Map) {
	status := fields.Lenient(holder.Fields())
	if r.result.Status != verdict.Healthy || r.finished || r.succeeded || !runsToCompletion(r.name) || hasEnded(status) {
		return
	}
	hasStarted := slices.ContainsFunc([]string{"startTime", "startedAt", "startTimestamp"}, status.Has)
	if status.Int("active") > 0 || status.Get("finished") == false || r.weight < works && hasStarted && status.Int("succeeded") == 0 {
		r.note(underWay, verdict.Progressing.With("Running", "it has started and not finished"))
	}
}

// lastRun reads the times that recurring work records, as a CronJob does, where nothing else gives a state.
func (r *reading) lastRun(holder *fields.Map) {
	if r.weight != noSign || holder.Has("conditions") {
		return
	}
	times := fields.Lenient(holder.Fields())
	scheduled, succeeded := times.Time("lastScheduleTime"), times.Time("lastSuccessfulTime")
	switch {
	case !succeeded.IsZero() && succeeded.Before(scheduled) && fields.Empty(times.Get("active")):
		r.note(partInDoubt, verdict.Degraded.With("LastRunFailed", "the run scheduled at "+times.Text("lastScheduleTime")+" did not succeed"))
	case !succeeded.IsZero() || !times.Time("lastSyncTime").IsZero():
		r.note(noTrouble, verdict.Result{Status: verdict.Healthy})
	}
}
