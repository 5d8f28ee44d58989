package health

import "strings"

// conditionsOf spells a conditions field from entries of the form "Type Status [Reason]".
func conditionsOf(entries ...string) string {
	items := make([]string, len(entries))
	for i, entry := range entries {
		name, rest, _ := strings.Cut(entry, " ")
		status, reason, _ := strings.Cut(rest, " ")
		items[i] = "{type: " + name + ", status: '" + status + "', reason: '" + reason + "'}"
	}
	return "conditions: [" + strings.Join(items, ", ") + "]"
}

func statusOf(entries ...string) string { return "status: {" + conditionsOf(entries...) + "}" }

func deliveryCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"argoproj.io/v1alpha1 Application": {
			{"a sync is asked for", Progressing, "operation: {sync: {revision: main}}, status: {health: {status: Healthy}}", "SyncRequested"},
		},
		"argoproj.io/v1alpha1 ApplicationSet": {
			{"rolled out", Healthy, statusOf("ErrorOccurred False", "ResourcesUpToDate True", "RolloutProgressing False ApplicationSetRolloutComplete"), ""},
			{"one of its Applications is out of sync", Healthy, "status: {resources: [{status: OutOfSync}], " + conditionsOf("ResourcesUpToDate True") + "}", ""},
			{"generated is not applied", Progressing, statusOf("ErrorOccurred False", "ParametersGenerated True"), "ResourcesUpToDate"},
		},
		"argoproj.io/v1alpha1 Rollout": {
			{"waiting for promotion", Suspended, "status: {phase: Paused, controllerPause: true, pauseConditions: [{reason: CanaryPauseStep}]}", ""},
			{"just promoted", Progressing, "status: {phase: Paused, controllerPause: true}", "Resuming"},
		},
		"argoproj.io/v1alpha1 Workflow": {
			{"at a suspend step", Suspended, "status: {phase: Running, nodes: {a: {type: Steps, phase: Running}, b: {type: Suspend, phase: Running}}}", ""},
			{"past a suspend step", Progressing, "status: {phase: Running, nodes: {b: {type: Suspend, phase: Succeeded}}}", ""},
			{"a timed suspend step ends unaided", Progressing, "spec: {templates: [{suspend: {duration: 20s}}]}, status: {phase: Running, nodes: {b: {type: Suspend, phase: Running}}}", ""},
			{"submitted", Progressing, "status: {startedAt: null, finishedAt: null}", ""},
		},
		"argoproj.io/v1alpha1 CronWorkflow": {
			{"between runs", Healthy, "status: {lastScheduledTime: '2024-01-01T00:00:00Z'}", ""},
			{"it cannot submit", Degraded, statusOf("SubmissionError True"), ""},
		},
		"argoproj.io/v1alpha1 Sensor": {{"not deployed yet", Progressing, statusOf("TriggersProvided True", "Deployed Unknown"), ""}},
		"helm.toolkit.fluxcd.io/v2 HelmRelease": {
			{"out of retries", Degraded, statusOf("Stalled True RetriesExceeded", "Ready False PendingRelease"), "RetriesExceeded"},
			{"a failed test that is ignored", Healthy, statusOf("Ready True InstallSucceeded", "TestSuccess False TestFailed"), ""},
		},
		"source.toolkit.fluxcd.io/v1 GitRepository": {
			{"fetching a new revision", Progressing, statusOf("Ready True Succeeded", "Reconciling True Progressing"), ""},
			{"ready for an older spec", Progressing, generation2 + "status: {observedGeneration: 1, " + conditionsOf("Ready True") + "}", "StaleStatus"},
		},
		"source.toolkit.fluxcd.io/v1 HelmRepository":            {{"an OCI address", Healthy, "spec: {type: oci}, status: {}", ""}},
		"source.extensions.fluxcd.io/v1beta1 ArtifactGenerator": {{"new", Progressing, "", ""}},
		"tekton.dev/v1 PipelineRun": {
			{"cancelled, but its last tasks still run", Progressing, statusOf("Succeeded Unknown CancelledRunningFinally"), ""},
			{"held", Suspended, "spec: {status: PipelineRunPending}, " + statusOf("Succeeded Unknown PipelineRunPending"), ""},
			{"new", Progressing, "", ""},
		},
		"triggers.tekton.dev/v1beta1 EventListener": {{"new", Progressing, "", ""}},
	}
}

func platformCases() map[string][]verdictCase {
	const synced = "status: {syncedResourceVersion: 1-abc, conditions: [{type: Ready, status: 'True'}]}"
	return map[string][]verdictCase{
		"cert-manager.io/v1 CertificateRequest": {
			{"waiting for its order", Progressing, statusOf("Approved True", "Ready False Pending"), ""},
			{"denied", Degraded, statusOf("Denied True policy.cert-manager.io"), ""},
		},
		"trust.cert-manager.io/v1alpha1 Bundle": {{"new", Progressing, "", ""}},
		"external-secrets.io/v1 ExternalSecret": {
			{"synced", Healthy, "metadata: {generation: 1}, " + synced, ""},
			{"synced from an older spec", Progressing, generation2 + synced, "StaleStatus"},
			{"it is synced only once", Healthy, generation2 + "spec: {refreshPolicy: CreatedOnce}, " + synced, ""},
			{"it is never refreshed", Healthy, generation2 + "spec: {refreshInterval: 0s}, " + synced, ""},
			{"it is refreshed on a change", Progressing, generation2 + "spec: {refreshPolicy: OnChange, refreshInterval: '0'}, " + synced, "StaleStatus"},
			{"its Secret cannot change", Healthy, generation2 + "spec: {target: {immutable: true}}, " + synced, ""},
			{"a failure leaves the version behind", Degraded, generation2 + "status: {syncedResourceVersion: 1-abc, " + conditionsOf("Ready False SecretSyncedError") + "}", ""},
		},
		"monitoring.coreos.com/v1 Prometheus": {
			{"up, but not known to be reconciled", Progressing, statusOf("Available True", "Reconciled Unknown NotFound"), ""},
			{"counters at zero", Progressing, "status: {replicas: 0, availableReplicas: 0, updatedReplicas: 0}", ""},
			{"scaled to zero", Healthy, "spec: {replicas: 0}, " + statusOf("Available False NoPodReady", "Reconciled True"), ""},
		},
		"monitoring.coreos.com/v1 ThanosRuler": {{"no pod is up", Degraded, statusOf("Available False NoPodReady", "Reconciled True"), ""}},
		"monitoring.coreos.com/v1 PodMonitor":  {{"refused by a Prometheus", Degraded, "status: {bindings: [{name: main, " + conditionsOf("Accepted False InvalidConfiguration") + "}]}", ""}},
		"gateway.networking.k8s.io/v1 HTTPRoute": {
			{"resolved is not accepted", Progressing, "status: {parents: [{" + conditionsOf("ResolvedRefs True") + "}]}", ""},
			{"one parent of two refuses it", Degraded, "status: {parents: [{" + conditionsOf("Accepted True") + "}, {" + conditionsOf("Accepted False NotAllowedByListeners") + "}]}", ""},
			{"its backend is missing", Degraded, "status: {parents: [{" + conditionsOf("Accepted True", "ResolvedRefs False BackendNotFound") + "}]}", ""},
		},
		"gateway.networking.k8s.io/v1 Gateway":      {{"no address yet", Progressing, statusOf("Accepted True", "Programmed False AddressNotAssigned"), ""}},
		"gateway.networking.k8s.io/v1 GatewayClass": {{"the CRD's default status", Progressing, statusOf("Accepted Unknown Pending"), ""}},
		"kyverno.io/v1 ClusterPolicy": {
			{"counted is not ready", Progressing, "status: {rulecount: {validate: 1}}", ""},
			{"ready, before there were conditions", Healthy, "status: {ready: true}", ""},
		},
		"policies.kyverno.io/v1 ValidatingPolicy": {{"new", Progressing, "", ""}},
		"velero.io/v1 Backup":                     {{"its turn has come", Progressing, "status: {phase: ReadyToStart}", ""}},
		"velero.io/v1 Schedule":                   {{"new", Progressing, "", ""}},
		"velero.io/v1 DeleteBackupRequest": {
			{"done", Healthy, "status: {phase: Processed}", ""},
			{"done, with errors", Degraded, "status: {phase: Processed, errors: [backup not found]}", "backup not found"},
		},
		"keda.sh/v1alpha1 ScaledObject": {
			{"a pause counts at once", Suspended, "metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '0'}}, " + statusOf("Ready True"), ""},
			{"not paused", Healthy, "metadata: {annotations: {autoscaling.keda.sh/paused: 'false'}}, " + statusOf("Ready True"), ""},
			{"its first status", Progressing, statusOf("Ready Unknown", "Active Unknown", "Fallback Unknown", "Paused Unknown"), ""},
		},
		"serving.knative.dev/v1 Revision": {{"scaled to zero", Healthy, statusOf("Ready True", "Active False NoTraffic"), ""}},
		"sources.knative.dev/v1 PingSource": {
			{"new", Progressing, "", ""},
			{"any false is a failure", Degraded, statusOf("Ready False DeploymentUnavailable"), ""},
		},
		"kafka.strimzi.io/v1beta2 Kafka": {
			{"being created", Progressing, statusOf("NotReady True Creating"), ""},
			{"a warning says nothing of readiness", Progressing, statusOf("Warning True KafkaStorage"), ""},
			{"edited while paused", Suspended, generation2 + "status: {observedGeneration: 1, " + conditionsOf("ReconciliationPaused True") + "}", ""},
		},
		"kafka.strimzi.io/v1beta2 KafkaConnector": {
			{"a task has failed", Degraded, "status: {connectorStatus: {tasks: [{state: FAILED}]}, " + conditionsOf("Ready True") + "}", ""},
			{"no worker has it", Progressing, "status: {connectorStatus: {connector: {state: UNASSIGNED}}, " + conditionsOf("Ready True") + "}", ""},
		},
		"kafka.strimzi.io/v1beta2 KafkaRebalance": {
			{"waiting for approval", Suspended, statusOf("ProposalReady True"), ""},
			{"moving partitions", Progressing, statusOf("Rebalancing True"), "Rebalancing"},
			{"stopped", Suspended, statusOf("Stopped True"), ""},
		},
	}
}

func infrastructureCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"apiextensions.crossplane.io/v1 CompositeResourceDefinition": {
			{"new", Progressing, "", ""},
			{"established", Healthy, statusOf("Established True WatchingCompositeResource"), ""},
			{"its claim is not offered yet", Progressing, "spec: {claimNames: {kind: A}}, " + statusOf("Established True"), "Offered"},
		},
		"realm.keycloak.crossplane.io/v1alpha1 Realm": {
			{"new", Progressing, "spec: {forProvider: {realm: a}}", ""},
			{"an update failed", Degraded, statusOf("Ready True", "Synced True ReconcileSuccess", "LastAsyncOperation False ApplyFailure"), ""},
			{"an update is under way", Progressing, statusOf("Ready True", "Synced True ReconcileSuccess", "AsyncOperation False Ongoing"), ""},
			{"paused", Suspended, statusOf("Ready True", "Synced False ReconcilePaused"), ""},
		},
		"rds.aws.upbound.io/v1beta1 Instance": {{"an update is under way", Progressing, statusOf("Ready True", "AsyncOperation False Ongoing"), ""}},
		"cluster.x-k8s.io/v1beta2 Cluster": {
			{"at rest", Healthy, statusOf("Available True", "RollingOut False NotRollingOut", "Remediating False NotRemediating", "Paused False NotPaused", "Deleting False NotDeleting"), ""},
			{"its topology cannot be applied", Degraded, statusOf("Available True", "TopologyReconciled False ReconcileFailed"), ""},
			{"an upgrade is pending", Progressing, statusOf("Available True", "TopologyReconciled False ControlPlaneUpgradePending"), ""},
		},
		"cluster.x-k8s.io/v1beta2 MachineDeployment": {
			{"rolling out", Progressing, statusOf("Available True", "RollingOut True RollingOut"), ""},
			{"replacing a sick machine", Progressing, statusOf("Available True", "Remediating True Remediating"), ""},
			{"old machines remain", Progressing, statusOf("Available True", "MachinesUpToDate False NotUpToDate"), ""},
		},
		"cluster.x-k8s.io/v1beta1 Machine": {
			{"Ready leaves out the node", Degraded, statusOf("Ready True", "NodeHealthy False NodeConditionsFailed"), ""},
			{"its node has not joined", Progressing, statusOf("Ready True", "NodeHealthy False NodeProvisioning"), ""},
		},
		"controlplane.cluster.x-k8s.io/v1beta1 KubeadmControlPlane": {{"new", Progressing, "", ""}},
		"karpenter.sh/v1 NodePool": {
			{"its nodes cannot join", Degraded, statusOf("Ready True", "NodeRegistrationHealthy False Unregistered"), ""},
			{"it has launched no node yet", Healthy, statusOf("Ready True", "NodeRegistrationHealthy Unknown AwaitingReconciliation"), ""},
		},
	}
}

// The generic reader calls an object with no status None, which no total would wait for.
func unseenCases() map[string][]verdictCase {
	byKind := map[string][]verdictCase{}
	for _, kind := range []string{
		"acid.zalan.do/v1 postgresql",
		"acme.cert-manager.io/v1 Order",
		"apps.kruise.io/v1alpha1 SidecarSet",
		"apps.openshift.io/v1 DeploymentConfig",
		"argoproj.io/v1alpha1 Rollout",
		"astra.netapp.io/v1 AppVault",
		"bitnami.com/v1alpha1 SealedSecret",
		"capabilities.3scale.net/v1beta1 Product",
		"cdi.kubevirt.io/v1beta1 DataVolume",
		"ceph.rook.io/v1 CephCluster",
		"cert-manager.io/v1 CertificateRequest",
		"cert-manager.io/v1 Issuer",
		"certmanager.k8s.io/v1alpha1 Certificate",
		"cilium.io/v2 CiliumLoadBalancerIPPool",
		"clickhouse.altinity.com/v1 ClickHouseInstallation",
		"cluster.x-k8s.io/v1beta2 Cluster",
		"coralogix.com/v1alpha1 Alert",
		"core.gardener.cloud/v1beta1 Shoot",
		"core.humio.com/v1alpha1 HumioCluster",
		"core.spinkube.dev/v1alpha1 SpinApp",
		"external-secrets.io/v1 SecretStore",
		"flagger.app/v1beta1 Canary",
		"flink.apache.org/v1beta1 FlinkDeployment",
		"game.kruise.io/v1alpha1 GameServer",
		"gateway.networking.k8s.io/v1 GatewayClass",
		"gloo.solo.io/v1 Upstream",
		"grafana-org-operator.kubitus-project.gitlab.io/v1beta1 GrafanaOrganization",
		"grafana.integreatly.org/v1beta1 GrafanaDashboard",
		"iammanager.keikoproj.io/v1alpha1 Iamrole",
		"jaegertracing.io/v1 Jaeger",
		"k8s.keycloak.org/v2alpha1 Keycloak",
		"k8s.mariadb.com/v1alpha1 MariaDB",
		"kafka.banzaicloud.io/v1beta1 KafkaCluster",
		"karpenter.k8s.aws/v1 EC2NodeClass",
		"karpenter.sh/v1 NodePool",
		"keda.sh/v1alpha1 ScaledObject",
		"kiali.io/v1alpha1 Kiali",
		"kibana.k8s.elastic.co/v1 Kibana",
		"kubeflow.org/v1 Notebook",
		"kubernetes-client.io/v1 ExternalSecret",
		"kubevirt.io/v1 VirtualMachine",
		"kubevirt.io/v1 VirtualMachineInstance",
		"longhorn.io/v1beta2 Node",
		"longhorn.io/v1beta2 Volume",
		"mariadb.mmontes.io/v1alpha1 MariaDB",
		"metal3.io/v1alpha1 BareMetalHost",
		"metrics.keptn.sh/v1 Analysis",
		"metrics.keptn.sh/v1 KeptnMetric",
		"minio.min.io/v2 Tenant",
		"networking.gke.io/v1 ManagedCertificate",
		"nmstate.io/v1 NodeNetworkConfigurationPolicy",
		"numaflow.numaproj.io/v1alpha1 Pipeline",
		"numaplane.numaproj.io/v1alpha1 PipelineRollout",
		"onepassword.com/v1 OnePasswordItem",
		"openfaas.com/v1 Function",
		"operator.knative.dev/v1beta1 KnativeServing",
		"operator.victoriametrics.com/v1beta1 VMAgent",
		"operators.coreos.com/v1alpha1 CatalogSource",
		"operators.coreos.com/v1alpha1 InstallPlan",
		"operators.coreos.com/v1alpha1 Subscription",
		"pkg.crossplane.io/v1 Provider",
		"platform.confluent.io/v1beta1 Kafka",
		"policy.open-cluster-management.io/v1 Policy",
		"postgres-operator.crunchydata.com/v1beta1 PGUpgrade",
		"postgres-operator.crunchydata.com/v1beta1 PostgresCluster",
		"postgresql.cnpg.io/v1 Backup",
		"postgresql.cnpg.io/v1 Cluster",
		"postgresql.cnpg.io/v1 Database",
		"proclaim.dogmatiq.io/v1 DNSSDServiceInstance",
		"projectcontour.io/v1 HTTPProxy",
		"promoter.argoproj.io/v1alpha1 ScmProvider",
		"pxc.percona.com/v1 PerconaXtraDBCluster",
		"rabbitmq.com/v1beta1 Queue",
		"ray.io/v1 RayCluster",
		"ray.io/v1 RayService",
		"rollouts.kruise.io/v1beta1 Rollout",
		"route.openshift.io/v1 Route",
		"s3.services.k8s.aws/v1alpha1 Bucket",
		"services.cloud.sap.com/v1 ServiceBinding",
		"serving.kserve.io/v1beta1 InferenceService",
		"snapshot.storage.k8s.io/v1 VolumeSnapshot",
		"solr.apache.org/v1beta1 SolrCloud",
		"sparkoperator.k8s.io/v1beta2 SparkApplication",
		"storage.cnrm.cloud.google.com/v1beta1 StorageBucket",
		"trident.netapp.io/v1 TridentBackendConfig",
		"velero.io/v1 Backup",
		"velero.io/v1 DownloadRequest",
		"work.karmada.io/v1alpha2 ResourceBinding",
	} {
		byKind[kind] = []verdictCase{{"its controller has not seen it", Progressing, "", ""}}
	}
	return byKind
}

func ownWordsCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"longhorn.io/v1beta2 BackupTarget":              {{"none is set up", None, "spec: {backupTargetURL: ''}, " + statusOf("Unavailable True"), ""}},
		"longhorn.io/v1beta2 Node":                      {{"a disk is down", Degraded, "status: {diskStatus: {a: {" + conditionsOf("Ready False") + "}}, " + conditionsOf("Ready True") + "}", ""}},
		"operators.coreos.com/v1alpha1 CatalogSource":   {{"out of reach", Degraded, "status: {connectionState: {lastObservedState: TRANSIENT_FAILURE}}", ""}},
		"operators.coreos.com/v1alpha1 InstallPlan":     {{"waiting for approval", Suspended, "status: {phase: RequiresApproval}", ""}},
		"postgresql.cnpg.io/v1 Backup":                  {{"started is not done", Progressing, "status: {phase: started}", ""}},
		"postgresql.cnpg.io/v1 Database":                {{"not applied", Degraded, "status: {applied: false, message: no such role}", "no such role"}},
		"sparkoperator.k8s.io/v1beta2 SparkApplication": {{"no executor yet", Progressing, "status: {applicationState: {state: RUNNING}}", "executor"}},
	}
}
