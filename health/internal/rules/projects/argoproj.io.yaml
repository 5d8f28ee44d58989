# Argo CD, Rollouts, Workflows and Events
version: 1
health:
- match: {groups: argoproj.io, kinds: Application}
  verdicts:
  - Degraded: {condition: "*Error", exists: true}
  - Degraded: {field: .status.health.status, is: Degraded}
  # Health and sync describe the last commit that was hydrated.
  - Degraded: {all: [{field: .status.sourceHydrator.currentOperation.phase, is: Failed}, {field: .spec.sourceHydrator, exists: true}]}
  - Progressing: {all: [{field: .status.sourceHydrator.currentOperation.phase, is: Hydrating}, {field: .spec.sourceHydrator, exists: true}]}
  - Progressing: {field: .status.operationState.phase, is: [Running, Terminating]}
  - Progressing: {field: .operation, exists: true}
    reason: SyncRequested
    message: a sync is waiting to start
  # A failed sync stays on record after something else has put things right.
  - Degraded: {all: [{field: .status.operationState.phase, is: [Failed, Error]}, {field: .status.sync.status, isNot: Synced}]}
  - Healthy: {field: .status.health.status, is: Healthy}
  - Missing: {field: .status.health.status, is: Missing}
  - Unknown: {field: .status.health.status, is: Unknown}
  - Progressing: {field: .status.health.status, is: Progressing}
  - Progressing: {field: .status.health.status, exists: false}
- match: {groups: argoproj.io, kinds: Rollout}
  verdicts:
  # Under workloadRef, the pod template has a generation of its own.
  - Progressing: {field: '.metadata.annotations["rollout.argoproj.io/workload-generation"]', differsFrom: .status.workloadObservedGeneration}
    reason: StaleStatus
    message: the status describes an older generation of the referenced workload
  # It stamps the generation on a failure too.
  - Progressing: {all: [{field: .status.phase, is: Degraded}, {field: .metadata.generation, greaterThan: .status.observedGeneration}]}
  - Degraded: {field: .status.phase, is: Degraded}
  - Suspended: {field: .spec.paused, is: true}
  # Promotion clears the pause conditions; the controller then catches up.
  - Progressing: {all: [{field: .status.phase, is: Paused}, {field: .status.controllerPause, is: true}, {field: .status.pauseConditions, exists: false}]}
    reason: Resuming
    message: the rollout was promoted, and has not resumed yet
  - Healthy: {field: .status.phase, is: Healthy}
  - Progressing: {field: .status.phase, is: Progressing}
  # Versions before 1.0 have no phase.
  - Suspended: {all: [{field: .status.pauseConditions, exists: true}, {field: .status.phase, exists: false}]}
  - Progressing:
      all:
      - any:
        - {field: .status.blueGreen.activeSelector, differsFrom: .status.currentPodHash}
        - {field: .status.stableRS, differsFrom: .status.currentPodHash}
        - {field: .status.canary.stableRS, differsFrom: .status.currentPodHash}
      - {field: .status.phase, exists: false}
      - not: {any: [{condition: InvalidSpec, is: True}, {condition: Progressing, is: False}]}
    reason: Updating
    message: the new revision is not promoted yet
  - Progressing: {field: .status, exists: false}
- match: {groups: argoproj.io, kinds: ApplicationSet}
  verdicts:
  - Progressing: {all: [{condition: ResourcesUpToDate, exists: false}, {condition: ErrorOccurred, is: False}, {condition: ParametersGenerated, is: True}]}
  # Its resources are Applications, which have verdicts of their own.
  - Healthy: {all: [{condition: ResourcesUpToDate, is: True}, {not: {condition: [ErrorOccurred, RolloutProgressing, "Invalid*"], is: True}}]}
  - Progressing: {all: [{condition: RolloutProgressing, is: True}, {not: {condition: [ErrorOccurred, "Invalid*"], is: True}}]}
  # Its own health is Unknown until it has a condition.
  - Progressing: {all: [{field: .status.conditions, exists: false}, {field: .status.health.status, is: Unknown}]}
- match: {groups: argoproj.io, kinds: Workflow}
  verdicts:
  # A suspend step with a duration ends unaided.
  - Suspended:
      all:
      - {field: .status.phase, is: Running}
      - {anyItem: .status.nodes, where: {all: [{field: .type, is: Suspend}, {field: .phase, is: Running}]}}
      - {field: '.spec.templates[*].suspend.duration', exists: false}
      - {field: '.status.storedTemplates[*].suspend.duration', exists: false}
    reason: Suspended
    message: a suspend step waits to be resumed
  # A metric that cannot be emitted does not stop it.
  - Progressing: {all: [{field: .status.phase, is: Running}, {condition: MetricsError, is: True}, {not: {field: .spec.suspend, is: true}}]}
- match: {groups: argoproj.io, kinds: [ApplicationSet, AnalysisRun, Experiment, Workflow, EventBus, EventSource, Sensor]}
  verdicts:
  - Suspended: {all: [{field: .spec.suspend, is: true}, {field: .status.finishedAt, exists: false}]}
  - Unknown: {field: .status.phase, is: Inconclusive}
  - Progressing: {field: .status, exists: false}
- match: {groups: argoproj.io, kinds: CronWorkflow}
  verdicts:
  - Suspended: {field: .spec.suspend, is: true}
  - Degraded: {condition: "*Error", is: True}
  - Suspended: {field: .status.phase, is: Stopped}
  - Healthy: otherwise
