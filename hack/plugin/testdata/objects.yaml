# What the stories find in the cluster.
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "limits", "namespace": "kube-public"}, "data": {"most": "3"}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: pods, namespace: guarded}, spec: {hard: {pods: 20, persistentvolumeclaims: 0}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: db, namespace: guarded}, stringData: {password: hunter2-hunter2}}
---
{apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: {name: sealed, namespace: guarded}, spec: {}}
---
{apiVersion: v1, kind: Service, metadata: {name: holder, namespace: default}, spec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: default}
spec: {prune: true}
status:
  inventory:
    entries: [{id: flux_web_apps_Deployment, v: v1}, {id: flux_retired__ConfigMap, v: v1}]
