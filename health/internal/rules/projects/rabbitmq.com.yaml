# RabbitMQ's cluster and topology operators
version: 1
health:
- match: {groups: rabbitmq.com, kinds: RabbitmqCluster}
  verdicts:
  - Suspended: {field: '.metadata.labels["rabbitmq.com/pauseReconciliation"]', is: true}
    reason: Paused
  - Degraded: {condition: ReconcileSuccess, is: False}
  - Progressing: {condition: [AllReplicasReady, ClusterAvailable], isNot: True}
  - Progressing: {condition: AllReplicasReady, exists: false}
- match: {groups: rabbitmq.com}
  verdicts:
  - Degraded: {condition: Ready, is: False}
  - Progressing: {field: .status, exists: false}
