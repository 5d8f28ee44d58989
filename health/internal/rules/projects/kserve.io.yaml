# KServe
version: 1
health:
- match: {groups: serving.kserve.io, kinds: InferenceService}
  verdicts:
  - Suspended: {condition: Stopped, is: True}
  - Degraded: {field: .status.modelStatus.transitionStatus, is: [BlockedByFailedLoad, InvalidSpec]}
  - Progressing: {condition: Ready, exists: false}
