# Kyverno
version: 1
health:
- match: {groups: kyverno.io, kinds: [Policy, ClusterPolicy]}
  verdicts:
  # The reason is Failed while the policy waits to be added to the webhooks.
  - Progressing: {all: [{condition: Ready, is: False}, {field: '.status.conditions[type="Ready"].message', is: "Not ready*"}]}
  - Progressing: {all: [{condition: Ready, exists: false}, {field: .status.ready, exists: false}]}
# It has no status until its schedule first comes round.
- match: {groups: policies.kyverno.io, kinds: "*DeletingPolicy"}
  verdicts:
  - None: {field: .status, exists: false}
- match: {groups: policies.kyverno.io, kinds: "*Policy"}
  verdicts:
  - Degraded: {field: '.status.conditionStatus.conditions[*].status', is: False}
  - Progressing: {field: .status, exists: false}
