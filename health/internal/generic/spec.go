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
func awaitsStatus(o *fields.Object, status *fields.Map) bool {
	hasEmptyPlace := slices.ContainsFunc([]string{"conditions", "phase", "state"}, func(name string) bool {
		return status.Has(name) && fields.Empty(status.Get(name))
	})
	spec := o.Lenient("spec")
	if isManagedByCrossplane := spec.Has("forProvider"); hasEmptyPlace || isManagedByCrossplane || isTask(o.Kind) && !hasEnded(status) {
		return true
	}
	if !status.IsBlank() {
		return false
	}
	kind := words.Split(o.Kind)
	if len(kind) == 0 || words.IsDefinition(kind[len(kind)-1]) || isRecurring(kind, spec) {
		return false
	}
	return words.IsAnswered(kind[len(kind)-1]) || asksForPods(spec)
}

func isRecurring(kind []string, spec *fields.Map) bool {
	return slices.ContainsFunc(kind, words.IsRecurring) || spec.Has("schedule")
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
	spec := o.Lenient("spec")
	for _, name := range [...]string{"suspend", "suspended", "paused", "pause", "stopped", "shutdown", "hibernate"} {
		if spec.Get(name) == true {
			return verdict.Suspended.With("Suspended", ".spec."+name+" is true"), true
		}
	}
	for _, name := range [...]string{"strategy", "updateStrategy"} {
		if strategy := spec.Map(name); strategy.Bool("paused") || strategy.Map("rollingUpdate").Bool("paused") {
			return verdict.Suspended.With("Paused", "the rollout is paused"), true
		}
	}
	annotations, _ := o.Root.Map("metadata").Get("annotations").(map[string]any)
	var pausedBy string
	for name, value := range annotations {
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

// isOwnAnnotation reports whether an annotation speaks to the object's controller, and not to its deployer.
func isOwnAnnotation(o *fields.Object, name string) bool {
	domain, _, _ := strings.Cut(name, "/")
	return strings.HasSuffix("."+o.Group, "."+domain)
}
