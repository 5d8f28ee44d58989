# OpenKruise (its workloads are judged in Go)
version: 1
health:
- match: {groups: apps.kruise.io, kinds: AdvancedCronJob}
  verdicts:
  - Suspended: {field: .spec.paused, is: true}
  - Progressing: {field: .status.active, exists: true}
    reason: Running
    message: a job is running
  - Healthy: otherwise
- match: {groups: apps.kruise.io, kinds: [SidecarSet, UnitedDeployment]}
  verdicts:
  - Progressing: {field: .status, exists: false}
- match: {groups: rollouts.kruise.io, kinds: Rollout}
  verdicts:
  - Degraded: {condition: Succeeded, is: False}
  - Suspended: {any: [{field: .spec.disabled, is: true}, {field: .spec.strategy.paused, is: true}]}
  - Suspended:
      any:
      - {field: .status.canaryStatus.currentStepState, is: StepPaused}
      - {field: .status.blueGreenStatus.currentStepState, is: StepPaused}
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: game.kruise.io, kinds: GameServer}
  verdicts:
  - Progressing: {field: .status.currentState, is: [Creating, "*Update", Updating, "*Delete", Deleting]}
  - Degraded: {condition: "*Normal", is: False}
  - Degraded: {field: '.status.podStatus.conditions[*].status', is: False}
  - Progressing: {field: .status, exists: false}
