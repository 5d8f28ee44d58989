package health

func computeCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"ray.io/v1 RayCluster": {
			{"suspended before it starts", Suspended, "spec: {suspend: true}", ""},
			{"its head is not created yet", Progressing, statusOf("HeadPodReady False HeadPodNotFound"), ""},
			{"its head cannot be created", Degraded, statusOf("HeadPodReady False HeadPodNotFound", "ReplicaFailure True FailedCreateHeadPod"), ""},
			{"it has lost every worker", Progressing, "status: {desiredWorkerReplicas: 2, " + conditionsOf("HeadPodReady True", "RayClusterProvisioned True") + "}", ""},
			{"up", Healthy, "status: {state: ready, desiredWorkerReplicas: 2, readyWorkerReplicas: 2, " + conditionsOf("HeadPodReady True", "RayClusterSuspended False") + "}", ""},
		},
		"ray.io/v1 RayJob": {
			{"trying again", Progressing, "status: {jobStatus: FAILED, jobDeploymentStatus: Retrying}", ""},
			{"running", Progressing, "status: {jobStatus: RUNNING, jobDeploymentStatus: Running, rayClusterStatus: {state: ready}}", ""},
			{"done, badly", Degraded, "status: {jobStatus: FAILED, jobDeploymentStatus: Complete}", ""},
		},
		"ray.io/v1 RayService":     {{"an application is down", Degraded, "status: {activeServiceStatus: {applicationStatuses: {shop: {status: DEPLOY_FAILED}}}, " + conditionsOf("Ready True") + "}", ""}},
		"kubeflow.org/v1 Notebook": {{"stopped", Suspended, "metadata: {annotations: {kubeflow-resource-stopped: '2026-01-01T00:00:00Z'}}, status: {readyReplicas: 0}", ""}},
		"kubeflow.org/v1 PyTorchJob": {
			{"held by a queue", Suspended, "spec: {runPolicy: {suspend: true}}, " + statusOf("Created True"), ""},
			{"running", Progressing, statusOf("Created True", "Running True"), ""},
		},
		"trainer.kubeflow.org/v1alpha1 TrainJob": {{"its nodes are up, and not done", Progressing, "status: {jobsStatus: [{name: node, ready: 1, active: 1}]}", ""}},
		"flink.apache.org/v1beta1 FlinkDeployment": {
			{"its new spec was refused", Degraded, "status: {error: bad spec, jobStatus: {state: RUNNING}}", ""},
			{"its job manager is broken", Degraded, "status: {jobManagerDeploymentStatus: ERROR}", ""},
			{"its job has failed", Degraded, "status: {jobStatus: {state: FAILED}}", ""},
			{"rolled back", Degraded, "status: {lifecycleState: ROLLED_BACK, jobStatus: {state: RUNNING}}", ""},
			{"suspended", Suspended, "spec: {job: {state: suspended}}, status: {jobManagerDeploymentStatus: MISSING}", ""},
			{"upgrading", Progressing, "status: {lifecycleState: UPGRADING, jobStatus: {state: FINISHED}}", ""},
			{"its job has finished", Healthy, "status: {jobStatus: {state: FINISHED}, jobManagerDeploymentStatus: MISSING}", ""},
			{"no job manager yet", Progressing, "status: {jobManagerDeploymentStatus: MISSING}", ""},
			{"its job is only created", Progressing, "status: {jobStatus: {state: CREATED}}", ""},
		},
		"flink.apache.org/v1beta1 FlinkSessionJob": {{"a stream runs for ever", Healthy, "status: {jobStatus: {state: RUNNING}}", ""}},
		"sparkoperator.k8s.io/v1beta2 SparkApplication": {
			{"suspended before it starts", Suspended, "spec: {suspend: true}", ""},
			{"its driver is out of reach", Unknown, "status: {applicationState: {state: UNKNOWN}, executorState: {a: RUNNING}, " + conditionsOf("Ready True") + "}", ""},
		},
		"kubevirt.io/v1 VirtualMachine": {
			{"it cannot create its instance", Degraded, "status: {printableStatus: Stopped, " + conditionsOf("Failure True FailedCreate") + "}", ""},
			{"its image cannot be pulled", Degraded, "status: {printableStatus: ErrImagePull}", ""},
			{"stopped", Suspended, "status: {printableStatus: Stopped}", ""},
			{"unknown", Unknown, "status: {printableStatus: Unknown}", ""},
			{"starting", Progressing, "status: {printableStatus: Starting, " + conditionsOf("Ready False VMINotExists") + "}", ""},
			{"a volume migration broke off", Degraded, "status: {printableStatus: Running, " + conditionsOf("Ready True", "ManualRecoveryRequired True") + "}", ""},
		},
		"management.cattle.io/v3 Cluster": {
			{"every step is over", Healthy, statusOf("Pending True", "Waiting True", "NoDiskPressure True", "Ready True"), ""},
			{"not ready", Progressing, statusOf("Pending True", "Ready False"), ""},
			{"an update runs", Progressing, statusOf("Pending True", "Updated Unknown", "Ready True"), ""},
			{"a step has failed", Degraded, statusOf("Pending True", "AgentDeployed False Error", "Ready True"), ""},
			{"its agent is not connected", Progressing, statusOf("Connected False", "Ready True"), ""},
			{"stalled", Degraded, statusOf("Stalled True", "Ready True"), ""},
		},
		"kubevirt.io/v1 VirtualMachineInstance": {
			{"shut down", Suspended, "status: {phase: Succeeded}", ""},
			{"running, after other phases", Healthy, "status: {phase: Running, phaseTransitionTimestamps: [{phase: Pending}], " + conditionsOf("Ready True") + "}", ""},
		},
		"metal3.io/v1alpha1 BareMetalHost": {
			{"paused", Suspended, "metadata: {annotations: {baremetalhost.metal3.io/paused: ''}}, status: {provisioning: {state: provisioned}}", ""},
			{"detached", Suspended, "status: {operationalStatus: detached, provisioning: {state: provisioned}}", ""},
			{"it cannot be powered on", Degraded, "status: {operationalStatus: error, errorMessage: no power, provisioning: {state: provisioned}}", ""},
			{"its hardware is sick", Degraded, "status: {provisioning: {state: provisioned}, " + conditionsOf("Healthy False") + "}", ""},
			{"unmanaged", Suspended, "status: {operationalStatus: discovered, provisioning: {state: unmanaged}}", ""},
			{"being serviced", Progressing, "status: {operationalStatus: servicing, provisioning: {state: provisioned}}", ""},
			{"a spare", Healthy, "status: {operationalStatus: OK, provisioning: {state: available}, " + conditionsOf("Ready False NotProvisioned") + "}", ""},
			{"matching a profile", Progressing, "status: {operationalStatus: OK, provisioning: {state: match profile}}", ""},
		},
		"cluster.x-k8s.io/v1beta2 Machine": {
			{"paused by an annotation", Suspended, "metadata: {annotations: {cluster.x-k8s.io/paused: ''}}, " + statusOf("Ready True"), ""},
			{"its node was deleted", Degraded, statusOf("Available False NotReady", "NodeHealthy False NodeDeleted"), ""},
		},
		"cluster.x-k8s.io/v1beta2 MachineHealthCheck": {
			{"too many are sick to be replaced", Degraded, "status: {expectedMachines: 3, currentHealthy: 1, " + conditionsOf("RemediationAllowed False TooManyUnhealthy") + "}", ""},
			{"no Machine has its Node yet", Progressing, "status: {expectedMachines: 3, " + conditionsOf("RemediationAllowed True") + "}", ""},
			{"nothing to watch", Healthy, statusOf("RemediationAllowed True"), ""},
		},
		"karpenter.sh/v1 NodeClaim": {
			{"the cloud refuses it", Degraded, statusOf("Launched Unknown Unauthorized", "Ready Unknown ReconcilingDependents"), ""},
			{"its node has not joined", Progressing, statusOf("Launched True", "Registered Unknown NodeNotFound", "Ready Unknown ReconcilingDependents"), ""},
		},
		"karpenter.sh/v1 NodePool": {
			{"its class is being checked", Progressing, statusOf("NodeClassReady False NodeClassReadinessUnknown", "Ready False UnhealthyDependents"), ""},
			{"its class is not ready", Degraded, statusOf("Ready False NodeClassNotReady"), ""},
		},
		"karpenter.k8s.aws/v1 EC2NodeClass": {{"any false is a failure", Degraded, statusOf("Ready False NotReady"), ""}},
		"keda.sh/v1alpha1 ScaledObject": {
			{"paused, with a trigger that fails", Suspended, statusOf("Paused True", "Ready False TriggerError"), ""},
			{"any false is a failure", Degraded, statusOf("Ready False"), ""},
			{"its autoscaler has no metrics", Degraded, statusOf("Ready True", "HPAActive False FailedGetExternalMetric"), ""},
			{"on its fallback", Degraded, statusOf("Ready True", "Fallback True FallbackExists"), ""},
			{"one trigger fails", Degraded, statusOf("Ready Unknown PartialTriggerError"), ""},
		},
		"core.gardener.cloud/v1beta1 Shoot": {
			{"its last operation failed", Degraded, "metadata: {labels: {shoot.gardener.cloud/status: healthy}}, status: {lastOperation: {state: Failed}}", ""},
			{"reconciling", Progressing, "metadata: {labels: {shoot.gardener.cloud/status: healthy}}, status: {lastOperation: {state: Processing}}", ""},
			{"hibernated", Suspended, "metadata: {labels: {shoot.gardener.cloud/status: healthy}}, status: {hibernated: true}", ""},
			{"healthy by its label", Healthy, "metadata: {labels: {shoot.gardener.cloud/status: healthy}}", ""},
			{"progressing by its label", Progressing, "metadata: {labels: {shoot.gardener.cloud/status: progressing}}, status: {lastOperation: {state: Succeeded}}", ""},
			{"unhealthy by its label", Degraded, "metadata: {labels: {shoot.gardener.cloud/status: unhealthy}}", ""},
			{"unknown by its label", Unknown, "metadata: {labels: {shoot.gardener.cloud/status: unknown}}", ""},
		},
		"work.karmada.io/v1alpha2 ResourceBinding": {
			{"one cluster has not taken it", Degraded, "status: {aggregatedStatus: [{applied: false}], " + conditionsOf("FullyApplied True") + "}", ""},
			{"no cluster fits yet", Progressing, statusOf("Scheduled False BindingFailedScheduling", "FullyApplied False FullyAppliedFailed"), ""},
		},
		"pkg.crossplane.io/v1 Provider": {
			{"paused", Suspended, statusOf("Synced False ReconcilePaused", "Healthy False"), ""},
			{"not activated", Suspended, statusOf("Installed False InactivePackageRevision", "Healthy True"), ""},
			{"its first download", Progressing, statusOf("Installed False UnpackingPackage", "Healthy Unknown"), ""},
			{"its update cannot be unpacked", Degraded, statusOf("Installed False UnpackingPackage", "Healthy True"), ""},
		},
		"apiextensions.crossplane.io/v1 Composition": {{"it takes effect as it is stored", Healthy, "", ""}},
		"aws.upbound.io/v1beta1 ProviderConfig":      {{"it takes effect as it is stored", Healthy, "", ""}},
		"rds.aws.upbound.io/v1beta1 Instance":        {{"an update failed", Degraded, statusOf("Ready True", "LastAsyncOperation False ApplyFailure"), ""}},
		"s3.services.k8s.aws/v1alpha1 Bucket": {
			{"synced, with a part that waits for a reboot", Healthy, "status: {groups: [{applyStatus: pending-reboot}], " + conditionsOf("ACK.ResourceSynced True") + "}", ""},
			{"AWS refuses it for now", Degraded, statusOf("ACK.Recoverable True", "ACK.ResourceSynced Unknown"), ""},
			{"not synced yet", Progressing, "status: {conditions: [{type: ACK.ResourceSynced, status: 'False', message: it takes a while}]}", ""},
		},
		"iammanager.keikoproj.io/v1alpha1 Iamrole": {{"its name is taken", Degraded, "status: {state: RoleNameNotAvailable}", ""}},
	}
}
