# Upbound's Crossplane providers
version: 1
health:
- match: {groups: "*.upbound.io", kinds: "*ProviderConfig"}
  verdicts:
  - Healthy: {field: .status.conditions, exists: false}
- match: {groups: "*.upbound.io"}
  verdicts:
  - Degraded: {condition: LastAsyncOperation, is: False}
  - Progressing: {all: [{condition: AsyncOperation, is: False, withReason: Ongoing}, {not: {condition: Synced, is: False}}]}
