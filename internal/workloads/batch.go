package workloads

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func job(w workload) []Children {
	pods := podsOf(min(w.number(1, "parallelism"), w.number(1, "completions"), 1), func() tree.Map {
		pod := w.pod(strategy.JobLabels(w.Name))
		return tree.With(pod, append(slices.Clip(tree.GetList(pod, "metadata", "finalizers")), "batch.kubernetes.io/job-tracking"), "metadata", "finalizers")
	})
	// Another controller, such as a queue's, decides when such a Job runs.
	if manager := tree.GetString(w.spec, "managedBy"); w.spec["suspend"] == true || (manager != "" && manager != "kubernetes.io/job-controller") {
		pods.Count = 0
	}
	pods.Finishes, pods.Kept = true, true
	return []Children{pods}
}

func cronJob(w workload) []Children {
	if w.spec["suspend"] == true {
		return nil
	}
	run := w.child("batch/v1", "Job", w.Name+"-00000000", tree.GetMap(w.spec, "jobTemplate"), nil) // the suffix is the minute of the run
	run = tree.With(run, "1970-01-01T00:00:00Z", "metadata", "annotations", "batch.kubernetes.io/cronjob-scheduled-timestamp")
	jobs := Children{Kind: "Job", Manifest: func() tree.Map { return run }, Source: paths.Of("spec", "jobTemplate"), Count: 1, Finishes: true}
	return []Children{jobs, jobs.podsOfJob(run)}
}

func (c Children) podsOfJob(run tree.Map) Children {
	pods := job(asWorkload(run))[0]
	pods.Source, pods.Kept = slices.Concat(c.Source, pods.Source), false
	return pods
}

// AfterJob returns what is created for a CronJob's Job, as a server has stored it.
func (c Children) AfterJob(stored tree.Map) []Children {
	if pods := c.podsOfJob(stored); pods.Count > 0 {
		return append([]Children{pods}, ephemeralClaims(pods)...)
	}
	return nil
}
