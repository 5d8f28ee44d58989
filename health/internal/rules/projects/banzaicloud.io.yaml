# Koperator
version: 1
health:
- match: {groups: kafka.banzaicloud.io, kinds: KafkaCluster}
  verdicts:
  - Progressing: {field: .status.state, isNot: ClusterRunning}
  - Degraded: {field: '.status.brokersState[*].configurationState', is: [ConfigOutOfSync, ConfigError]}
  - Progressing: {field: .status, exists: false}
