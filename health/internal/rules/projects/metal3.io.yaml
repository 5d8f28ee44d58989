# Metal3
version: 1
health:
- match: {groups: metal3.io, kinds: BareMetalHost}
  verdicts:
  - Suspended: {field: '.metadata.annotations["baremetalhost.metal3.io/paused"]', is: "*"}
    reason: Paused
    message: reconciliation is paused
  - Suspended: {field: .status.operationalStatus, is: detached}
  - Degraded: {field: .status.operationalStatus, is: error}
  - Degraded: {condition: Healthy, is: False}
  # It has no address or credentials for its management controller.
  - Suspended: {field: .status.provisioning.state, is: unmanaged}
  - Progressing: {field: .status.operationalStatus, is: servicing}
  # A spare host is not Provisioned, and one in use is not AvailableForProvisioning.
  - Healthy: {field: .status.provisioning.state, is: [available, ready, provisioned, externally provisioned]}
  - Progressing: {field: .status.provisioning.state, is: "?*"}
  - Progressing: {field: .status.provisioning.state, exists: false}
