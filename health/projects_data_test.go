package health

func dataCases() map[string][]verdictCase {
	return map[string][]verdictCase{
		"postgresql.cnpg.io/v1 Cluster": {
			{"not reconciled", Suspended, "metadata: {annotations: {cnpg.io/reconciliationLoop: disabled}}", ""},
			{"hibernated", Suspended, "metadata: {annotations: {cnpg.io/hibernation: 'on'}}", ""},
			{"fenced", Suspended, `metadata: {annotations: {cnpg.io/fencedInstances: '["*"]'}}, status: {phase: Cluster in healthy state}`, ""},
			{"one instance is fenced", Healthy, `metadata: {annotations: {cnpg.io/fencedInstances: '["db-1"]'}}, status: {phase: Cluster in healthy state}`, ""},
			{"waiting for a switchover by hand", Suspended, "status: {phase: Waiting for user action}", ""},
			{"failing over", Degraded, "status: {phase: Failing over}", ""},
			{"it cannot archive", Degraded, "status: {phase: Cluster in healthy state, " + conditionsOf("Ready True", "ContinuousArchiving False") + "}", ""},
			{"in a phase that has no known word", Progressing, "status: {phase: Handover}", ""},
		},
		"postgresql.cnpg.io/v1 Database": {{"an edit failed, and nothing was stamped", Degraded, generation2 + "status: {observedGeneration: 1, applied: false}", ""}},
		"postgresql.cnpg.io/v1 Pooler":   {{"waiting for its cluster", Progressing, "status: {phase: inactive}", ""}},
		"postgres-operator.crunchydata.com/v1beta1 PostgresCluster": {
			{"shut down", Suspended, "spec: {shutdown: true}", ""},
			{"its volumes cannot grow", Degraded, statusOf("PersistentVolumeResizeError True"), ""},
			{"its restore failed", Degraded, statusOf("PostgresDataInitialized False PGBackRestRestoreFailed"), ""},
			{"no instance is ready", Progressing, "status: {instances: [{name: a, replicas: 1, updatedReplicas: 1}]}", ""},
			{"its first backup is not done", Progressing, "status: {instances: [{replicas: 1, updatedReplicas: 1, readyReplicas: 1}], " + conditionsOf("PGBackRestReplicaCreate False RepoBackupNotComplete") + "}", ""},
			{"its volumes grow", Progressing, "status: {instances: [{replicas: 1, updatedReplicas: 1, readyReplicas: 1}], " + conditionsOf("PersistentVolumeResizing True") + "}", ""},
			{"up, after a failed manual backup", Healthy, "status: {instances: [{replicas: 1, updatedReplicas: 1, readyReplicas: 1}], " + conditionsOf("PGBackRestManualBackupSuccessful False ManualBackupFailed") + "}", ""},
		},
		"postgres-operator.crunchydata.com/v1beta1 PGUpgrade": {{"waiting for the cluster to stop", Progressing, statusOf("Progressing False PGClusterNotShutdown"), ""}},
		"pxc.percona.com/v1 PerconaXtraDBCluster": {
			{"ready, after an error", Healthy, "status: {state: ready, " + conditionsOf("error True") + "}", ""},
			{"an error", Degraded, "status: {state: error}", ""},
			{"paused", Suspended, "status: {state: paused}", ""},
			{"initializing, after an error", Progressing, "status: {state: initializing, " + conditionsOf("error True") + "}", ""},
			{"a state that it does not have", Unknown, "status: {state: other, ready: 1, size: 1}", ""},
		},
		"k8s.mariadb.com/v1alpha1 Backup": {{"its schedule is suspended", Suspended, "spec: {schedule: {suspend: true}}", ""}},
		"clickhouse.altinity.com/v1 ClickHouseInstallation": {
			{"stopped", Suspended, "spec: {stop: 'yes'}", ""},
			{"done, after an error", Healthy, "status: {status: Completed, errors: [no host]}", ""},
			{"under way, after an error", Progressing, "status: {status: InProgress, errors: [no host]}", ""},
		},
		"kibana.k8s.elastic.co/v1 Kibana": {
			{"it cannot reach Elasticsearch", Degraded, "status: {associationStatus: Failed}", ""},
			{"a colour that it does not have", Unknown, "status: {health: invalid}", ""},
		},
		"solr.apache.org/v1beta1 SolrCloud": {{"no node is up to date", Progressing, "status: {replicas: 3, readyReplicas: 3, upToDateNodes: 0}", ""}},
		"kafka.strimzi.io/v1beta2 Kafka":    {{"an old failure", Progressing, generation2 + "status: {observedGeneration: 1, " + conditionsOf("NotReady True InvalidResourceException") + "}", ""}},
		"kafka.strimzi.io/v1beta2 KafkaConnector": {
			{"failed, with a task to assign", Degraded, "status: {connectorStatus: {connector: {state: FAILED}, tasks: [{state: UNASSIGNED}]}, " + conditionsOf("Ready True") + "}", ""},
			{"one task has failed, and another restarts", Degraded, "status: {connectorStatus: {tasks: [{state: FAILED}, {state: RESTARTING}]}, " + conditionsOf("Ready True") + "}", ""},
			{"paused", Suspended, "status: {connectorStatus: {connector: {state: PAUSED}}, " + conditionsOf("Ready True") + "}", ""},
		},
		"kafka.strimzi.io/v1beta2 KafkaRebalance": {{"no proposal yet", Progressing, statusOf("PendingProposal True"), ""}, {"not seen yet", Progressing, statusOf("New True"), ""}},
		"kafka.banzaicloud.io/v1beta1 KafkaCluster": {
			{"upgrading, which leaves brokers out of sync", Progressing, "status: {state: ClusterRollingUpgrading, brokersState: {'0': {configurationState: ConfigOutOfSync}}}", ""},
			{"a broker is out of sync", Degraded, "status: {state: ClusterRunning, brokersState: {'0': {configurationState: ConfigOutOfSync}}}", ""},
		},
		"platform.confluent.io/v1beta1 Connector": {
			{"a task has failed", Degraded, "status: {failedTasksCount: 1, connectorState: RUNNING}", ""},
			{"paused", Suspended, "status: {state: CREATED, connectorState: PAUSED}", ""},
		},
		"rabbitmq.com/v1beta1 RabbitmqCluster": {
			{"paused", Suspended, "metadata: {labels: {rabbitmq.com/pauseReconciliation: 'true'}}", ""},
			{"reconciled is not up", Progressing, statusOf("ReconcileSuccess True"), ""},
			{"it cannot be reconciled", Degraded, statusOf("ReconcileSuccess False", "AllReplicasReady True"), ""},
			{"no endpoint yet", Progressing, statusOf("AllReplicasReady True", "ClusterAvailable False MissingEndpoints"), ""},
		},
		"minio.min.io/v2 Tenant": {
			{"no credentials", Degraded, "status: {currentState: Tenant credentials are not set properly}", ""},
			{"a state in other words", Progressing, "status: {currentState: Statefulset is on its way}", ""},
		},
		"ceph.rook.io/v1 CephCluster": {
			{"a warning", Degraded, "status: {phase: Ready, ceph: {health: HEALTH_WARN}}", ""},
			{"ready, after other phases", Healthy, "status: {phase: Ready, " + conditionsOf("Progressing True") + "}", ""},
			{"an edit failed, and nothing was stamped", Degraded, generation2 + "status: {observedGeneration: 1, phase: Progressing, state: Error}", ""},
		},
		"longhorn.io/v1beta2 Volume": {
			{"no room for a replica", Degraded, "status: {state: detached, " + conditionsOf("Scheduled False") + "}", ""},
			{"its restore failed", Degraded, "status: {state: detached, " + conditionsOf("Restore False RestoreFailure") + "}", ""},
			{"being restored", Progressing, "status: {state: attached, " + conditionsOf("Restore True") + "}", ""},
		},
		"longhorn.io/v1beta2 Node":                  {{"down", Degraded, statusOf("Ready False KubernetesNodeNotReady"), ""}},
		"longhorn.io/v1beta2 BackupTarget":          {{"out of reach", Degraded, "spec: {backupTargetURL: 's3://a'}, " + statusOf("Unavailable True Unavailable"), ""}},
		"snapshot.storage.k8s.io/v1 VolumeSnapshot": {{"it cannot be taken", Degraded, "status: {error: {message: no class}}", ""}},
		"trident.netapp.io/v1 TridentBackendConfig": {
			{"its last update failed", Degraded, "status: {phase: Bound, lastOperationStatus: Failed}", ""},
			{"being updated", Progressing, "status: {phase: Bound, lastOperationStatus: Progressing}", ""},
		},
		"astra.netapp.io/v1 Schedule": {
			{"turned off", Suspended, "spec: {enabled: false}", ""},
			{"it needs no status", Healthy, "", ""},
		},
		"astra.netapp.io/v1 Application": {{"any false is a failure", Degraded, statusOf("Ready False"), ""}},
		"velero.io/v1 Schedule": {
			{"paused before it starts", Suspended, "spec: {paused: true}", ""},
			{"refused", Degraded, "status: {validationErrors: [bad cron]}", "FailedValidation"},
		},
	}
}
