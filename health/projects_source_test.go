package health

// sourceCases holds states that a project's controller writes, going by its source.
func sourceCases() map[string][]verdictCase {
	saying := func(conditionType, status, reason, message string) string {
		return "status: {conditions: [{type: " + conditionType + ", status: '" + status + "', reason: " + reason + ", message: '" + message + "'}]}"
	}
	unhealthyPackage := func(message string) string { return saying("Healthy", "False", "UnhealthyPackageRevision", message) }
	hydration := func(phase string) string {
		return "status: {health: {status: Healthy}, sourceHydrator: {currentOperation: {phase: " + phase + ", message: on main}}}"
	}
	const (
		hydrates    = "spec: {sourceHydrator: {drySource: {path: a}}}, "
		unmanaged   = "metadata: {annotations: {eck.k8s.elastic.co/managed: 'false'}}, "
		orchestrate = "metadata: {annotations: {eck.k8s.elastic.co/pause-orchestration: 'true'}}, "
		pushed      = "status: {syncedResourceVersion: 1-abc, conditions: [{type: Ready, status: 'True'}]}"
		noAnswer    = "RemoteConnectionProbe False ProbeFailed"
		noPlane     = "ControlPlaneInitialized False NotInitialized"
	)
	return map[string][]verdictCase{
		"argoproj.io/v1alpha1 Application": {
			{"its manifests cannot be hydrated", Degraded, hydrates + hydration("Failed"), "on main"},
			{"hydrating", Progressing, hydrates + hydration("Hydrating"), ""},
			{"it no longer hydrates", Healthy, hydration("Failed"), ""},
		},
		"argoproj.io/v1alpha1 ApplicationSet": {
			{"an Application waits its turn", Progressing, "status: {resources: [{health: {status: Missing}}], " + conditionsOf("ResourcesUpToDate True", "RolloutProgressing True") + "}", ""},
			{"an error during a rollout", Degraded, statusOf("ErrorOccurred True", "RolloutProgressing True"), ""},
			{"no condition yet", Progressing, "status: {health: {status: Unknown}}", ""},
		},
		"argoproj.io/v1alpha1 Workflow": {{"a bad metric does not stop it", Progressing, "status: {phase: Running, " + conditionsOf("MetricsError True") + "}", ""}},
		"cert-manager.io/v1 Certificate": {
			{"about to be issued", Progressing, statusOf("Ready False DoesNotExist"), ""},
			{"moving to another issuer", Progressing, statusOf("Ready False IncorrectIssuer", "Issuing True"), ""},
			{"the first issuance failed", Degraded, statusOf("Ready False DoesNotExist", "Issuing False Failed"), ""},
			{"another Certificate has its Secret", Degraded, statusOf("Ready False IncorrectCertificate"), ""},
		},
		"cert-manager.io/v1 CertificateRequest": {{"its issuer has no credentials", Degraded, saying("Ready", "False", "Pending", "Required secret resource not found: a"), ""}},
		"acme.cert-manager.io/v1 Order":         {{"valid, after a challenge", Healthy, "status: {state: valid, authorizations: [{initialState: pending}]}", ""}},
		"cluster.x-k8s.io/v1beta2 Cluster": {
			{"no control plane to probe yet", Progressing, statusOf("Available False NotAvailable", noAnswer, noPlane), ""},
			{"its infrastructure failed first", Degraded, statusOf("InfrastructureReady False VpcReconciliationFailed", noAnswer, noPlane), ""},
			{"its control plane stopped answering", Degraded, statusOf("Available False NotAvailable", noAnswer, "ControlPlaneInitialized True"), ""},
		},
		"cluster.x-k8s.io/v1beta1 Cluster": {{"no control plane to probe yet", Progressing, "status: {v1beta2: {" + conditionsOf(noAnswer) + "}, " + conditionsOf(noPlane) + "}", ""}},
		"postgresql.cnpg.io/v1 Cluster": {
			{"a role cannot be dropped", Degraded, "status: {phase: Cluster in healthy state, managedRolesStatus: {cannotReconcile: {app: [it owns a table]}}}", "RolesNotReconciled"},
		},
		"postgresql.cnpg.io/v1 DatabaseRole": {{"not applied", Degraded, "status: {applied: false, message: it is taken}", "it is taken"}},
		"pkg.crossplane.io/v1 Provider": {
			{"its revision has not reported", Progressing, unhealthyPackage(`Package revision health is "Unknown"`), ""},
			{"its Deployment has not reported", Progressing, unhealthyPackage(`the deployment has no condition of type "Available" yet`), ""},
			{"its revision failed", Degraded, unhealthyPackage(`Package revision health is "False" with message: bad image`), ""},
		},
		"pkg.crossplane.io/v1 ProviderRevision": {
			{"its runtime waits for it", Progressing, saying("RuntimeHealthy", "False", "UnhealthyPackageRevision", "Package revision is not healthy yet"), ""},
		},
		"apiextensions.crossplane.io/v1alpha1 ManagedResourceDefinition": {{"not activated", Suspended, statusOf("Established False InactiveManagedResource"), ""}},
		"ops.crossplane.io/v1alpha1 CronOperation": {
			{"on schedule", Healthy, statusOf("Synced True ReconcileSuccess", "Scheduling True ScheduleActive"), ""},
			{"it cannot create a run", Degraded, statusOf("Synced False ReconcileError", "Scheduling True ScheduleActive"), ""},
		},
		"elasticsearch.k8s.elastic.co/v1 Elasticsearch": {
			{"unmanaged", Suspended, unmanaged + "status: {phase: Ready, health: green}", ""},
			{"paused", Suspended, orchestrate + "status: {phase: Ready, health: green}", ""},
		},
		"kibana.k8s.elastic.co/v1 Kibana": {
			{"unmanaged", Suspended, unmanaged + "status: {health: green}", ""},
			{"paused", Suspended, orchestrate + "status: {health: green}", ""},
			{"green, but a pod short", Progressing, "spec: {count: 4}, status: {health: green, availableNodes: 3}", ""},
		},
		"agent.k8s.elastic.co/v1alpha1 Agent": {
			{"waiting for Elasticsearch", Progressing, "status: {health: red, elasticsearchAssociationsStatus: {a/b: Pending}}", ""},
			{"one Elasticsearch of two refuses it", Degraded, "status: {health: red, elasticsearchAssociationsStatus: {a/b: Pending, a/c: Failed}}", ""},
		},
		"external-secrets.io/v1 ExternalSecret": {{"nothing to merge into", Progressing, statusOf("Ready True SecretMissing"), ""}},
		"external-secrets.io/v1alpha1 PushSecret": {
			{"pushed", Healthy, "metadata: {generation: 1}, " + pushed, ""},
			{"pushed from an older spec", Progressing, generation2 + "spec: {refreshInterval: 0s}, " + pushed, "StaleStatus"},
		},
		"kustomize.toolkit.fluxcd.io/v1 Kustomization": {
			{"its source has just changed", Progressing, saying("Ready", "False", "ArtifactFailed", "Source is not ready, artifact digest changed, retrying in 30s"), ""},
		},
		"gateway.networking.k8s.io/v1 Gateway":     {{"an address short", Progressing, statusOf("Accepted True", "Programmed True", "AddressesAssigned False PartiallyAssigned"), ""}},
		"security.istio.io/v1 AuthorizationPolicy": {{"one target of two is refused", Degraded, statusOf("WaypointAccepted True PartiallyInvalid"), ""}},
		"karpenter.k8s.aws/v1 EC2NodeClass":        {{"a reservation is ending", Healthy, "status: {capacityReservations: [{state: expiring}], " + conditionsOf("Ready True") + "}", ""}},
		"karpenter.sh/v1 NodeClaim":                {{"its node is not what was asked for", Degraded, statusOf("Ready True", "ConsistentStateFound False ConsistencyCheckFailed"), ""}},
		"kyverno.io/v1 ClusterPolicy":              {{"not in the webhooks yet", Progressing, saying("Ready", "False", "Failed", "Not Ready"), ""}},
		"policies.kyverno.io/v1 DeletingPolicy":    {{"before its first run", None, "spec: {schedule: '0 0 1 * *'}", ""}},
		"monitoring.coreos.com/v1 Alertmanager": {
			{"no StatefulSet yet", Progressing, statusOf("Available False StatefulSetNotFound", "Reconciled True"), ""},
			{"no pod yet", Progressing, "status: {replicas: 0, " + conditionsOf("Available False NoPodReady", "Reconciled True") + "}", ""},
		},
		"ceph.rook.io/v1 CephCluster": {
			{"a warning while it is set up", Progressing, "status: {phase: Progressing, ceph: {health: HEALTH_WARN}, " + conditionsOf("Progressing True ClusterProgressing") + "}", ""},
			{"a warning, and the set-up failed", Degraded, "status: {phase: Progressing, ceph: {health: HEALTH_WARN}, " + conditionsOf("Progressing False ClusterProgressing") + "}", ""},
		},
		"ceph.rook.io/v1 CephFilesystemSubVolumeGroup": {{"new", Progressing, "", ""}},
		"kafka.strimzi.io/v1 KafkaTopic":               {{"unmanaged", Suspended, statusOf("Unmanaged True"), ""}},
		"kafka.strimzi.io/v1 KafkaNodePool": {
			{"it never counts ready nodes", None, generation2 + "spec: {replicas: 3}, status: {observedGeneration: 2, replicas: 3, conditions: []}", ""},
			{"edited", Progressing, generation2 + "spec: {replicas: 3}, status: {observedGeneration: 1, replicas: 3}", "StaleStatus"},
		},
		"core.strimzi.io/v1 StrimziPodSet": {{"ready, but not all rolled", Progressing, "status: {pods: 3, readyPods: 3, currentPods: 1}", "Updating"}},
	}
}
