# Crunchy Postgres
version: 1
health:
- match: {groups: postgres-operator.crunchydata.com, kinds: PostgresCluster}
  verdicts:
  - Suspended: {any: [{field: .spec.shutdown, is: true}, {field: .spec.paused, is: true}]}
  - Degraded: {condition: PersistentVolumeResizeError, is: True}
  - Degraded: {condition: PostgresDataInitialized, is: False, withReason: PGBackRestRestoreFailed}
  - Progressing: {field: .status.instances, exists: false}
  # Each counter is left out at zero.
  - Progressing:
      anyItem: .status.instances
      where: {any: [{field: .readyReplicas, lessThan: .replicas}, {field: .updatedReplicas, lessThan: .replicas}, {field: .replicas, lessThan: 1}]}
    reason: ReplicasUnavailable
  - Progressing: {condition: [ProxyAvailable, PGBackRestRepoHostReady, PGBackRestReplicaRepoReady, PGBackRestReplicaCreate], is: False}
  - Progressing: {condition: [PersistentVolumeResizing, PGBackRestoreProgressing], is: True}
  # A manual backup that failed stays on record.
  - Healthy: otherwise
- match: {groups: postgres-operator.crunchydata.com, kinds: PGUpgrade}
  verdicts:
  - Progressing: {condition: Progressing, is: False, withReason: [PGClusterNotShutdown, PGClusterPrimaryNotIdentified]}
  - Progressing: {field: .status, exists: false}
