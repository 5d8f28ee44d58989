package diff_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

// reviewOf returns a result's refusals, and then what is unchecked.
func reviewOf(result *diff.Result) (lines []string) {
	for _, r := range result.Refusals() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", r.Path, r.Reason, r.Message))
	}
	for _, w := range result.Unchecked() {
		lines = append(lines, fmt.Sprintf("%s %s: %s", w.Path, w.Code, w.Message))
	}
	return lines
}

// attempt is one apply of desired, among other live objects. want holds the start
// of each line of reviewOf.
type attempt struct {
	reason  string
	options diff.Options
	desired string
	live    []string
	want    []string
}

func try(t *testing.T, attempts []attempt) {
	t.Helper()
	for _, a := range attempts {
		t.Run(a.reason, func(t *testing.T) {
			var view diff.View
			for _, text := range a.live {
				view.Objects = append(view.Objects, parse(text))
			}
			var got []string
			for _, result := range newDiffer(a.options).CompareAll([]*object{parse(a.desired)}, view).Results {
				got = append(got, reviewOf(result)...)
			}
			if !slices.EqualFunc(got, a.want, strings.HasPrefix) {
				t.Errorf("\n got %q\nwant %q", got, a.want)
			}
		})
	}
}

func manifestOf(kind, metadata, rest string) string {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: a, namespace: shop, %s}, %s}", apiVersion, kind, metadata, rest)
}

func configMapWith(metadata, rest string) string { return manifestOf("v1 ConfigMap", metadata, rest) }

func podWith(spec string) string { return manifestOf("v1 Pod", "", "spec: {"+spec+"}") }

var betweenRenders = diff.Options{Mode: diff.Manifests}

// What kubectl and Helm do here was seen on a real server; Flux and Argo CD follow their source.
func TestWhoRefusesAnUnknownField(t *testing.T) {
	typo, refused := configMapWith("", "dta: {a: b}"), []string{".dta unknown-field: unknown field: did you mean data?"}
	try(t, []attempt{
		{reason: "kubectl", desired: typo, want: refused},
		{reason: "Helm 3 does not", options: diff.Options{Deployer: diff.Helm}, desired: typo},
		{reason: "Helm 4", options: diff.Options{Deployer: diff.Helm, Mode: diff.ServerSide}, desired: typo, want: refused},
		{reason: "Argo CD does not, client-side", options: diff.Options{Deployer: diff.ArgoCD}, desired: typo},
		{reason: "Flux drops it with the Go type", options: diff.Options{Deployer: diff.Flux}, desired: typo},
		{reason: "Flux has no Go type for a role", options: diff.Options{Deployer: diff.Flux},
			desired: manifestOf("rbac.authorization.k8s.io/v1 Role", "", "rule: []"), want: []string{".rule unknown-field"}},
		{reason: "a controller's update does not", options: diff.Options{Mode: diff.Update, FieldManager: "operator"}, desired: typo},
		{reason: "a chart's render may be for Helm 3", options: betweenRenders, desired: configMapWith("labels: {helm.sh/chart: a-1}", "dta: {}")},
		{reason: "a field that the server holds is known", desired: typo, live: []string{configMapWith("uid: u", "dta: {a: c}")}},
		{reason: "so is one that a rule ignores", options: withRules("[{ignore: [.dta]}]"), desired: typo},
		{reason: "kubectl drops a null", desired: configMapWith("", "dta: null")},
		{reason: "server-side apply does not", options: diff.Options{Mode: diff.ServerSide}, desired: configMapWith("", "dta: null"), want: refused},
		{reason: "status is decoded too", desired: configMapWith("", "status: {a: b}"), want: []string{".status unknown-field"}},
		{reason: "a later release may have it", options: diff.Options{KubeVersion: "1.99"}, desired: typo, want: []string{".dta unchecked"}},
	})
}

func TestAdviceForASlip(t *testing.T) {
	const app = "name: app, image: a"
	try(t, []attempt{
		{reason: "indented too little", desired: podWith("containers: [{" + app + ", resources: null, limits: {cpu: 1}}]"),
			want: []string{`.spec.containers[name="app"].limits unknown-field: unknown field: it belongs under .spec.containers[0].resources`}},
		{reason: "indented too far", desired: podWith("containers: [{" + app + ", volumes: []}]"),
			want: []string{`.spec.containers[name="app"].volumes unknown-field: unknown field: it belongs under .spec;`}},
		{reason: "a key outside its map", desired: configMapWith("labels: null, team: a", ""),
			want: []string{".metadata.team unknown-field: unknown field: if it is a key of labels, indent it further"}},
		{reason: "nothing near", desired: manifestOf("v1 ConfigMap", "", "spec: {}"),
			want: []string{".spec unknown-field: unknown field: the fields here are apiVersion, binaryData, data,"}},
		{reason: "no quotes", desired: configMapWith("", "data: {a: 1}"), want: []string{".data.a wrong-type: expected a string, found a number: put it in quotes"}},
		{reason: "no dash, which cannot be compared", desired: podWith("containers: {" + app + "}"),
			want: []string{`.spec.containers wrong-type: expected a list, found a map: start each item with "- "`}},
		{reason: "no name", desired: "{apiVersion: v1, kind: Pod}", want: []string{".metadata.name required"}},
		{reason: "a malformed live object is no refusal", desired: configMapWith("", ""), live: []string{configMapWith("uid: u", "data: []")}},
	})
}

func TestRefusalsOfAPIVersions(t *testing.T) {
	budget := manifestOf("policy/v1beta1 PodDisruptionBudget", "", "")
	try(t, []attempt{
		{reason: "the last release that serves it", options: diff.Options{KubeVersion: "v1.24.3-gke.1"}, desired: budget},
		{reason: "removed", options: diff.Options{KubeVersion: "1.25"}, desired: budget,
			want: []string{".apiVersion not-served: policy/v1beta1 PodDisruptionBudget was removed in Kubernetes 1.25: use policy/v1"}},
		{reason: "not there yet", options: diff.Options{KubeVersion: "1.20"}, desired: manifestOf("policy/v1 PodDisruptionBudget", "", ""),
			want: []string{".apiVersion not-served: policy/v1 PodDisruptionBudget is not served before Kubernetes 1.21: use policy/v1beta1"}},
		{reason: "a mistyped kind", desired: manifestOf("apps/v1 Deploymnet", "", ""),
			want: []string{".kind unknown-kind: Kubernetes has no kind Deploymnet in apps/v1: did you mean Deployment?"}},
		{reason: "an unknown version", desired: manifestOf("apps/v2 Deployment", "", ""),
			want: []string{".apiVersion unknown-kind: Kubernetes has no kind Deployment in apps/v2: did you mean apps/v1?"}},
		{reason: "a group that no CRD can have", desired: manifestOf("app/v1 Deployment", "", ""), want: []string{".apiVersion unknown-kind"}},
		{reason: "a server that has the kind knows better", desired: manifestOf("apps/v9 Fleet", "", ""), live: []string{manifestOf("apps/v9 Fleet", "uid: u", "")}},
		{reason: "another group may have a kind of the same name", desired: manifestOf("serving.knative.dev/v1 Service", "", ""),
			want: []string{" unchecked: no CRD for serving.knative.dev/v1 Service is at hand, so only its metadata is checked"}},
		{reason: "a version that the CRD lacks", desired: manifestOf("example.com/v9 Widget", "", ""), want: []string{".apiVersion not-served: the CRD does not serve"}},
	})
	warnings := mustCompare(t, diff.Options{}, parse(budget), put(parse(budget), "u", "metadata", "uid")).Warnings
	expect(t, "without a release, on a server that has it", []diff.WarningCode{diff.WarnRemovedAPI}, []diff.WarningCode{warnings[0].Code})
	for _, bad := range []string{"1.3", "34", "2.0", "latest"} {
		if _, err := diff.New(diff.Options{KubeVersion: bad}); err == nil {
			t.Errorf("the version %q was accepted", bad)
		}
	}
}

func TestRefusalsOfAnUpdate(t *testing.T) {
	large := "data: {a: " + strings.Repeat("x", 300<<10) + "}"
	applied := "uid: u, annotations: {" + lastAppliedKey + ": '{}'}"
	frozen := func(metadata, value string) string {
		return configMapWith(metadata, "immutable: true, data: {a: "+value+"}")
	}
	claim := func(more string) string {
		return manifestOf("v1 PersistentVolumeClaim", "", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}"+more+"}")
	}
	twice := podWith("containers: [{name: app, image: a, env: [{name: A}, {name: A}]}]")
	try(t, []attempt{
		{reason: "last-applied counts client-side", desired: configMapWith("", large), live: []string{configMapWith(applied, "")}, want: []string{".metadata.annotations too-large"}},
		{reason: "not server-side", options: diff.Options{Mode: diff.ServerSide}, desired: configMapWith("", large), live: []string{configMapWith(applied, "")}},
		{reason: "nor where nothing tells the way", desired: configMapWith("", large), want: []string{" unchecked: the manifest is too large for a client-side apply"}},
		{reason: "an immutable field", desired: frozen("", "b"), live: []string{frozen(applied, "a")}, want: []string{".data.a immutable"}},
		{reason: "between renders too", options: betweenRenders, desired: frozen("", "b"), live: []string{frozen("", "a")}, want: []string{".data.a immutable"}},
		{reason: "not between dumps", options: betweenRenders, desired: frozen("uid: v", "b"), live: []string{frozen("uid: u", "a")}},
		{reason: "nor where the deployer recreates", options: diff.Options{Deployer: diff.Flux},
			desired: frozen("annotations: {kustomize.toolkit.fluxcd.io/force: enabled}", "b"), live: []string{frozen("uid: u", "a")}},
		{reason: "a claim gains no source", options: betweenRenders, desired: claim(", dataSourceRef: {apiGroup: a.io, kind: A, name: a}"), live: []string{claim("")}, want: []string{".spec.dataSourceRef immutable"}},
		{reason: "but the server drops one in another namespace", options: betweenRenders, desired: claim(", dataSourceRef: {apiGroup: a.io, kind: A, name: a, namespace: b}"), live: []string{claim("")}},
		{reason: "a value that the old render has", options: betweenRenders, desired: configMapWith("labels: {a: +, b: c}", ""), live: []string{configMapWith("labels: {a: +}", "")}},
		{reason: "a repeated key passes client-side", desired: twice},
		{reason: "and not server-side", options: diff.Options{Mode: diff.ServerSide}, desired: twice, want: []string{`.spec.containers[name="app"].env[name="A"] duplicate`}},
		{reason: "a hook is not compared, but it is created", desired: configMapWith("annotations: {helm.sh/hook: pre-upgrade}, labels: {a: +}", ""), want: []string{".metadata.labels.a invalid"}},
		{reason: "a test is neither", desired: configMapWith("annotations: {helm.sh/hook: test}, labels: {a: +}", "")},
	})
}

func TestServerSideApplyLeavesNullsInACustomResource(t *testing.T) {
	const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gears.example.com}, spec: {group: example.com, names: {kind: Gear},
		versions: [{name: v1, subresources: {scale: {specReplicasPath: .spec.count}}, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
			count: {type: integer}, plain: {type: string}, filled: {type: string, default: a}, nullable: {type: string, nullable: true}, opaque: {type: object}}}}}}}]}}`
	gear := func(spec string) string { return manifestOf("example.com/v1 Gear", "", "spec: {"+spec+"}") }
	serverSide := diff.Options{Mode: diff.ServerSide}
	try(t, []attempt{
		{reason: "client-side they are dropped", desired: gear("plain: null"), live: []string{crd}},
		{reason: "server-side", options: serverSide, desired: gear("plain: null, filled: null, nullable: null"), live: []string{crd}, want: []string{".spec.plain wrong-type"}},
		{reason: "an object with no properties takes any", options: serverSide, desired: gear("opaque: {a: b}"), live: []string{crd}},
		{reason: "the scale subresource has a range of its own", desired: gear("count: -1"), live: []string{crd}, want: []string{".spec.count invalid"}},
	})
}

func TestRefusalsThatHangOnAnotherObject(t *testing.T) {
	claim := func(metadata, size string) string {
		return manifestOf("v1 PersistentVolumeClaim", metadata,
			"spec: {accessModes: [ReadWriteOnce], storageClassName: disk, resources: {requests: {storage: "+size+"}}}, status: {phase: Bound}")
	}
	class := func(rest string) string {
		return "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk, uid: c}, " + rest + "}"
	}
	const size = ".spec.resources.requests.storage"
	grown, bound := claim("", "2Gi"), claim("uid: u", "1Gi")
	try(t, []attempt{
		{reason: "the class forbids expansion", desired: grown, live: []string{bound, class("")}, want: []string{size + " forbidden"}},
		{reason: "it allows it", desired: grown, live: []string{bound, class("allowVolumeExpansion: true")}},
		{reason: "it is not at hand", desired: grown, live: []string{bound}, want: []string{size + " unchecked"}},
		{reason: "the namespace is being deleted", desired: configMapWith("", ""), want: []string{".metadata.namespace forbidden"},
			live: []string{"{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: n1}, status: {phase: Terminating}}"}},
	})
}

func TestValidateJudgesEachManifestAlone(t *testing.T) {
	var got []string
	for _, result := range newDiffer(diff.Options{}).Validate([]*object{
		parse(configMapWith("", "data: {a: b}")),
		nil,
		parse(configMapWith("", "data: [a]")),
		parse(configMapWith("labels: {helm.sh/chart: a}, annotations: {helm.sh/hook: test}", "dta: {}")),
	}).Results {
		line, _, _ := strings.Cut(strings.Join(reviewOf(result), ""), ":")
		got = append(got, string(result.Status)+line)
	}
	expect(t, "results", []string{"Valid", "Unknown.data wrong-type", "Refused.dta unknown-field"}, got)
}

func TestRefusalsThatCanonicalFormHides(t *testing.T) {
	autoscaler := func(metadata, policies string) string {
		return manifestOf("autoscaling/v2 HorizontalPodAutoscaler", metadata,
			"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, behavior: {scaleDown: {policies: "+policies+"}}}")
	}
	const one = "[{type: Pods, value: 1, periodSeconds: 60}]"
	refused := []string{".spec.behavior.scaleDown.policies invalid: must not be empty"}
	try(t, []attempt{
		{reason: "an empty list gets no default", desired: autoscaler("", "[]"), want: refused},
		{reason: "null does", desired: autoscaler("", "null")},
		{reason: "an update", desired: autoscaler("", "[]"), live: []string{autoscaler("uid: u", one)}, want: refused},
		{reason: "the old render has it too", options: betweenRenders, desired: autoscaler("labels: {a: b}", "[]"), live: []string{autoscaler("", "[]")}},
		{reason: "Flux loses it with the Go type", options: diff.Options{Deployer: diff.Flux}, desired: autoscaler("", "[]")},
		{reason: "a quoted null is no time", desired: configMapWith(`creationTimestamp: "null"`, ""), want: []string{".metadata.creationTimestamp wrong-type"}},
		{reason: "a bare one is", desired: configMapWith("creationTimestamp: null", "")},
	})
}

func TestRepeatedItemInsideAnAtomicList(t *testing.T) {
	schema := manifestOf("flowcontrol.apiserver.k8s.io/v1 FlowSchema", "", `spec: {priorityLevelConfiguration: {name: a},
		rules: [{subjects: [{kind: User, user: {name: a}}], nonResourceRules: [{nonResourceURLs: [/a], verbs: [get, get]}]}]}`)
	try(t, []attempt{
		{reason: "client-side", desired: schema},
		{reason: "server-side", options: diff.Options{Mode: diff.ServerSide}, desired: schema, want: []string{".spec.rules[0].nonResourceRules[0].verbs[1] duplicate"}},
	})
}

func TestItemsWithNoKeyRepeatEachOther(t *testing.T) {
	pod := podWith("containers: [{name: app, image: a}], imagePullSecrets: [{}, {name: ''}]")
	try(t, []attempt{
		{reason: "client-side", desired: pod},
		{reason: "server-side", options: diff.Options{Mode: diff.ServerSide}, desired: pod, want: []string{`.spec.imagePullSecrets[name=""] duplicate`}},
	})
}

func TestValuesThatTheServerChecksOrKeepsUnexpectedly(t *testing.T) {
	alias := func(policy string) string {
		return manifestOf("v1 Service", "", "spec: {type: ExternalName, externalName: a.example, internalTrafficPolicy: "+policy+"}")
	}
	job := func(isManual string) string {
		return manifestOf("batch/v1 Job", "", "spec: {manualSelector: "+isManual+", selector: {}, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}")
	}
	claim := manifestOf("resource.k8s.io/v1 ResourceClaim", "", "spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}], constraints: [{distinctAttribute: a.io/b}]}}")
	try(t, []attempt{
		{reason: "an alias's traffic policy is dropped", desired: alias("Local")},
		{reason: "but checked first", desired: alias("Near"), want: []string{".spec.internalTrafficPolicy unsupported"}},
		{reason: "a Job's own selector stays", desired: job("true"), live: []string{job("true")}},
		{reason: "and cannot be given up", desired: job("false"), live: []string{job("true")}, want: []string{".spec.manualSelector invalid"}},
		{reason: "1.34 keeps this field although its gate is off", options: diff.Options{KubeVersion: "1.34"}, desired: claim},
	})
}

func TestValidateLooksPastAMisshapenValue(t *testing.T) {
	text := podWith("containers: [{name: app, image: a, env: {name: A}, tty: 'yes', volumeMounts: [{name: a, mountPath: /a}]}], hostname: [a], nodeSelecter: {}, volumes: {name: a}")
	pod := parse(text)
	got := reviewOf(newDiffer(diff.Options{}).Validate([]*object{pod}).Results[0])
	// The mount's volume is among the misshapen values, so it is not reported as missing.
	want := []string{".spec.containers[0].env wrong-type", `.spec.containers[name="app"].tty wrong-type`, ".spec.hostname wrong-type", ".spec.nodeSelecter unknown-field", ".spec.volumes wrong-type"}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
	if !reflect.DeepEqual(pod, parse(text)) {
		t.Error("the manifest was modified")
	}
}
