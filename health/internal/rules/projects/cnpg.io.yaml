# CloudNativePG
version: 1
health:
- match: {groups: postgresql.cnpg.io, kinds: Cluster}
  verdicts:
  - Suspended: {field: '.metadata.annotations["cnpg.io/reconciliationLoop"]', is: disabled}
    reason: ReconciliationDisabled
  - Suspended: {field: '.metadata.annotations["cnpg.io/hibernation"]', is: "on"}
    reason: Hibernated
  # The list is ["*"] when all instances are fenced.
  - Suspended: {field: '.metadata.annotations["cnpg.io/fencedInstances"]', is: '["?"]'}
    reason: Fenced
    message: every instance is fenced
  - Suspended: {field: .status.phase, is: [Waiting for user action, Cluster upgrade delayed]}
  - Degraded: {field: .status.phase, is: [Failing over, "*unrecoverable*", "*cannot*", "Unable*", "*invalid*"]}
  - Degraded: {condition: ContinuousArchiving, is: False}
  - Degraded: {field: .status.managedRolesStatus.cannotReconcile, exists: true}
    reason: RolesNotReconciled
    message: a managed role cannot be applied; see .status.managedRolesStatus.cannotReconcile
  - Progressing: {field: .status.phase, isNot: Cluster in healthy state}
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: postgresql.cnpg.io, kinds: [Database, DatabaseRole, Publication, Subscription]}
  verdicts:
  - Degraded: {field: .status.applied, is: false}
  - Progressing: {field: .status.applied, exists: false}
- match: {groups: postgresql.cnpg.io, kinds: Backup}
  verdicts:
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: postgresql.cnpg.io, kinds: Pooler}
  verdicts:
  # It waits for its cluster, or for a Secret.
  - Progressing: {field: .status.phase, is: inactive}
