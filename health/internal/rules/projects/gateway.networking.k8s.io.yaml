# Gateway API
version: 1
health:
- match: {groups: gateway.networking.k8s.io, kinds: [Gateway, ListenerSet]}
  verdicts:
  - Progressing: {condition: Accepted, isNot: True, withReason: [Pending, NotReconciled]}
  - Degraded: {condition: [Accepted, ResolvedRefs], is: False}
  - Degraded:
      anyItem: .status.listeners
      where:
        any:
        - all:
          - {condition: [Accepted, ResolvedRefs], is: False}
          - not: {condition: Accepted, is: False, withReason: Pending}
        - {condition: Conflicted, is: True}
        - {condition: Programmed, is: False, withReason: Invalid}
  - Degraded: {condition: Programmed, is: False, withReason: [Invalid, NoResources, AddressNotUsable]}
  - Progressing: {condition: Programmed, isNot: True}
  - Progressing: {anyItem: .status.listeners, where: {condition: Programmed, isNot: True}}
  # Ready was the name of Programmed before v1beta1.
  - Progressing: {condition: [Programmed, Ready], exists: false}
- match: {groups: gateway.networking.k8s.io, kinds: [GatewayClass, "*Route", BackendTLSPolicy]}
  verdicts:
  - Progressing:
      all:
      - {field: .status.parents, exists: true}
      - {field: '.status.parents[*].conditions[type="Accepted"].status', exists: false}
      - not: {field: '.status.parents[*].conditions[*].status', is: False}
    reason: Pending
    message: waiting to be accepted by a parent
  - Progressing: {field: .status, exists: false}
