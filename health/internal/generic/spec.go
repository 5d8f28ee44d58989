package generic

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// awaitsStatus reports whether a controller is expected to fill in the status. An empty
// status or a finalizer does not tell: many kinds have one of them and never report.
func (r *reading) awaitsStatus(status, spec *fields.Map) bool {
	hasEmptyPlace := slices.ContainsFunc([]string{"conditions", "phase", "state"}, func(name string) bool {
		return status.Has(name) && fields.Empty(status.Get(name))
	})
	if isManagedByCrossplane := spec.Has("forProvider"); hasEmptyPlace || isManagedByCrossplane || isTask(r.name) && !r.ended {
		return true
	}
	isIdle := r.nature == words.Definition || r.nature == words.Recurring || spec.Has("schedule")
	return status.IsBlank() && !isIdle && (r.asksForPods || r.nature != words.Passive && words.IsAnswered(r.name))
}

// asksForPods reports whether a spec is that of a workload.
func asksForPods(spec *fields.Map) bool {
	for _, name := range [...]string{"replicas", "instances", "numberOfInstances", "members"} {
		if n, ok := fields.Int(spec.Get(name)); ok {
			return n > 0
		}
	}
	return spec.Has("selector") && spec.Map("template").Map("spec").Has("containers")
}

func suspendedOnRequest(o *fields.Object) (verdict.Result, bool) {
	spec := o.Root.Lenient("spec")
	for _, name := range &words.PauseFlags {
		if isOn(spec.Get(name)) {
			return verdict.Suspended.With("Suspended", ".spec."+name+" is true"), true
		}
	}
	for _, name := range [...]string{"managementState", "powerState", "runStrategy", "state", "desiredState", "targetState", "runState"} {
		if state := spec.Text(name); state != "" && words.PhaseTone(state) == words.Paused && !strings.EqualFold(state, "disabled") && !strings.EqualFold(state, "inactive") {
			return verdict.Suspended.With("Suspended", ".spec."+name+" is "+state), true
		}
	}
	if spec.Map("hibernation").Get("enabled") == true {
		return verdict.Suspended.With("Suspended", ".spec.hibernation.enabled is true"), true
	}
	for _, name := range [...]string{"strategy", "updateStrategy"} {
		if strategy := spec.Map(name); strategy.Bool("paused") || strategy.Map("rollingUpdate").Bool("paused") {
			return verdict.Suspended.With("Paused", "the rollout is paused"), true
		}
	}
	var pausedBy string
	for name, value := range o.Root.Map("metadata").Lenient("annotations").Fields() {
		text, _ := value.(string)
		if words.AsksForPause(name, text) || words.TurnsOffController(name, text) && isOwnAnnotation(o, name) {
			pausedBy = max(pausedBy, name)
		}
	}
	if pausedBy == "" {
		return verdict.Result{}, false
	}
	return verdict.Suspended.With("Paused", "the annotation "+pausedBy+" is "+o.Annotation(pausedBy)), true
}

func isOn(v any) bool { return v == true || v == "true" }

// unlessSwitchedOff reads a switch such as enabled: false. That may also be a setting of the
// thing that the object manages, so it explains only a status that is neither ready nor failing.
func unlessSwitchedOff(o *fields.Object, r *reading) verdict.Result {
	if r.weight == works || r.weight >= failing || r.weight == noSign {
		return r.result
	}
	spec := o.Root.Lenient("spec")
	for _, name := range [...]string{"enable", "enabled", "active", "running", "disable", "disabled"} {
		if off := strings.HasPrefix(name, "dis"); spec.Get(name) == off {
			return verdict.Suspended.With("Disabled", ".spec."+name+" is "+spec.Text(name))
		}
	}
	return r.result
}

// isOwnAnnotation reports whether an annotation speaks to the object's controller, and not to its deployer.
func isOwnAnnotation(o *fields.Object, name string) bool {
	domain, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix("."+o.Group, "."+domain)
}
