# Prometheus Operator
version: 1
health:
- match: {groups: monitoring.coreos.com, kinds: [Prometheus, PrometheusAgent, Alertmanager, ThanosRuler]}
  verdicts:
  - Suspended: {field: .spec.paused, is: true}
  - Degraded: {condition: Reconciled, is: False}
  - Healthy: {all: [{field: .spec.replicas, is: 0}, {condition: Reconciled, is: True}]}
  # Available is Degraded while some pods are ready, as in every rollout, and False when none is.
  - Progressing: {condition: Available, is: Degraded}
  # The message is that of the first step that a pod has not passed: only a scheduling failure is no ordinary start.
  - Progressing:
      all:
      - {condition: Available, is: False}
      - {field: '.status.conditions[type="Available"].message', is: ["*containers with * status*", "*statefulset*not found*"]}
  # With no pod yet, there is no message.
  - Progressing:
      all:
      - {condition: Available, is: False}
      - any: [{condition: Available, is: False, withReason: StatefulSetNotFound}, {field: .status.replicas, is: 0}]
  - Degraded: {condition: Available, is: False}
  # Versions without conditions have only counters, and spec.replicas defaults to 1.
  - Progressing: {all: [{condition: Available, exists: false}, {field: .status.availableReplicas, lessThan: 1}, {not: {field: .spec.replicas, is: 0}}]}
