package diff_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestTheIgnoreAnnotationCannotHideItself(t *testing.T) {
	const annotation = `.metadata.annotations["livediff/ignore"]`
	with := func(list, data string) string {
		return "{metadata: {annotations: {livediff/ignore: '" + list + "'}}, data: {" + data + "}}"
	}
	const old, next = "a: x, b: x, ab: x", "a: z, b: z, ab: x"
	tell(t, []story{
		{reason: "added", kind: configMap, live: "data: {" + old + "}", desired: with(".metadata, .data", next),
			changes: []string{"replace .data.a", "replace .data.b", "add " + annotation}},
		{reason: "widened", kind: configMap, live: with(".data.a", old), desired: with(".data", next), changes: []string{"replace .data.b", "replace " + annotation}},
		{reason: "narrowed", kind: configMap, live: with("/data", old), desired: with("/data/a", next), changes: []string{"replace .data.b", "replace " + annotation}},
		{reason: "a longer key is not inside", kind: configMap, live: with(".data.a", old), desired: with(".data.ab", "a: x, b: x, ab: z"),
			changes: []string{"replace .data.ab", "replace " + annotation}},
		{reason: "under a path that covered it already", kind: configMap, live: with("..annotations", old), desired: with("..annotations, .data", old),
			changes: []string{"replace " + annotation}},
	})
	typo := build(configMap, "{metadata: {annotations: {livediff/ignore: .dta}}, dta: {}}")
	expect(t, "refusals of a create", 1, len(mustCompare(t, diff.Options{}, typo, nil).Refusals()))
}

func TestPatchFailsIfItsItemHasMoved(t *testing.T) {
	for reason, c := range map[string]struct {
		live, desired, now string
		fails              bool
	}{
		"a sidecar comes first":    {"{name: a, image: a}", "{name: a, image: b}", "{name: proxy, image: a}, {name: a, image: a}", true},
		"a sidecar comes last":     {"{name: a, image: a}", "{name: a, image: b}", "{name: a, image: a}, {name: proxy}", false},
		"before a removal":         {"{name: a}, {name: b}", "{name: a}", "{name: a}, {name: proxy}, {name: b}", true},
		"an item with no key":      {"{name: a, args: [x, w]}", "{name: a, args: [x, z]}", "{name: a, args: [v, x, w]}", true},
		"before an insertion":      {"{name: a, args: [x]}", "{name: a, args: [x, z]}", "{name: a, args: [v, x]}", true},
		"a port of other protocol": {"{name: a, ports: [{containerPort: 1, protocol: TCP}]}", "{name: a, ports: [{containerPort: 1, name: p}]}", "{name: a, ports: [{containerPort: 1, protocol: UDP}]}", true},
	} {
		live := build(deployment, containers(c.live))
		patch := must(mustCompare(t, diff.Options{}, build(deployment, containers(c.desired)), withRecord(clone(live), live)).Patch())
		if _, err := sendPatch(patch, build(deployment, containers(c.now))); (err != nil) != c.fails {
			t.Errorf("%s: %s gives the error %v", reason, patch, err)
		}
	}
}

// A server compares a test's value with its own JSON byte by byte.
func TestPatchTestsAreEscapedAsByAServer(t *testing.T) {
	result := mustCompare(t, diff.Options{}, build(deployment, containers("{name: a, args: [c]}")), build(deployment, containers("{name: a, args: [a && b]}")))
	for _, patch := range [][]byte{must(result.Patch()), must(result.GuardedPatch())} {
		if !strings.Contains(string(patch), `"a \u0026\u0026 b"`) {
			t.Errorf("got %s", patch)
		}
	}
}

func TestTheControlPlaneIsNobodysToPrune(t *testing.T) {
	const rbac = "{kubernetes.io/bootstrapping: rbac-defaults}"
	for _, c := range []struct {
		kind, metadata string
		managers       []string
		pruned         bool
	}{
		{clusterRole, "labels: " + rbac, nil, false},
		{clusterRole, "labels: " + rbac, []string{"kube-apiserver Update {}", "kubectl-edit Update {}"}, false},
		{clusterRole, "labels: " + rbac, []string{"kubectl Apply {}"}, true},
		{clusterRole, "labels: " + rbac + ", annotations: {" + lastAppliedKey + ": '{}'}", nil, true},
		{clusterRole, "name: mine", []string{"kubectl-create Update {}", "kube-controller-manager Update {}"}, true},
		{"v1 PersistentVolumeClaim", "namespace: shop", []string{"kube-controller-manager Update {}"}, false},
		{"v1 Namespace", "name: kube-public", nil, false},
		{"v1 Node", "name: a", nil, false},
		{service, "name: kubernetes, namespace: default", nil, false},
		{service, "name: kubernetes, namespace: shop", nil, true},
		{"v1 ServiceAccount", "name: job-controller, namespace: kube-system", nil, false},
		{"v1 ServiceAccount", "name: mine, namespace: kube-system", nil, true},
	} {
		live := build(c.kind, "metadata: {uid: a, "+c.metadata+"}")
		if c.managers != nil {
			withManagers(live, c.managers...)
		}
		report := newDiffer(diff.Options{Owns: func(*object) bool { return true }}).CompareAll(nil, diff.View{Objects: []*object{live}})
		expect(t, fmt.Sprint(c), c.pruned, report.Fails(diff.FailOnDelete))
	}
}

func TestWhatIsInSyncAndWillNotWork(t *testing.T) {
	const ports, tcp = "spec: {ports: [{name: a, port: 53, protocol: TCP}, {name: b, port: 53, protocol: UDP}]}", "spec: {ports: [{name: a, port: 53, protocol: TCP}]}"
	serverSide := diff.Options{Mode: diff.ServerSide}
	for _, c := range []struct {
		story
		want string
	}{
		{story{kind: service, last: tcp, live: tcp, desired: ports}, "stall skipped"},
		{story{kind: secret, last: "stringData: {a: x, b: x}", live: "data: {a: eA==, b: eA==}", desired: "stringData: {a: x}"}, "stall skipped"},
		{story{kind: secret, options: serverSide, managers: []string{"kubectl Apply {'f:stringData': {'f:a': {}, 'f:b': {}}}"},
			live: "data: {a: eA==, b: eA==}", desired: "stringData: {a: x}"}, "stall skipped"},
		{story{kind: service, options: withRules("[{ignore: [.spec.ports]}]"), last: tcp, live: tcp, desired: ports}, ""},
		{story{kind: configMap, live: "metadata: {uid: a, deletionTimestamp: '2020-01-01T00:00:00Z'}"}, "stall terminating"},
		{story{kind: configMap, live: "metadata: {resourceVersion: '2'}", desired: "metadata: {resourceVersion: '1'}"}, "refused conflict"},
		{story{kind: configMap, live: "metadata: {uid: a}", desired: "metadata: {uid: b}"}, "refused conflict"},
		{story{kind: configMap, live: "metadata: {uid: a, resourceVersion: '2'}", desired: "metadata: {uid: a, resourceVersion: '2'}"}, ""},
		{story{kind: configMap, options: serverSide, live: "metadata: {uid: a}", desired: "metadata: {managedFields: [{manager: a}]}"}, "refused invalid"},
		{story{kind: configMap, live: "metadata: {annotations: {" + lastAppliedKey + ": '{'}}"}, "refused invalid"},
	} {
		desired, live := c.objects()
		result := mustCompare(t, c.options, desired, live)
		expect(t, showPair(desired, live), []any{diff.InSync, c.want, c.want != ""}, []any{result.Status, obstacles(result), result.Fails(diff.DefaultFailOn)})
	}
}

func obstacles(result *diff.Result) string {
	var found []string
	for _, refusal := range result.Refusals() {
		found = append(found, "refused "+string(refusal.Reason))
	}
	for _, stall := range result.Stalls() {
		found = append(found, "stall "+string(stall.Reason))
	}
	return strings.Join(found, ", ")
}

func TestValidateByDefault(t *testing.T) {
	for _, c := range []struct{ kind, content, want string }{
		{"networking.k8.io/v1 NetworkPolicy", "", "refused unknown-kind"},
		{"rbac.authorization/v1 Role", "", "refused unknown-kind"},
		{"rbac.k8s.io/v1 Role", "", "refused unknown-kind"},
		{"apps.k8s.io/v1 Deployment", "", "refused unknown-kind"},
		{"storage.kubernetes.io/v1 StorageClass", "", "refused unknown-kind"},
		{"networking.x-k8s.io/v1 NetworkPolicy", "", "no CRD"},
		{"networking.gke.io/v1 Ingress", "", "no CRD"},
		{"migration.k8s.io/v1alpha1 StorageVersionMigration", "", "no CRD"},
		{"serving.knative.dev/v1 Service", "", "no CRD"},
		{"policy/v1beta1 PodDisruptionBudget", "", "refused not-served"},
		{secret, "data: {a: '***'}", "refused wrong-type"},
		{secret, "data: {a: '*** (after)'}", "refused wrong-type"},
		{secret, "stringData: {a: '***'}", ""},
		{secret, "data: {a: 'ENC[a]'}", "refused wrong-type"},
		{secret, "{data: {a: 'ENC[a]'}, sops: {mac: a}}", ""},
		{configMap, "metadata: {labels: {a: '***'}}", "refused invalid"},
		{widget, "spec: {size: '***'}", "refused wrong-type"},
	} {
		result := newDiffer(diff.Options{}).Validate([]*object{build(c.kind, c.content)}).Results[0]
		got := obstacles(result)
		if errors.Is(result.Err, diff.ErrNoCRD) {
			got = "no CRD"
		}
		expect(t, c.kind+" "+c.content, c.want, got)
	}
}

func TestARequestIsMeasuredAsJSON(t *testing.T) {
	small := withManagers(build(widget, "spec: {}"), "helm Update {}")
	quotes := put(build(widget, ""), strings.Repeat(`"`, 1600<<10), "spec", "color")
	for _, live := range []*object{nil, small} {
		expect(t, "refusals", "refused too-large", obstacles(mustCompare(t, diff.Options{Deployer: diff.Helm}, quotes, live)))
	}
	large := mustCompare(t, diff.Options{Deployer: diff.Helm}, put(build(widget, ""), strings.Repeat("a", 1600<<10), "spec", "color"), nil)
	if obstacles(large) != "" || !strings.Contains(fmt.Sprint(large.Unchecked()), "etcd") {
		t.Errorf("got %q and %v", obstacles(large), large.Unchecked())
	}
}

func TestAnUpdateThatTheClusterWithholdsIsAStall(t *testing.T) {
	service := func(spec string) *object { return build("v1 Service", "spec: {ports: [{port: 80}], "+spec+"}") }
	deployment := func(image, spec string) *object {
		return build("apps/v1 Deployment", "spec: {selector: {matchLabels: {a: b}}, "+spec+
			"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: app, image: "+image+"}]}}}")
	}
	for _, c := range []struct {
		reason              string
		last, live, desired *object
		want                []string
	}{
		{"the server keeps a Service headless", service("clusterIP: None"), service("clusterIP: None"), service(""), []string{".spec.clusterIP skipped"}},
		{"any address will do", service("clusterIP: 10.0.0.1"), service("clusterIP: 10.0.0.1"), service(""), nil},
		{"a Service may stay headless", service("clusterIP: None"), service("clusterIP: None"), service("clusterIP: None"), nil},
		{"someone else's pause stops the rollout", deployment("a", ""), deployment("a", "paused: true, "), deployment("b", ""), []string{".spec.paused skipped"}},
		{"there is nothing to roll out", deployment("a", ""), deployment("a", "paused: true, "), deployment("a", ""), nil},
		{"the manifest asks for the pause", deployment("a", ""), deployment("a", "paused: true, "), deployment("b", "paused: true, "), nil},
		{"the apply ends the pause", deployment("a", "paused: true, "), deployment("a", "paused: true, "), deployment("b", ""), nil},
	} {
		var got []string
		for _, stall := range mustCompare(t, diff.Options{}, c.desired, withRecord(c.live, c.last)).Stalls() {
			got = append(got, stall.Path.String()+" "+string(stall.Reason))
		}
		expect(t, c.reason, c.want, got)
	}
}
