# Flux
version: 1
health:
- match: {groups: source.toolkit.fluxcd.io, kinds: HelmRepository}
  verdicts:
  # An OCI repository is only an address: no controller acts on it.
  - Healthy: {all: [{field: .spec.type, is: oci}, {field: .status.conditions, exists: false}]}
- match:
    groups: ["*.toolkit.fluxcd.io", source.extensions.fluxcd.io]
    kinds: [ArtifactGenerator, Kustomization, HelmRelease, HelmChart, Bucket, "*Repository", ImagePolicy, ImageUpdateAutomation, Receiver]
  verdicts:
  - Suspended: {field: .spec.suspend, is: true}
  - Degraded: {condition: Stalled, is: True}
  - Progressing: {condition: Ready, is: False, withReason: [Progressing, NoSourceArtifact, HealthCheckCanceled]}
  # Only the message tells a source that is being fetched from one that has failed.
  - Progressing:
      all:
      - {condition: Ready, is: False, withReason: [SourceNotReady, ArtifactFailed]}
      - field: '.status.conditions[type="Ready"].message'
        is:
        - "*has not been reconciled"
        - "*does not have an artifact"
        - "*: no artifact available for *"
        - "Source *artifact not found? retrying in *s"
        - "Source *artifact digest changed, retrying in *s"
        - "HelmChart * is not ready"
  # Waiting for dependsOn is part of an ordinary rollout.
  - Progressing: {all: [{condition: Ready, is: False, withReason: DependencyNotReady}, {field: .spec.dependsOn, exists: true}]}
  - Degraded: {condition: Ready, is: False}
  - Progressing: {condition: Ready, exists: false}
