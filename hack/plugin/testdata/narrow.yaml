apiVersion: v1
kind: ConfigMap
metadata: {name: new}
---
apiVersion: v1
kind: Secret
metadata: {name: new}
---
apiVersion: down.example.com/v1
kind: Reading
metadata: {name: new}
