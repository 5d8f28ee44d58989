package health

import "testing"

const noon, dusk = "'2026-01-01T12:00:00Z'", "'2026-01-01T18:00:00Z'"

func TestStatusesThatFollowNoConvention(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"a state in a field of any name", Healthy, "status: {value: OK}", ""},
			{"the worst of them", Degraded, "status: {door: Running, fan: Failed}", "fan is Failed"},
			{"a map of states", Progressing, "status: {components: {door: Running, fan: Pending}}", "fan"},
			{"settings and names are no states", None, "status: {mode: Active, failurePolicy: Fail, shelf: ready-1}", ""},
			{"nor inside a part", Healthy, "status: {phase: Ready, webhook: {failurePolicy: Fail}}", ""},
			{"any state, in a map that is named for them", Degraded, "status: {phase: Ready, statuses: {api: Up, database: Down}}", "database"},
			{"a flag named for a state", Healthy, "status: {mounted: true}", ""},
			{"one that is false", Progressing, "status: {mounted: true, attached: false}", "attached"},
			{"one that names a failure", Degraded, "status: {mounted: true, conflict: true}", "conflict"},
			{"a flag beside a state that is not understood", None, "status: {mounted: true, glazeStatus: Bisque}", ""},
			{"a flag beside a condition that is not understood", None, "status: {mounted: true, " + conditionsOf("Glossy False") + "}", ""},
			{"only a message", Healthy, "status: {message: the glaze was applied successfully}", ""},
			{"only a message, of an error", Degraded, "status: {message: 'glazing: access denied'}", "denied"},
			{"a success after a failure", Healthy, "status: {lastFailureTime: " + noon + ", lastSuccessAt: " + dusk + "}", ""},
			{"a failure after a success", Degraded, "status: {lastFailureTime: " + dusk + ", lastSuccessAt: " + noon + "}", "18:00"},
			{"only a task ends", None, "status: {endTime: " + noon + "}", ""},
			{"an address from a load balancer", Healthy, "status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}", ""},
			{"work that is counted", Progressing, "status: {completedPots: 1, desiredPots: 3}", "1 succeeded"},
			{"room that is left", Healthy, "status: {available: 2, total: 9, phase: Ready}", ""},
			{"a lone condition", Healthy, "status: {conditions: {type: Ready, status: 'True'}}", ""},
			{"a state that is listed once reached", Healthy, withConditions("{type: Running, reason: PodsReady}"), ""},
			{"failures listed as maps", Degraded, "status: {failedShelves: [{name: top}]}", "top"},
			{"only a paused part", Suspended, "status: {firing: {phase: Paused}}", "firing"},
			{"only an activity that is off", Suspended, statusOf("FiringActive False FiringInactive"), ""},
		},
		"example.com/v1 KilnRestore": {
			{"started", Progressing, "status: {startTime: " + noon + "}", "not finished"},
			{"ended, so that a pause means nothing", Healthy, "spec: {shutdown: true}, status: {finishTime: " + dusk + "}", ""},
			{"ended with failures", Degraded, "status: {finishTime: " + dusk + ", failed: [a]}", ""},
			{"ended with an exit code", Degraded, "status: {finishTime: " + dusk + ", exitCode: 2}", "exitCode is 2"},
			{"succeeded, with its steps left as they were", Healthy, statusOf("Progressing True Started", "Shelf False Pending", "Succeeded True"), ""},
		},
	})
}

func TestPhrases(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"a capital after a prefix", Degraded, "status: {phase: UnHealthy}", ""},
			{"the same, after In", Suspended, "status: {phase: InActive}", ""},
			{"work that has ended", Healthy, "status: {phase: ProvisioningSucceeded}", ""},
			{"early work that has ended", Progressing, "status: {phase: PreparingDone}", ""},
			{"work that has started", Progressing, "status: {phase: UpgradeStarted}", ""},
			{"work to come", Progressing, "status: {phase: ToBeMounted}", ""},
			{"a stage for a reason", Progressing, statusOf("Ready False Glazing"), ""},
			{"too few ready pods is a rollout", Progressing, statusOf("Ready False InsufficientReadyPods"), ""},
			{"absent, but only so far", Progressing, withConditions("{type: Ready, status: 'False', reason: ShelfNotFound, message: it is not there yet}"), ""},
			{"at work, with an error", Degraded, withConditions("{type: Ready, status: 'False', reason: Reconciling, message: the apply failed}"), ""},
			{"at work, with no error counted", Progressing, withConditions("{type: Ready, status: 'False', reason: Reconciling, message: '2 done, 0 failed'}"), ""},
			{"a judgement needs no reason", Degraded, statusOf("Healthy False"), ""},
			{"a good word inside a bad type", Degraded, statusOf("MinAvailableBreached True"), ""},
			{"a negated goal", Progressing, statusOf("ShelvesNotMapped True"), ""},
			{"something that should not exist", Degraded, statusOf("PotAlreadyExists True"), ""},
			{"what runs nothing is done once created", Healthy, statusOf("Created True"), ""},
			{"a backup that is not there yet", Healthy, "status: {phase: Running, backupStatus: Pending}", ""},
		},
		"example.com/v1 KilnCluster":  {{"a cluster is not done once created", Progressing, statusOf("Created True"), ""}},
		"example.com/v1 KilnSchedule": {{"a schedule rests at Scheduled", Healthy, "status: {phase: Scheduled}", ""}},
	})
}
