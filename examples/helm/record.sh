#!/usr/bin/env bash
# Writes live/ and new.yaml, with Helm 4 and a throw-away cluster: it installs the
# chart, scales it by hand, and renders the next revision.
set -euo pipefail
cd "$(dirname "$0")"

helm install shop chart --namespace prod --create-namespace
kubectl config set-context --current --namespace=prod
kubectl scale deployment web --replicas 5
# No pod runs without a node, so report the rollout as a kubelet would have finished it.
kubectl wait --for=jsonpath='{.status.observedGeneration}'=2 deployment/web --timeout=2m
kubectl patch "$(kubectl get replicasets -o name)" --subresource status --type merge \
	-p '{"status": {"replicas": 5, "fullyLabeledReplicas": 5, "readyReplicas": 5, "availableReplicas": 5}}'
kubectl rollout status deployment/web --timeout=2m

helm template shop chart --set tag=1.5.0,debug=false --is-upgrade --dry-run=server >new.yaml
mkdir -p live
kubectl get deployment,service,configmap -l app.kubernetes.io/managed-by=Helm --show-managed-fields -o yaml >live/objects.yaml
kubectl get secret -l owner=helm,name=shop -o yaml >live/release.yaml
