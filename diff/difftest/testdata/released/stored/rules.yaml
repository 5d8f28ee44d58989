%YAML 1.1
---
version: 1
namespace: pottery
recommended: yes
strict: off
include:
- groups: ["", apps, batch, autoscaling, "*.k8s.io", "example.*"]
exclude:
- {kinds: [Job], namespaces: [pot*], names: ["migrate-?"]}
rules:
- &web
  name: autoscaled
  match: {groups: [apps], kinds: [Deployment], labels: {scaling: "*"}}
  ignore: [.spec.replicas]
- <<: *web
  name: stamps and sidecars
  ignore:
  - /metadata/annotations/example.com~1build
  - .spec.template.spec.containers[name="proxy"]
  - .spec.template.spec.containers[*].ports[containerPort=53,protocol=UDP].name
  - .spec.template.spec.initContainers[0].image
  - .metadata.labels["example.com/*"]
  optional: true
- name: kilns
  match: {kinds: [Kiln]}
  ignoreManagers: [kiln-*]
  unordered: [.spec.zones]
  defaults:
    .spec.shelves[*].weight: 100
  types:
    .spec.template: core/v1/PodTemplateSpec
    .spec.timeout: Duration
    .spec.size: Quantity
  mask: [.spec.token]
- {preset: quantity-spelling, match: {kinds: [Mould]}}
health:
- match: {groups: [example.com], kinds: [Kiln]}
  verdicts:
  - Progressing: {field: .status.degrees, lessThan: .spec.degrees}
    reason: Heating
  - Healthy: otherwise
- match: {groups: [networking.k8s.io], kinds: [Ingress]}
  verdicts:
  - Healthy: otherwise
...
