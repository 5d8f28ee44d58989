# Rook
version: 1
health:
- match: {groups: ceph.rook.io, kinds: CephCluster}
  verdicts:
  # Ceph warns of too few daemons while they are being created or upgraded.
  - Progressing: {all: [{condition: Progressing, is: True}, {field: .status.phase, is: Progressing}, {field: .status.ceph.health, is: HEALTH_WARN}]}
  - Degraded: {field: .status.ceph.health, is: [HEALTH_ERR, HEALTH_WARN]}
    message: "{.status.ceph.health}: {.status.ceph.details[*].message}"
  # Conditions of earlier phases stay true.
  - Healthy: {field: .status.phase, is: [Ready, Connected]}
- match:
    groups: ceph.rook.io
    kinds: [CephCluster, "CephBlockPool*", CephClient, "CephFilesystem*", CephNFS, "CephObject*", CephRBDMirror]
  verdicts:
  - Progressing: {field: .status, exists: false}
