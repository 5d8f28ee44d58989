package validate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

// manifest returns an object in flow YAML. kind is like "apps/v1 Deployment".
func manifest(kind, content string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	if !strings.HasPrefix(content, "metadata:") {
		content = "metadata: {name: web}, " + content
	}
	return fmt.Sprintf("{apiVersion: %s, kind: %s, %s}", apiVersion, kind, content)
}

// create returns the request for a manifest, in canonical form.
func create(t testing.TB, text string, minor int) Request {
	t.Helper()
	encoded, err := yaml.YAMLToJSONStrict([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	object, err := tree.ParseLike(string(encoded), nil)
	if err != nil {
		t.Fatal(err)
	}
	request := Request{Object: tree.GetMap(object), Release: release.Release{Minor: minor}}
	if request.Kind = new(catalog.Set).Kind(tree.GetString(object, "apiVersion"), tree.GetString(object, "kind")); request.Kind != nil {
		var findings []canon.Finding
		if request.Object, findings = new(canon.Canonicalizer).Object(request.Object, nil, request.Kind.Root); len(findings) > 0 {
			t.Fatalf("%s: %v", text, findings)
		}
	}
	return request
}

// expect takes the ends of the refused paths, in order and joined by spaces.
func expect(t *testing.T, request Request, text, want string) {
	t.Helper()
	refusals := Object(request)
	if !slices.EqualFunc(refusals, strings.Fields(want), func(r Refusal, end string) bool { return strings.HasSuffix(r.Path.String(), end) }) {
		t.Errorf("1.%d: %s\n got %v\nwant %s", request.Release.Minor, text, refusals, want)
	}
}

// cases maps a part of a manifest to what expect takes.
type cases map[string]string

func (c cases) run(t *testing.T, whole func(part string) string) {
	t.Helper()
	for part, want := range c {
		expect(t, create(t, whole(part), release.Standard), whole(part), want)
	}
}

func contentOf(kind string) func(string) string {
	return func(content string) string { return manifest(kind, content) }
}

func specOf(kind string) func(string) string {
	return func(spec string) string { return manifest(kind, "spec: {"+spec+"}") }
}

func workload(kind, spec, podSpec string) string {
	return manifest("apps/v1 "+kind, "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {"+podSpec+"}}, "+spec+"}")
}

func container(part string) string { return "containers: [{name: app, image: app, " + part + "}]" }

func deployment(part string) string { return workload("Deployment", "", container(part)) }

func TestMetadata(t *testing.T) {
	const owner = "{apiVersion: v1, kind: Pod, name: a, controller: true, uid: "
	cases{
		`name: a.b, labels: {a.io/b: ""}, annotations: {A.io/b: "any text"}`: "",
		`generateName: web-`:                  "",
		`generateName: Web-`:                  ".generateName",
		`labels: {a: b}`:                      ".name",
		`name: Web`:                           ".name",
		`name: a, labels: {a: "1.0+b"}`:       ".labels.a",
		`name: a, labels: {a/b/c: d}`:         `["a/b/c"]`,
		`name: a, annotations: {"a:b": c}`:    `["a:b"]`,
		`name: a, finalizers: [cleanup]`:      ".finalizers[0]",
		`name: a, finalizers: [a.io/cleanup]`: "",
		`name: a, ownerReferences: [{name: a, kind: Pod, apiVersion: v1}]`:  ".uid",
		`name: a, ownerReferences: [` + owner + `a}, ` + owner + `b}]`:      "[1].controller",
		`name: a, annotations: {a: ` + strings.Repeat("x", 256<<10-1) + `}`: "",
		`name: a, annotations: {a: ` + strings.Repeat("x", 256<<10) + `}`:   ".annotations",
	}.run(t, func(part string) string { return manifest("v1 ConfigMap", "metadata: {"+part+"}") })
}

func TestNamesDependOnTheKind(t *testing.T) {
	for _, c := range []struct{ kind, name, want string }{
		{"rbac.authorization.k8s.io/v1 Role", "system:Web", ""},
		{"rbac.authorization.k8s.io/v1 Role", "a/b", ".name"},
		{"v1 ServiceAccount", "system:web", ".name"},
		{"v1 Namespace", "a.b", ".name"},
		{"aggregated.example.com/v1 Unknown", "system:Web", ""},
	} {
		text := manifest(c.kind, `metadata: {name: "`+c.name+`"}`)
		expect(t, create(t, text, 0), text, c.want)
	}
	custom := create(t, manifest("example.com/v1 Widget", "metadata: {name: Web, namespace: a.b, finalizers: [bare]}"), 0)
	custom.Kind = &catalog.Kind{Namespaced: true}
	expect(t, custom, "a custom kind", ".name .namespace")
}

func TestRulesThatReleasesDisagreeOnNeedARelease(t *testing.T) {
	for _, c := range []struct {
		text, want       string
		refuses, accepts int
	}{
		{manifest("v1 Service", "metadata: {name: 1web}, spec: {ports: [{port: 80}]}"), ".name", 35, 36},
		{workload("StatefulSet", "", container("volumeMounts: [{name: a, mountPath: /a}]")), ".volumeMounts[0].name", 34, 33},
		{workload("StatefulSet", "", container("")+", ephemeralContainers: [{name: a}]"), ".ephemeralContainers", 34, 33},
		{deployment("env: [{name: 1st}]"), ".env[0].name", 31, 32},
		{deployment("securityContext: {appArmorProfile: {type: Unconfined}}"), ".appArmorProfile", 29, 30},
		{workload("Deployment", "", container("")+", tolerations: [{key: a, operator: Gt, value: '1'}]"), ".operator", 37, 38},
		{specOf("autoscaling/v1 HorizontalPodAutoscaler")("maxReplicas: 1, scaleTargetRef: {kind: Deployment, name: a}"), ".apiVersion", 34, 33},
	} {
		expect(t, create(t, c.text, c.refuses), c.text, c.want)
		expect(t, create(t, c.text, c.accepts), c.text, "")
		expect(t, create(t, c.text, 0), c.text, "")
	}
}

func TestAFieldThatTheReleaseDropsIsNotJudged(t *testing.T) {
	text := workload("Deployment", "", container("")+", topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]")
	for minor, want := range map[int]string{0: ".minDomains", 27: ".minDomains", 26: ""} {
		expect(t, create(t, text, minor), text, want)
	}
}

func TestRemovedVersionsKeepTheRulesOfSharedTypes(t *testing.T) {
	text := specOf("extensions/v1beta1 Deployment")("replicas: -1, template: {spec: {containers: [{name: app}]}}")
	expect(t, create(t, text, 15), text, ".image")
}

func TestUpdates(t *testing.T) {
	const mount = "volumeMounts: [{name: a, mountPath: /a}]"
	const storageVersion = "internal.apiserver.k8s.io/v1alpha1 StorageVersion"
	for _, c := range []struct{ reason, old, next, want string }{
		{"the server holds the value", deployment("env: [{name: a=b}]"), deployment("env: [{name: c}, {name: a=b}]"), ""},
		{"another wrong value", deployment("env: [{name: a=b}]"), deployment("env: [{name: a=c}]"), ".name"},
		{"a value that stays loses what it names", workload("Deployment", "", container(mount)+", volumes: [{name: a}]"), deployment(mount), ".name"},
		{"a name is judged once", manifest("v1 Secret", "metadata: {name: A}"), manifest("v1 Secret", "metadata: {name: A}, type: a"), ""},
		{"a schedule may keep a zone", cronJob(`schedule: "TZ=UTC 0 * * * *"`), cronJob(`schedule: "TZ=UTC 5 * * * *"`), ""},
		{"but not gain one", cronJob(`schedule: "0 * * * *"`), cronJob(`schedule: "TZ=UTC 0 * * * *"`), ".schedule"},
		{"a StorageVersion may gain a bare finalizer", manifest(storageVersion, "metadata: {name: a.b}"), manifest(storageVersion, "metadata: {name: a.b, finalizers: [a]}"), ""},
		{
			"no new finalizer during deletion",
			manifest("v1 Secret", "metadata: {name: a, deletionTimestamp: '2020-01-01T00:00:00Z', finalizers: [a.io/a]}"),
			manifest("v1 Secret", "metadata: {name: a, finalizers: [a.io/a, a.io/b]}"), ".finalizers[1]",
		},
	} {
		request := create(t, c.next, release.Standard)
		request.Old = create(t, c.old, release.Standard).Object
		request.OldIsTerminating = tree.Get(request.Old, "metadata", "deletionTimestamp") != nil
		expect(t, request, c.reason, c.want)
	}
}

func TestStoredVersionsMustStay(t *testing.T) {
	request := create(t, schemaOf("type: string"), 0)
	request.Old = tree.With(request.Object, []any{tree.Map{"name": "v1beta1", "storage": true}}, "spec", "versions")
	for stored, want := range map[string]string{"v1": "", "v1beta1": ".spec.versions"} {
		request.OldStatus = tree.Map{"storedVersions": []any{stored}}
		expect(t, request, stored, want)
	}
}

func TestPlaceholderMayNotEnterAnEstablishedDefinition(t *testing.T) {
	request := create(t, schemaOf("type: string"), release.Standard)
	old := request.Object
	request.Object = tree.With(old, tree.Map{"strategy": "Webhook", "webhook": tree.Map{
		"conversionReviewVersions": []any{"v1"}, "clientConfig": tree.Map{"url": "https://a.example", "caBundle": "Cg=="},
	}}, "spec", "conversion")
	expect(t, request, "a create", "")
	request.Old, request.OldStatus = old, tree.Map{"conditions": []any{tree.Map{"type": "Established", "status": "True"}}}
	expect(t, request, "an update", ".caBundle")
}

func TestPlaceholdersAreNotJudged(t *testing.T) {
	cases{
		`type: kubernetes.io/dockerconfigjson, data: {.dockerconfigjson: "***"}`:            "",
		`type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "ENC[a,b]"}`: "",
		`data: {"a:b": "***"}`: `["a:b"]`,
	}.run(t, contentOf("v1 Secret"))
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		deployment("imagePullPolicy: ifnotpresnt"):                                                   `must be "Always", "IfNotPresent" or "Never": did you mean "IfNotPresent"?`,
		deployment("ports: [{containerPort: 70000}]"):                                                "must be from 1 to 65535",
		deployment("env: [{name: a, value: hunter2, valueFrom: {secretKeyRef: {name: a, key: b}}}]"): "must not be set together with value",
		workload("Deployment", "strategy: {type: Recreate, rollingUpdate: {}}", container("")):       "must not be set unless type is RollingUpdate",
		cronJob(`schedule: "@daily", timeZone: Europe/Pairs`):                                        `: did you mean "Europe/Paris"?`,
		manifest("v1 Secret", "type: kubernetes.io/dockercfg, stringData: {.dockercfg: hunter2}"):    "must be a JSON object when type is kubernetes.io/dockercfg",
	} {
		if refusals := Object(create(t, text, 0)); len(refusals) != 1 || !strings.HasSuffix(refusals[0].Message, want) {
			t.Errorf("%s\n got %v\nwant %s", text, refusals, want)
		}
	}
}

func TestHadField(t *testing.T) {
	claim := catalog.Named("core/v1/PodResourceClaim")
	had := func(name string, minor int) bool { return HadField(claim.Def, name, release.Release{Minor: minor}) }
	if !had("source", 30) || had("source", 31) || had("source", 0) || had("sauce", 30) {
		t.Error("a pod's claim had a source until 1.30, and no other removed field")
	}
}

func TestNearest(t *testing.T) {
	for word, want := range map[string]string{"tcp": "TCP", "TPC": "TCP", "SCTPP": "SCTP", "HTTP": "", "": ""} {
		if got := Nearest(word, []string{"TCP", "UDP", "SCTP"}); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}

func BenchmarkDeployment(b *testing.B) {
	request := create(b, workload("Deployment", "replicas: 2", container(`ports: [{name: http, containerPort: 80}],
		env: [{name: A, value: a}, {name: B, valueFrom: {secretKeyRef: {name: b, key: b}}}], resources: {requests: {cpu: 1}, limits: {cpu: 2}},
		readinessProbe: {httpGet: {port: http}}, volumeMounts: [{name: a, mountPath: /a}]`)+", volumes: [{name: a, configMap: {name: a}}]"), release.Standard)
	b.ReportAllocs()
	for b.Loop() {
		Object(request)
	}
}

func TestWhatTheServerDropsIsNotJudged(t *testing.T) {
	const claim = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]"
	cases{
		`{name: data, persistentVolumeClaim: {}}, {name: data}`: "",
		`{name: logs, persistentVolumeClaim: {}}`:               ".claimName",
	}.run(t, func(volumes string) string {
		return workload("StatefulSet", claim, container("")+", volumes: ["+volumes+"]")
	})

	pod := specOf("v1 Pod")(container("volumeMounts: [{name: a, mountPath: /a, subPath: ../a}, {name: a, mountPath: /a}]") + ", volumes: [{name: a, image: {reference: a}}]")
	expect(t, create(t, pod, 34), "mounts go with their image volume", "")
	expect(t, create(t, pod, 35), "image volumes are switched on", ".subPath .mountPath")

	cases{
		`type: string, items: ""`:                  "",
		`type: array, items: string`:               ".items",
		`type: array, items: [{type: string}]`:     ".items",
		`type: object, additionalProperties: "no"`: ".additionalProperties",
	}.run(t, schemaOf)
}

func TestKeysThatANewPodAddsToItsSelector(t *testing.T) {
	const spread = ", topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, "
	cases{
		`matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}`: ".matchLabelKeys[0]",
		`matchLabelKeys: [a, a], labelSelector: {}`:                 ".matchLabelKeys[1]",
		`matchLabelKeys: [c], labelSelector: {matchLabels: {c: d}}`: "",
	}.run(t, func(part string) string {
		return manifest("v1 Pod", "metadata: {name: a, labels: {a: b}}, spec: {"+container("")+spread+part+"}]}")
	})
	template := workload("Deployment", "", container("")+spread+"matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}]")
	expect(t, create(t, template, release.Standard), "a template's selector gains nothing", "")
}

func TestRarerSettings(t *testing.T) {
	cases{
		`'NT AUTHORITY\SYSTEM'`:        "",
		`'Corp.Long-Example.com\user'`: "",
		`'a/b\user'`:                   ".runAsUserName",
	}.run(t, func(user string) string {
		return deployment("securityContext: {windowsOptions: {runAsUserName: " + user + "}}")
	})
	cases{
		`localhost/profiles/a.json`: "",
		`localhost/../a.json`:       `/pod"]`,
	}.run(t, func(profile string) string {
		return manifest("v1 Pod", "metadata: {name: a, annotations: {"+podSeccompAnnotation+": "+profile+"}}, spec: {"+container("")+"}")
	})
	cases{
		`hostUsers: true`:  "",
		`hostUsers: false`: ".volumeDevices",
	}.run(t, func(part string) string {
		return specOf("v1 Pod")(part + ", volumes: [{name: a, persistentVolumeClaim: {claimName: a}}], " + container("volumeDevices: [{name: a, devicePath: /a}]"))
	})
	cases{
		`key: a, value: b`:           "",
		`operator: Exists, value: b`: ".value",
		`key: a, effect: noExecute`:  ".effect",
	}.run(t, func(part string) string {
		return specOf("resource.k8s.io/v1 ResourceClaim")("devices: {requests: [{name: a, exactly: {deviceClassName: a, tolerations: [{" + part + "}]}}]}")
	})
}

// An update shares what it leaves alone with the old object.
func TestAChangeMayBreakAPartThatStays(t *testing.T) {
	const mount, claim = "volumeMounts: [{name: a, mountPath: /a, subPath: ../a}]", "volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]"
	const image, source = ", volumes: [{name: a, image: {reference: a}}]", "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}, dataSource: {apiGroup: a.io, kind: A, name: ''}"
	plain := []any{tree.Map{"name": "a", "emptyDir": tree.Map{}}}
	for _, c := range []struct {
		old, field string
		value      any
		minor      int
		want       string
	}{
		{deployment("env: [{name: a=b}]"), "spec.replicas", int64(-1), 34, ".replicas"},
		{workload("StatefulSet", claim, container("volumeMounts: [{name: a, mountPath: /a}]")), "spec.volumeClaimTemplates", nil, 34, ".name"},
		{workload("DaemonSet", "updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}", container("")), "spec.updateStrategy.type", "RollingUpdate", 34, ".maxSurge"},
		{specOf("v1 Pod")(container(mount) + image), "spec.volumes", plain, 34, ".subPath"},
		{workload("Deployment", "", container(mount)+image), "spec.template.spec.volumes", plain, 34, ".subPath"},
		{manifest("v1 PodTemplate", "template: {spec: {"+container(mount)+image+"}}"), "template.spec.volumes", plain, 34, ".subPath"},
		{specOf("batch/v1 CronJob")("schedule: '@daily', jobTemplate: {spec: {template: {spec: {restartPolicy: Never, " + container(mount) + image + "}}}}"),
			"spec.jobTemplate.spec.template.spec.volumes", plain, 34, ".subPath"},
		{specOf("v1 PersistentVolumeClaim")(source), "spec.dataSourceRef", tree.Map{"apiGroup": "a.io", "kind": "A", "name": "a"}, 34, ".dataSource .dataSource.name"},
		{manifest("autoscaling/v1 HorizontalPodAutoscaler", "metadata: {name: a, annotations: {"+strategy.MetricsAnnotation+": '[{}]'}}, "+
			"spec: {minReplicas: 0, maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}"), "metadata.annotations", nil, 37, ".minReplicas"},
	} {
		request := create(t, c.old, c.minor)
		request.Old, request.Object = request.Object, tree.With(request.Object, c.value, strings.Split(c.field, ".")...)
		expect(t, request, c.field, c.want)
	}

	request := create(t, workload("Deployment", "", container("")+", resources: {requests: {cpu: 1}}"), 34)
	request.Old, request.OldSent, request.Object = request.Object, request.Object, tree.With(request.Object, int64(2), "spec", "replicas")
	request.Sent = tree.With(request.Object, []any{}, "spec", "template", "spec", "resources", "claims")
	expect(t, request, "an empty list that canonical form drops", ".claims")
}
