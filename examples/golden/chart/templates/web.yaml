apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: {{ quote .Values.image }}
        envFrom:
        - secretRef: {name: web}
        resources:
          requests: {cpu: 0.5, memory: 1024Mi}
---
apiVersion: v1
kind: Secret
metadata:
  name: web
stringData:
  PASSWORD: {{ or .Values.password (randAlphaNum 16) | quote }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-{{ randAlphaNum 5 | lower }}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - name: migrate
        image: {{ quote .Values.image }}
        args: [migrate]
