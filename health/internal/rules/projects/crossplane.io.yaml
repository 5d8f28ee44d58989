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
  - Degraded: {condition: [Installed, Healthy], is: False}
  - Progressing: {condition: Healthy, exists: false}
- match: {groups: stacks.crossplane.io, kinds: "*StackInstall"}
  verdicts:
  - Degraded: {field: '.status.conditionedStatus.conditions[type="Synced"].status', is: False}
  - Healthy: {field: '.status.conditionedStatus.conditions[type="Ready"].status', is: True}
  - Progressing: otherwise
    message: the stack is not installed yet
- match: {groups: apiextensions.crossplane.io, kinds: CompositeResourceDefinition}
  verdicts:
  - Progressing: {field: .status.conditions, exists: false}
  - Progressing: {all: [{condition: Offered, exists: false}, {field: .spec.claimNames, exists: true}, {condition: Established, is: True}]}
# Configuration that takes effect as it is stored.
- match: {groups: "*.crossplane.io", kinds: [Composition, "*ProviderConfig"]}
  verdicts:
  - Healthy: {field: .status.conditions, exists: false}
# Managed resources.
- match: {groups: "*.crossplane.io"}
  verdicts:
  - Degraded: {condition: LastAsyncOperation, is: False}
  - Progressing: {all: [{condition: AsyncOperation, is: False, withReason: Ongoing}, {not: {condition: Synced, is: False}}]}
