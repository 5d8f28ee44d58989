package argocd_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

const serverSide = "syncPolicy: {syncOptions: [Validate=false, ServerSideApply=true]}"

func annotated(annotations, body string) string {
	return object("v1", "ConfigMap", "c", "annotations: {"+annotations+"}", body)
}

func TestDestinationNamespace(t *testing.T) {
	for base, want := range map[string]string{"": "prod", "dev": "dev"} {
		d := differ(t, diff.Options{Namespace: base}, application("destination: {namespace: prod}"))
		if got := compare(t, d, "{apiVersion: v1, kind: ConfigMap, metadata: {name: c}}", "").Key.Namespace; got != want {
			t.Errorf("with the base namespace %q: got %q, want %q", base, got, want)
		}
	}
}

func TestServerSideApply(t *testing.T) {
	const on, off = "argocd.argoproj.io/sync-options: 'Prune=false, ServerSideApply=true'", "argocd.argoproj.io/sync-options: ServerSideApply=false"
	applied := func(manager, key string) string {
		return fmt.Sprintf(`{manager: %s, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:%s": {}}}}`, manager, key)
	}
	for _, c := range []struct {
		reason, spec, annotation string
		base                     diff.Options
		mode                     diff.Mode
		removed                  string
	}{
		{"the Application's option", serverSide, "", diff.Options{}, diff.ServerSide, "/data/argo"},
		{"the object's option", "", on, diff.Options{}, diff.ServerSide, "/data/argo"},
		{"the object opts out", serverSide, off, diff.Options{}, diff.ClientSide, ""},
		{"the caller's mode wins", serverSide, on, diff.Options{Mode: diff.ClientSide}, diff.ClientSide, ""},
		{"the caller's manager wins", serverSide, "", diff.Options{FieldManager: "kubectl"}, diff.ServerSide, "/data/kubectl"},
	} {
		live := object("v1", "ConfigMap", "c", "annotations: {"+c.annotation+"}, managedFields: ["+applied("kubectl", "kubectl")+", "+applied("argocd-controller", "argo")+"]",
			"data: {a: a, argo: a, kubectl: a}")
		result := compare(t, differ(t, c.base, application(c.spec)), annotated(c.annotation, "data: {a: a}"), live)
		removed := ""
		for _, change := range result.Changes {
			removed += change.Path.Pointer()
		}
		if result.Mode != c.mode || removed != c.removed {
			t.Errorf("%s: got %s, removing %q; want %s, removing %q", c.reason, result.Mode, removed, c.mode, c.removed)
		}
	}
}

func TestExclusionsAndInclusions(t *testing.T) {
	const exclude, include = "resource.exclusions", "resource.inclusions"
	const remote, local, named = "server: 'https://a.example.com'", "name: in-cluster", "name: far"
	for _, c := range []struct {
		reason, settings, destination string
		want                          diff.Status
	}{
		{"group and kind", configMap(exclude, "[{apiGroups: ['*.com'], kinds: [Gadget, Widget]}]"), remote, diff.Excluded},
		{"empty lists match all", configMap(exclude, "[{}]"), named, diff.Excluded},
		{"another group", configMap(exclude, "[{apiGroups: [''], kinds: ['*']}]"), remote, diff.Missing},
		{"kinds are not globs", configMap(exclude, "[{kinds: [W*]}]"), remote, diff.Missing},
		{"a cluster glob crosses slashes", configMap(exclude, "[{clusters: ['*.example.{com,org}']}]"), remote, diff.Excluded},
		{"another cluster", configMap(exclude, "[{clusters: ['*.example.com']}]"), local, diff.Missing},
		{"in-cluster has a known URL", configMap(exclude, "[{clusters: ['https://kubernetes.default.svc']}]"), local, diff.Excluded},
		{"any cluster is also an unknown one", configMap(exclude, "[{clusters: ['*']}]"), named, diff.Excluded},
		{"in doubt, compare", configMap(exclude, "[{clusters: ['https://*']}]"), named, diff.Missing},
		{"included", configMap(include, "[{kinds: [Job]}, {kinds: [Widget]}]"), remote, diff.Missing},
		{"an inclusion makes an allow-list", configMap(include, "[{kinds: [Job]}]"), remote, diff.Excluded},
		{"but only for its clusters", configMap(include, "[{kinds: [Job], clusters: ['*.org']}]"), remote, diff.Missing},
		{"in doubt, no allow-list", configMap(include, "[{kinds: [Job], clusters: ['*.org']}]"), named, diff.Missing},
		{"in doubt, included", configMap(include, "[{kinds: [Job]}, {kinds: [Widget], clusters: ['*.org']}]"), named, diff.Missing},
		{"an exclusion wins", configMap(include, "[{kinds: [Widget]}]", exclude, "[{kinds: [Widget]}]"), remote, diff.Excluded},
	} {
		d := differ(t, diff.Options{}, c.settings, application("destination: {"+c.destination+"}"))
		if got := compare(t, d, widget(""), "").Status; got != c.want {
			t.Errorf("%s: got %s, want %s", c.reason, got, c.want)
		}
	}
	if got := compare(t, differ(t, diff.Options{}), object("coordination.k8s.io/v1", "Lease", "l", "", ""), "").Status; got != diff.Excluded {
		t.Errorf("got %s; Argo CD excludes a Lease with no setting", got)
	}
}

func TestCompareOptions(t *testing.T) {
	role := func(rules string) string {
		return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: r}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}, rules: [" + rules + "]}"
	}
	options := func(text string) string { return configMap("resource.compareoptions", text) }
	filled := role("{verbs: [get], apiGroups: [''], resources: [pods]}")
	status := func(n string) string { return object("example.com/v1", "Widget", "w", "", "status: {a: "+n+"}") }
	checkDrift(t, diff.Options{NoRecommended: true}, []drift{
		{"aggregated rules count by default", "", role(""), filled, []string{"/rules"}},
		{"ignoreAggregatedRoles", options("ignoreAggregatedRoles: true"), role(""), filled, nil},
		{"status never counts", options("ignoreResourceStatusField: none"), status("1"), status("2"), nil},
	})
	checkDrift(t, diff.Options{}, []drift{{"beside the recommended rule", options("ignoreAggregatedRoles: true"), role(""), filled, nil}})
}

func TestMaskedAnnotations(t *testing.T) {
	secret := func(value string) string {
		return object("v1", "Secret", "s", "annotations: {a.io/token: hunter"+value+", other: hunter"+value+", plain: shown"+value+"}", "")
	}
	d := differ(t, diff.Options{}, configMap("resource.sensitive.mask.annotations", "a.io/token, other"))
	changes := compare(t, d, secret("1"), secret("2")).Changes
	if got := fmt.Sprint(changes); len(changes) != 3 || strings.Contains(got, "hunter") || !strings.Contains(got, "shown") {
		t.Errorf("the listed annotations, and only they, must differ with no value shown: %s", got)
	}
}

func TestTotals(t *testing.T) {
	job := func(annotation string) string {
		return object("batch/v1", "Job", "j", "annotations: {argocd.argoproj.io/tracking-id: 'shop:batch/Job:prod/j', "+annotation+"}",
			"status: {conditions: [{type: Failed, status: 'True'}]}")
	}
	const hook, spared = "argocd.argoproj.io/hook: PreSync", "argocd.argoproj.io/compare-options: 'Other, IgnoreExtraneous'"
	const unjudged = "argocd.argoproj.io/ignore-healthcheck: 'true'"
	for _, c := range []struct {
		reason, desired, live string
		result, total         diff.Status
		health                health.Status
	}{
		{"a plain object", job(""), job(""), diff.InSync, diff.InSync, health.Degraded},
		{"a hook that is gone", job(hook), "", diff.Excluded, diff.InSync, health.None},
		{"a hook that failed", job(hook), job(hook), diff.Excluded, diff.InSync, health.None},
		{"a hook left behind", "", job(hook), diff.Excluded, diff.InSync, health.None},
		{"a hook with generateName", "{apiVersion: batch/v1, kind: Job, metadata: {generateName: j-, annotations: {" + hook + "}}}", "", diff.Excluded, diff.InSync, health.None},
		{"Skip", job("argocd.argoproj.io/hook: Skip"), "", diff.Excluded, diff.InSync, health.None},
		{"a Helm hook", job("helm.sh/hook: pre-install"), "", diff.Excluded, diff.InSync, health.None},
		{"crd-install is no hook", job("helm.sh/hook: crd-install"), "", diff.Missing, diff.OutOfSync, health.Missing},
		{"a hand edit cannot make a hook", job(""), job(hook), diff.Unknown, diff.Unknown, health.Degraded},
		{"ignore-healthcheck", job(unjudged), job(unjudged), diff.InSync, diff.InSync, health.None},
		{"IgnoreExtraneous", "", job(spared), diff.Extraneous, diff.InSync, health.None},
		{"IgnoreExtraneous spares nothing else", job(spared + ", a: b"), job(spared), diff.OutOfSync, diff.OutOfSync, health.Degraded},
		{"Prune=false keeps the object", "", job("argocd.argoproj.io/sync-options: Prune=false"), diff.Excluded, diff.InSync, health.None},
	} {
		report := differ(t, diff.Options{}, application("")).CompareAll(objects(t, c.desired), diff.View{Objects: objects(t, c.live)})
		if len(report.Results) != 1 {
			t.Errorf("%s: got %d results", c.reason, len(report.Results))
		} else if got := report.Results[0].Status; got != c.result || report.Status != c.total || report.Health != c.health {
			t.Errorf("%s: got %s, in total %s and %s; want %s, %s and %s", c.reason, got, report.Status, report.Health, c.result, c.total, c.health)
		}
	}
}

func TestApplyComposes(t *testing.T) {
	tracked := func(kind, name string) string {
		return object("v1", kind, name, "labels: {app.kubernetes.io/instance: shop}", "")
	}
	rules := append(make([]normalize.Rule, 0, 8), normalize.Rule{Ignore: []string{"/data"}})
	base := diff.Options{
		Rules:   rules,
		Include: []normalize.Selector{{Kinds: []string{"ConfigMap", "Secret"}}},
		Owns:    func(live *unstructured.Unstructured) bool { return live.GetName() != "disowned" },
		Policy: func(_, live *unstructured.Unstructured) diff.Policy {
			if live.GetName() == "spared" {
				return diff.Policy{Exclude: "the caller says so"}
			}
			return diff.Policy{}
		},
	}
	d := differ(t, base, application(""), configMap("resource.inclusions", "[{kinds: [ConfigMap, Service]}]"))
	live := objects(t, tracked("ConfigMap", "both"), tracked("ConfigMap", "disowned"), tracked("ConfigMap", "spared"),
		object("v1", "ConfigMap", "untracked", "", ""), tracked("Secret", "s"), tracked("Service", "s"))
	var extraneous []string
	for _, result := range d.CompareAll(nil, diff.View{Objects: live}).Results {
		if result.Status == diff.Extraneous {
			extraneous = append(extraneous, result.Key.Name)
		}
	}
	if fmt.Sprint(extraneous) != "[both]" {
		t.Errorf("got %q; only what both base and Argo CD claim and include is extraneous", extraneous)
	}
	if spare := rules[:2][1]; spare.Name != "" {
		t.Errorf("Apply wrote %q into the caller's slice", spare.Name)
	}
}
