apiVersion: v1
kind: Namespace
metadata: {name: pottery, namespace: ignored, creationTimestamp: null}
spec: {}
status: {}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: pottery
  labels: {app: web, scaling: auto}
  annotations: {example.com/build: "1042", example.com/team: clay}
  finalizers: [example.com/z, example.com/a]
spec:
  replicas: 2
  paused: false
  selector:
    matchLabels: {app: web}
    matchExpressions:
    - {key: tier, operator: NotIn, values: [test, dev]}
    - {key: app, operator: Exists}
  template:
    metadata: {labels: {app: web}, annotations: {}, creationTimestamp: null}
    spec:
      serviceAccountName: web
      hostNetwork: false
      nodeSelector: {}
      imagePullSecrets: [{name: second}, {name: first}]
      tolerations:
      - {key: spot, operator: Exists}
      - {key: arm, value: "true", effect: NoSchedule}
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
      - {maxSkew: 1, topologyKey: host, whenUnsatisfiable: DoNotSchedule}
      initContainers:
      - {name: wait, image: example.com/wait}
      - {name: migrate, image: "example.com/migrate:latest", args: [up, --all]}
      containers:
      - name: web
        image: example.com/web:1.2
        command: [serve, -v]
        env:
        - {name: ZONE, value: ""}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        envFrom: [{secretRef: {name: database}}, {configMapRef: {name: settings}}]
        ports:
        - {name: metrics, containerPort: 9090}
        - {name: http, containerPort: 8080}
        - {name: dns, containerPort: 53, protocol: UDP}
        resources:
          requests: {cpu: 0.5, memory: 1024Mi, ephemeral-storage: 1.5Gi}
          limits: {cpu: 2000m, memory: 2e9}
        readinessProbe: {httpGet: {port: http}, initialDelaySeconds: 0}
        livenessProbe: {grpc: {port: 9090}}
        securityContext: {privileged: false, runAsUser: 0, capabilities: {drop: [NET_RAW, ALL]}}
        volumeMounts:
        - {name: tmp, mountPath: /tmp, readOnly: false}
        - {name: settings, mountPath: /etc/web}
      - {name: proxy, image: "example.com/proxy:3", resources: null}
      volumes:
      - {name: tmp}
      - {name: settings, configMap: {name: settings, defaultMode: 0440}}
      - {name: database, secret: {secretName: database}}
      - {name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}
      - {name: host, hostPath: {path: /var/log}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: store, namespace: pottery}
spec:
  serviceName: store
  selector: {matchLabels: {app: store}}
  template:
    metadata: {labels: {app: store}}
    spec: {containers: [{name: store, image: "example.com/store:7"}]}
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], resources: {requests: {storage: 10240Mi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: pottery}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      containers: [{name: agent, image: "example.com/agent:2", ports: [{containerPort: 9100}]}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: sweep, namespace: pottery}
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: sweep, image: "example.com/sweep:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate-1, namespace: pottery}
spec:
  template:
    spec: {restartPolicy: OnFailure, containers: [{name: migrate, image: "example.com/migrate:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: pottery}
spec:
  selector: {app: web}
  ports:
  - {name: metrics, port: 9090}
  - {name: http, port: 80, targetPort: http}
---
apiVersion: v1
kind: Service
metadata: {name: edge, namespace: pottery}
spec: {type: LoadBalancer, sessionAffinity: ClientIP, ports: [{port: 443}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: pottery, labels: {}}
data:
  level: info
  empty: ""
  "on": "yes"
  mode: "0644"
  version: "1.10"
  date: "2025-01-01"
  clock: "12:30"
  equals: "="
  tilde: "~"
  greeting: "héllo 🙂\t<b> & \u001b[1m"
  padded: "  both ends  "
  long: one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  script: |
    set -e
    ---
      indented
  unended: "a\nb"
binaryData: {logo: /9j/4A==}
---
apiVersion: v1
kind: Secret
metadata: {name: database, namespace: pottery, labels: {app: web}, annotations: {example.com/hint: made-up}}
data: {user: d2Vi}
stringData: {password: made-up-password}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: photos, namespace: pottery}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 0.5Gi}}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: pottery}
spec: {limits: [{type: Container, max: {cpu: 4, memory: 4096Mi}}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: pottery}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 9
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
  metrics:
  - {type: Resource, resource: {name: memory, target: {type: AverageValue, averageValue: 0.5Gi}}}
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web, namespace: pottery}
spec:
  podSelector: {}
  egress: [{ports: [{port: 53, protocol: UDP}, {port: 443}]}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: pottery}
spec:
  defaultBackend: {service: {name: web, port: {number: 80}}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: pottery}
rules:
- {apiGroups: [batch, apps], resources: [jobs, deployments], verbs: [watch, get]}
- {apiGroups: [""], resources: [pods], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: pottery}
roleRef: {kind: Role, name: reader}
subjects: [{kind: User, name: zoe}, {kind: ServiceAccount, name: web, namespace: pottery}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: potters}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {pottery: "true"}}]}
rules: []
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: kilns}
webhooks:
- name: kilns.example.com
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {caBundle: Cg==, service: {name: web, namespace: pottery}}
  rules: [{apiGroups: [example.org], apiVersions: [v1], operations: [UPDATE, CREATE], resources: [moulds]}]
---
apiVersion: example.com/v1
kind: Kiln
metadata: {name: big, namespace: pottery}
spec:
  degrees: 1200
  note: null
  owner: null
  token: made-up-token
  timeout: 90m
  size: 2048Mi
  power: 1000m
  zones: [west, east]
  glazes: [tin, ash]
  shelves: [{name: top, weight: 100}, {name: bottom, height: 30}]
  template:
    spec: {containers: [{name: fire, image: "example.com/fire:1", resources: {limits: {cpu: 0.25}}}]}
---
# No CRD describes this kind.
apiVersion: example.org/v1
kind: Mould
metadata: {name: vase, namespace: pottery, labels: {}}
spec:
  serial: 9007199254740993
  ratio: 0.25
  whole: 3.0
  cleared: null
  empty: {map: {}, list: [], text: ""}
  steps: [pour, dry, fire]
  resources: {requests: {memory: 1024Mi}}
