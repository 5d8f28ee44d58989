# AWS Controllers for Kubernetes
version: 1
health:
- match: {groups: "*.services.k8s.aws"}
  verdicts:
  - Degraded: {condition: [ACK.Terminal, ACK.Recoverable], is: True}
  - Progressing: {condition: ACK.ResourceSynced, isNot: True}
  # The rest of the status is AWS's own, where a part may be pending for good.
  - Healthy: {all: [{condition: ACK.ResourceSynced, is: True}, {not: {condition: Ready, isNot: True}}]}
  - Progressing: {field: .status.conditions, exists: false}
