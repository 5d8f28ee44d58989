package strategy

import (
	"math"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

func batch() group {
	return group{
		types: map[string]Type{"Job": {Default: defaultJob}},
		kinds: map[string]Kind{"Job": {
			Create: selectJobPods,
			fixed: []string{
				"spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy", "spec.backoffLimitPerIndex", "spec.managedBy",
			},
			Refuses: jobRefuses,
		}},
	}
}

// defaultJob fills what a Job gets and a CronJob's template does not. The
// selector and the labels that it matches are made once, on creation: an
// update that loses them is refused.
func defaultJob(job tree.Map) tree.Map {
	spec := tree.GetMap(job, "spec")
	if spec["parallelism"] == nil {
		spec = fill(spec, "completions", int64(1))
	}
	if spec["backoffLimitPerIndex"] != nil {
		spec = fill(spec, "backoffLimit", int64(math.MaxInt32))
	}
	if spec["podFailurePolicy"] != nil {
		spec = fill(spec, "podReplacementPolicy", "Failed")
	}
	spec = fill(spec, "backoffLimit", int64(6))
	spec = fill(spec, "podReplacementPolicy", "TerminatingOrFailed")
	return labelFromTemplate(tree.With(job, spec, "spec"))
}

func jobRefuses(change paths.Path, next, live, status tree.Map, running release.Release) bool {
	spec := tree.GetMap(next, "spec")
	switch {
	case change.Under("spec", "completions"):
		// An indexed Job scales with its parallelism.
		return tree.GetString(spec, "completionMode") != "Indexed" || !tree.Same(spec["completions"], spec["parallelism"])
	case change.Under("spec", "scheduling"):
		return !resizesGang(change)
	case !alters(change, next, live, "spec", "template"):
		return false
	}
	switch {
	case !isTrue(tree.Get(live, "spec", "suspend")):
		return true
	case onlyResizes(change):
		return !running.Has(release.MutablePodResourcesForSuspendedJobs) || !hasStopped(status)
	case !onlyReschedules(change, next, live):
		return true
	case running.Has(release.MutableSchedulingDirectivesForSuspendedJobs):
		return !hasStopped(status)
	}
	return status["startTime"] != nil
}

// hasStopped reports whether a Job that is to be suspended has no pods, and will start none.
func hasStopped(status tree.Map) bool {
	return tree.IsZero(status["active"]) && (status["startTime"] == nil || slices.ContainsFunc(tree.GetList(status, "conditions"), func(condition any) bool {
		return tree.GetString(condition, "type") == "Suspended" && tree.GetString(condition, "status") == "True"
	}))
}

func onlyResizes(change paths.Path) bool {
	return change.Under("spec", "template", "spec", "containers", "*", "resources") || change.Under("spec", "template", "spec", "initContainers", "*", "resources")
}

// onlyReschedules reports whether a change to a Job's template is one that a
// queueing controller may make before the Job starts.
func onlyReschedules(change paths.Path, next, live tree.Map) bool {
	if change.Under("spec", "template", "metadata") {
		field := keyAt(change, 3)
		return field == "" || field == "labels" || field == "annotations"
	}
	switch field := keyAt(change, 3); field {
	case "nodeSelector", "tolerations", "schedulingGates":
		return true
	case "affinity":
		return !altersPodAffinity(change, next, live, "spec", "template", "spec", field)
	}
	return false
}
