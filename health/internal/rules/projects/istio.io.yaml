# Istio
version: 1
health:
# Configuration has a status only where istiod's analysis or ambient mode is turned on.
- match: {groups: [networking.istio.io, security.istio.io, telemetry.istio.io, extensions.istio.io]}
  verdicts:
  # Older versions write the level as a number.
  - Degraded: {field: '.status.validationMessages[*].level', is: [Error, 3]}
    reason: AnalysisError
  # Some of a policy's targets were refused.
  - Degraded: {condition: WaypointAccepted, is: True, withReason: PartiallyInvalid}
  # PassedAnalysis is also false for mere warnings.
  - Healthy: {all: [{condition: PassedAnalysis, is: False}, {field: .status.validationMessages, exists: true}, {not: {condition: [Reconciled, Healthy], isNot: True}}]}
