# Cilium
version: 1
health:
- match: {groups: cilium.io, kinds: CiliumLoadBalancerIPPool}
  verdicts:
  - Suspended: {field: .spec.disabled, is: true}
  # An edit renews the generation only in the other conditions, which are counters and always Unknown.
  - Degraded: {anyItem: .status.conditions, where: {all: [&conflict {field: .type, is: "*Conflict"}, {field: .status, is: True}]}}
  - Healthy: {anyItem: .status.conditions, where: *conflict}
  - Progressing: {field: .status.conditions, exists: false}
