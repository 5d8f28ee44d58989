# External Secrets (ExternalSecret and PushSecret are judged in Go)
version: 1
health:
- match: {groups: external-secrets.io, kinds: [ClusterExternalSecret, ClusterPushSecret]}
  verdicts:
  # Older versions append a condition for each outcome and remove none.
  - Degraded: {field: .status.failedNamespaces, exists: true}
    reason: NamespacesFailed
    message: "namespace {.status.failedNamespaces[0].namespace}: {.status.failedNamespaces[0].reason}"
  - Healthy: {condition: Ready, is: True}
  - Degraded: {condition: [NotReady, PartiallyReady], is: True}
- match: {groups: external-secrets.io, kinds: [ClusterExternalSecret, ClusterPushSecret, "*SecretStore"]}
  verdicts:
  - Degraded: {condition: Ready, is: False}
  - Progressing: {condition: Ready, exists: false}
