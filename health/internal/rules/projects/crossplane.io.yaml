# Crossplane
version: 1
health:
- match: {groups: pkg.crossplane.io, kinds: [Provider, Configuration, Function]}
  verdicts:
  - Suspended: {condition: Synced, is: False, withReason: ReconcilePaused}
  - Suspended: {condition: Installed, is: False, withReason: InactivePackageRevision}
  # A first download. One that fails has a message.
  - Progressing:
      all:
      - {condition: Installed, is: False, withReason: UnpackingPackage}
      - {field: '.status.conditions[type="Installed"].message', exists: false}
      - not: {condition: Healthy, isNot: Unknown}
  # Healthy is false, not unknown, until the revision and its Deployment have reported.
  - Progressing:
      all:
      - {condition: Healthy, is: False}
      - field: '.status.conditions[type="Healthy"].message'
        is: ['Package * health is "Unknown"', &unreported "*revision is not healthy yet", &undeployed '*has no condition of type "Available" yet']
      - not: {condition: Installed, is: False}
  - Degraded: {condition: [Installed, Healthy], is: False}
  - Progressing: {condition: Healthy, exists: false}
- match: {groups: pkg.crossplane.io, kinds: [ProviderRevision, FunctionRevision]}
  verdicts:
  - Progressing:
      all:
      - {condition: RuntimeHealthy, is: False}
      - {field: '.status.conditions[type="RuntimeHealthy"].message', is: [*unreported, *undeployed]}
      - not: {condition: RevisionHealthy, is: False}
- match: {groups: apiextensions.crossplane.io, kinds: CompositeResourceDefinition}
  verdicts:
  - Progressing: {field: .status.conditions, exists: false}
  - Progressing: {all: [{condition: Offered, exists: false}, {field: .spec.claimNames, exists: true}, {condition: Established, is: True}]}
- match: {groups: apiextensions.crossplane.io, kinds: ManagedResourceDefinition}
  verdicts:
  - Suspended: {condition: Established, is: False, withReason: InactiveManagedResource}
# These never get a Ready condition.
- match: {groups: ops.crossplane.io, kinds: [CronOperation, WatchOperation]}
  verdicts:
  - Healthy: {all: [{condition: [Scheduling, Watching], is: True}, {condition: Synced, is: True}]}
# Configuration that takes effect as it is stored.
- match: {groups: "*.crossplane.io", kinds: [Composition, "*ProviderConfig"]}
  verdicts:
  - Healthy: {field: .status.conditions, exists: false}
# Managed resources.
- match: {groups: "*.crossplane.io"}
  verdicts:
  - Degraded: {condition: LastAsyncOperation, is: False}
  - Progressing: {all: [{condition: AsyncOperation, is: False, withReason: Ongoing}, {not: {condition: Synced, is: False}}]}
