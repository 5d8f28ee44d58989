package argocd_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestWhichObjectsAnEntrySelects(t *testing.T) {
	d := func(selector string) *diff.Differ {
		return differ(t, diff.Options{}, ignoring(selector+", jsonPointers: [/spec/a]"))
	}
	for selector, want := range map[string]diff.Status{
		`group: example.com, kind: Widget`:                   diff.InSync,
		`group: "*", kind: "*"`:                              diff.InSync,
		`group: "*.com", kind: "W?dg*"`:                      diff.InSync,
		`group: "{apps,example.{org,com}}", kind: Widget`:    diff.InSync,
		`group: "*", kind: "[T-X]id[fg]e[!s]"`:               diff.InSync,
		`group: 'example\.com', kind: Widget`:                diff.InSync,
		`group: "*", kind: Widget, name: w, namespace: prod`: diff.InSync,
		`kind: Widget`:                             diff.OutOfSync, // no group is the core group
		`group: example.com`:                       diff.OutOfSync,
		`group: "*", kind: "[!W]idget"`:            diff.OutOfSync,
		`group: "*", kind: "{Widget"`:              diff.OutOfSync,
		`group: "*", kind: Widget, name: x`:        diff.OutOfSync,
		`group: "*", kind: Widget, name: "*"`:      diff.OutOfSync,
		`group: "*", kind: Widget, namespace: dev`: diff.OutOfSync,
	} {
		if got := compare(t, d(selector), widget("a: 1"), widget("a: 2")).Status; got != want {
			t.Errorf("{%s}: got %s, where Argo CD says %s", selector, got, want)
		}
	}
}

func TestPointersAndManagers(t *testing.T) {
	const all = `group: "*", kind: "*", `
	scaled := object("example.com/v1", "Widget", "w", `managedFields: [
		{manager: scaler, operation: Update, apiVersion: example.com/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:a": {}}}}]`, "spec: {a: 2, b: 2}")
	checkDrift(t, diff.Options{}, []drift{
		{"an empty group is the core group", ignoring("kind: ConfigMap, jsonPointers: [/data/a~1b]"),
			object("v1", "ConfigMap", "c", "", "data: {a/b: p, c: p}"), object("v1", "ConfigMap", "c", "", "data: {a/b: q, c: q}"), []string{"/data/c"}},
		{"* is a key and no wildcard", ignoring(all + "jsonPointers: [/spec/*]"),
			widget(`"*": 1, a: 1`), widget(`"*": 2, a: 2`), []string{"/spec/a"}},
		{"* matches no list item", ignoring(all + "jsonPointers: [/spec/l/*/a]"),
			widget("l: [{a: 1}]"), widget("l: [{a: 2}]"), []string{"/spec/l/0/a"}},
		{"-1 is the last item", ignoring(all + "jsonPointers: [/spec/l/-1/a]"),
			widget("l: [{a: 1}, {a: 3}]"), widget("l: [{a: 2}, {a: 4}]"), []string{"/spec/l/0/a"}},
		{"indexes do not shift between pointers", ignoring(all + "jsonPointers: [/spec/l/0, /spec/l/1]"),
			widget("l: [{a: 1}, {a: 3}, {a: 5}]"), widget("l: [{a: 2}, {a: 4}, {a: 6}]"), []string{"/spec/l/2/a"}},
		{"a malformed pointer spoils no other", ignoring(all + "jsonPointers: [spec/a, /spec/~, '', /spec/b]"),
			widget("a: 1, b: 1"), widget("a: 2, b: 2"), []string{"/spec/a"}},
		{"a manager's fields do not count", ignoring(all + "managedFieldsManagers: [scaler]"), widget("a: 1, b: 1"), scaled, []string{"/spec/b"}},
		{"a manager's name is no glob", ignoring(all + "managedFieldsManagers: [scal*]"), widget("a: 1, b: 1"), scaled, []string{"/spec/a", "/spec/b"}},
	})
}

func TestCustomizations(t *testing.T) {
	const key, lists = "resource.customizations.ignoreDifferences.", "jsonPointers: [/spec/a]\njqPathExpressions: [.spec.b]"
	const older = "example.com/Widget:\n  ignoreDifferences: |\n    jsonPointers:\n    - /spec/c"
	desired, live := widget("a: 1, b: 1, c: 1"), widget("a: 2, b: 2, c: 2")
	checkDrift(t, diff.Options{}, []drift{
		{"group_Kind", configMap(key+"example.com_Widget", lists), desired, live, []string{"/spec/c"}},
		{"all", configMap(key+"all", "# every kind\n---\n"+lists), desired, live, []string{"/spec/c"}},
		{"a bare kind is in the core group", configMap(key+"Widget", lists), desired, live, []string{"/spec/a", "/spec/b", "/spec/c"}},
		{"a core kind", configMap(key+"ConfigMap", "jsonPointers: [/data]"),
			object("v1", "ConfigMap", "c", "", "data: {a: p}"), object("v1", "ConfigMap", "c", "", "data: {a: q}"), nil},
		{"the older map", configMap("resource.customizations", older), desired, live, []string{"/spec/a", "/spec/b"}},
		{"the older map has globs", configMap("resource.customizations", `"*.com/*": {ignoreDifferences: "jsonPointers: [/spec]"}`), desired, live, nil},
		{"a key replaces the older map's entry", configMap("resource.customizations", older, key+"example.com_Widget", lists), desired, live, []string{"/spec/c"}},
		{"argocd-cm adds to the Application", configMap(key+"all", lists) + "---\n" + ignoring(`group: "*", kind: Widget, jsonPointers: [/spec/c]`), desired, live, nil},
	})
}

func TestKnownTypeFields(t *testing.T) {
	typed := func(field, name string) string {
		return configMap("resource.customizations.knownTypeFields.example.com_Widget", "- field: "+field+"\n  type: "+name)
	}
	pod := func(cpu, more string) string {
		return "{containers: [{name: a, resources: {limits: {cpu: " + cpu + "}}" + more + "}]}"
	}
	rollout := func(spec string) string {
		return object("argoproj.io/v1alpha1", "Rollout", "r", "", "spec: {template: {spec: "+spec+"}}")
	}
	checkDrift(t, diff.Options{NoRecommended: true}, []drift{
		{"untyped, spelling counts", "", widget("a: 1024Mi"), widget("a: 1Gi"), []string{"/spec/a"}},
		{"a quantity", typed("spec.a", "core/Quantity"), widget("a: 1024Mi"), widget("a: 1Gi"), nil},
		{"another quantity", typed("spec.a", "core/Quantity"), widget("a: 1000Mi"), widget("a: 1Gi"), []string{"/spec/a"}},
		{"a duration", typed("spec.a", "meta/v1/Duration"), widget("a: 90m"), widget("a: 1h30m0s"), nil},
		{"a resource list", typed("spec.a", "core/v1/ResourceList"), widget("a: {cpu: 0.5}"), widget("a: {cpu: 500m}"), nil},
		{"a pod spec", typed("spec.a", "core/v1/PodSpec"), widget("a: " + pod("0.1", ", tty: false")), widget("a: " + pod("100m", "")), nil},
		{"lists on the way", typed("spec.a.b.c", "core/Quantity"), widget("a: [{b: [{c: 1k}, {c: 2k}]}]"), widget("a: [{b: [{c: 1000}, {c: 2000}]}]"), nil},
		{"a list at the end", typed("spec.a", "core/v1/ResourceList"), widget("a: [{cpu: 0.5}]"), widget("a: [{cpu: 500m}]"), nil},
		{"the older map", configMap("resource.customizations", "example.com/Widget:\n  knownTypeFields: [{field: spec.a, type: core/Quantity}]"),
			widget("a: 1024Mi"), widget("a: 1Gi"), nil},
		{"a Rollout is typed by default", "", rollout(pod("0.1", "")), rollout(pod("100m", "")), nil},
		{"a Rollout's own types replace the default", configMap("resource.customizations.knownTypeFields.argoproj.io_Rollout", "[{field: spec.a, type: core/Quantity}]"),
			rollout(pod("0.1", "")), rollout(pod("100m", "")), []string{"/spec/template/spec/containers/0/resources/limits/cpu"}},
	})
}

func jq(expression string) string {
	return ignoring(`group: "*", kind: "*", jqPathExpressions: [` + strconv.Quote(expression) + "]")
}

func TestJQSelectsWhatDelWouldDelete(t *testing.T) {
	t.Setenv("KEY", "a")
	items := func(v int) string {
		return widget(fmt.Sprintf(`"*": %d, "a.b/c": %[1]d, l: [{name: a, id: 80, v: %[1]d}, {name: b, id: 9007199254740993, v: %[1]d, e: [1]}, {name: c, id: 9007199254740992, v: %[1]d}]`, v))
	}
	const star, dotted, a, b, c = "/spec/*", "/spec/a.b~1c", "/spec/l/0/v", "/spec/l/1/v", "/spec/l/2/v"
	var cases []drift
	for expression, want := range map[string][]string{
		`.spec["*"]`:                                  {dotted, a, b, c},
		`.spec."a.b/c", .spec.l # why`:                {star},
		`.spec.l[] | select(.id == 80) | .v`:          {star, dotted, b, c},
		`.spec.l[] | select(.id == 9007199254740993)`: {star, dotted, a, c},
		`.spec.l[] | select(.name | test("^[ab]")).v`: {star, dotted, c},
		`.spec.l[-1].v`:                               {star, dotted, a, b},
		`.spec.l[-9], .spec.l[9], .spec.l[2:1]`:       {star, dotted, a, b, c},
		`.spec.l[1:]`:                                 {star, dotted, a},
		`.spec.l[:-2]`:                                {star, dotted, b, c},
		`.spec.l[1:][:1][].v`:                         {star, dotted, a, c},
		`.spec.l[1.5], .spec.l[99999999999999999999]`: {star, dotted, a, c},
		`.. | .v?`:                                     {star, dotted},
		`select(.kind == "Widget")`:                    nil,
		`.spec.absent[].v`:                             {star, dotted, a, b, c},
		`.spec.l[] | select(.e[] == 1)`:                {star, dotted, a, b, c}, // one item has no e, so del() fails
		`.spec.l[] | select(.e[]? == 1)`:               {star, dotted, a, c},
		`.spec.l[] | select(.x | startswith("a"))`:     {star, dotted, a, b, c},
		`.spec.l[] | select(.name == (env, $ENV).KEY)`: {star, dotted, a, b, c},
	} {
		cases = append(cases, drift{expression, jq(expression), items(1), items(2), want})
	}
	checkDrift(t, diff.Options{}, cases)
}

func TestJQInAKeyedList(t *testing.T) {
	pod := func(containers string) string {
		return object("v1", "Pod", "p", "", "spec: {containers: ["+containers+"]}")
	}
	const proxy = `.spec.containers[] | select(.name == "proxy")`
	checkDrift(t, diff.Options{Mode: diff.Manifests}, []drift{
		{"an item on one side hides nothing at its index on the other", jq(proxy),
			pod("{name: app, image: a}"), pod("{name: proxy, image: p}, {name: app, image: b}"), []string{"/spec/containers/1/image"}},
		{"one item's image does not hide its env", jq(proxy + ".image"),
			pod("{name: proxy, image: a, env: [{name: A, value: a}]}"), pod("{name: proxy, image: b, env: [{name: A, value: b}]}"), []string{"/spec/containers/0/env/0/value"}},
	})
	checkDrift(t, diff.Options{}, []drift{
		{"an injected item in a list with no keys", jq(".spec.l[] | select(.injected)"),
			widget("l: [{a: 1}, {a: 2}]"), widget("l: [{injected: true}, {a: 1}, {a: 2}]"), nil},
		{"an injected item that makes the list", jq(".spec.l[]? | select(.injected)"),
			widget("l: []"), widget("l: [{injected: true}]"), nil},
	})
}

func TestJQFailuresAreClearAndQuoteNothing(t *testing.T) {
	for expression, want := range map[string]string{
		`until(false; .)`:        "ran for longer than 1s",
		`.spec.a | error`:        "raised an error",
		`.spec.a | halt_error`:   "raised an error",
		`.spec | to_entries[]`:   "must select fields",
		`.spec.a | ascii_upcase`: "must select fields",
	} {
		result := compare(t, differ(t, diff.Options{}, jq(expression)), widget("a: hunter2"), widget("a: hunter22"))
		got := fmt.Sprint(result.Err)
		if result.Status != diff.Unknown || !strings.Contains(got, want) || !strings.Contains(got, "jqPathExpressions[0]") || strings.Contains(strings.ToLower(got), "hunter") {
			t.Errorf("%s: got %s, %q; want Unknown, the setting's name and %q", expression, result.Status, got, want)
		}
	}
}

func TestIgnoredFieldsStayOutOfThePatch(t *testing.T) {
	d := differ(t, diff.Options{}, ignoring(`group: "*", kind: "*", jsonPointers: [/status, /spec/a], jqPathExpressions: [".spec.l[] | select(.injected)"]`))
	result := compare(t, d, widget("a: 1, l: [{v: 1}]"),
		object("example.com/v1", "Widget", "w", "", "spec: {a: 2, l: [{injected: true}, {v: 2}]}, status: {a: 1}"))
	patch, err := result.Patch()
	if want := `[{"op":"test","path":"/spec/l/1","value":{"v":2}},{"op":"replace","path":"/spec/l/1/v","value":1}]`; err != nil || string(patch) != want {
		t.Errorf("got %s, %v; want %s, which deletes nothing that is ignored", patch, err, want)
	}
}
