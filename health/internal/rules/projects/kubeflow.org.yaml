# Kubeflow
version: 1
health:
- match: {groups: kubeflow.org, kinds: Notebook}
  verdicts:
  - Suspended: {field: '.metadata.annotations["kubeflow-resource-stopped"]', exists: true}
    reason: Stopped
    message: the notebook is stopped
- match: {groups: kubeflow.org, kinds: "*Job"}
  verdicts:
  - Suspended: {all: [{field: .spec.runPolicy.suspend, is: true}, {not: {condition: [Succeeded, Failed], is: True}}]}
- match: {groups: kubeflow.org, kinds: [Notebook, Experiment, Trial]}
  verdicts:
  - Progressing: {field: .status, exists: false}
