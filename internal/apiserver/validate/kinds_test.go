package validate

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/livediff/livediff/internal/apiserver/release"
)

func TestContainers(t *testing.T) {
	cases{
		`ports: [{containerPort: 80}, {containerPort: 80}], env: [{name: a.b}, {name: a.b}]`:    "",
		`ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]`:                   "ports[1].name",
		`ports: [{name: http-metrics-port, containerPort: 80, protocol: tcp}]`:                  ".name .protocol",
		`ports: [{containerPort: 80, hostPort: 1}, {containerPort: 81, hostPort: 1}]`:           "[1].hostPort",
		`env: [{name: a, valueFrom: {}}]`:                                                       ".valueFrom",
		`env: [{name: a, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a']"}}}]`:          "",
		`env: [{name: a, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]`:                 ".fieldPath",
		`env: [{name: a, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]`: ".divisor",
		`envFrom: [{secretRef: {name: a-}}]`:                                                    "",
		`resources: {requests: {cpu: 1001m}, limits: {cpu: 1}}`:                                 ".requests.cpu",
		`resources: {requests: {memory: 1Gi}, limits: {memory: 1074M}}`:                         "",
		`resources: {requests: {a.io/gpu: 1}}`:                                                  `.limits["a.io/gpu"]`,
		`resources: {limits: {gpu: 1, a.io/gpu: 0.5}}`:                                          `["a.io/gpu"] .gpu`,
		`resources: {limits: {hugepages-2Mi: 3Mi, cpu: 1}}`:                                     ".hugepages-2Mi",
		`resources: {claims: [{name: a}]}`:                                                      ".claims[0].name",
		`livenessProbe: {periodSeconds: 1}`:                                                     ".livenessProbe",
		`livenessProbe: {tcpSocket: {port: "80"}, successThreshold: 2}`:                         ".successThreshold .port",
		`readinessProbe: {exec: {command: [a]}, grpc: {port: 1}, successThreshold: 2}`:          ".grpc",
		`readinessProbe: {grpc: {port: 1}, periodSeconds: 2147483648}`:                          ".periodSeconds",
		`lifecycle: {preStop: {sleep: {seconds: 31}}}`:                                          ".seconds",
		`securityContext: {privileged: true, allowPrivilegeEscalation: false}`:                  ".privileged",
		`securityContext: {seccompProfile: {type: Localhost}, runAsUser: -1}`:                   ".runAsUser .localhostProfile",
		`volumeMounts: [{name: a, mountPath: /a, subPath: /b}]`:                                 ".name .subPath",
	}.run(t, deployment)
}

func TestPodSpecs(t *testing.T) {
	cases{
		`volumes: [{name: a}, {name: a}]`:                                                               "[1].name",
		`volumes: [{name: a, emptyDir: {}, hostPath: {path: /a}}]`:                                      ".hostPath",
		`volumes: [{name: a, secret: {secretName: a, defaultMode: 644}}]`:                               ".defaultMode",
		`volumes: [{name: a, configMap: {items: [{key: a, path: ../a}]}}]`:                              ".path .configMap.name",
		`volumes: [{name: a, image: {pullPolicy: gated}}]`:                                              "",
		`initContainers: [{name: app, image: a}]`:                                                       ".initContainers[0].name",
		`initContainers: [{name: a, image: a, startupProbe: {grpc: {port: 1}}}]`:                        ".startupProbe",
		`initContainers: [{name: a, image: a, startupProbe: {grpc: {port: 1}}, restartPolicy: Always}]`: "",
		`restartPolicy: Never, activeDeadlineSeconds: 1`:                                                ".activeDeadlineSeconds .restartPolicy",
		`dnsPolicy: None`: ".dnsConfig",
		`tolerations: [{operator: Exists}, {key: a}]`:                                                 "",
		`tolerations: [{key: a, operator: Exists, value: b}, {value: b}]`:                             "[0].value [1].operator",
		`os: {name: windows}, securityContext: {runAsUser: 1}`:                                        ".runAsUser",
		`hostNetwork: true, securityContext: {sysctls: [{name: net.a}]}`:                              ".name",
		`topologySpreadConstraints: [{topologyKey: a}]`:                                               ".maxSkew .whenUnsatisfiable",
		`affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 101}]}}`: ".topologyKey .weight",
	}.run(t, func(part string) string { return workload("Deployment", "", container("")+", "+part) })
}

func TestWorkloads(t *testing.T) {
	const pod = "template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: app}]}}, "
	cases{
		pod:                                     ".selector",
		pod + `selector: {}`:                    ".selector",
		pod + `selector: {matchLabels: {a: c}}`: ".template.metadata.labels",
		pod + `selector: {matchExpressions: [{key: a, operator: In, values: [b]}, {key: c, operator: DoesNotExist}]}`: "",
		pod + `selector: {matchExpressions: [{key: a, operator: NotIn, values: [b]}]}`:                                ".labels",
		pod + `selector: {matchExpressions: [{key: a, operator: Exists, values: [b]}]}`:                               ".values",
	}.run(t, specOf("apps/v1 ReplicaSet"))
	cases{
		`strategy: {rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}`:   "",
		`strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}`:     ".maxUnavailable",
		`strategy: {rollingUpdate: {maxSurge: "1", maxUnavailable: 101%}}`: ".maxSurge .maxUnavailable",
		`minReadySeconds: 600`: ".progressDeadlineSeconds",
	}.run(t, func(part string) string { return workload("Deployment", part, container("")) })
	cases{
		`updateStrategy: {rollingUpdate: {maxSurge: 1}}`:                  ".maxSurge",
		`updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}`: "",
	}.run(t, func(part string) string { return workload("DaemonSet", part, container("")) })
	cases{
		`volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]`: "",
		`volumeClaimTemplates: [{metadata: {name: b}}]`: ".volumeMounts[0].name .accessModes .requests",
	}.run(t, func(part string) string {
		return workload("StatefulSet", part, container("volumeMounts: [{name: a, mountPath: /a}]"))
	})
}

const jobTemplate = "template: {spec: {restartPolicy: Never, containers: [{name: app, image: app}]}}"

func cronJob(spec string) string {
	return specOf("batch/v1 CronJob")("jobTemplate: {spec: {" + jobTemplate + "}}, " + spec)
}

func TestJobs(t *testing.T) {
	const indexed = "completionMode: Indexed, completions: 5, "
	cases{
		``:                                "",
		`selector: {matchLabels: {a: b}}`: ".selector",
		`selector: {matchExpressions: [{key: a, operator: Exists}]}`: ".selector",
		`manualSelector: true`:    ".selector",
		`backoffLimitPerIndex: 1`: ".backoffLimitPerIndex",
		indexed + `successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 4}]}`:                           "",
		indexed + `successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 5}]}`:                           ".succeededCount",
		indexed + `successPolicy: {rules: [{succeededIndexes: "2,1"}, {succeededIndexes: "5"}]}`:                       "[0].succeededIndexes [1].succeededIndexes",
		`podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {containerName: a, operator: In, values: [2, 1]}}]}`: ".containerName .values[1]",
	}.run(t, func(part string) string { return specOf("batch/v1 Job")(jobTemplate + ", " + part) })
	cases{
		"metadata: {name: " + strings.Repeat("a", 64) + "}, spec: {" + jobTemplate + "}": ".name",
		`spec: {template: {spec: {containers: [{name: app, image: app}]}}}`:              ".restartPolicy",
	}.run(t, contentOf("batch/v1 Job"))
}

func TestSchedules(t *testing.T) {
	schedules := cases{}
	for _, valid := range []string{"* * * * *", "*/15 0-6,22 1 JAN-jun ?", "5/10 * * * mon", "@hourly", "@every 90m", " 0  0 * * 6 ", "1,,2 * * * *"} {
		schedules[valid] = ""
	}
	for _, invalid := range []string{"* * * *", "* * * * * *", "60 * * * *", "* * 0 * *", "* * * * 7", "*/0 * * * *", "5-1 * * * *", "* * L * *", "@reboot", "@every day", "CRON_TZ=UTC * * * * *", "TZ=UTC", "TZ=UTC TZ=UTC"} {
		schedules[invalid] = ".schedule"
	}
	schedules.run(t, func(schedule string) string { return cronJob(`schedule: "` + schedule + `"`) })
}

func TestServices(t *testing.T) {
	const port = "ports: [{port: 80}], "
	cases{
		``:                ".ports",
		`clusterIP: None`: "",
		`type: ExternalName, externalName: a.example.`:                                   "",
		`type: ExternalName, externalName: "https://a.example"`:                          ".externalName",
		`ports: [{port: 80}, {port: 81, name: a}]`:                                       "[0].name",
		`ports: [{port: 53, name: a}, {port: 53, name: b}]`:                              "[1].port",
		`ports: [{port: 53, name: a}, {port: 53, name: b, protocol: UDP}]`:               "",
		`ports: [{port: 80, nodePort: 30080}]`:                                           ".nodePort",
		port + `type: NodePort, clusterIP: None`:                                         ".clusterIP",
		port + `externalTrafficPolicy: Local`:                                            ".externalTrafficPolicy",
		port + `externalTrafficPolicy: Local, externalIPs: [192.0.2.1]`:                  "",
		port + `ipFamilies: [IPv4, IPv6]`:                                                ".ipFamilies",
		port + `ipFamilies: [IPv4, IPv6], ipFamilyPolicy: PreferDualStack`:               "",
		port + `ipFamilies: [IPv4, IPv6], clusterIP: None`:                               "",
		port + `externalIPs: [127.0.0.1]`:                                                ".externalIPs[0]",
		port + `type: LoadBalancer, loadBalancerSourceRanges: [" 10.0.0.1/8", 10.0.0.1]`: "[1]",
	}.run(t, specOf("v1 Service"))
}

func TestSecretsAndConfigMaps(t *testing.T) {
	half := strings.Repeat("x", 512<<10)
	cases{
		`type: kubernetes.io/tls, stringData: {tls.crt: ""}`:                          `["tls.key"]`,
		`type: kubernetes.io/basic-auth, stringData: {password: ""}`:                  "",
		`type: kubernetes.io/basic-auth`:                                              ".data",
		`type: kubernetes.io/service-account-token`:                                   `["kubernetes.io/service-account.name"]`,
		`type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}`: "",
		`stringData: {a: ` + half + `, b: ` + half + `}`:                              "",
		`stringData: {a: ` + half + `, b: x` + half + `}`:                             ".data",
	}.run(t, contentOf("v1 Secret"))
	cases{
		`data: {a/b: c}`:                      `["a/b"]`,
		`data: {a: b}, binaryData: {a: YQ==}`: ".data.a",
		`data: {a: ` + half + `, b: ` + half + `}, binaryData: {c: YQ==}`: ".data",
	}.run(t, contentOf("v1 ConfigMap"))
}

func TestOtherKinds(t *testing.T) {
	const (
		volume  = "accessModes: [ReadWriteOnce], capacity: {storage: 1}, "
		target  = "maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, "
		webhook = "name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], "
		policy  = "matchConstraints: {resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]}, "
	)
	for kind, c := range map[string]cases{
		"v1 PersistentVolume": {
			`spec: {` + volume + `}`:                                                           ".spec",
			`spec: {` + volume + `local: {path: /a}}`:                                          ".nodeAffinity",
			`spec: {` + volume + `hostPath: {path: /a}, nfs: {server: a, path: /a}}`:           ".nfs",
			`spec: {` + volume + `hostPath: {path: /a}, flexVolume: {driver: a}}`:              "",
			`spec: {` + volume + `csi: {driver: a, volumeHandle: a}, flexVolume: {driver: a}}`: ".flexVolume",
		},
		"v1 PersistentVolumeClaim": {`spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany], resources: {requests: {storage: 0}}}`: ".accessModes .storage"},
		"v1 LimitRange": {
			`spec: {limits: [{type: Pod, min: {cpu: 2}, max: {cpu: 1}}]}`:                                 ".min.cpu",
			`spec: {limits: [{type: Pod, min: {cpu: 1}, max: {cpu: 2}, maxLimitRequestRatio: {cpu: 3}}]}`: "Ratio.cpu",
		},
		"v1 ResourceQuota": {
			`spec: {hard: {count/jobs.batch: 1, pod: 1}}`:   ".pod",
			`spec: {hard: {cpu: 1}, scopes: [BestEffort]}`:  ".scopes[0]",
			`spec: {scopes: [NotTerminating, Terminating]}`: ".scopes[1]",
		},
		"v1 Endpoints": {`subsets: [{ports: [{port: 80}]}, {addresses: [{ip: a}]}]`: ".subsets[0] .ip"},
		"v1 Node":      {`spec: {taints: [{key: a}]}`: ".effect"},
		"autoscaling/v2 HorizontalPodAutoscaler": {
			`spec: {` + target + `minReplicas: 3}`: ".minReplicas",
			`spec: {` + target + `metrics: [{type: Pods, resource: {name: cpu, target: {type: Utilization, averageUtilization: 1}}}]}`: ".pods .resource",
		},
		"policy/v1 PodDisruptionBudget": {`spec: {minAvailable: 1, maxUnavailable: 0}`: ".maxUnavailable"},
		"networking.k8s.io/v1 Ingress": {
			`spec: {rules: [{host: "*.a.example"}, {host: 192.0.2.1}]}`:                    "[1].host",
			`spec: {rules: [{http: {paths: [{path: a, backend: {service: {name: a}}}]}}]}`: ".port .path .pathType",
		},
		"networking.k8s.io/v1 NetworkPolicy": {
			`spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16, 11.0.0.0/16]}}, {}]}]}`: ".except[1] .to[1]",
			`spec: {ingress: [{ports: [{port: http, endPort: 81}]}]}`:                                         ".endPort",
		},
		"discovery.k8s.io/v1 EndpointSlice": {`addressType: IPv6, endpoints: [{addresses: [10.0.0.1]}]`: ".addresses[0]"},
		"rbac.authorization.k8s.io/v1 Role": {`rules: [{verbs: [get], resources: [pods]}, {verbs: [get], nonResourceURLs: [/]}]`: ".apiGroups .nonResourceURLs"},
		"rbac.authorization.k8s.io/v1 ClusterRoleBinding": {
			`roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: a}, {kind: User, name: "a:b"}]`: ".kind .namespace",
		},
		"scheduling.k8s.io/v1 PriorityClass":               {`value: 1000000001`: ".value", `metadata: {name: system-web}`: ".name"},
		"storage.k8s.io/v1 StorageClass":                   {`provisioner: A.io/b, reclaimPolicy: Recycle`: ".reclaimPolicy"},
		"node.k8s.io/v1 RuntimeClass":                      {`handler: a.b`: ".handler"},
		"coordination.k8s.io/v1 Lease":                     {`spec: {leaseDurationSeconds: 0}`: ".leaseDurationSeconds"},
		"events.k8s.io/v1 Event":                           {`eventTime: "2020-01-01T00:00:00.000000Z", type: Normal, action: a, reason: a, reportingInstance: a`: ".reportingController"},
		"certificates.k8s.io/v1 CertificateSigningRequest": {`spec: {request: YQ==, signerName: a, usages: [client auth]}`: ".request .signerName"},
		"apiregistration.k8s.io/v1 APIService":             {`spec: {group: a.io, version: v1, groupPriorityMinimum: 1}`: ".name .versionPriority"},
		"flowcontrol.apiserver.k8s.io/v1 FlowSchema": {
			`spec: {priorityLevelConfiguration: {name: a}, rules: [{subjects: [{kind: User}], nonResourceRules: [{verbs: ["*", get], nonResourceURLs: [/a/*, /a*]}]}]}`: "URLs[1] .verbs .user",
		},
		"flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration": {`spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 4}}}}`: ".handSize"},
		"resource.k8s.io/v1 ResourceClaim": {
			`spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}], constraints: [{requests: [a, b], matchAttribute: a.io/b}]}}`: ".requests[1]",
		},
		"admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration": {
			`webhooks: [{` + webhook + `clientConfig: {url: "http://a"}, timeoutSeconds: 31}]`:          ".url .timeoutSeconds",
			`webhooks: [{` + webhook + `clientConfig: {service: {namespace: a, name: a, path: /a_b}}}]`: ".path",
		},
		"admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy": {
			`spec: {` + policy + `variables: [{name: in, expression: "true"}], validations: [{expression: " "}]}`: ".expression .name",
		},
	} {
		c.run(t, contentOf(kind))
	}
}

func crd(version string) string {
	return manifest("apiextensions.k8s.io/v1 CustomResourceDefinition",
		"metadata: {name: webs.a.io}, spec: {group: a.io, scope: Cluster, names: {plural: webs, kind: Web}, versions: [{name: v1, served: true, "+version+"}]}")
}

// schemaOf returns a CRD with this schema for its spec.
func schemaOf(spec string) string {
	return crd("storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {" + spec + "}}}}")
}

func TestDefinitions(t *testing.T) {
	const root = "storage: true, schema: {openAPIV3Schema: {type: object, "
	cases{
		``: ".versions .openAPIV3Schema",
		root + `properties: {metadata: {type: object, description: a}}}}`:           ".description",
		root + `anyOf: [{properties: {a: {minimum: 1}}}]}}`:                         ".properties.a",
		root + `anyOf: [{required: [a]}]}}, subresources: {status: {}}`:             ".anyOf",
		root + `}}, selectableFields: [{jsonPath: .spec.a}]`:                        ".jsonPath",
		root + `}}, additionalPrinterColumns: [{name: a, type: text, jsonPath: a}]`: ".jsonPath .type",
	}.run(t, crd)
	const list = "type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [a], "
	cases{
		`description: a`: ".spec.type",
		`type: array`:    ".items",
		`x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}]`:   "",
		`type: string, anyOf: [{type: string}]`:                                        "[0].type",
		`type: string, pattern: "(?=a)", $ref: a`:                                      `["$ref"] .pattern`,
		`type: object, properties: {a: {type: string}}, additionalProperties: true`:    "",
		`type: object, properties: {a: {type: string}}, additionalProperties: false`:   ".additionalProperties",
		`type: object, properties: {a: {type: string}}, default: {b: c}`:               ".default.b",
		list + `items: {type: object, properties: {a: {type: string}}, required: [a]}`: "",
		list + `items: {type: object, properties: {a: {type: string}}}`:                "-keys[0]",
	}.run(t, schemaOf)
}

func FuzzParsers(f *testing.F) {
	for _, seed := range []string{"0,2-4", "a.b-c", "a.-b", `self.a.all(x, x == r'\')`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if count, ok := countIndexes(text, 100); ok && (count < 0 || count > 100) {
			t.Errorf("%q has %d of 100 indexes", text, count)
		}
		if isPlain(text) && len(validation.IsDNS1123Subdomain(text))+len(validation.IsQualifiedName(text)) > 0 {
			t.Errorf("%q is taken for a plain name", text)
		}
	})
}

func TestWhatTheServerDoesNotLookAtIsNotRefused(t *testing.T) {
	initial := func(lifecycle string) string {
		return workload("Deployment", "", container("")+", initContainers: [{name: a, image: a, lifecycle: {"+lifecycle+"}}]")
	}
	const volume = "accessModes: [ReadWriteOnce], csi: {driver: a, volumeHandle: a}, volumeAttributesClassName: ''"
	for text, want := range map[string]string{
		initial("stopSignal: SIGINT"):                                  "",
		initial("stopSignal: SIGINT, preStop: {exec: {command: [a]}}"): ".lifecycle",

		specOf("v1 PersistentVolume")("capacity: {storage: 1Gi}, " + volume):                                                   ".volumeAttributesClassName",
		specOf("storage.k8s.io/v1 VolumeAttachment")("attacher: a, nodeName: a, source: {inlineVolumeSpec: {" + volume + "}}"): "",
	} {
		expect(t, create(t, text, release.Standard), text, want)
	}
}

func TestProfileAnnotationsAgreeWithFields(t *testing.T) {
	const seccomp, appArmor = "seccomp.security.alpha.kubernetes.io/pod: ", "container.apparmor.security.beta.kubernetes.io/app: "
	cases{
		seccomp + "docker/default":  "",
		seccomp + "unconfined":      `/pod"]`,
		appArmor + "localhost/own":  "",
		appArmor + "localhost/some": `/app"]`,
	}.run(t, func(annotation string) string {
		return manifest("v1 Pod", "metadata: {name: a, annotations: {"+annotation+"}}, spec: {"+container("")+
			", securityContext: {seccompProfile: {type: RuntimeDefault}, appArmorProfile: {type: Localhost, localhostProfile: own}}}")
	})
}

func TestRulesOfGatedFields(t *testing.T) {
	pod := func(spec string) string {
		return manifest("v1 Pod", "metadata: {name: a, labels: {a: b}}, spec: {"+container("resources: {requests: {cpu: 1}}")+", "+spec+"}")
	}
	const (
		term        = "topologyKey: a, labelSelector: {matchLabels: {a: b}}, matchLabelKeys: [a]"
		spread      = "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " + term + "}]"
		certificate = "podCertificate: {signerName: a.io/b, keyType: ED25519, keyPath: a}"
	)
	projected := func(sources string) string {
		return pod("volumes: [{name: a, projected: {sources: [" + sources + "]}}]")
	}
	for _, c := range []struct {
		minor      int
		text, want string
	}{
		{34, pod("resources: {requests: {cpu: 1}}, initContainers: [{name: a, image: a, resources: {requests: {cpu: 1}}}]"), ""},
		{34, pod("resources: {requests: {cpu: 1}}, initContainers: [{name: a, image: a, restartPolicy: Always, resources: {requests: {cpu: 1}}}]"), ".spec.resources.requests.cpu"},
		{34, pod("os: {name: windows}, securityContext: {supplementalGroupsPolicy: Strict}"), ".supplementalGroupsPolicy"},
		{32, pod("affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{" + term + "}]}}"), ".matchLabelKeys[0]"},
		{33, workload("Deployment", "", container("")+", "+spread), ".matchLabelKeys[0]"},
		{34, workload("Deployment", "", container("")+", "+spread), ""},
		{37, projected("{" + certificate + "}"), ""},
		{37, projected("{secret: {name: a}, " + certificate + "}"), ".podCertificate"},
		{37, projected("{secret: {name: a, items: [{key: a, path: a}]}}, {" + certificate + "}"), ".keyPath"},
		{34, specOf("resource.k8s.io/v1 ResourceClaim")("devices: {constraints: [{distinctAttribute: a}]}"), ".distinctAttribute"},
	} {
		expect(t, create(t, c.text, c.minor), c.text, c.want)
	}
	for spec, want := range map[string]string{"preferredHolder: ''": "", "preferredHolder: a": ".strategy", "strategy: Newest": ".strategy"} {
		request := create(t, specOf("coordination.k8s.io/v1 Lease")(spec), release.Standard)
		expect(t, request, spec, "")
		var err error
		if request.Release, err = request.Release.WithGates(map[string]bool{"CoordinatedLeaderElection": true}); err != nil {
			t.Fatal(err)
		}
		expect(t, request, spec, want)
	}
}
