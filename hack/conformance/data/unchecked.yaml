# Refusals that livediff does not claim to foresee; docs/refusals.md says why. A
# pattern is matched against "Kind field: message" of each cause that the server
# gives. The ceiling is a percentage, as for the causes in causes.go.
- name: another object must exist, or agree
  ceiling: 10
  match:
  - '^Pod : .* is forbidden: (pod rejected: RuntimeClass "[^"]*" not found|no PriorityClass with name|error looking up service account)'
  - '^Pod : .* is forbidden: the (integer value of priority|string value of PreemptionPolicy) '
  - '^Pod : .* is forbidden: pod rejected: Pod Overhead set without corresponding RuntimeClass'
  - '^PriorityClass : .* is already marked as default'
  - '^ResourceClaim(Template)? \S+\.adminAccess: Forbidden: .* on the containing namespace'
- name: a Service's address or port must be free, and in the cluster's range
  ceiling: 5
  match:
  - '^Service spec\.(clusterIPs?|healthCheckNodePort|ports\[\d+\]\.nodePort): .*(already allocated|not in the valid range)'
  - '^Service spec\.ipFamil\S+: Invalid value: .*(not configured on this cluster|cluster is not configured)'
- name: a CEL expression in a built-in kind must compile
  ceiling: 10
  match:
  - '^\w+ \S+\.(\w*[eE]xpression|rule): Invalid value: .*(compilation failed|must evaluate to)'
- name: a key or a signature must be sound
  ceiling: 20
  match:
  - '^PodCertificateRequest spec\.(pkixPublicKey|proofOfPossession): Invalid value'
- name: an empty map, added to an immutable ConfigMap
  ceiling: 2
  withEmpty: binaryData
  match:
  - '^ConfigMap binaryData: Forbidden: field is immutable'
- name: an alpha or beta version that 1.34 no longer serves
  ceiling: 50
  before: 34
  versions: '^(flowcontrol.apiserver.k8s.io|autoscaling|batch|discovery.k8s.io|events.k8s.io|node.k8s.io|policy)/v\dbeta|^(networking.k8s.io|resource.k8s.io|admissionregistration.k8s.io)/v1alpha[12]$|^(admissionregistration|storage).k8s.io/v1beta1$'
  match: ['']
- name: a rule that only older releases have
  ceiling: 5
  before: 34
  match:
  - '\.resources\.claims\[\d+\]: Not found: .* which is empty'
  - '\.template\.spec\.\S+\.hostPort: Duplicate value'
  - '^PriorityLevelConfiguration spec\.limited\.nominalConcurrencyShares: Invalid value: 0'
