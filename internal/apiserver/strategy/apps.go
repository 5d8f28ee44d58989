package strategy

import (
	"github.com/livediff/livediff/internal/tree"
)

const templateGenerationAnnotation = "deprecated.daemonset.template.generation"

func apps() group {
	selector := []string{"spec.selector"}
	return group{
		types: map[string]Type{
			"DeploymentStrategy":                {Default: rollingUpdateOf("25%", "25%")},
			"DaemonSetUpdateStrategy":           {Default: rollingUpdateOf(int64(1), int64(0))},
			"RollingUpdateDaemonSet":            {Default: zeroRollingLimits},
			"StatefulSetSpec":                   {Default: typeClaimTemplates},
			"StatefulSetUpdateStrategy":         {Default: defaultStatefulSetStrategy},
			"v1beta1.StatefulSetUpdateStrategy": {Default: defaultPartition},
			"v1beta1.Deployment":                {Default: selectFromTemplate},
			"v1beta1.StatefulSet":               {Default: selectFromTemplate},
		},
		kinds: map[string]Kind{
			"Deployment":         {fixed: selector, Restarts: replicated.restarts},
			"v1beta1.Deployment": {Restarts: replicated.restarts},
			"ReplicaSet":         {fixed: selector},
			"DaemonSet":          {Create: startTemplateGeneration, Tracked: trackTemplateGeneration, Update: keepTemplateGeneration, fixed: selector, Restarts: perNode.restarts},
			"StatefulSet": {
				Update:   gateMaxUnavailable,
				fixed:    []string{"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
				Restarts: replicated.restarts,
			},
			"ControllerRevision": frozen("data"),
		},
	}
}

// rollingUpdateOf returns the defaults of a strategy whose default type is RollingUpdate.
func rollingUpdateOf(maxUnavailable, maxSurge any) func(tree.Map) tree.Map {
	return func(strategy tree.Map) tree.Map {
		if name := tree.GetString(strategy, "type"); name != "" && name != "RollingUpdate" {
			return strategy
		}
		rolling := fill(tree.GetMap(strategy, "rollingUpdate"), "maxUnavailable", maxUnavailable)
		return tree.With(strategy, fill(rolling, "maxSurge", maxSurge), "rollingUpdate")
	}
}

// zeroRollingLimits matters under OnDelete, which gives the limits no defaults:
// they are not pointers in the server's internal type, and come back as 0.
func zeroRollingLimits(rolling tree.Map) tree.Map {
	return fill(fill(rolling, "maxUnavailable", int64(0)), "maxSurge", int64(0))
}

// defaultStatefulSetStrategy adds rollingUpdate only along with the type: a
// strategy that names RollingUpdate itself gets none.
func defaultStatefulSetStrategy(strategy tree.Map) tree.Map {
	if tree.IsZero(strategy["type"]) {
		strategy = fill(tree.With(strategy, "RollingUpdate", "type"), "rollingUpdate", tree.Map{})
	}
	return defaultPartition(strategy)
}

func defaultPartition(strategy tree.Map) tree.Map {
	if tree.GetString(strategy, "type") != "RollingUpdate" {
		return strategy
	}
	return within(strategy, "rollingUpdate", func(rolling tree.Map) tree.Map { return fill(rolling, "partition", int64(0)) })
}

// gateMaxUnavailable infers a feature gate from live. A server with the gate on defaults
// maxUnavailable; one with the gate off drops it.
func gateMaxUnavailable(next, live, _ tree.Map) tree.Map {
	strategy, old := tree.GetMap(next, "spec", "updateStrategy"), tree.GetMap(live, "spec", "updateStrategy", "rollingUpdate")
	if old["partition"] == nil || tree.GetString(strategy, "type") != "RollingUpdate" {
		return next
	}
	return tree.With(next, within(strategy, "rollingUpdate", func(rolling tree.Map) tree.Map {
		if old["maxUnavailable"] == nil {
			return tree.Without(rolling, "maxUnavailable")
		}
		return fill(rolling, "maxUnavailable", int64(1))
	}), "spec", "updateStrategy")
}

func typeClaimTemplates(spec tree.Map) tree.Map {
	return eachItem(spec, "volumeClaimTemplates", func(claim tree.Map) tree.Map {
		return tree.With(tree.With(claim, "v1", "apiVersion"), "PersistentVolumeClaim", "kind")
	})
}

// selectFromTemplate derives the selector and the labels that the first beta
// versions of the workloads did not require.
func selectFromTemplate(workload tree.Map) tree.Map {
	if labels := templateLabels(workload); len(labels) > 0 && tree.Get(workload, "spec", "selector") == nil {
		workload = tree.With(workload, labels, "spec", "selector", "matchLabels")
	}
	return labelFromTemplate(workload)
}

// keepTemplateGeneration ignores a counter that the server owns. Like
// metadata.generation, its next value is not predicted.
func keepTemplateGeneration(next, live, _ tree.Map) tree.Map {
	return keep(next, live, "metadata", "annotations", templateGenerationAnnotation)
}
