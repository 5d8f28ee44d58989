# GKE
version: 1
health:
- match: {groups: networking.gke.io, kinds: ManagedCertificate}
  verdicts:
  - Progressing: {field: .status.certificateStatus, exists: false}
