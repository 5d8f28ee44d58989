package strategy

import "github.com/livediff/livediff/internal/tree"

// extensions holds the old versions of kinds that moved to apps, networking and policy.
// Their selectors are mutable.
func extensions() group {
	workloads := group{
		types: map[string]Type{
			"Deployment":              {Default: selectFromTemplate},
			"DaemonSet":               {Default: selectFromTemplate},
			"ReplicaSet":              {Default: selectFromTemplate},
			"DeploymentStrategy":      {Default: rollingUpdateOf(int64(1), int64(1))},
			"DaemonSetUpdateStrategy": {Default: rollingOnlyIfNamed(rollingUpdateOf(int64(1), int64(0)))},
			"RollingUpdateDaemonSet":  {Default: zeroRollingLimits},
			// The protocol comes from the version that the server stores.
			"NetworkPolicyPort": {Default: func(port tree.Map) tree.Map { return fill(port, "protocol", "TCP") }},
		},
		kinds: map[string]Kind{
			"Deployment": {Restarts: replicated.restarts},
			"DaemonSet": {
				Update:   func(next, live tree.Map) tree.Map { return keep(next, live, "spec", "templateGeneration") },
				Restarts: perNode.restarts,
			},
		},
	}
	return join(workloads, traffic(), policy())
}

func rollingOnlyIfNamed(defaults func(tree.Map) tree.Map) func(tree.Map) tree.Map {
	return func(strategy tree.Map) tree.Map {
		if tree.IsZero(strategy["type"]) {
			return strategy
		}
		return defaults(strategy)
	}
}
