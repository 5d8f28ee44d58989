package strategy

import (
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Older versions of an autoscaler carry in annotations what they have no field for.
const (
	MetricsAnnotation        = "autoscaling.alpha.kubernetes.io/metrics"
	BehaviorAnnotation       = "autoscaling.alpha.kubernetes.io/behavior"
	currentMetricsAnnotation = "autoscaling.alpha.kubernetes.io/current-metrics"
	conditionsAnnotation     = "autoscaling.alpha.kubernetes.io/conditions"
	scaleUpAnnotation        = "autoscaling.alpha.kubernetes.io/scale-up-tolerance"
	scaleDownAnnotation      = "autoscaling.alpha.kubernetes.io/scale-down-tolerance"
)

const defaultCPUUtilization int64 = 80

func autoscaling() group {
	return group{
		types: map[string]Type{
			"HorizontalPodAutoscaler":         {Default: dropCarrierAnnotations},
			"v1.HorizontalPodAutoscaler":      {Default: defaultCPUTarget},
			"v2beta1.HorizontalPodAutoscaler": {Default: dropCarriersButBehavior},
			"HorizontalPodAutoscalerSpec":     unordered("metrics"),
			"v1.HorizontalPodAutoscalerSpec":  {},
			"HPAScalingRules":                 unordered("policies"),
		},
		kinds: map[string]Kind{
			"v1.HorizontalPodAutoscaler":      {Update: keepCarrierAnnotations},
			"v2beta1.HorizontalPodAutoscaler": {Update: keepCarrierAnnotations},
		},
	}
}

func dropCarrierAnnotations(autoscaler tree.Map) tree.Map {
	return withoutAnnotations(dropCarriersButBehavior(autoscaler), BehaviorAnnotation)
}

func dropCarriersButBehavior(autoscaler tree.Map) tree.Map {
	return withoutAnnotations(autoscaler, MetricsAnnotation, currentMetricsAnnotation, conditionsAnnotation, scaleUpAnnotation, scaleDownAnnotation)
}

// defaultCPUTarget gives a v1 autoscaler with no metric at all the default one.
func defaultCPUTarget(autoscaler tree.Map) tree.Map {
	autoscaler = withoutAnnotations(autoscaler, scaleUpAnnotation, scaleDownAnnotation)
	metrics := tree.GetString(autoscaler, "metadata", "annotations", MetricsAnnotation)
	if strings.Contains(metrics, "{") {
		return autoscaler
	}
	return within(autoscaler, "spec", func(spec tree.Map) tree.Map {
		return fill(spec, "targetCPUUtilizationPercentage", defaultCPUUtilization)
	})
}
