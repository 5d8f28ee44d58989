package workloads

import (
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func job(w workload) []Children {
	pods := w.pods(strategy.GeneratedName(w.name()+"-"), min(w.number(1, "parallelism"), w.number(1, "completions"), 1), strategy.JobLabels(w.name()))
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
	name := w.name() + "-00000000" // the minute of the run
	run := w.child("batch/v1", "Job", name, tree.GetMap(w.spec, "jobTemplate"), nil)
	pods := w.pods(strategy.GeneratedName(name+"-"), 1, strategy.JobLabels(name))
	pods.Finishes = true
	return []Children{{Manifest: run, Source: paths.Of("spec", "jobTemplate"), Count: 1, Finishes: true}, pods}
}
