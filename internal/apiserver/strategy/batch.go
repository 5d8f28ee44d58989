package strategy

import (
	"math"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

func batch() group {
	return group{
		types: map[string]Type{"Job": {Default: defaultJob}},
		kinds: map[string]Kind{"Job": {
			Create: selectJobPods,
			fixed: []string{
				"spec.selector", "spec.completionMode", "spec.podFailurePolicy", "spec.successPolicy", "spec.backoffLimitPerIndex", "spec.managedBy",
			},
			refuses: jobRefuses,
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

func jobRefuses(c change) bool {
	spec := tree.GetMap(c.next, "spec")
	switch {
	case c.Under("spec", "completions"):
		// An indexed Job scales with its parallelism.
		return tree.GetString(spec, "completionMode") != "Indexed" || !tree.Same(spec["completions"], spec["parallelism"])
	case c.Under("spec", "scheduling"):
		return !resizesGang(c)
	case !c.alters("spec", "template"):
		return false
	}
	switch {
	case !isTrue(tree.Get(c.live, "spec", "suspend")):
		return true
	case onlyResizes(c):
		return !c.running.Has(release.MutablePodResourcesForSuspendedJobs) || !hasStopped(c.status)
	case !onlyReschedules(c):
		return true
	case c.running.Has(release.MutableSchedulingDirectivesForSuspendedJobs):
		return !hasStopped(c.status)
	}
	return c.status["startTime"] != nil
}

// hasStopped reports whether a Job that is to be suspended has no pods, and will start none.
func hasStopped(status tree.Map) bool {
	return tree.IsZero(status["active"]) && (status["startTime"] == nil || HasCondition(status, "Suspended"))
}

func onlyResizes(c change) bool {
	return c.Under("spec", "template", "spec", "containers", "*", "resources") || c.Under("spec", "template", "spec", "initContainers", "*", "resources")
}

// onlyReschedules reports whether a change to a Job's template is one that a
// queueing controller may make before the Job starts.
func onlyReschedules(c change) bool {
	if c.Under("spec", "template", "metadata") {
		field := c.keyAt(3)
		return field == "" || field == "labels" || field == "annotations"
	}
	switch field := c.keyAt(3); field {
	case "nodeSelector", "tolerations", "schedulingGates":
		return true
	case "affinity":
		return !c.altersPodAffinity("spec", "template", "spec", field)
	}
	return false
}
