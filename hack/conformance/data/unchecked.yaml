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
- name: an alpha field, which a default server drops
  ceiling: 5
  match:
  - '^Resource(Claim|ClaimTemplate|Slice) \S+\.(tolerations\[\d+\]|taints\[\d+\]|distinctAttribute)'
  - '^Lease spec\.(strategy|preferredHolder)\b'
- name: a pod's certificate volume, which a default server drops
  ceiling: 5
  with: podCertificate
  match:
  - '^\w+ \S+\.projected\.sources\[\d+\](\.podCertificate\b|: Forbidden: may not specify more than 1 volume type)'
- name: a server-side apply of a ServiceAccount's nameless secret
  ceiling: 10
  match:
  - '^ServiceAccount : .*\.secrets: element \d+: associative list with keys has an element that omits'
- name: a CEL expression in a built-in kind must compile
  ceiling: 10
  match:
  - '^\w+ \S+\.(\w*[eE]xpression|rule): Invalid value: .*(compilation failed|must evaluate to)'
- name: a key or a signature must be sound
  ceiling: 20
  match:
  - '^PodCertificateRequest spec\.(pkixPublicKey|proofOfPossession): Invalid value'
