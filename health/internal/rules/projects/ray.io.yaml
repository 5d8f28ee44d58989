# KubeRay
version: 1
health:
- match: {groups: ray.io, kinds: RayCluster}
  verdicts:
  - Suspended: {field: .spec.suspend, is: true}
  - Progressing: {all: [{condition: HeadPodReady, is: False, withReason: HeadPodNotFound}, {not: {condition: ReplicaFailure, is: True}}]}
  # RayClusterProvisioned stays true, and the counter is left out at zero.
  - Progressing:
      all:
      - {field: .status.readyWorkerReplicas, lessThan: .status.desiredWorkerReplicas}
      - {condition: HeadPodReady, is: True}
      - not: {condition: "*ReplicaFailure", is: True}
    reason: ReplicasUnavailable
  - Progressing: {field: .status, exists: false}
- match: {groups: ray.io, kinds: RayJob}
  verdicts:
  # The job's own status is still that of the attempt that failed.
  - Progressing: {field: .status.jobDeploymentStatus, is: [Retrying, Suspending]}
- match: {groups: ray.io, kinds: RayService}
  verdicts:
  - Progressing: {field: .status, exists: false}
