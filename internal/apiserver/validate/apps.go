package validate

import (
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
)

func apps() group {
	workload := all{fields{"replicas": nonNegative, "minReadySeconds": nonNegative}, runsForever(), check(checkWorkloadSelector)}
	history := fields{"revisionHistoryLimit": nonNegative}
	rollsOnly := unless("type", "RollingUpdate", forbidden{"rollingUpdate"})
	retention, share := enum{"Retain", "Delete"}, countOrPercent{atMost100: true}
	return group{
		"DeploymentSpec":          all{workload, history, check(checkProgressDeadline)},
		"DeploymentStrategy":      rollsOnly,
		"RollingUpdateDeployment": all{fields{"maxUnavailable": share, "maxSurge": countOrPercent{}}, check(checkMakesProgress)},
		"ReplicaSetSpec":          workload,

		"DaemonSetSpec": all{workload, history},
		"DaemonSetUpdateStrategy": passOver(func(field *place) bool {
			return field.key == "rollingUpdate" && field.parent.text("type") == "OnDelete"
		}),
		"RollingUpdateDaemonSet": all{fields{"maxUnavailable": share, "maxSurge": share}, check(checkMakesProgress), check(func(rolling *place) {
			rolling.at("maxSurge").refuseIf(!isNone(rolling.get("maxSurge")) && !isNone(rolling.get("maxUnavailable")),
				Invalid, "must be 0 unless maxUnavailable, which is 1 by default, is 0")
		})},

		"StatefulSetSpec": all{
			passOver(func(field *place) bool { return field.key == "volumeClaimTemplates" && !field.Release.Since(34) }),
			workload, onCreate(since(33, fields{"serviceName": dnsLabel})),
			// Each template becomes a volume of its name.
			since(34, fields{"volumeClaimTemplates": each(fields{"metadata": all{required{"name"}, fields{"name": dnsLabel}}})}),
		},
		"StatefulSetUpdateStrategy":        all{rollsOnly, ifOff(release.StatefulSetRecreateStrategy, fields{"type": enum{"OnDelete", "RollingUpdate"}})},
		"RollingUpdateStatefulSetStrategy": all{fields{"partition": nonNegative}, gated(release.MaxUnavailableStatefulSet, fields{"maxUnavailable": all{share, check(checkNotNone)}})},
		"StatefulSetOrdinals":              fields{"start": nonNegative},

		"StatefulSetPersistentVolumeClaimRetentionPolicy": fields{"whenDeleted": retention, "whenScaled": retention},

		"ControllerRevision": all{required{"data"}, fields{"revision": nonNegative, "data": since(34, check(checkIsObject))}},
	}
}

func checkWorkloadSelector(spec *place) {
	selector := spec.at("selector")
	selector.refuseIf(selector.has() && tree.IsZero(selector.value), Invalid, "must have matchLabels or matchExpressions")
	checkTemplateLabels(spec, selector.value)
}

func checkProgressDeadline(spec *place) {
	ready, _ := spec.integer("minReadySeconds")
	if deadline, ok := spec.integer("progressDeadlineSeconds"); ok && deadline <= max(ready, 0) {
		spec.at("progressDeadlineSeconds").refuse(Invalid, "must be greater than minReadySeconds, which is 0 by default")
	}
}

func checkNotNone(p *place) { p.refuseIf(isNone(p.value), Invalid, "must not be 0") }

func checkMakesProgress(rolling *place) {
	if isNone(rolling.get("maxUnavailable")) && isNone(rolling.get("maxSurge")) {
		rolling.at("maxUnavailable").refuse(Invalid, "must not be 0 when maxSurge is 0")
	}
}
