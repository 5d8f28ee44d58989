# KEDA
version: 1
health:
- match: {groups: keda.sh, kinds: [ScaledObject, ScaledJob]}
  verdicts:
  - Suspended: {condition: Paused, is: True}
  - Suspended:
      any:
      - {field: '.metadata.annotations["autoscaling.keda.sh/paused"]', is: true}
      - {field: '.metadata.annotations["autoscaling.keda.sh/paused-replicas"]', exists: true}
    reason: Paused
    message: scaling is paused by an annotation
  - Degraded: {condition: Ready, is: False}
  # Ready leaves out whether the autoscaler gets its metrics.
  - Degraded: {condition: HPAActive, is: False}
  - Degraded: {condition: Fallback, is: True}
  - Progressing: {condition: Ready, exists: false}
