# Kyverno
version: 1
health:
- match: {groups: kyverno.io, kinds: [Policy, ClusterPolicy]}
  verdicts:
  - Progressing: {all: [{condition: Ready, exists: false}, {field: .status.ready, exists: false}]}
- match: {groups: policies.kyverno.io, kinds: "*Policy"}
  verdicts:
  - Degraded: {field: '.status.conditionStatus.conditions[*].status', is: False}
  - Progressing: {field: .status, exists: false}
