package health

import "testing"

func withConditions(conditions string) string { return "status: {conditions: [" + conditions + "]}" }

func TestWordsThatAreNotListed(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"a good word with a negating prefix", Progressing, "status: {phase: Unverified}", ""},
			{"work with a prefix", Progressing, statusOf("Ready True", "Resyncing True"), ""},
			{"the verb of known work", Progressing, "status: {phase: Drain}", ""},
			{"the noun of known work", Progressing, "status: {phase: Validation}", ""},
			{"work that is denied", Unknown, "status: {phase: NoUpgrade}", ""},
			{"words run together", Degraded, "status: {phase: DOORFAILURE}", ""},
			{"the same, negated", Progressing, "status: {phase: DOORNOTREADY}", ""},
			{"the same, with a failure denied", Unknown, "status: {phase: DOORNOERROR}", ""},
			{"a good ending proves nothing", Unknown, "status: {phase: HALFREADY}", ""},
			{"work on something that sounds bad", Progressing, statusOf("OfflineRepairInProgress True"), ""},
			{"a good word after cannot", Degraded, statusOf("GlazeCannotBeApplied True"), ""},
			{"a problem that exists", Degraded, statusOf("ConflictExists True"), ""},
			{"not ready, with a first step done", Progressing, statusOf("Ready False JobCreated"), ""},
			{"a thing that is not ready", Progressing, statusOf("DoorReady True", "Chimney False ChimneyNotReady"), ""},
			{"an ability that is lacking", Healthy, statusOf("DoorReady True", "Movable False WheelsNotAvailable"), ""},
			{"a thing that is being made", Progressing, statusOf("DoorReady True", "Chimney True Building"), ""},
			{"a state for a status", Healthy, statusOf("Chimney Established"), ""},
			{"a failure for a status", Degraded, statusOf("DoorReady True", "Chimney Error"), ""},
			{"a state under the name condition", Degraded, "status: {shelves: [{condition: Succeeded}, {condition: Failed}]}", ""},
			{"done, with a bad verdict in a summary", Degraded, "status: {phase: Completed, summary: {verdict: Fail}}", "summary: the verdict is Fail"},
			{"done, with a good one", Healthy, "status: {phase: Completed, summary: {verdict: Pass}}", ""},
			{"done, after an attempt that failed", Healthy, "status: {phase: Completed, lastAttempt: {result: Failed}}", ""},
			{"too few are up", Progressing, "status: {upNodeCount: 1, nodeCount: 3}", "1 of 3"},
			{"a phase that is a map of no state", Unknown, "status: {phase: {cone: 6}}", ".status.phase is a map"},
			{"the same, beside no trouble", Unknown, "status: {phase: {cone: 6}, " + conditionsOf("Failed False") + "}", "Malformed"},
			{"a phase that is a map with a sign", Healthy, "status: {phase: {ready: true}}", ""},
			{"a phase that is a list", Unknown, "status: {phase: [a]}", ".status.phase is a list"},
		},
	})
}

func TestConflictingEvidenceIsNotHealthy(t *testing.T) {
	ready := conditionsOf("Ready True")
	checkVerdicts(t, map[string][]verdictCase{
		"example.com/v1 Kiln": {
			{"every step is done", Healthy, statusOf("Loaded True", "Fired True"), ""},
			{"a notice is no step", None, statusOf("Deprecated True"), ""},
			{"one step is done and one is not", Progressing, statusOf("Loaded True", "Fired False"), ""},
			{"one is done and one is open", Progressing, statusOf("Loaded True", "Fired Unknown"), ""},
			{"one is done and one is under way", Progressing, statusOf("Loaded True", "Glaze False InProgress"), ""},
			{"something was not found", Degraded, withConditions("{type: Loaded, status: 'True'}, {type: ClayFound, status: 'False', reason: ClayNotAvailable, message: it does not exist}"), "not exist"},
			{"valid, but the work cannot start", Progressing, statusOf("Validated True", "Progressing False NotStarted"), ""},
			{"ready, with a step under way", Progressing, statusOf("Ready True", "ShelvesUpdated False Updating"), ""},
			{"ready, with a step that failed", Degraded, statusOf("Ready True", "DoorConfigured False ApplyFailed"), ""},
			{"ready, with a failed extra", Healthy, statusOf("Ready True", "BackupReady False UploadFailed"), ""},
			{"a failed part that the controller has weighed", Healthy, statusOf("Available True", "Degraded False", "FanNotAvailable True Forbidden"), ""},
			{"ready, for a reason that says otherwise", Degraded, statusOf("Available True Degraded"), ""},
			{"ready, since an error has cleared", Healthy, statusOf("Ready True ErrorCleared"), ""},
			{"ready, and upgrading", Progressing, statusOf("Ready True Upgrading"), ""},
			{"ready beside work named by its first word", Progressing, statusOf("Ready True", "ReplacingShelves True"), ""},
			{"ready beside a flag for work", Progressing, "status: {resizeInProgress: true, " + ready + "}", ""},
			{"ready beside a progress field", Progressing, "status: {operatorProgress: Updating, " + ready + "}", ""},
			{"seen, but not acted on", Progressing, generation2 + "status: {observedGeneration: 2, lastAppliedGeneration: 1, " + ready + "}", "StaleStatus"},
			{"the same, in a map", Progressing, generation2 + "status: {generations: {reconciled: 1}, " + ready + "}", "StaleStatus"},
			{"another object's generation", Healthy, generation2 + "status: {templateGeneration: 1, " + ready + "}", ""},
			{"too few members are in sync", Progressing, "spec: {replicas: 3}, status: {syncedReplicas: 2, " + conditionsOf("Configured True") + "}", "2 of 3"},
			{"a role is a state", Healthy, "status: {state: Standby}", ""},
			{"a verb is work", Progressing, "status: {phase: Rebuild}", ""},
			{"a long negated problem", Healthy, statusOf("NoShelfOrDoorConflict True"), ""},
			{"a log of states", Healthy, statusOf("Provisioning True", "Active True"), ""},
			{"conditions that hold states", Degraded, withConditions("{name: a, state: Succeed}, {name: b, state: Failed}"), "b: "},
			{"conditions with a name for a type", Progressing, withConditions("{name: provisioning, status: true}"), ""},
			{"names listed by state", Progressing, "status: {readyShelves: [a], pendingShelves: [b]}", "pendingShelves lists b"},
			{"steps, of which one still runs", Progressing, "status: {stages: [{name: a, phase: Succeeded}, {name: b, phase: Running}]}", "b is still running"},
			{"something was created that runs nothing", Healthy, statusOf("SecretCreated True"), ""},
			{"something was created that must start", Progressing, statusOf("DeploymentCreated True"), ""},
			{"work that has completed", Healthy, statusOf("Initialized True", "UpdateInProgress False Completed"), ""},
			{"only what runs is expected to be ready", None, "status: {expectedRounds: 1}", ""},
			{"a negated state is not good", Progressing, "status: {state: NotLive}", ""},
			{"a step that does not apply", Healthy, statusOf("Loaded True", "Glazed False Skipped"), ""},
			{"ready, and paused by its reason", Suspended, statusOf("Ready True ReconcilePaused"), ""},
			{"an error under the name of a status", Degraded, "status: {errorStatus: the door is not present}", "door"},
			{"ready beside a hardship", Degraded, statusOf("Ready True", "DiskFull True"), ""},
			{"ready beside an older trouble that still holds", Degraded, withConditions("{type: Unreachable, status: 'True', lastTransitionTime: '2026-01-01T10:00:00Z'}, " +
				"{type: Ready, status: 'True', lastTransitionTime: '2026-01-01T11:00:00Z'}"), ""},
			{"a service that runs", Healthy, statusOf("Running True"), ""},
		},
		"example.com/v1 KilnBackup": {
			{"a task that runs", Progressing, statusOf("Running True"), ""},
			{"ready, but not complete", Progressing, statusOf("Ready True", "Complete False"), ""},
			{"valid and started", Progressing, "status: {startTime: '2026-01-01T10:00:00Z', " + conditionsOf("Valid True") + "}", "not finished"},
		},
		"postgresql.cnpg.io/v1 Cluster": {
			{"a rule's Healthy beside counts that fall short", Progressing, "spec: {instances: 3}, status: {phase: Cluster in healthy state, readyInstances: 2}", "2 of 3"},
		},
	})
}

func TestWaitingIsToldFromFailing(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{"example.com/v1 Kiln": {
		{"a queue with no room", Progressing, withConditions("{type: Admitted, status: 'False', reason: Pending, message: 'cannot fit: insufficient quota'}"), ""},
		{"unschedulable in a queue", Progressing, "status: {phase: Queued, " + conditionsOf("Unschedulable True") + "}", ""},
		{"a queue that does not exist", Degraded, withConditions("{type: Admitted, status: 'False', reason: Pending, message: 'cannot find the queue'}"), ""},
		{"a part that is not made yet", Progressing, statusOf("Available False NotFound", "RolloutComplete False WaitingForPods"), ""},
		{"a rollout", Progressing, statusOf("Ready True", "Synced False NotAllOfThePodsUpdated"), ""},
		{"retrying after an error", Degraded, withConditions("{type: Progressing, status: 'True', reason: Retrying, message: the pull was denied}"), "denied"},
		{"an error after a negation", Degraded, withConditions("{type: Ready, status: 'False', reason: NotReady, message: 'not ready: error in the fan'}"), ""},
	}})
}

func TestPausesAreOnPurpose(t *testing.T) {
	checkVerdicts(t, map[string][]verdictCase{"example.com/v1 Kiln": {
		{"taken offline", Suspended, "spec: {offline: true}, " + statusOf("Ready False Offline"), ".spec.offline"},
		{"a wanted state", Suspended, "spec: {powerState: Hibernating}, " + statusOf("Ready True"), "Hibernating"},
		{"switched off", Suspended, "spec: {enabled: false}, " + statusOf("Ready False"), ".spec.enabled"},
		{"a switch that is only a setting", Healthy, "spec: {enabled: false}, " + statusOf("Ready True"), ""},
		{"disabled by an error", Degraded, "status: {phase: Disabled, message: the key has expired}", "expired"},
		{"paused by an error", Degraded, statusOf("Paused True TooManyErrors"), ""},
	}})
}
