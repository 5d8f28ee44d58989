package kinds

import (
	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

func job(o *fields.Object) verdict.Result {
	spec, status := o.Root.Map("spec"), o.Root.Map("status")
	// FailureTarget comes first, while the pods are still being stopped.
	for _, name := range [...]string{"Failed", "FailureTarget"} {
		if c := status.FindCondition(name); c.IsTrue() {
			return verdict.Degraded.Because(c)
		}
	}
	if c := status.FindCondition("Complete"); c.IsTrue() {
		return verdict.Healthy.Because(c)
	}
	// The condition lags the spec in both directions.
	if spec.Bool("suspend") || !spec.Has("suspend") && status.FindCondition("Suspended").IsTrue() {
		return verdict.Suspended.With("JobSuspended", "the job is suspended")
	}
	if status.IsBlank() {
		return verdict.NoStatus()
	}
	return verdict.Progressing.With("Running", "pods: "+verdict.Itoa(status.Int("active"))+" active, "+
		verdict.Itoa(status.Int("succeeded"))+" succeeded, "+verdict.Itoa(status.Int("failed"))+" failed")
}

func cronJob(o *fields.Object) verdict.Result {
	if o.Root.Map("spec").Bool("suspend") {
		return verdict.Suspended.With("CronJobSuspended", "the schedule is suspended")
	}
	status := o.Root.Map("status")
	scheduled, succeeded := status.Time("lastScheduleTime"), status.Time("lastSuccessfulTime")
	switch {
	case status.List("active").Len() > 0:
		// Running on schedule is this kind's steady state.
		return verdict.Healthy.With("Running", "")
	case !succeeded.Before(scheduled):
		return verdict.Result{Status: verdict.Healthy}
	case succeeded.IsZero() && o.Version != "v1":
		// Servers older than batch/v1 do not record successes.
		return verdict.Result{Status: verdict.Healthy}
	}
	return verdict.Degraded.With("LastRunFailed", "the run scheduled at "+status.String("lastScheduleTime")+" did not succeed")
}
