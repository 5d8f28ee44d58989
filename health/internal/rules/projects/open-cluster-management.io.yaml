# Open Cluster Management
version: 1
health:
- match: {groups: policy.open-cluster-management.io, kinds: [Policy, CertificatePolicy, ConfigurationPolicy, OperatorPolicy]}
  verdicts:
  # It stamps the generation on a failure too.
  - Progressing: {any: [{field: .metadata.generation, greaterThan: .status.lastEvaluatedGeneration}, {field: .metadata.generation, greaterThan: .status.observedGeneration}]}
    reason: StaleStatus
  - Degraded: {field: .status.compliant, is: NonCompliant}
- match: {groups: policy.open-cluster-management.io, kinds: OperatorPolicy}
  verdicts:
  - Progressing: {condition: Compliant, exists: false}
- match: {groups: policy.open-cluster-management.io, kinds: [Policy, CertificatePolicy, ConfigurationPolicy, OperatorPolicy]}
  verdicts:
  - Healthy: {field: .status.compliant, is: Compliant}
  # A policy that is disabled, or placed on no cluster, is violated nowhere.
  - Healthy: {all: [{any: [{field: .spec.disabled, is: true}, {field: .status.placement, exists: true}]}, {field: .status.status, exists: false}]}
  - Progressing: otherwise
    reason: Pending
    message: waiting for the policy to be evaluated
