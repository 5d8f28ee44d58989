package apiserver

import (
	"strings"

	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

// autoscaling/v1 has a field for one CPU target, and carries the rest of v2's spec in annotations.
const (
	autoscalingV1  = "autoscaling/v1"
	cpuTargetField = "targetCPUUtilizationPercentage"
)

// metricFields pairs the fields of a metric in v1's annotation with those in v2.
var metricFields = [...][2]string{
	{"type", "type"},
	{"resource.name", "resource.name"},
	{"resource.targetAverageUtilization", "resource.target.averageUtilization"},
	{"resource.targetAverageValue", "resource.target.averageValue"},
	{"containerResource.name", "containerResource.name"},
	{"containerResource.container", "containerResource.container"},
	{"containerResource.targetAverageUtilization", "containerResource.target.averageUtilization"},
	{"containerResource.targetAverageValue", "containerResource.target.averageValue"},
	{"pods.metricName", "pods.metric.name"},
	{"pods.selector", "pods.metric.selector"},
	{"pods.targetAverageValue", "pods.target.averageValue"},
	{"object.target", "object.describedObject"},
	{"object.metricName", "object.metric.name"},
	{"object.selector", "object.metric.selector"},
	{"object.targetValue", "object.target.value"},
	{"object.averageValue", "object.target.averageValue"},
	{"external.metricName", "external.metric.name"},
	{"external.metricSelector", "external.metric.selector"},
	{"external.targetValue", "external.target.value"},
	{"external.targetAverageValue", "external.target.averageValue"},
}

// The columns of metricFields.
const inV1, inV2 = 0, 1

func renameMetric(metric any, from, to int) (renamed tree.Map) {
	for _, names := range metricFields {
		renamed = tree.With(renamed, tree.Get(metric, strings.Split(names[from], ".")...), strings.Split(names[to], ".")...)
	}
	return renamed
}

func autoscalerToV1(autoscaler tree.Map) tree.Map {
	spec := tree.GetMap(autoscaler, "spec")
	var cpuTarget any
	var others []any
	for _, metric := range tree.GetList(spec, "metrics") {
		switch percent := tree.Get(metric, "resource", "target", "averageUtilization"); {
		case percent == nil || tree.GetString(metric, "resource", "name") != "cpu":
			others = append(others, renameMetric(metric, inV2, inV1))
		case cpuTarget == nil:
			cpuTarget = percent
		}
	}
	if others != nil {
		autoscaler = tree.With(autoscaler, string(tree.AppendJSON(nil, others)), "metadata", "annotations", strategy.MetricsAnnotation)
	}
	if spec["behavior"] != nil {
		autoscaler = tree.With(autoscaler, string(tree.AppendJSON(nil, spec["behavior"])), "metadata", "annotations", strategy.BehaviorAnnotation)
	}
	return tree.With(autoscaler, tree.With(tree.Without(tree.Without(spec, "metrics"), "behavior"), cpuTarget, cpuTargetField), "spec")
}

func autoscalerToV2(autoscaler tree.Map) tree.Map {
	spec := tree.GetMap(autoscaler, "spec")
	var metrics []any
	for _, metric := range tree.GetList(carried(autoscaler, strategy.MetricsAnnotation)) {
		metrics = append(metrics, withTargetType(renameMetric(metric, inV1, inV2)))
	}
	if percent := spec[cpuTargetField]; percent != nil {
		metrics = append(metrics, withTargetType(tree.Map{"type": "Resource", "resource": tree.Map{"name": "cpu", "target": tree.Map{"averageUtilization": percent}}}))
	}
	if spec = tree.Without(spec, cpuTargetField); metrics != nil {
		spec = tree.With(spec, metrics, "metrics")
	}
	if behavior := tree.GetMap(withLowerCaseKeys(carried(autoscaler, strategy.BehaviorAnnotation))); len(behavior) > 0 {
		spec = tree.With(spec, behavior, "behavior")
	}
	for _, annotation := range [...]string{strategy.MetricsAnnotation, strategy.BehaviorAnnotation} {
		autoscaler = tree.Without(autoscaler, "metadata", "annotations", annotation)
	}
	if len(tree.GetMap(autoscaler, "metadata", "annotations")) == 0 {
		autoscaler = tree.Without(autoscaler, "metadata", "annotations")
	}
	return tree.With(autoscaler, spec, "spec")
}

// carried returns nil for an annotation that is not JSON, which the server ignores too.
func carried(autoscaler tree.Map, annotation string) any {
	value, err := tree.ParseLike(tree.GetString(autoscaler, "metadata", "annotations", annotation), nil)
	if err != nil {
		return nil
	}
	return value
}

// withTargetType adds what v1 leaves to be told from the target's fields.
func withTargetType(metric tree.Map) tree.Map {
	for _, source := range [...]string{"resource", "containerResource", "pods", "object", "external"} {
		switch target := tree.GetMap(metric, source, "target"); {
		case target == nil:
		case target["averageUtilization"] != nil:
			metric = tree.With(metric, "Utilization", source, "target", "type")
		case target["averageValue"] == nil || source == "external" && target["value"] != nil:
			metric = tree.With(metric, "Value", source, "target", "type")
		default:
			metric = tree.With(metric, "AverageValue", source, "target", "type")
		}
	}
	return metric
}

// withLowerCaseKeys reads the behavior as a server writes it: with Go's field names, and nulls.
func withLowerCaseKeys(v any) any {
	fields, isMap := v.(tree.Map)
	if !isMap {
		return tree.MapItems(v, func(_ int, item any) any { return withLowerCaseKeys(item) })
	}
	out := tree.Map{}
	for _, key := range tree.SortedKeys(fields) {
		if key != "" && fields[key] != nil {
			out[strings.ToLower(key[:1])+key[1:]] = withLowerCaseKeys(fields[key])
		}
	}
	return out
}

// heldInV1 and heldInV2 give a manager's field set the names of the other version.
func heldInV1(held tree.Map) tree.Map {
	if tree.Get(held, "f:spec", "f:metrics") != nil {
		held = tree.With(tree.With(held, tree.Map{}, "f:spec", "f:"+cpuTargetField), tree.Map{}, heldAnnotation(strategy.MetricsAnnotation)...)
	}
	if tree.Get(held, "f:spec", "f:behavior") != nil {
		held = tree.With(held, tree.Map{}, heldAnnotation(strategy.BehaviorAnnotation)...)
	}
	if tree.Get(held, "f:spec", "f:scaleTargetRef") != nil {
		held = tree.With(held, tree.Map{}, "f:spec", "f:scaleTargetRef") // it is atomic in v1
	}
	return tree.Without(tree.Without(held, "f:spec", "f:metrics"), "f:spec", "f:behavior")
}

func heldInV2(held tree.Map) tree.Map {
	cpuTarget, metrics, behavior := []string{"f:spec", "f:" + cpuTargetField}, heldAnnotation(strategy.MetricsAnnotation), heldAnnotation(strategy.BehaviorAnnotation)
	if tree.Get(held, cpuTarget...) != nil || tree.Get(held, metrics...) != nil {
		held = tree.With(held, tree.Map{}, "f:spec", "f:metrics")
	}
	if tree.Get(held, behavior...) != nil {
		held = tree.With(held, tree.Map{}, "f:spec", "f:behavior")
	}
	if tree.Get(held, "f:spec", "f:scaleTargetRef") != nil {
		held = tree.With(held, tree.Map{"f:apiVersion": tree.Map{}, "f:kind": tree.Map{}, "f:name": tree.Map{}}, "f:spec", "f:scaleTargetRef")
	}
	return tree.Without(tree.Without(tree.Without(held, cpuTarget...), metrics...), behavior...)
}

func withoutHeldMetrics(held tree.Map) tree.Map {
	return tree.Without(tree.Without(held, "f:spec", "f:metrics"), "f:spec", "f:"+cpuTargetField)
}

func heldAnnotation(name string) []string {
	return []string{"f:metadata", "f:annotations", "f:" + name}
}
