# Tekton
version: 1
health:
- match: {groups: tekton.dev, kinds: [PipelineRun, TaskRun, CustomRun]}
  verdicts:
  - Degraded: {condition: Succeeded, is: False}
  - Suspended: {field: .spec.status, is: "*Pending"}
    reason: Pending
  - Progressing: {condition: Succeeded, exists: false}
- match: {groups: triggers.tekton.dev, kinds: EventListener}
  verdicts:
  - Progressing: {field: .status.conditions, exists: false}
