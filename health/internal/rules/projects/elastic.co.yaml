# Elastic Cloud on Kubernetes (Elasticsearch itself is judged in Go)
version: 1
health:
- match: {groups: "*.k8s.elastic.co", kinds: [Agent, ApmServer, Beat, ElasticMapsServer, EnterpriseSearch, Kibana, Logstash, PackageRegistry]}
  verdicts:
  - Suspended:
      any:
      - {field: '.metadata.annotations["eck.k8s.elastic.co/managed"]', is: false}
      - {field: '.metadata.annotations["eck.k8s.elastic.co/pause-orchestration"]', is: true}
    reason: Paused
  - Degraded:
      any:
      - {field: .status.associationStatus, is: Failed}
      - {field: .status.kibanaAssociationStatus, is: Failed}
      - {field: '.status.elasticsearchAssociationsStatus[*]', is: Failed}
  # It is red while it waits for its Elasticsearch.
  - Progressing:
      any:
      - {field: .status.associationStatus, is: Pending}
      - {field: .status.elasticsearchAssociationStatus, is: Pending}
      - {field: '.status.elasticsearchAssociationsStatus[*]', is: Pending}
    message: waiting to be connected to Elasticsearch
  # Green says only that the Deployment has its minimum of pods.
  - Progressing: {all: [{field: .status.availableNodes, lessThan: .spec.count}, {field: .status.health, is: green}, {field: .status.availableNodes, exists: true}]}
    reason: NodesUnavailable
  - Unknown: {field: .status.health, isNot: [green, yellow, red, ""]}
  - Progressing: {all: [{field: .status.health, exists: false}, {field: .status.availableNodes, exists: false}]}
