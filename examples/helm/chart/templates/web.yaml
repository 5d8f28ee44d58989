apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: example.com/shop:{{ .Values.tag }}
---
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  selector: {app: web}
  ports:
    - port: 80
{{- if .Values.debug }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: debug
data:
  level: verbose
{{- end }}
