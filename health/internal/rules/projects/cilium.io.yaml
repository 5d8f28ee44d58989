# Cilium
version: 1
health:
- match: {groups: cilium.io, kinds: [CiliumNetworkPolicy, CiliumClusterwideNetworkPolicy]}
  verdicts:
  - Degraded: {condition: Valid, is: False}
- match: {groups: cilium.io, kinds: CiliumLoadBalancerIPPool}
  verdicts:
  - Suspended: {field: .spec.disabled, is: true}
  # The other conditions are counters, and always Unknown.
  - Healthy: {condition: "*Conflict", is: False}
  - Progressing: {field: .status.conditions, exists: false}
