# Each entry is the schema of a custom kind's spec, with values for it. A case with
# "old" is an update of an object that was stored before the schema had constraints.
# Whether a case is refused was checked on kube-apiserver 1.34.3.
- reason: types
  schema: {type: object, properties: {s: {type: string}, i: {type: integer}, f: {type: number}, b: {type: boolean}, p: {x-kubernetes-int-or-string: true}}}
  cases:
  - {value: {s: a, i: 1, f: 1, b: true, p: 1}}
  - {value: {f: 1.5, p: 50%, s: null}}
  - {value: {s: 1}, want: ['.spec.s wrong-type: expected a string, found a number: put it in quotes']}
  - {value: {i: 1.5}, want: ['.spec.i wrong-type: expected an integer, found a number']}
  - {value: {b: 'true'}, want: ['.spec.b wrong-type: expected a boolean, found a string: if it is one, write it without quotes']}
  - {value: {p: true}, want: ['.spec.p wrong-type: expected an integer or a string, found a boolean']}
  - {old: {s: a}, value: {s: 1}, want: ['.spec.s wrong-type: expected a string, found a number: put it in quotes']}
- reason: a null item is not pruned
  schema: {type: array, items: {type: string}}
  cases:
  - {value: [a, null], want: ['.spec[1] wrong-type: expected a string, found null']}
- reason: an integer's format sets no range
  schema: {type: integer, format: int32}
  cases:
  - {value: 2147483648}
- reason: enums
  schema: {type: object, properties: {s: {type: string, enum: [a, b], nullable: true}, i: {type: integer, enum: [1, 2]}}}
  cases:
  - {value: {s: a, i: 2}}
  - {value: {s: null}}
  - {value: {s: A}, want: ['.spec.s unsupported: must be one of "a", "b"']}
  - {value: {i: 3}, want: ['.spec.i unsupported: must be one of 1, 2']}
- reason: ranges
  schema:
    type: object
    properties:
      closed: {type: integer, minimum: 1, maximum: 9}
      open: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}
      half: {type: number, minimum: 0.5}
      even: {type: integer, multipleOf: 2}
      tenths: {type: number, multipleOf: 0.1}
  cases:
  - {value: {closed: 9, open: 0.5, even: -4, tenths: 0.3, half: 0}}
  - {value: {closed: 0, open: 0}, want: ['.spec.closed invalid: must be at least 1', '.spec.open invalid: must be more than 0']}
  - {value: {closed: 10, open: 1}, want: ['.spec.closed invalid: must be at most 9', '.spec.open invalid: must be less than 1']}
  - {value: {half: 0.4}, want: ['.spec.half invalid: must be at least 0.5']}
  - {value: {even: 3}, want: ['.spec.even invalid: must be a multiple of 2']}
  - {value: {tenths: 0.35}, want: ['.spec.tenths invalid: must be a multiple of 0.1']}
- reason: lengths count characters, and a pattern is not anchored
  schema: {type: string, minLength: 2, maxLength: 3, pattern: '[a-z]'}
  cases:
  - {value: ééa}
  - {value: a, want: ['.spec invalid: must have at least 2 characters']}
  - {value: abcd, want: ['.spec too-large: must have at most 3 characters']}
  - {value: AB, want: ['.spec invalid: must match [a-z]']}
- reason: formats
  schema:
    type: object
    properties:
      time: {type: string, format: date-time}
      wait: {type: string, format: duration}
      ip: {type: string, format: ipv4}
      data: {type: string, format: byte}
      other: {type: string, format: url}
  cases:
  - {value: {time: '2026-01-02T03:04:05Z', wait: 3 days, ip: 010.0.0.1, data: YQ==, other: '::'}}
  - {value: {time: today}, want: ['.spec.time wrong-type: must be an RFC 3339 time, such as 2006-01-02T15:04:05Z']}
  - {value: {wait: soon}, want: ['.spec.wait wrong-type: must be a duration, such as 90s']}
  - {value: {ip: '::1'}, want: ['.spec.ip wrong-type: must be an IPv4 address']}
  - {value: {data: a}, want: ['.spec.data wrong-type: must be base64']}
- reason: required fields are looked for after defaults and pruning
  schema: {type: object, required: [a, b], properties: {a: {type: string}, b: {type: string, default: x}}}
  cases:
  - {value: {a: ''}}
  - {value: {a: null}, want: ['.spec.a required: is required']}
- reason: counts
  schema: {type: object, minProperties: 1, maxProperties: 1, additionalProperties: {type: array, minItems: 1, maxItems: 2, items: {type: integer}}}
  cases:
  - {value: {a: [1, 1]}}
  - {value: {}, want: ['.spec invalid: must have at least 1 field']}
  - {value: {a: [], b: [1, 2, 3]}, want: ['.spec too-large: must have at most 1 field', '.spec.a invalid: must have at least 1 item', '.spec.b too-large: must have at most 2 items']}
- reason: sets and map lists
  schema:
    type: object
    properties:
      set: {type: array, x-kubernetes-list-type: set, items: {type: string}}
      ports:
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [port, protocol]
        items: {type: object, required: [port], properties: {port: {type: integer}, protocol: {type: string, default: TCP}}}
  cases:
  - {value: {set: [a, b], ports: [{port: 1}, {port: 1, protocol: UDP}]}}
  - {value: {set: [a, b, a]}, want: ['.spec.set[2] duplicate: repeats item 0, and the list is a set']}
  - {value: {ports: [{port: 1}, {port: 1, protocol: TCP}]}, want: ['.spec.ports[port=1,protocol="TCP"] duplicate: has the same port and protocol as item 0']}
  - {old: {set: [a, a]}, value: {set: [a, a, b, b]}}
- reason: alternatives
  schema:
    type: object
    properties: {a: {type: string}, b: {type: string}, c: {type: string}, d: {type: string}}
    oneOf: [{required: [a]}, {required: [b]}]
    not: {required: [c, d]}
    allOf: [{properties: {c: {maxLength: 1}}}]
  cases:
  - {value: {a: x, c: x}}
  - {value: {}, want: ['.spec invalid: must meet exactly one of these: a is required; b is required']}
  - {value: {a: x, b: x}, want: [".spec invalid: meets several alternatives of the CRD's oneOf, and may meet only one: it sets a and b"]}
  - {value: {a: x, c: x, d: x}, want: ['.spec invalid: has a form that the CRD forbids: it sets c and d']}
  - {value: {a: x, c: xx}, want: ['.spec.c too-large: must have at most 1 character']}
- reason: anyOf
  schema: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
  cases:
  - {value: '::1'}
  - {value: host, want: ['.spec invalid: must meet at least one of these: must be an IPv4 address; must be an IPv6 address']}
- reason: an embedded object has an envelope, and needs no name
  schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  cases:
  - {value: {apiVersion: v1, kind: Pod, any: 1}}
  - {value: {apiVersion: v1, kind: Pod, metadata: {name: 'Any:Name'}}}
  - {value: {kind: a_b}, want: ['.spec.apiVersion required: is required in an embedded object', ".spec.kind invalid: must be at most 63 letters, digits and '-', starting with a letter"]}
  - {value: {apiVersion: a/b/c, kind: Pod}, want: [".spec.apiVersion invalid: must be a version, or a group, '/' and a version"]}
  - {value: {apiVersion: v1, kind: Pod, metadata: {labels: {a: '+'}}}, want: ['.spec.metadata.labels.a invalid']}
- reason: an update may leave a bad value alone
  schema:
    type: object
    properties:
      short: {type: string, maxLength: 1}
      other: {type: integer}
      keyed: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {type: string}, v: {type: integer, minimum: 0}}}}
  cases:
  - {old: {short: long}, value: {short: long, other: 1}}
  - {old: {short: long}, value: {short: longer}, want: ['.spec.short too-large: must have at most 1 character']}
  - {old: {keyed: [{k: a, v: -1}]}, value: {keyed: [{k: b}, {k: a, v: -1}]}}
  - {old: {keyed: [{k: a, v: -1}]}, value: {keyed: [{k: b, v: -1}]}, want: ['.spec.keyed[k="b"].v invalid: must be at least 0']}
- reason: a rule's message, reason and fieldPath
  schema:
    type: object
    properties: {min: {type: integer}, max: {type: integer}, a.b: {type: string}, tag: {type: string}}
    x-kubernetes-validations:
    - {rule: self.min <= self.max, message: min is above max, fieldPath: .min}
    - {rule: '!has(self.a__dot__b)', reason: FieldValueForbidden, fieldPath: "['a.b']"}
    - {rule: "!has(self.tag) || self.tag != 'latest'", messageExpression: "self.tag == 'x' ? '' : 'pin the tag'", message: unused}
  cases:
  - {value: {min: 1, max: 1}}
  - {value: {min: 2, max: 1}, want: ['.spec.min invalid: min is above max']}
  - {value: {min: 1, max: 1, a.b: x}, want: ['.spec["a.b"] forbidden: fails the rule !has(self.a__dot__b)']}
  - {value: {min: 1, max: 1, tag: latest}, want: ['.spec invalid: pin the tag']}
  - {value: {min: 1}, want: ['.spec invalid: max is not set, in the rule: min is above max']}
  - {value: {min: x, max: 1}, want: ['.spec.min wrong-type']}
- reason: transition rules need an old value, unless it is optional
  schema:
    type: object
    properties:
      fixed: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is fixed}]}
      grows: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
      ticks: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}
      starts: {type: integer, x-kubernetes-validations: [{rule: 'oldSelf.hasValue() || self == 0', optionalOldSelf: true}]}
      odd: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 1}]}
      set: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: integer}, x-kubernetes-validations: [{rule: self == oldSelf}]}
  cases:
  - {value: {fixed: a, grows: 1, starts: 0}}
  - {value: {starts: 1}, want: ['.spec.starts invalid: fails the rule oldSelf.hasValue() || self == 0']}
  - {old: {starts: 0}, value: {starts: 1, fixed: a}}
  - {old: {fixed: a}, value: {}}
  - {old: {fixed: a}, value: {fixed: b}, want: ['.spec.fixed immutable: is fixed']}
  - {old: {grows: 2}, value: {grows: 1}, want: ['.spec.grows invalid: fails the rule self >= oldSelf']}
  - {old: {ticks: 1}, value: {ticks: 1, grows: 1}, want: ['.spec.ticks invalid: fails the rule self > oldSelf']}
  - {old: {odd: 2}, value: {odd: 2, grows: 1}}
  - {old: {odd: 2}, value: {odd: 4}, want: ['.spec.odd invalid: fails the rule self % 2 == 1']}
  - {old: {set: [1, 2]}, value: {set: [2, 1]}}
  - {old: {set: [1, 2]}, value: {set: [2, 3]}, want: ['.spec.set immutable: fails the rule self == oldSelf']}
- reason: the items of a map list are paired by key
  schema:
    type: array
    maxItems: 9
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [k]
    items: {type: object, required: [k], properties: {k: {type: string}, v: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}}
  cases:
  - {old: [{k: a, v: 1}], value: [{k: b, v: 2}, {k: a, v: 1}]}
  - {old: [{k: a, v: 1}], value: [{k: b, v: 1}, {k: a, v: 2}], want: ['.spec[k="a"].v immutable: fails the rule self == oldSelf']}
