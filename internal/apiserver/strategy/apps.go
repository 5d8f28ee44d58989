package strategy

import (
	"github.com/livediff/livediff/internal/apiserver/release"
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
			"Deployment":         {fixed: selector, Withholds: staysPaused, Restarts: replicated.restarts},
			"v1beta1.Deployment": {Restarts: replicated.restarts},
			"ReplicaSet":         {fixed: selector},
			"DaemonSet":          {Create: startTemplateGeneration, Tracked: trackTemplateGeneration, Update: keepTemplateGeneration, fixed: selector, Restarts: perNode.restarts},
			"StatefulSet": {
				GatedDefault: gateMaxUnavailable,
				fixed:        []string{"spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"},
				refuses:      altersOldHistoryLimit,
				Restarts:     replicated.restarts,
			},
			"ControllerRevision": frozen("data"),
		},
	}
}

func altersOldHistoryLimit(c change) bool {
	return c.running.Before(33) && c.Under("spec", "revisionHistoryLimit")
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

// gateMaxUnavailable gives the default of a server that has the feature gate on. Such a server
// also fills it in as it reads, so live tells of the gate where the release does not.
func gateMaxUnavailable(next, live tree.Map, running release.Release) tree.Map {
	strategy, old := tree.GetMap(next, "spec", "updateStrategy"), tree.GetMap(live, "spec", "updateStrategy", "rollingUpdate")
	if tree.GetString(strategy, "type") != "RollingUpdate" {
		return next
	}
	isOn, isTold := running.Has(release.MaxUnavailableStatefulSet), old["partition"] != nil
	return tree.With(next, within(strategy, "rollingUpdate", func(rolling tree.Map) tree.Map {
		switch {
		case isTold && old["maxUnavailable"] != nil, !isTold && isOn:
			return fill(rolling, "maxUnavailable", int64(1))
		case isTold && !isOn:
			return tree.Without(rolling, "maxUnavailable")
		}
		return rolling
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
func keepTemplateGeneration(next, live tree.Map) tree.Map {
	return keep(next, live, "metadata", "annotations", templateGenerationAnnotation)
}
