apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: flux
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "example.com/app:1"}]}
