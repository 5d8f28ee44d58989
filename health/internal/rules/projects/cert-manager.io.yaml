# cert-manager
version: 1
health:
- match: {groups: cert-manager.io, kinds: Certificate}
  verdicts:
  - Degraded: {condition: Ready, is: False, withReason: Expired}
  - Progressing: {condition: Issuing, is: True}
  # A renewal that failed leaves the old certificate Ready until it expires.
  - Degraded: {condition: Issuing, is: False, withReason: [Failed, Denied, InvalidRequest]}
  # Separate controllers write Ready and Issuing, so Ready is false a little before and after an issuance.
  - Progressing: {condition: Ready, is: False, withReason: [DoesNotExist, RequestChanged, SecretMismatch]}
- match: {groups: cert-manager.io, kinds: [Certificate, Issuer, ClusterIssuer]}
  verdicts:
  - Progressing: {condition: Ready, is: False, withReason: [Pending, InProgress]}
  - Degraded: {condition: Ready, is: False}
  - Progressing: {condition: Ready, exists: false}
- match: {groups: cert-manager.io, kinds: CertificateRequest}
  verdicts:
  - Degraded: {condition: [Denied, InvalidRequest], is: True}
  # The reason is Pending whatever it waits for.
  - Degraded: {all: [{condition: Ready, is: False}, {field: '.status.conditions[type="Ready"].message', is: ["Referenced * not found*", "Required secret * not found*", "Missing issuer type*"]}]}
  - Progressing: {condition: Ready, exists: false}
- match: {groups: acme.cert-manager.io, kinds: [Order, Challenge]}
  verdicts:
  - Degraded: {field: .status.reason, is: "Error *"}
  - Progressing: {field: .status.processing, is: true}
  # An Order's authorizations keep the state that they began in.
  - Healthy: {field: .status.state, is: valid}
  # In ACME, "ready" means ready to be finalized.
  - Progressing: {field: .status.state, is: ready}
  - Progressing: {field: .status.state, exists: false}
- match: {groups: trust.cert-manager.io, kinds: Bundle}
  verdicts:
  - Progressing: {field: .status, exists: false}
