package kinds

import (
	"encoding/json"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
)

// autoscaling/v1 has no field for conditions, so the server puts them here.
const autoscalerConditions = "autoscaling.alpha.kubernetes.io/conditions"

func autoscaler(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	conditions := status.List("conditions")
	if conditions.Len() == 0 {
		if text := o.Annotation(autoscalerConditions); text != "" {
			var items []any
			if json.Unmarshal([]byte(text), &items) != nil {
				return verdict.Unknown.With("Malformed", "the annotation "+autoscalerConditions+" is not a JSON list")
			}
			annotation := fields.Root(map[string]any{"conditions": items}, &o.Fault)
			conditions = annotation.List("conditions")
		}
	}
	result := verdict.NoStatus()
	for item := range conditions.All {
		switch c := item.Condition(); {
		case isScalingFailure(c):
			return verdict.Degraded.Because(c)
		case c.Reason == "ScalingDisabled":
			result = verdict.Healthy.Because(c)
		case c.Type != "AbleToScale" || result.Status == verdict.Healthy:
		case c.IsTrue() || strings.HasPrefix(c.Reason, "Backoff"):
			// Old controllers report the pause after a rescale as a back-off.
			result = verdict.Result{Status: verdict.Healthy}
		default:
			result = verdict.Progressing.Because(c)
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

func disruptionBudget(o *fields.Object) verdict.Result {
	status := o.Root.Map("status")
	allowed := status.FindCondition("DisruptionAllowed")
	// A failed sync leaves observedGeneration behind for good.
	if allowed.Reason == "SyncFailed" {
		return verdict.Degraded.Because(allowed)
	}
	if result, ok := unobserved(o, status); ok {
		return result
	}
	// A budget that is met is healthy even if it allows no disruption.
	if have, want := status.Int("currentHealthy"), status.Int("desiredHealthy"); have < want {
		return verdict.Degraded.With("InsufficientPods", verdict.OutOf(have, want, "required pods healthy"))
	}
	return verdict.Result{Status: verdict.Healthy}
}
