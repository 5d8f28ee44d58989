# A golden file. To update it, run the test with LIVEDIFF_UPDATE=1.
---
apiVersion: v1
binaryData:
  logo: /9j/4A==
data:
  clock: "12:30"
  date: "2025-01-01"
  empty: ""
  equals: =
  greeting: "héllo \U0001F642\t<b> & \e[1m"
  level: info
  long: one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen
  mode: "0644"
  "on": "yes"
  padded: '  both ends  '
  script: |
    set -e
    ---
      indented
  tilde: "~"
  unended: |-
    a
    b
  version: "1.10"
kind: ConfigMap
metadata:
  name: settings
  namespace: pottery
---
apiVersion: v1
kind: LimitRange
metadata:
  name: limits
  namespace: pottery
spec:
  limits:
  - default:
      cpu: "4"
      memory: 4Gi
    defaultRequest:
      cpu: "4"
      memory: 4Gi
    max:
      cpu: "4"
      memory: 4Gi
    type: Container
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    kubernetes.io/metadata.name: pottery
  name: pottery
spec: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: photos
  namespace: pottery
spec:
  accessModes:
  - ReadWriteOnce
  resources:
    requests:
      storage: 512Mi
  storageClassName: ""
  volumeMode: Filesystem
---
apiVersion: v1
data:
  password: '***'
  user: '***'
kind: Secret
metadata:
  annotations:
    example.com/hint: made-up
  labels:
    app: web
  name: database
  namespace: pottery
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  name: edge
  namespace: pottery
spec:
  allocateLoadBalancerNodePorts: true
  externalTrafficPolicy: Cluster
  internalTrafficPolicy: Cluster
  ports:
  - port: 443
    protocol: TCP
    targetPort: 443
  sessionAffinity: ClientIP
  sessionAffinityConfig:
    clientIP:
      timeoutSeconds: 10800
  type: LoadBalancer
---
apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: pottery
spec:
  internalTrafficPolicy: Cluster
  ports:
  - name: http
    port: 80
    protocol: TCP
    targetPort: http
  - name: metrics
    port: 9090
    protocol: TCP
    targetPort: 9090
  selector:
    app: web
  sessionAffinity: None
  type: ClusterIP
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kilns
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle: Cg==
    service:
      name: web
      namespace: pottery
      port: 443
  failurePolicy: Fail
  matchPolicy: Equivalent
  name: kilns.example.com
  namespaceSelector: {}
  objectSelector: {}
  rules:
  - apiGroups:
    - example.org
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    resources:
    - moulds
    scope: '*'
  sideEffects: None
  timeoutSeconds: 10
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  namespace: pottery
spec:
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: agent
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
      - image: example.com/agent:2
        imagePullPolicy: IfNotPresent
        name: agent
        ports:
        - containerPort: 9100
          protocol: TCP
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      hostNetwork: true
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate:
      maxSurge: 0
      maxUnavailable: 1
    type: RollingUpdate
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    example.com/team: clay
  finalizers:
  - example.com/a
  - example.com/z
  labels:
    app: web
    scaling: auto
  name: web
  namespace: pottery
spec:
  progressDeadlineSeconds: 600
  revisionHistoryLimit: 10
  selector:
    matchExpressions:
    - key: app
      operator: Exists
    - key: tier
      operator: NotIn
      values:
      - dev
      - test
    matchLabels:
      app: web
  strategy:
    rollingUpdate:
      maxSurge: 25%
      maxUnavailable: 25%
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - command:
        - serve
        - -v
        env:
        - name: ZONE
        - name: POD
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: CPU
          valueFrom:
            resourceFieldRef:
              divisor: "0"
              resource: limits.cpu
        envFrom:
        - secretRef:
            name: database
        - configMapRef:
            name: settings
        image: example.com/web:1.2
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 3
          grpc:
            port: 9090
            service: ""
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        name: web
        ports:
        - containerPort: 53
          protocol: UDP
        - containerPort: 8080
          name: http
          protocol: TCP
        - containerPort: 9090
          name: metrics
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /
            port: http
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 1
        resources:
          limits:
            cpu: "2"
            memory: 2G
          requests:
            cpu: 500m
            ephemeral-storage: 1536Mi
            memory: 1Gi
        securityContext:
          capabilities:
            drop:
            - ALL
            - NET_RAW
          privileged: false
          runAsUser: 0
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /tmp
          name: tmp
        - mountPath: /etc/web
          name: settings
      dnsPolicy: ClusterFirst
      imagePullSecrets:
      - name: second
      - name: first
      initContainers:
      - imagePullPolicy: Always
        name: wait
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      - args:
        - up
        - --all
        image: example.com/migrate:latest
        imagePullPolicy: Always
        name: migrate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: web
      serviceAccountName: web
      terminationGracePeriodSeconds: 30
      tolerations:
      - effect: NoSchedule
        key: arm
        value: "true"
      - key: spot
        operator: Exists
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: zone
        whenUnsatisfiable: ScheduleAnyway
      - maxSkew: 1
        topologyKey: host
        whenUnsatisfiable: DoNotSchedule
      volumes:
      - name: database
        secret:
          defaultMode: 420
          secretName: database
      - hostPath:
          path: /var/log
          type: ""
        name: host
      - configMap:
          defaultMode: 288
          name: settings
        name: settings
      - emptyDir: {}
        name: tmp
      - name: token
        projected:
          defaultMode: 420
          sources:
          - serviceAccountToken:
              expirationSeconds: 3600
              path: token
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: store
  namespace: pottery
spec:
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  podManagementPolicy: OrderedReady
  replicas: 1
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app: store
  serviceName: store
  template:
    metadata:
      labels:
        app: store
    spec:
      containers:
      - image: example.com/store:7
        imagePullPolicy: IfNotPresent
        name: store
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  updateStrategy:
    rollingUpdate:
      partition: 0
    type: RollingUpdate
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      accessModes:
      - ReadOnlyMany
      - ReadWriteOnce
      resources:
        requests:
          storage: 10Gi
      volumeMode: Filesystem
    status:
      phase: Pending
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
  namespace: pottery
spec:
  behavior:
    scaleDown:
      policies:
      - periodSeconds: 15
        type: Percent
        value: 100
      selectPolicy: Max
      stabilizationWindowSeconds: 60
    scaleUp:
      policies:
      - periodSeconds: 15
        type: Percent
        value: 100
      - periodSeconds: 15
        type: Pods
        value: 4
      selectPolicy: Max
      stabilizationWindowSeconds: 0
  maxReplicas: 9
  metrics:
  - resource:
      name: cpu
      target:
        averageUtilization: 70
        type: Utilization
    type: Resource
  - resource:
      name: memory
      target:
        averageValue: 512Mi
        type: AverageValue
    type: Resource
  minReplicas: 1
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: sweep
  namespace: pottery
spec:
  concurrencyPolicy: Allow
  failedJobsHistoryLimit: 1
  jobTemplate:
    metadata: {}
    spec:
      template:
        metadata: {}
        spec:
          containers:
          - image: example.com/sweep:1
            imagePullPolicy: IfNotPresent
            name: sweep
            resources: {}
            terminationMessagePath: /dev/termination-log
            terminationMessagePolicy: File
          dnsPolicy: ClusterFirst
          restartPolicy: Never
          schedulerName: default-scheduler
          securityContext: {}
          terminationGracePeriodSeconds: 30
  schedule: 0 3 * * *
  successfulJobsHistoryLimit: 3
  suspend: false
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-1
  namespace: pottery
spec:
  backoffLimit: 6
  completionMode: NonIndexed
  completions: 1
  manualSelector: false
  parallelism: 1
  podReplacementPolicy: TerminatingOrFailed
  suspend: false
  template:
    metadata: {}
    spec:
      containers:
      - image: example.com/migrate:1
        imagePullPolicy: IfNotPresent
        name: migrate
        resources: {}
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: OnFailure
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
---
apiVersion: example.com/v1
kind: Kiln
metadata:
  name: big
  namespace: pottery
spec:
  degrees: 1200
  fuel: gas
  glazes:
  - ash
  - tin
  note: null
  power: "1"
  shelves:
  - height: 30
    name: bottom
  - height: 10
    name: top
  size: 2Gi
  template:
    metadata: {}
    spec:
      containers:
      - image: example.com/fire:1
        imagePullPolicy: IfNotPresent
        name: fire
        resources:
          limits:
            cpu: 250m
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
      dnsPolicy: ClusterFirst
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      terminationGracePeriodSeconds: 30
  timeout: 1h30m0s
  token: '***'
  zones:
  - east
  - west
---
apiVersion: example.org/v1
kind: Mould
metadata:
  name: vase
  namespace: pottery
spec:
  cleared: null
  empty:
    list: []
    map: {}
    text: ""
  ratio: 0.25
  resources:
    requests:
      memory: 1Gi
  serial: 9007199254740993
  steps:
  - pour
  - dry
  - fire
  whole: 3
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: pottery
spec:
  defaultBackend:
    service:
      name: web
      port:
        number: 80
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: web
  namespace: pottery
spec:
  egress:
  - ports:
    - port: 443
      protocol: TCP
    - port: 53
      protocol: UDP
  podSelector: {}
  policyTypes:
  - Egress
  - Ingress
---
aggregationRule:
  clusterRoleSelectors:
  - matchLabels:
      pottery: "true"
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: potters
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reader
  namespace: pottery
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
- apiGroups:
  - apps
  - batch
  resources:
  - deployments
  - jobs
  verbs:
  - get
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reader
  namespace: pottery
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: zoe
- kind: ServiceAccount
  name: web
  namespace: pottery
