package validate

func autoscaling() group {
	named := fields{"name": pathSegment}
	perPod := fields{"target": exactlyOne("averageUtilization", "averageValue")}
	groupless := pattern(`^[^/]*/?[^/]*$`, "a version, after an optional group and '/'")
	return group{
		"HorizontalPodAutoscalerSpec": all{
			fields{
				"minReplicas": all{nonNegative, before(37, positive)}, "maxReplicas": positive, "targetCPUUtilizationPercentage": positive,
				"scaleTargetRef": since(34, unless("kind", "ReplicationController",
					required{"apiVersion"}, fields{"apiVersion": pattern(`^[^/]+/`, "a group and version, like apps/v1,")})),
			},
			notAbove("minReplicas", "maxReplicas"),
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
		"HPAScalingRules":  all{noEmptyList{"policies"}, fields{"stabilizationWindowSeconds": between{0, 3600}, "selectPolicy": enum{"Max", "Min", "Disabled"}}},
		"HPAScalingPolicy": fields{"type": enum{"Pods", "Percent"}, "value": positive, "periodSeconds": between{1, 1800}},
	}
}
