package health

func applicationCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"argoproj.io/v1alpha1 Application": {
			{"sick while it syncs", Degraded, "status: {health: {status: Degraded}, operationState: {phase: Running}}", ""},
			{"suspended, with a resource that waits", Suspended, "status: {health: {status: Suspended}, " + conditionsOf("SyncFailedWarning True") + "}", ""},
			{"its health is unknown", Unknown, "status: {health: {status: Unknown}, sync: {status: Synced}, resources: [{status: Synced}], " + conditionsOf("Healthy True") + "}", ""},
			{"on its way, with an old failed sync", Progressing, "status: {health: {status: Progressing}, sync: {status: Synced}, operationState: {phase: Failed}}", ""},
		},
		"argoproj.io/v1alpha1 Rollout": {
			{"its workload has moved on", Progressing, "metadata: {annotations: {rollout.argoproj.io/workload-generation: '2'}}, status: {phase: Healthy, workloadObservedGeneration: '1'}", ""},
			{"aborted while paused", Degraded, "spec: {paused: true}, status: {phase: Degraded}", ""},
			{"paused by hand", Suspended, "spec: {paused: true}, status: {phase: Progressing}", ""},
			{"healthy after a failed analysis", Healthy, "status: {phase: Healthy, canary: {currentBackgroundAnalysisRunStatus: {status: Failed}}}", ""},
			{"retrying after an abort", Progressing, "status: {phase: Progressing, " + conditionsOf("Progressing False RolloutAborted") + "}", ""},
			{"before 1.0, at a pause step", Suspended, "status: {pauseConditions: [{reason: InconclusiveAnalysisRun}]}", ""},
		},
		"argoproj.io/v1alpha1 Workflow": {
			{"suspended before it starts", Suspended, "spec: {suspend: true}", ""},
			{"done, though still marked suspended", Healthy, "spec: {suspend: true}, status: {phase: Succeeded, finishedAt: '2026-01-01T00:00:00Z'}", ""},
			{"failed, though still marked suspended", Degraded, "spec: {suspend: true}, status: {phase: Failed, finishedAt: '2026-01-01T00:00:00Z'}", ""},
		},
		"argoproj.io/v1alpha1 AnalysisRun": {{"no answer either way", Unknown, "status: {phase: Inconclusive, metricResults: [{phase: Failed}]}", ""}},
		"argoproj.io/v1alpha1 CronWorkflow": {
			{"suspended", Suspended, "spec: {suspend: true}", ""},
			{"its stop expression holds", Suspended, "status: {phase: Stopped}", ""},
		},
		"helm.toolkit.fluxcd.io/v2 HelmRelease": {
			{"stalled while it waits", Degraded, "spec: {dependsOn: [{name: a}]}, " + statusOf("Stalled True InvalidCELExpression", "Ready False DependencyNotReady"), ""},
			{"its chart is being fetched", Progressing, `status: {conditions: [{type: Ready, status: 'False', reason: SourceNotReady, message: "HelmChart 'a/b' is not ready: does not have an artifact"}]}`, ""},
			{"its chart cannot be fetched", Degraded, `status: {conditions: [{type: Ready, status: 'False', reason: SourceNotReady, message: "HelmChart 'a/b' is not ready: 401"}]}`, ""},
			{"an upgrade failed, and nothing was stamped", Degraded, generation2 + "status: {observedGeneration: 1, " + conditionsOf("Ready False UpgradeFailed") + "}", ""},
		},
		"kustomize.toolkit.fluxcd.io/v1 Kustomization": {
			{"its source is being fetched", Progressing, "status: {conditions: [{type: Ready, status: 'False', reason: ArtifactFailed, message: 'Source artifact not found, retrying in 30s'}]}", ""},
			{"a newer revision came in", Progressing, statusOf("Ready False HealthCheckCanceled"), ""},
		},
		"tekton.dev/v1 CustomRun": {{"started, with no outcome", Progressing, statusOf("Started True", "Valid True"), ""}},
		"promoter.argoproj.io/v1alpha1 CommitStatus": {
			{"it reports a failed commit", Healthy, "status: {phase: failure, " + conditionsOf("Ready True") + "}", ""},
			{"it cannot report", Degraded, statusOf("Ready False ProviderNotReady"), ""},
			{"it has not reported yet", Progressing, statusOf("Ready Unknown"), ""},
		},
		"promoter.argoproj.io/v1alpha1 ArgoCDCommitStatus":   {{"it selects nothing", Degraded, statusOf("Ready True"), ""}},
		"promoter.argoproj.io/v1alpha1 ChangeTransferPolicy": {{"a commit is proposed", Progressing, "status: {active: {dry: {sha: a}}, proposed: {dry: {sha: b}}, " + conditionsOf("Ready True") + "}", ""}},
		"promoter.argoproj.io/v1alpha1 PromotionStrategy": {
			{"no environments", Degraded, statusOf("Ready True"), ""},
			{"one environment is behind", Progressing, "status: {environments: [{active: {dry: {sha: a}}, proposed: {dry: {sha: b}}}], " + conditionsOf("Ready True") + "}", ""},
		},
		"flagger.app/v1beta1 Canary":   {{"suspended before it starts", Suspended, "spec: {suspend: true}", ""}},
		"metrics.keptn.sh/v1 Analysis": {{"done, without a pass", Degraded, "status: {state: Completed}", ""}},
		"metrics.keptn.sh/v1 KeptnMetric": {
			{"it has a value", Healthy, "status: {value: '3'}", ""},
			{"its value is old", Degraded, "status: {value: '3', errMsg: no data}", ""},
		},
		"apps.kruise.io/v1alpha1 AdvancedCronJob": {
			{"paused", Suspended, "spec: {paused: true}", ""},
			{"running", Progressing, "status: {active: [{name: a}]}", ""},
			{"between runs", Healthy, "", ""},
		},
		"rollouts.kruise.io/v1beta1 Rollout": {
			{"it was rolled back, and then paused", Degraded, "spec: {strategy: {paused: true}}, status: {phase: Healthy, " + conditionsOf("Succeeded False") + "}", ""},
			{"turned off", Suspended, "spec: {disabled: true}, status: {phase: Healthy}", ""},
			{"at a pause step", Suspended, "status: {phase: Progressing, canaryStatus: {currentStepState: StepPaused}}", ""},
		},
		"game.kruise.io/v1alpha1 GameServer": {
			{"about to be updated", Progressing, "status: {currentState: PreUpdate, podStatus: {" + conditionsOf("Ready False") + "}}", ""},
			{"its node is down", Degraded, "status: {currentState: Ready, " + conditionsOf("NodeNormal False") + "}", ""},
			{"its pod is not ready", Degraded, "status: {currentState: Ready, podStatus: {" + conditionsOf("Ready False") + "}}", ""},
		},
		"apps.openshift.io/v1 DeploymentConfig": {
			{"paused before it starts", Suspended, "spec: {paused: true}", ""},
			{"its rollout stopped", Degraded, statusOf("Available True", "Progressing False"), ""},
			{"nothing is available", Degraded, "status: {unavailableReplicas: 1, " + conditionsOf("Available False") + "}", ""},
			{"scaled to zero", Healthy, "spec: {replicas: 0}, status: {replicas: 0, " + conditionsOf("Available False") + "}", ""},
		},
		"openfaas.com/v1 Function": {{"scaled to zero", Suspended, statusOf("Ready True", "Healthy False"), ""}},
		"serving.kserve.io/v1beta1 InferenceService": {
			{"stopped", Suspended, "status: {modelStatus: {transitionStatus: InProgress}, " + conditionsOf("Stopped True") + "}", ""},
			{"its new model is bad", Degraded, "status: {modelStatus: {transitionStatus: InvalidSpec}}", ""},
		},
		"numaflow.numaproj.io/v1alpha1 Pipeline": {
			{"paused on trial", Suspended, "metadata: {labels: {numaplane.numaproj.io/progressive-result-state: failed}}, status: {phase: Paused}", ""},
			{"its upgrade failed", Degraded, "metadata: {labels: {numaplane.numaproj.io/progressive-result-state: failed}}, status: {phase: Running}", ""},
			{"running with a sick part", Degraded, "status: {phase: Running, " + conditionsOf("VerticesHealthy False Unavailable") + "}", ""},
		},
		"tower.ansible.com/v1alpha1 AnsibleJob": {
			{"done, though its runner is marked busy", Healthy, "status: {ansibleJobResult: {status: successful}}", ""},
			{"cancelled", Degraded, "status: {ansibleJobResult: {status: canceled}}", ""},
			{"it could not be launched", Degraded, statusOf("Failure True"), ""},
			{"launched", Progressing, "status: {ansibleJobResult: {status: new}, " + conditionsOf("Running True Successful", "Successful True") + "}", ""},
		},
		"capabilities.3scale.net/v1beta1 DeveloperAccount": {
			{"waiting for approval", Suspended, statusOf("Waiting True"), ""},
			{"suspended in 3scale", Suspended, "status: {accountState: suspended, " + conditionsOf("Ready True") + "}", ""},
		},
	}
}
