package generic

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// isTask reports whether a kind is surely one run of something, and not its definition.
func isTask(kind string) bool {
	return (strings.HasSuffix(kind, "Job") || strings.HasSuffix(kind, "Run")) && words.NatureOf(kind) == words.Task
}

// isOver reports whether an object is a task that has ended, which nothing can pause.
func isOver(o *fields.Object) bool {
	status := o.Root.Lenient("status")
	return words.NatureOf(o.Kind) == words.Task && !timesOf(status, splitKeys(status))[words.Ended].IsZero()
}

// unfinishedTask reads a task whose steps so far have worked, and that has started and not ended.
func (r *reading) unfinishedTask(holder *fields.Map) {
	status := fields.Lenient(holder.Fields())
	if r.result.Status != verdict.Healthy && r.weight > noSign || r.finished || r.succeeded || r.nature != words.Task || r.ended {
		return
	}
	if status.Int("active") > 0 || status.Get("finished") == false || r.weight < works && r.started && status.Int("succeeded") == 0 {
		r.note(underWay, verdict.Progressing.With("Running", "it has started and not finished"))
	}
}
