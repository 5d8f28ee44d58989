apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers: [{name: app, image: "example.com/app:{{ .Values.tag }}", envFrom: [{secretRef: {name: shop}}]}]
---
# The password is random unless the render can look the stored one up.
apiVersion: v1
kind: Secret
metadata: {name: shop}
data:
  password: {{ dig "data" "password" (randAlphaNum 20 | b64enc) (lookup "v1" "Secret" .Release.Namespace "shop") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: hook
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
{{- if .Values.debug }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: debug}
{{- end }}
{{- if .Values.widget }}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: shop}
spec: {}
{{- end }}
