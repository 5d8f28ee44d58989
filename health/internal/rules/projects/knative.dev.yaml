# Knative
version: 1
health:
- match: {groups: operator.knative.dev, kinds: [KnativeServing, KnativeEventing]}
  verdicts:
  - Progressing: {condition: Ready, exists: false}
- match:
    groups: [serving.knative.dev, eventing.knative.dev, sources.knative.dev, messaging.knative.dev, flows.knative.dev]
    kinds: [Service, Configuration, Revision, Route, DomainMapping, Broker, Trigger, "*Source", SinkBinding, "*Channel", Subscription, Sequence, Parallel]
  verdicts:
  # It stamps the generation on a failure too.
  - Progressing: {field: .metadata.generation, greaterThan: .status.observedGeneration}
  # Ready is Unknown while work goes on, so False is always a failure.
  - Degraded: {condition: Ready, is: False}
  - Progressing: {condition: Ready, exists: false}
