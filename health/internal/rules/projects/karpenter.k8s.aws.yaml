# Karpenter on AWS
version: 1
health:
- match: {groups: karpenter.k8s.aws, kinds: EC2NodeClass}
  verdicts:
  - Degraded: {condition: Ready, is: False}
  # The states in its status are those of the cloud's resources, such as a reservation that is expiring.
  - Healthy: {condition: Ready, is: True}
  - Progressing: {field: .status, exists: false}
