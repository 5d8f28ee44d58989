# Sealed Secrets
version: 1
health:
- match: {groups: bitnami.com, kinds: SealedSecret}
  verdicts:
  # It stamps the generation on a failure too.
  - Progressing: {field: .metadata.generation, greaterThan: .status.observedGeneration}
  - Degraded: {condition: Synced, is: False}
  - Progressing: {field: .status, exists: false}
