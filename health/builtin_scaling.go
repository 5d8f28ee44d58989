package health

import (
	"encoding/json"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
)

// autoscaling/v1 has no field for conditions, so the server puts them here.
const autoscalerConditions = "autoscaling.alpha.kubernetes.io/conditions"

func autoscaler(o *object) Result {
	status := o.root.Map("status")
	conditions := status.List("conditions")
	if conditions.Len() == 0 {
		if text := o.annotation(autoscalerConditions); text != "" {
			var items []any
			if json.Unmarshal([]byte(text), &items) != nil {
				return verdict(Unknown, "Malformed", "the annotation "+autoscalerConditions+" is not a JSON list")
			}
			annotation := fields.Root(map[string]any{"conditions": items}, &o.fault)
			conditions = annotation.List("conditions")
		}
	}
	result := noStatus()
	for i := range conditions.Len() {
		item := conditions.At(i)
		switch c := item.Condition(); {
		case isScalingFailure(c):
			return because(c, Degraded)
		case c.Reason == "ScalingDisabled":
			result = because(c, Healthy)
		case c.Type != "AbleToScale" || result.Status == Healthy:
		case c.IsTrue() || strings.HasPrefix(c.Reason, "Backoff"):
			// Old controllers report the pause after a rescale as a back-off.
			result = Result{Status: Healthy}
		default:
			result = because(c, Progressing)
		}
	}
	// Failures were checked first, since the controller sets observedGeneration only on success.
	if stale, ok := trailing(o, status); ok {
		return stale
	}
	return result
}

func isScalingFailure(c fields.Condition) bool {
	if c.Type == "ScalingActive" && c.IsFalse() {
		return c.Reason != "ScalingDisabled" // The target is at zero on purpose.
	}
	return strings.HasPrefix(c.Reason, "Failed") || strings.HasPrefix(c.Reason, "Invalid")
}

func disruptionBudget(o *object) Result {
	status := o.root.Map("status")
	allowed := findCondition(status, "DisruptionAllowed")
	// A failed sync leaves observedGeneration behind for good.
	if allowed.Reason == "SyncFailed" {
		return because(allowed, Degraded)
	}
	if result, ok := unobserved(o, status); ok {
		return result
	}
	// A budget that is met is healthy even if it allows no disruption.
	if have, want := status.Int("currentHealthy"), status.Int("desiredHealthy"); have < want {
		return verdict(Degraded, "InsufficientPods", outOf(have, want, "required pods healthy"))
	}
	return Result{Status: Healthy}
}
