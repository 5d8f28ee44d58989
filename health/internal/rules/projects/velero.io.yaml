# Velero
version: 1
health:
- match: {groups: velero.io, kinds: [Backup, Restore, PodVolumeBackup, PodVolumeRestore, DataUpload, DataDownload]}
  verdicts:
  - Degraded: {field: .status.phase, is: "*PartiallyFailed"}
    message: "{.status.errors} errors; see the logs of this {.kind}"
  - Progressing: {field: .status.phase, is: [Accepted, Prepared, ReadyToStart]}
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: velero.io, kinds: [Schedule, BackupStorageLocation, BackupRepository]}
  verdicts:
  - Suspended: {field: .spec.paused, is: true}
  - Degraded: {field: .status.validationErrors, exists: true}
    reason: FailedValidation
  - Degraded: {field: .status.phase, is: [Unavailable, NotReady]}
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: velero.io, kinds: [DeleteBackupRequest, DownloadRequest, ServerStatusRequest]}
  verdicts:
  - Progressing: {field: .status.phase, exists: false}
