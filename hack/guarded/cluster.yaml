# What every scenario's cluster has. A policy applies to the namespaces that have its label.
apiVersion: v1
kind: Node
metadata: {name: one}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: urgent}
value: 1000
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: heavy}
handler: heavy
overhead: {podFixed: {cpu: 100m}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: tagged-images}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  variables: [{name: images, expression: "object.spec.containers.map(c, c.image)"}]
  validations: [{expression: "variables.images.all(i, !i.endsWith(':latest'))", message: name a version}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: tagged-images}
spec:
  policyName: tagged-images
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {tagged-images: "on"}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  paramKind: {apiVersion: v1, kind: ConfigMap}
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [deployments, statefulsets]}]
  validations: [{expression: "object.spec.replicas <= int(params.data.most)", messageExpression: "'at most ' + params.data.most"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec:
  policyName: few-replicas
  validationActions: [Deny]
  paramRef: {name: replicas, namespace: default, parameterNotFoundAction: Deny}
  matchResources: {namespaceSelector: {matchLabels: {few-replicas: "on"}}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: replicas, namespace: default}
data: {most: "3"}
---
# This one looks only at what controllers and admission add.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: plain-pods}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations:
  - expression: "has(object.metadata.generateName) && object.metadata.ownerReferences[0].kind in ['ReplicaSet', 'StatefulSet', 'DaemonSet', 'Job']"
  - expression: "object.spec.tolerations.all(t, has(t.tolerationSeconds))"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: plain-pods}
spec:
  policyName: plain-pods
  validationActions: [Deny]
  matchResources: {namespaceSelector: {matchLabels: {plain-pods: "on"}}}
---
# With this one, a Pod passes the policy on images whatever its manifest says.
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicy
metadata: {name: pinning}
spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'replace', path: '/spec/containers/0/image', value: 'example.com/app:pinned'}]"}
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingAdmissionPolicyBinding
metadata: {name: pinning}
spec:
  policyName: pinning
  matchResources: {namespaceSelector: {matchLabels: {pinning: "on"}}}
---
# The suite waits until the policies act here.
apiVersion: v1
kind: Namespace
metadata:
  name: probe
  labels: {few-replicas: "on", pinning: "on"}
