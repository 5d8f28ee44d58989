# Strimzi
version: 1
health:
- match: {groups: kafka.strimzi.io, kinds: KafkaConnector}
  verdicts:
  - Degraded: {field: .status.connectorStatus.connector.state, is: FAILED}
  - Degraded: {field: '.status.connectorStatus.tasks[*].state', is: FAILED}
  - Suspended: {field: .status.connectorStatus.connector.state, is: [PAUSED, STOPPED]}
  - Progressing:
      all:
      - any:
        - {field: .status.connectorStatus.connector.state, is: &unsettled [UNASSIGNED, RESTARTING]}
        - {field: '.status.connectorStatus.tasks[*].state', is: *unsettled}
      - {condition: Ready, is: True}
- match: {groups: kafka.strimzi.io, kinds: KafkaRebalance}
  verdicts:
  - Suspended: {condition: ProposalReady, is: True}
    message: the proposal waits for approval
  - Progressing: {condition: [New, PendingProposal], is: True}
- match: {groups: kafka.strimzi.io, kinds: [Kafka, KafkaBridge, KafkaConnect, KafkaConnector, KafkaMirrorMaker2, KafkaRebalance, KafkaTopic, KafkaUser]}
  verdicts:
  # While it is paused, observedGeneration stands still.
  - Suspended: {condition: [ReconciliationPaused, Unmanaged], is: True}
  # It stamps the generation on a failure too.
  - Progressing: {field: .metadata.generation, greaterThan: .status.observedGeneration}
  # A Warning condition says nothing of the state.
  - Progressing: {not: {field: '.status.conditions[*].type', isNot: Warning}}
    reason: NoStatus
    message: waiting for the Ready condition
- match: {groups: kafka.strimzi.io, kinds: KafkaNodePool}
  verdicts:
  # Its status lists the nodes that it should have. Whether they are up is in its Kafka's.
  - None: {all: [{field: .status.observedGeneration, exists: true}, {not: {field: .metadata.generation, greaterThan: .status.observedGeneration}}]}
- match: {groups: core.strimzi.io, kinds: StrimziPodSet}
  verdicts:
  - Progressing: {field: .status.currentPods, lessThan: .status.pods}
    reason: Updating
