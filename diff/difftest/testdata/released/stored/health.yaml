version: 1
health:
- match: {groups: ["*.com"], kinds: [kiln]}
  verdicts:
  - Suspended: {field: .spec.cooling, is: true}
  - Degraded: {condition: [Sealed, "Vent*"], is: False, withReason: Leak}
    evenIfStale: true
  - Degraded: {anyItem: .status.shelves, where: {field: .state, is: [Cracked, "Warp*"]}}
    reason: Shelf
  - Degraded: {field: /status/degrees, greaterThan: 1500}
    reason: TooHot
  - Unknown: {not: {field: .status, exists: true}}
  - Progressing:
      any:
      - {field: .status.program, differsFrom: .spec.program}
      - {field: '.status.shelves[name="top"].state', isNot: Loaded}
    reason: Loading
  - Progressing: {field: .status.degrees, lessThan: .spec.degrees}
    reason: Heating
    message: "at {.status.degrees} of {.spec.degrees} degrees"
  - Healthy: {all: [{condition: Sealed, isNot: False}, {condition: Alarm, exists: false}]}
  - Progressing: otherwise
