# Karpenter
version: 1
health:
- match: {groups: karpenter.sh, kinds: [NodeClaim, NodePool]}
  verdicts:
  # A launch that fails is tried again, so it stays Unknown, with the cloud's reason.
  - Degraded: {all: [{condition: Launched, is: Unknown}, {not: {condition: Launched, is: Unknown, withReason: AwaitingReconciliation}}]}
  - Progressing: {condition: NodeClassReady, is: False, withReason: NodeClassReadinessUnknown}
  # Ready is Unknown until each step has either worked or failed.
  - Degraded: {condition: Ready, is: False}
  # Ready leaves these out.
  - Degraded: {condition: [NodeRegistrationHealthy, ConsistentStateFound], is: False}
  - Progressing: {condition: Ready, exists: false}
