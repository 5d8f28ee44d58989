# Rancher
version: 1
health:
- match: {groups: [management.cattle.io, provisioning.cattle.io], kinds: Cluster}
  verdicts:
  # Each condition is a step that is Unknown while it runs and True once it is over, even Pending and Waiting.
  - Healthy:
      all:
      - {condition: Ready, is: True}
      - not: {anyItem: .status.conditions, where: {field: .status, is: Unknown}}
      - not: {anyItem: .status.conditions, where: {field: .reason, is: Error}}
      - not: {condition: [Reconciling, Stalled], is: True}
      - not: {condition: [Connected, Provisioned, Updated], is: False}
