package validate

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

func autoscaling() group {
	named := fields{"name": pathSegment}
	perPod := fields{"target": exactlyOne("averageUtilization", "averageValue")}
	groupless := pattern(`^[^/]*/?[^/]*$`, "a version, after an optional group and '/'")
	return group{
		"HorizontalPodAutoscalerSpec": all{
			fields{
				"minReplicas": all{nonNegative, ifOff(release.HPAScaleToZero, positive)}, "maxReplicas": positive, "targetCPUUtilizationPercentage": positive,
				"scaleTargetRef": since(34, unless("kind", "ReplicationController",
					required{"apiVersion"}, fields{"apiVersion": pattern(`^[^/]+/`, "a group and version, like apps/v1,")})),
			},
			notAbove("minReplicas", "maxReplicas"), gated(release.HPAScaleToZero, check(checkCanLeaveZero)),
		},
		"CrossVersionObjectReference": all{named, fields{"kind": pathSegment, "apiVersion": since(34, groupless)}},
		"MetricSpec": union("type", map[string]string{
			"Resource": "resource", "ContainerResource": "containerResource", "Pods": "pods", "Object": "object", "External": "external",
		}),
		"ResourceMetricSource": perPod,
		"ContainerResourceMetricSource": all{perPod, fields{
			"container": dnsLabel, "name": check(func(name *place) { checkContainerResource(name, name.text(), "") }),
		}},
		"PodsMetricSource":     fields{"target": required{"averageValue"}},
		"ObjectMetricSource":   fields{"target": atLeastOne{"value", "averageValue"}},
		"ExternalMetricSource": fields{"target": exactlyOne("value", "averageValue")},
		"MetricIdentifier":     all{named, unchecked("selector")},
		"MetricTarget": fields{
			"type":  enum{"Utilization", "Value", "AverageValue"},
			"value": check(positiveQuantity), "averageValue": check(positiveQuantity), "averageUtilization": positive,
		},
		"HPAScalingRules": all{noEmpty{"policies"}, fields{
			"stabilizationWindowSeconds": between{0, 3600}, "selectPolicy": enum{"Max", "Min", "Disabled"},
			"tolerance": gated(release.HPAConfigurableTolerance, check(nonNegativeQuantity)),
		}},
		"HPAScalingPolicy": fields{"type": enum{"Pods", "Percent"}, "value": positive, "periodSeconds": between{1, 1800}},
	}
}

// checkCanLeaveZero asks for a metric that needs no pod. A v1 autoscaler has such metrics in an annotation.
func checkCanLeaveZero(spec *place) {
	needsNoPod := func(metric any) bool {
		return tree.Get(metric, "type") == "Object" || tree.Get(metric, "type") == "External"
	}
	isCarried := tree.Get(spec.Object, "metadata", "annotations", strategy.MetricsAnnotation) != nil
	if spec.get("minReplicas") == int64(0) && !isCarried && !slices.ContainsFunc(spec.list("metrics"), needsNoPod) {
		spec.at("minReplicas").refuse(Forbidden, "may be 0 only with an Object or External metric")
	}
}
