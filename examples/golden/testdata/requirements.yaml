# What must hold, whatever else the chart comes to render.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      hostNetwork: false
      containers:
      - name: web
        command: null
        resources:
          requests: {memory: 1Gi}
