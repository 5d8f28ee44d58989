# Confluent for Kubernetes
version: 1
health:
- match: {groups: platform.confluent.io, kinds: Connector}
  verdicts:
  - Degraded: {field: .status.failedTasksCount, greaterThan: 0}
    reason: TasksFailed
- match: {groups: platform.confluent.io}
  verdicts:
  - Progressing: {field: .status, exists: false}
