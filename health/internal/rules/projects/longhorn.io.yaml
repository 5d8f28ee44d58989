# Longhorn
version: 1
health:
- match: {groups: longhorn.io, kinds: Volume}
  verdicts:
  - Degraded: {field: .status.robustness, is: [faulted, degraded]}
  - Degraded: {condition: Scheduled, is: False}
  - Degraded: {condition: Restore, is: False, withReason: RestoreFailure}
  - Progressing: {condition: Restore, is: True}
  # Robustness is unknown while a volume is detached, which is its state at rest.
  - Healthy: {field: .status.state, is: [attached, detached]}
  - Progressing: {field: .status.state, exists: false}
- match: {groups: longhorn.io, kinds: Node}
  verdicts:
  - Degraded: {condition: Ready, is: False}
  - Degraded: {anyItem: .status.diskStatus, where: {condition: Ready, is: False}}
  - Progressing: {condition: Ready, exists: false}
- match: {groups: longhorn.io, kinds: BackupTarget}
  verdicts:
  - None: {field: .spec.backupTargetURL, exists: false}
  - Degraded: {condition: Unavailable, is: True}
