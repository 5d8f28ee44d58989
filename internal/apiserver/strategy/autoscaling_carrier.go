package strategy

import (
	"encoding/json"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// keepCarrierAnnotations keeps live's annotations that hold status. Those that hold spec
// keep live's text if it is equivalent, since the server re-encodes them.
func keepCarrierAnnotations(next, live tree.Map) tree.Map {
	next = keep(next, live, "metadata", "annotations", currentMetricsAnnotation)
	next = keep(next, live, "metadata", "annotations", conditionsAnnotation)
	for _, name := range [...]string{MetricsAnnotation, BehaviorAnnotation} {
		text, old := tree.Get(next, "metadata", "annotations", name), tree.Get(live, "metadata", "annotations", name)
		if tree.Same(text, old) {
			continue
		}
		carried := readCarrier(name, tree.GetString(text))
		if metrics, ok := carried.([]any); ok {
			next, carried = liftCPUTarget(next, metrics)
		}
		if tree.IsZero(carried) {
			next = withoutAnnotations(next, name)
		} else if tree.Equal(carried, readCarrier(name, tree.GetString(old))) {
			next = keep(next, live, "metadata", "annotations", name)
		}
	}
	return next
}

// liftCPUTarget moves CPU utilization out of metrics and into its own field,
// where the first one wins.
func liftCPUTarget(autoscaler tree.Map, metrics []any) (tree.Map, []any) {
	var others []any
	isLifted := false
	for _, metric := range metrics {
		percent, ok := tree.Get(metric, "resource", "targetaverageutilization").(float64)
		if !ok || tree.GetString(metric, "resource", "name") != "cpu" {
			others = append(others, metric)
		} else if !isLifted {
			autoscaler, isLifted = tree.With(autoscaler, int64(percent), "spec", "targetCPUUtilizationPercentage"), true
		}
	}
	return autoscaler, others
}

// readCarrier returns what the server reads from an annotation, in one
// spelling. The server ignores text that is not JSON.
func readCarrier(name, text string) any {
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return nil
	}
	if value = respell("", value); tree.IsZero(value) {
		return nil
	}
	if behavior, ok := value.(tree.Map); ok && name == BehaviorAnnotation {
		return defaultBehavior(behavior)
	}
	return value
}

// respell lower-cases field names, which the server matches in any case, drops what is
// unset, and writes quantities in one way.
func respell(key string, v any) any {
	switch v := v.(type) {
	case tree.Map:
		if key == "matchlabels" {
			return v
		}
		out := tree.Map{}
		for name, child := range v {
			name = strings.ToLower(name)
			if child = respell(name, child); child != nil {
				out[name] = child
			}
		}
		return out
	case []any:
		return tree.MapItems(v, func(_ int, item any) any { return respell("", item) })
	}
	if key == "targetvalue" || key == "targetaveragevalue" || key == "averagevalue" || key == "tolerance" {
		if amount, err := tree.Quantity(v); err == nil {
			if key == "targetvalue" && amount.IsZero() {
				return nil
			}
			return amount.String()
		}
	}
	return v
}

// defaultBehavior fills, in respell's form, what the stored version defaults.
func defaultBehavior(behavior tree.Map) tree.Map {
	policy := func(kind string, value float64) any {
		return tree.Map{"type": kind, "value": value, "periodseconds": float64(15)}
	}
	behavior = fillKeys(behavior, "scaleup", tree.Map{
		"selectpolicy": "Max", "stabilizationwindowseconds": float64(0), "policies": []any{policy("Pods", 4), policy("Percent", 100)},
	})
	return fillKeys(behavior, "scaledown", tree.Map{"selectpolicy": "Max", "policies": []any{policy("Percent", 100)}})
}
