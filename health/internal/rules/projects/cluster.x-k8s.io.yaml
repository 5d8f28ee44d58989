# Cluster API
version: 1
health:
- match: {groups: [cluster.x-k8s.io, "*.cluster.x-k8s.io"]}
  verdicts:
  - Suspended: {any: [{field: .spec.paused, is: true}, {field: '.metadata.annotations["cluster.x-k8s.io/paused"]', is: "*"}]}
    reason: Paused
    message: reconciliation is paused
  # Ready and Available leave these out.
  - Degraded: {condition: [TopologyReconciled, NodeHealthy], is: False, withReason: ["*Failed", NodeNotFound, NodeDeleted]}
  - Progressing:
      all:
      - {condition: [TopologyReconciled, NodeHealthy, MachinesUpToDate], is: False}
      - {condition: [Ready, Available], is: True}
      - not: {any: [{condition: [Ready, Available], is: False}, {field: .status.phase, is: Failed}]}
- match: {groups: cluster.x-k8s.io, kinds: Cluster}
  verdicts:
  # The probe fails until there is a control plane to answer it.
  - Progressing:
      all:
      - {condition: ControlPlaneInitialized, is: False}
      - any:
        - {condition: RemoteConnectionProbe, is: False}
        - {field: '.status.v1beta2.conditions[type="RemoteConnectionProbe"].status', is: False}
      - not:
          any:
          - {condition: [InfrastructureReady, "ControlPlane*", WorkersAvailable], is: False, withReason: ["*Fail*", "*Error*", "*Invalid*", "*Unreachable*"]}
          - {field: '.status.conditions[*].severity', is: Error}
          - {field: .status.phase, is: Failed}
- match: {groups: cluster.x-k8s.io, kinds: MachineHealthCheck}
  verdicts:
  - Degraded: {condition: RemediationAllowed, is: False}
  # A Machine with no Node yet is not counted as healthy, and a sick one is being replaced.
  - Progressing: {field: .status.currentHealthy, lessThan: .status.expectedMachines}
    reason: MachinesUnhealthy
  - Healthy: {field: .status, exists: true}
- match: {groups: cluster.x-k8s.io, kinds: [Cluster, Machine, MachineSet, MachineDeployment, MachinePool, MachineHealthCheck]}
  verdicts:
  - Progressing: {field: .status, exists: false}
- match: {groups: [addons.cluster.x-k8s.io, controlplane.cluster.x-k8s.io], kinds: [ClusterResourceSet, "*ControlPlane"]}
  verdicts:
  - Progressing: {field: .status, exists: false}
