package health

import "testing"

func TestAGoodPhaseHidesNoTrouble(t *testing.T) {
	running := func(rest string) string { return "status: {phase: Running, " + rest + "}" }
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"a part that is not ready", Progressing, running(conditionsOf("PodsReady False")), "PodsReady"},
			{"one that it works without", Healthy, running(conditionsOf("MetricsReady False")), ""},
			{"a spec that is not valid", Degraded, running(conditionsOf("SpecValid False")), ""},
			{"the same, as a flag", Degraded, running("specValid: false"), ""},
			{"work that is left", Progressing, running("pendingPods: [a]"), "pendingPods"},
			{"a list of failures", Degraded, running("failedNodes: [a]"), "failedNodes"},
			{"old backups that failed", Healthy, running("failedBackups: [a]"), ""},
			{"a message that opens with an error", Degraded, running("message: failed to pull the image"), "pull"},
			{"one that counts no failures", Healthy, running("message: '0 failed, 3 ready'"), ""},
			{"a kubelet's reason", Degraded, running("reason: CrashLoopBackOff"), ""},
			{"an error's code", Degraded, running("errorCode: InvalidParameter"), ""},
			{"an HTTP status", Degraded, running("code: 409"), "409"},
			{"a good one", Healthy, running("code: 200"), ""},
			{"a field of any name that has failed", Degraded, running("door: Failed"), "door"},
			{"the state of its configuration", Degraded, running("configStatus: Invalid"), "configStatus"},
			{"a copy of its configuration", Healthy, running("config: {state: Invalid}"), ""},
			{"a deep part", Degraded, running("a: {b: {c: {d: {state: Failed}}}}"), ""},
			{"a part that is turned off", Healthy, running("fan: {enabled: false, ready: false}"), ""},
			{"a ratio of nodes", Progressing, running("nodes: 1/3"), "1 of 3"},
			{"a ratio in the state", Progressing, "status: {status: Running (1/3)}", ""},
			{"a full one", Healthy, "status: {status: Running (3/3)}", ""},
		},
	})
}

func TestATaskIsNotDoneEarly(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 KilnBackup": {
			{"its state is nested", Progressing, "status: {process: {status: Running}}", "Running"},
			{"and done", Healthy, "status: {process: {status: Completed}}", ""},
			{"only accepted", Progressing, statusOf("Accepted True"), ""},
			{"the same, as a phase", Progressing, "status: {phase: JobAccepted}", ""},
			{"its Pod runs, and it has not failed", Progressing, statusOf("PodRunning True", "Failed False"), ""},
			{"accepted, and then done", Healthy, statusOf("Accepted True", "Saved True"), ""},
			{"finished, with an exit code", Degraded, "status: {phase: Finished, exitCode: 1}", ""},
			{"created well", Progressing, statusOf("Created True OK"), ""},
		},
		"example.com/v1 ServiceExport":     {{"it is no task", Healthy, statusOf("Accepted True", "Conflict False"), ""}},
		"example.com/v1 KilnMaintenance":   {{"running", Progressing, "status: {phase: Running}", ""}},
		"example.com/v1 KilnBackupSession": {{"running", Progressing, "status: {phase: Running}", ""}},
	})
}

func TestConditionsAreReadWhole(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"trouble that is denied", Healthy, statusOf("NoDiskPressure True", "NotDegraded True", "ErrorFree True"), ""},
			{"and not denied", Degraded, statusOf("NoDiskPressure False"), ""},
			{"an activity that is denied", Progressing, statusOf("PodsNotRunning True"), ""},
			{"a feature that is off", Healthy, statusOf("Ready True", "GlazingNotEnabled True"), ""},
			{"no errors found", Healthy, statusOf("Ready True", "Progressing False NoErrorsFound"), ""},
			{"no Secret found", Degraded, statusOf("Ready False NoSecretFound"), ""},
			{"unknown after a timeout", Degraded, statusOf("example.com/Healthy Unknown HeartbeatTimeout"), ""},
			{"true, for a bad reason", Degraded, statusOf("Reconciled True InvalidSpec"), ""},
			{"a step, for a bad reason", Degraded, statusOf("Created True CreateFailed"), ""},
			{"a part that is down", Degraded, withConditions("{type: Ready, status: 'False', reason: FanDown, message: the fan is not running}"), ""},
			{"false, after a change", Progressing, statusOf("Ready False SpecChanged"), ""},
			{"false, after a step", Progressing, statusOf("Ready False DeploymentUpdated"), ""},
			{"false, for want of replicas", Progressing, statusOf("Ready False NotEnoughReplicas"), ""},
			{"work that stays true when it is done", Healthy, statusOf("Ready True", "Reconciling True ReconcileSuccess"), ""},
			{"work whose message says that it is done", Healthy, withConditions("{type: Syncing, status: 'False', reason: Sync, message: Sync Completed}"), ""},
			{"set up, and at rest", Healthy, statusOf("Initialized True", "UpgradeInProgress False"), ""},
			{"a reason that names a good state", Healthy, statusOf("ShelfPairing True ShelvesBalanced"), ""},
			{"not enabled", Suspended, statusOf("Enabled False"), ""},
			{"the status is one condition", Healthy, "status: {type: applied, status: true}", ""},
			{"its other fields still count", Degraded, "status: {type: Ready, status: 'True', phase: Failed}", ""},
			{"one that names trouble", Degraded, "status: {type: Failed, status: 'True'}", ""},
			{"a failure that ends in -ing", Degraded, "status: {status: erroring}", ""},
			{"a state's name", Healthy, "status: {remote: {stateName: IDLE}}", ""},
			{"enforced by each replica", Healthy, "status: {byPod: [{id: a, enforced: true}]}", ""},
			{"not by all", Progressing, "status: {byPod: [{id: a, enforced: true}, {id: b, enforced: false}]}", ""},
		},
		"example.com/v1 KilnApplication": {{"created, and that is all", Healthy, statusOf("Created True OK"), ""}},
	})
}

func TestBuiltinConfigurationIsNotJudged(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"networking.k8s.io/v1 NetworkPolicy": {{"nothing pauses it", None, "metadata: {annotations: {example.com/paused: 'true'}}, spec: {podSelector: {}}", ""}},
		"networking.k8s.io/v1 ServiceCIDR":   {{"a status is still read", Healthy, statusOf("Ready True"), ""}},
	})
}
