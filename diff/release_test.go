package diff_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

// onServer takes gates such as "A" for one that is on, and "-A" for one that is off.
func onServer(version string, gates ...string) diff.Options {
	options := diff.Options{KubeVersion: version, FeatureGates: map[string]bool{}}
	for _, gate := range gates {
		name, isOff := strings.CutPrefix(gate, "-")
		options.FeatureGates[name] = !isOff
	}
	return options
}

func TestAFieldWhoseGateIsOffIsDropped(t *testing.T) {
	const app, spec = "containers: [{name: a, image: a}]", ".spec.template.spec"
	plain, isolated := podSpec(app), podSpec(app+", hostUsers: false")
	model := podSpec("containers: [{name: a, image: a, volumeMounts: [{name: m, mountPath: /m}]}], volumes: [{name: m, image: {reference: m}}]")
	resized := "{name: a, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}"
	profiled := podSpec(app + ", securityContext: {appArmorProfile: {type: Unconfined}}")
	underHelm := onServer("1.29")
	underHelm.Deployer = diff.Helm
	stories := []story{
		{reason: "by the release's default", options: onServer("1.32"), live: plain, desired: isolated,
			warnings: []string{"pruned " + spec + ".hostUsers"}, dismissed: []string{"pruned " + spec + ".hostUsers"}},
		{reason: "a later release stores it", options: onServer("1.33"), live: plain, desired: isolated, changes: []string{"add " + spec + ".hostUsers"}},
		{reason: "so may one that is not known", live: plain, desired: isolated, changes: []string{"add " + spec + ".hostUsers"}},
		{reason: "the gate is turned on", options: onServer("1.32", "UserNamespacesSupport"), live: plain, desired: isolated, changes: []string{"add " + spec + ".hostUsers"}},
		{reason: "a gate needs no release", options: onServer("", "-UserNamespacesSupport"), live: plain, desired: isolated, warnings: []string{"pruned " + spec + ".hostUsers"}},
		{reason: "live uses it in another container", options: onServer("1.32"), live: containers(resized + ", {name: b, image: a}"),
			desired: containers(resized + ", " + strings.Replace(resized, "name: a", "name: b", 1)), changes: []string{"add " + spec + `.containers[name="b"].resizePolicy`}},
		{reason: "an image volume takes its mounts along", options: onServer("1.34"), live: plain, desired: model,
			warnings: []string{"pruned " + spec + `.containers[name="a"].volumeMounts[mountPath="/m"]`, "pruned " + spec + `.volumes[name="m"]`}},
		{reason: "a sleep takes its hook along", options: onServer("1.30", "-PodLifecycleSleepAction"), live: plain, desired: containers("{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}}"),
			warnings: []string{"pruned " + spec + `.containers[name="a"].lifecycle.preStop.sleep`}, dismissed: []string{"pruned " + spec + `.containers[name="a"].lifecycle.preStop.sleep.seconds`}},
		{reason: "procMount is reset", options: onServer("1.32"), live: containers("{name: a, image: a, securityContext: {procMount: Default}}"),
			desired: containers("{name: a, image: a, securityContext: {procMount: Unmasked}}"), warnings: []string{"pruned " + spec + `.containers[name="a"].securityContext.procMount`}},
		{reason: "a sidecar needs no restart rules", options: onServer("1.34"), live: podSpec(app + ", initContainers: [{name: b, image: a}]"),
			desired: podSpec(app + ", initContainers: [{name: b, image: a, restartPolicy: Always}]"), changes: []string{"add " + spec + `.initContainers[name="b"].restartPolicy`}},
		{reason: "Helm 3 lets the server drop a field that it lacks", options: underHelm, live: plain, desired: profiled,
			warnings: []string{"pruned " + spec + ".securityContext.appArmorProfile"}},
		{reason: "kubectl has it refused", options: onServer("1.29"), live: plain, desired: profiled, changes: []string{"add " + spec + ".securityContext.appArmorProfile"}},
	}
	for i := range stories {
		stories[i].kind, stories[i].last = deployment, stories[i].desired
		if stories[i].options.Deployer == diff.Helm {
			stories[i].last = ""
			stories[i].live = "{metadata: {labels: {app.kubernetes.io/managed-by: Helm}}, " + stories[i].live + "}"
			stories[i].managers = []string{`helm Update {"f:metadata": {"f:labels": {"f:app.kubernetes.io/managed-by": {}}}}`}
		}
	}
	tell(t, stories)
}

func TestANewObjectWarnsOfWhatIsDropped(t *testing.T) {
	const class = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: fast"
	claim := build("v1 PersistentVolumeClaim", "spec: {"+class+"}")
	expect(t, "a claim", []string{"pruned .spec.volumeAttributesClassName"}, warningsOf(mustCompare(t, onServer("1.33"), claim, nil)))
	expect(t, "what is stored", nil, must(newDiffer(onServer("1.33")).Apply(claim, nil)).Object["spec"].(fields)["volumeAttributesClassName"])
	set := build("apps/v1 StatefulSet", "spec: {volumeClaimTemplates: [{spec: {"+class+"}}]}")
	expect(t, "a claim's template", nil, warningsOf(mustCompare(t, onServer("1.33"), set, nil)))
}

func TestGatesDecideWhatIsValid(t *testing.T) {
	const app = "containers: [{name: a, image: a}], "
	for _, c := range []struct {
		manifest, want   string
		refuses, accepts diff.Options
	}{
		{podWith(app + "tolerations: [{key: a, operator: Gt, value: '1'}]"), ".spec.tolerations", onServer("1.37"), onServer("1.37", "TaintTolerationComparisonOperators")},
		{podWith(app + "hostUsers: false, hostNetwork: true"), ".spec.hostNetwork", onServer("1.37"), onServer("1.32")},
		{podWith(app + "hostAliases: [{ip: 010.0.0.1}]"), ".spec.hostAliases", onServer("1.36"), onServer("1.36", "-StrictIPCIDRValidation")},
		{podWith(app + "dnsConfig: {searches: [_a.b]}"), ".spec.dnsConfig", onServer("1.32"), onServer("1.33")},
		{podWith(app + "hostnameOverride: A_"), ".spec.hostnameOverride", onServer("1.35"), onServer("1.34")},
		{podWith("containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 0}}}}]"), ".spec.containers", onServer("1.32"), onServer("1.33")},
		{podWith("containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}}]"), ".spec.containers", onServer("1.29"), onServer("1.30")},
		{podWith(app + "resourceClaims: [{name: a, resourceClaimName: a}]"), ".spec.resourceClaims", onServer("1.30"), onServer("1.31")},
		{podWith(app + "volumes: [{name: a, image: {reference: a}}]"), ".spec.volumes", onServer("1.30"), onServer("1.31")},
		{podWith("containers: [{name: a, image: a, env: [{name: a, valueFrom: {fileKeyRef: {volumeName: a, path: a, key: a}}}]}], volumes: [{name: a}]"),
			".spec.containers", onServer("1.34"), onServer("1.35")},
		{manifestOf(service, "", "spec: {ports: [{port: 80}], trafficDistribution: PreferSameNode}"), ".spec.trafficDistribution", onServer("1.33"), onServer("1.30")},
		{manifestOf(autoscaler, "", "spec: {minReplicas: 0, maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}"),
			".spec.minReplicas", onServer("1.37"), onServer("")},
		{manifestOf("storage.k8s.io/v1 VolumeAttributesClass", "", "driverName: a, parameters: {a: b}"), ".kind not-served", onServer("1.34", "-VolumeAttributesClass"), onServer("1.34")},
	} {
		try(t, []attempt{
			{reason: "refused " + c.want, options: c.refuses, desired: c.manifest, want: []string{c.want}},
			{reason: "accepted " + c.want, options: c.accepts, desired: c.manifest},
		})
	}
}

func TestGatesDecideWhatIsImmutable(t *testing.T) {
	job := func(cpu, zone string) string {
		return "spec: {suspend: true, template: {spec: {nodeSelector: {zone: " + zone + "}, containers: [{name: a, image: a, resources: {requests: {cpu: " + cpu + "}}}]}}}"
	}
	const stopping, stopped = "\nstatus: {startTime: '2024-01-01T00:00:00Z', active: 1}", "\nstatus: {startTime: '2024-01-01T00:00:00Z', conditions: [{type: Suspended, status: 'True'}]}"
	claim := func(size string) string { return "spec: {resources: {requests: {storage: " + size + "}}}" }
	volume := func(zone string) string {
		return "spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [" + zone + "]}]}]}}}"
	}
	for _, c := range []struct {
		kind, live, desired string
		refuses, accepts    diff.Options
	}{
		{"batch/v1 Job", job("1", "a"), job("2", "a"), onServer(""), onServer("1.36")},
		{"batch/v1 Job", job("1", "a") + stopped, job("2", "a"), onServer("1.35"), onServer("1.35", "MutablePodResourcesForSuspendedJobs")},
		{"batch/v1 Job", job("1", "a") + stopped, job("1", "b"), onServer("1.35"), onServer("1.36")},
		{"v1 PersistentVolumeClaim", claim("3Gi") + "\nstatus: {phase: Bound, capacity: {storage: 1Gi}}", claim("2Gi"), onServer("1.31"), onServer("1.32")},
		{"apps/v1 StatefulSet", "spec: {}", "spec: {revisionHistoryLimit: 3}", onServer("1.32"), onServer("1.34")},
		{"storage.k8s.io/v1 CSIDriver", "spec: {}", "spec: {podInfoOnMount: true}", onServer("1.29"), onServer("1.32")},
		{"v1 PersistentVolume", volume("a"), volume("b"), onServer("1.37"), onServer("1.37", "MutablePVNodeAffinity")},
	} {
		desired, live := build(c.kind, c.desired), build(c.kind, c.live)
		expect(t, c.desired, []bool{true, false}, []bool{mustCompare(t, c.refuses, desired, live).NeedsReplace(), mustCompare(t, c.accepts, desired, live).NeedsReplace()})
	}
	running := mustCompare(t, onServer("1.36"), build("batch/v1 Job", job("2", "a")), build("batch/v1 Job", job("1", "a")+stopping))
	expect(t, "a Job that still has a pod", true, running.NeedsReplace())
}

func TestAGateBringsItsDefault(t *testing.T) {
	set := build("apps/v1 StatefulSet", "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}")
	for version, want := range map[string]bool{"1.36": false, "1.37": true} {
		expect(t, version, want, strings.Contains(toJSON(must(newDiffer(onServer(version)).Apply(set, nil)).Object["spec"]), `"maxUnavailable":1`))
	}
}

func TestBadFeatureGates(t *testing.T) {
	for want, options := range map[string]diff.Options{
		`unknown feature gate "ImageVolumes"`: onServer("", "ImageVolumes"),
		"came in Kubernetes 1.31":             onServer("1.30", "ImageVolume"),
		"cannot be turned off":                onServer("1.36", "-ImageVolume"),
	} {
		_, err := diff.New(options)
		expectError(t, err, "FeatureGates", want)
		expect(t, "an OptionError", true, errors.As(err, new(*diff.OptionError)))
	}
	if _, err := diff.New(onServer("1.34", "-WatchList")); err != nil {
		t.Errorf("a gate that no manifest meets: %v", err)
	}
}

// kube-apiserver 1.34.3 answered kubectl so.
func TestRefusalsBesideAGatedField(t *testing.T) {
	web := func(source string) string {
		return running(deployment, "web", "", "volumes: [{name: v, "+source+"}],", "")
	}
	claim := func(more string) string {
		return inShop("v1 PersistentVolumeClaim", "a", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: b, "+more+"}}")
	}
	for _, c := range []struct {
		reason          string
		first, then     string
		wantRefusalPath string
	}{
		{"a dropped volume gets another source", web("image: {reference: a}"), web("emptyDir: {}"), `.spec.template.spec.volumes[name="v"]`},
		{"it loses a field", web("image: {reference: a, pullPolicy: Always}"), web("image: {reference: a}"), `.spec.template.spec.volumes[name="v"]`},
		{"it only changes", web("image: {reference: a}"), web("image: {reference: b}"), ""},
		{"a stored volume gets another source", web("hostPath: {path: /a}"), web("emptyDir: {}"), ""},
		{"a claim with a source is given its namespace", claim(""), claim("namespace: c"), ".spec.dataSourceRef.namespace"},
	} {
		differ, got := newDiffer(onServer("1.34")), ""
		live := snapshot("1", must(differ.Apply(parse(c.first), nil)))
		for _, refusal := range must(differ.Compare(parse(c.then), live)).Refusals() {
			got += refusal.Path.String()
		}
		if got != c.wantRefusalPath {
			t.Errorf("%s: refused at %q, want %q", c.reason, got, c.wantRefusalPath)
		}
	}
}
