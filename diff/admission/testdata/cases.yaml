# A case sends one object, by default the Pod below, to the Namespace shop, whose labels are "namespace".
# "policy" and "binding" are specs: the policy mutates if it has mutations, and matches every write unless it says otherwise.
# "want" has a part of each finding, and "sets" parts of the mutated object. Apart from the cases marked "offline",
# kube-apiserver 1.34.3 refuses just those with a denial, and mutates as "sets" says.
pod:
  apiVersion: v1
  kind: Pod
  metadata: {name: web, labels: {app: web}}
  spec:
    initContainers: [{name: init, image: "init:1"}]
    containers: [{name: app, image: "app:1"}, {name: proxy, image: proxy}]
cases:
- reason: baseline names the container and the field
  namespace: {pod-security.kubernetes.io/enforce: baseline}
  object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostPID: true, volumes: [{name: v, hostPath: {path: /}}], containers: [{name: a, image: a}, {name: b, image: b, securityContext: {privileged: true}}]}}
  want:
  - 'pod-security .spec.hostPID: Pod Security level "baseline:latest" of Namespace shop forbids host namespaces: hostPID=true; remove'
  - 'pod-security .spec.volumes[0]: '
  - 'pod-security .spec.containers[1].securityContext.privileged: Pod Security level "baseline:latest" of Namespace shop forbids privileged containers: container "b" must not set'
- reason: restricted at an old version asks for less
  namespace: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.18}
  want: ['.spec.initContainers[0].securityContext.allowPrivilegeEscalation', runAsNonRoot=true]
- reason: warn and audit refuse nothing
  namespace: {pod-security.kubernetes.io/warn: restricted, pod-security.kubernetes.io/audit: restricted}
- reason: a workload is not enforced
  namespace: {pod-security.kubernetes.io/enforce: restricted}
  object: {apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}
- reason: an update that keeps the images is not checked
  namespace: {pod-security.kubernetes.io/enforce: baseline}
  old: &hostPod {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostIPC: true, containers: [{name: a, image: "a:1"}]}}
  object: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {a: b}}, spec: {hostIPC: true, containers: [{name: a, image: "a:1"}]}}
- reason: a new image is
  namespace: {pod-security.kubernetes.io/enforce: baseline}
  old: *hostPod
  object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {hostIPC: true, containers: [{name: a, image: "a:2"}]}}
  want: [hostIPC]
- reason: a Namespace's level must exist
  object: {apiVersion: v1, kind: Namespace, metadata: {name: other, labels: {pod-security.kubernetes.io/warn: strict}}}
  want: ['pod-security .metadata.labels["pod-security.kubernetes.io/warn"]: Pod Security needs this label to be privileged']

- reason: a denial names the policy, the binding and the container
  policy:
    variables: [{name: all, expression: "object.spec.containers + object.spec.?initContainers.orValue([])"}]
    validations: [{expression: "variables.all.all(c, c.image.contains(':'))", message: pin the image}]
  want: ['policy .spec.containers[1]: ValidatingAdmissionPolicy p (binding b) denies this for container "proxy": pin the image']
- reason: or the one field that the rule reads
  policy: {validations: [{expression: "has(object.metadata.labels) && object.metadata.labels['app'] == 'db'"}]}
  want: ['policy .metadata.labels.app: ValidatingAdmissionPolicy p (binding b) denies this: it must meet the rule has(']
- reason: a computed message has its keys in order, and one that fails gives way
  policy:
    validations:
    - {expression: "false", messageExpression: "{'c': 1, 'a': 2, 'b': 3}.map(k, k).join() + ' ' + request.name"}
    - {expression: "false", messageExpression: "'a' + object.missing", message: plain}
  want: [abc web, plain]
- reason: no message is computed from a Secret
  policy: {validations: [{expression: "false", messageExpression: "'' + object.data.pin", message: bad pin}, {expression: "int(object.data.pin) > 0"}]}
  object: {apiVersion: v1, kind: Secret, metadata: {name: a}, data: {pin: aHVudGVyMg==}}
  want: ['denies this: bad pin', 'is Fail: a value cannot be converted or used, in the rule']
- reason: a policy sees the request, the Namespace, and what the server sets
  namespace: {tier: gold}
  policy:
    validations:
    - expression: "request.operation == 'CREATE' && request.resource.resource == 'pods' && request.kind.group == '' && request.namespace == 'shop' && !has(request.subResource)"
    - expression: "oldObject == null && namespaceObject.metadata.labels.tier == 'gold' && 'kubernetes.io/metadata.name' in namespaceObject.metadata.labels"
    - expression: "object.spec.restartPolicy == 'Always' && object.spec.containers.all(c, has(c.resources))"
- reason: an error denies
  policy: {validations: [{expression: "object.spec.hostNetwork == false"}]}
  want: ['.spec.hostNetwork: ValidatingAdmissionPolicy p (binding b) fails, and its failurePolicy is Fail: hostNetwork is not set']
- reason: unless failures are ignored
  policy: {failurePolicy: Ignore, validations: [{expression: "object.spec.hostNetwork == false"}, {expression: "false", message: second}]}
  want: [second]
- reason: a variable fails only where it is read
  policy:
    variables: [{name: bad, expression: object.missing}, {name: ok, expression: "1 < 2"}]
    validations: [{expression: variables.ok}, {expression: "variables.bad == 1"}]
  want: [missing is not set]
- reason: a binding that warns denies nothing
  policy: {validations: [{expression: "false"}, {expression: "object.missing == 1"}]}
  binding: {validationActions: [Warn, Audit]}
- reason: but a failed audit annotation does
  policy: {auditAnnotations: [{key: a, valueExpression: "string(object.missing)"}]}
  binding: {validationActions: [Audit]}
  want: [in the audit annotation a]
- reason: a false condition outweighs a failed one
  policy: {matchConditions: [{name: a, expression: "object.missing == 1"}, {name: b, expression: "false"}], validations: [{expression: "false"}]}
- reason: a condition cannot see the Namespace
  policy: {matchConditions: [{name: a, expression: "namespaceObject.metadata.name == 'shop'"}], validations: [{expression: "true"}]}
  want: [in the match condition a]
- reason: a rule past its cost fails
  policy: {validations: [{expression: "lists.range(2000).all(a, lists.range(2000).all(b, true))"}, {expression: "sets.contains(lists.range(2000), lists.range(2000))"}]}
  offline: true
  want: ['is Fail: it is past the cost limit', 'is Fail: it is past the cost limit']
- reason: the cost is the server's, up to the limit
  policy: {validations: [{expression: "object.data.a.split('').all(a, object.data.a.split('').all(b, true))"}]}
  repeat: 557
  want: []
- reason: and just past it
  policy: {validations: [{expression: "object.data.a.split('').all(a, object.data.a.split('').all(b, true))"}]}
  repeat: 558
  want: [past the cost limit]
- reason: a rule that would exhaust memory is unchecked
  policy: {validations: [{expression: "object.data.a.replace('x', object.data.a) != ''"}]}
  repeat: 100000
  offline: true
  want: ['unchecked ValidatingAdmissionPolicy p (binding b) is unchecked: it is past the cost limit that livediff sets']
- reason: a policy that does not compile fails
  policy: {validations: [{expression: "object.spec ==="}, {expression: "unknown == 1"}]}
  offline: true
  want: ['it does not compile: Syntax error', "it does not compile: undeclared reference to 'unknown'"]
- reason: or is ignored
  policy: {failurePolicy: Ignore, validations: [{expression: "object.spec ==="}]}
  offline: true
- reason: and cannot be created
  object:
    apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingAdmissionPolicy
    metadata: {name: new}
    spec:
      matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}
      validations: [{expression: "request.dryRun"}, {expression: object.spec.hostNetwork}]
  want: ['invalid .spec.validations[1].expression: does not compile: its type must be bool, and is dyn']
- reason: a malformed policy is named
  policy: {validations: 3}
  offline: true
  want: ['unchecked ValidatingAdmissionPolicy p is unchecked: its spec is malformed']
- reason: the user is unknown, where it matters
  policy:
    validations:
    - expression: "request.userInfo.username != 'a'"
    - expression: "authorizer.requestResource.check('get').allowed()"
    - expression: "has(request.userInfo.groups) && authorizer.group('').resource('pods').check('get').allowed()"
    - expression: "request.userInfo.username == 'a' || object.kind == 'Pod'"
  want: [needs the user's identity, needs the user's identity, needs the user's identity]
- reason: a condition on the user makes a denial unchecked
  policy: {matchConditions: [{name: a, expression: "!('system:masters' in request.userInfo.groups)"}], validations: [{expression: "true"}, {expression: "false"}]}
  want: ["If it applies, it denies this"]
- reason: an encrypted value is unknown
  policy: {validations: [{expression: "size(object.data.a) < 5"}, {expression: "size(object.data) == 1"}, {expression: "{'a': 'b'} == object.data"}]}
  object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "ENC[AES256_GCM,data:x]"}}
  offline: true
  want: [a value that is encrypted, a value that is encrypted]

- reason: a rule for another operation, a subresource, a name or a scope does not match
  policy:
    validations: &never [{expression: "false", message: never}]
    matchConstraints:
      resourceRules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods/status]}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], resourceNames: [other]}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], scope: Cluster}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v2], resources: [pods]}
- reason: every subresource includes none
  policy: {validations: *never, matchConstraints: {resourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["pods/*"]}]}}
  want: [never]
- reason: a binding can exclude
  policy: {validations: *never}
  binding: {matchResources: {excludeResourceRules: [{operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: [pods]}]}}
- reason: a binding can select namespaces
  policy: {validations: *never}
  binding: {matchResources: &gold {namespaceSelector: {matchLabels: {tier: gold}}}}
- reason: a Namespace that is not at hand leaves a doubt
  policy: {validations: *never}
  binding: {matchResources: *gold}
  partial: true
  offline: true
  want: [Namespace shop is not at hand]
- reason: but its name is known
  policy: {validations: *never}
  binding: {matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}}
  partial: true
  want: ['policy : ']
- reason: the old object's labels select too
  policy: {validations: [{expression: "object.data == oldObject.data"}]}
  binding: {matchResources: {objectSelector: {matchLabels: {a: b}}}}
  old: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: b}}, data: {a: b}}
  object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: c}}
  want: [must meet the rule]
- reason: a deletion has no object
  policy: {validations: [{expression: "object != null || oldObject.metadata.name != 'a'"}]}
  old: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
  delete: true
  want: [must meet the rule]
- reason: a rule for another version needs a conversion
  policy: {validations: [{expression: "true"}], matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [autoscaling], apiVersions: [v2], resources: ["*"]}]}}
  object: {apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}, spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}}
  want: [would first convert the object to v2]

- reason: parameters are found by name in the object's namespace
  policy: &limited {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: "size(object.spec.containers) <= int(params.data.max)", messageExpression: "'at most ' + params.data.max"}]}
  binding: {paramRef: {name: one, parameterNotFoundAction: Deny}}
  others: &limits
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: one, labels: {limit: "yes"}}, data: {max: "1"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: nine, labels: {limit: "yes"}}, data: {max: "9"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: zero}, data: {max: "0"}}
  want: [at most 1]
- reason: each that a selector picks must be met
  policy: *limited
  binding: {paramRef: {selector: {matchLabels: {limit: "yes"}}, parameterNotFoundAction: Deny}}
  others: *limits
  want: [at most 1]
- reason: absent parameters deny, even where the binding only warns
  policy: *limited
  binding: {validationActions: [Warn], paramRef: {name: one, parameterNotFoundAction: Deny}}
  want: ['needs parameters from ConfigMap shop/one, and finds none']
- reason: or allow
  policy: *limited
  binding: {paramRef: {name: one, parameterNotFoundAction: Allow}}
- reason: parameters that are only missing from the dump are unchecked
  policy: *limited
  binding: {paramRef: {name: one, parameterNotFoundAction: Deny}}
  partial: true
  offline: true
  want: [none are at hand]
- reason: with no paramRef, params is null
  policy: {paramKind: {apiVersion: v1, kind: ConfigMap}, validations: [{expression: "params != null"}]}
  want: [must meet the rule]

- reason: an apply configuration merges by key, and the result has defaults
  policy:
    mutations:
    - patchType: ApplyConfiguration
      applyConfiguration:
        expression: >
          Object{metadata: Object.metadata{labels: {'team': request.namespace}},
          spec: Object.spec{initContainers: [Object.spec.initContainers{name: 'mesh', image: 'mesh:1'}],
          containers: object.spec.containers.map(c, Object.spec.containers{name: c.name, workingDir: '/' + c.name})}}
  sets: {.metadata.labels.team: shop, .metadata.labels.app: web, ".spec.containers[1].workingDir": /proxy, ".spec.containers[1].image": proxy,
    ".spec.initContainers[1].name": mesh, ".spec.initContainers[1].imagePullPolicy": IfNotPresent}
- reason: it may not set what is atomic
  policy: {mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{nodeSelector: {'a': 'b'}}}"}}]}
  want: ['it sets .spec.nodeSelector, which is atomic']
- reason: nor name a type wrongly
  policy: {mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.status{hostname: 'a'}}"}}]}
  want: [Object.status does not match its place]
- reason: a JSON patch sees the one before it, and a failed test undoes its own
  policy:
    variables: [{name: count, expression: "size(object.metadata.labels)"}]
    mutations:
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'replace', path: '/metadata/labels/' + jsonpatch.escapeKey('a.io/b'), value: string(variables.count)}]"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/hostname', value: 'n' + string(variables.count)}, JSONPatch{op: 'copy', from: '/spec/hostname', path: '/spec/subdomain'}]"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/spec/subdomain'}, JSONPatch{op: 'test', path: '/spec/hostname', value: 'x'}]"}}
  sets: {'.metadata.labels["a.io/b"]': "1", .spec.subdomain: n2}
- reason: a patch that does not fit fails
  policy: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations/a', value: 'b'}]"}}]}
  want: [does not fit the object]
- reason: a patch that adds an unknown field denies even if failures are ignored
  policy: {failurePolicy: Ignore, mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/colour', value: 'b'}]"}}]}
  want: ['fails: in mutation 1, .spec.colour']
- reason: a policy that asks for it runs twice
  policy:
    reinvocationPolicy: IfNeeded
    mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/labels/app', value: object.metadata.labels.app + 'x'}]"}}]
  sets: {.metadata.labels.app: webxx}
- reason: Pod Security judges the mutated Pod
  namespace: {pod-security.kubernetes.io/enforce: baseline}
  policy: {mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{hostIPC: false}}"}}]}
  object: *hostPod
- reason: a denial is unchecked after a mutation that is
  namespace: {pod-security.kubernetes.io/enforce: baseline}
  policy: {mutations: [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{hostIPC: request.userInfo.username == 'a'}}"}}]}
  object: *hostPod
  want: [needs the user's identity, unless a mutating policy]
- reason: copies cannot grow without bound
  policy: {mutations: [{patchType: JSONPatch, jsonPatch: {expression: "lists.range(60).map(i, JSONPatch{op: 'copy', from: '/spec', path: '/spec/a' + string(i)})"}}]}
  offline: true
  want: [its result is too large]
