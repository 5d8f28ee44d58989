# KubeVirt and its Containerized Data Importer
version: 1
health:
- match: {groups: kubevirt.io, kinds: VirtualMachine}
  verdicts:
  - Degraded: {condition: Failure, is: True}
  - Degraded: {field: .status.printableStatus, is: ["Err*", "*Error", "*BackOff"]}
  - Suspended: {field: .status.printableStatus, is: [Stopped, Paused]}
  - Unknown: {field: .status.printableStatus, is: Unknown}
  - Progressing: {field: .status.printableStatus, isNot: Running}
  - Progressing: {condition: Ready, exists: false}
- match: {groups: kubevirt.io, kinds: VirtualMachineInstance}
  verdicts:
  - Suspended: {field: .status.phase, is: Succeeded}
    message: the guest has shut down
  - Progressing: {field: .status.phase, exists: false}
- match: {groups: cdi.kubevirt.io, kinds: DataVolume}
  verdicts:
  - Progressing: {field: .status, exists: false}
