package diff_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/normalize"
)

// at returns an object of a kind at "namespace/name" or "name".
func at(kind, place, text string) *object {
	obj := build(kind, text)
	if namespace, name, found := strings.Cut(place, "/"); found {
		obj.SetNamespace(namespace)
		place = name
	}
	obj.SetName(place)
	return obj
}

func snapshot(version string, obj *object) *object {
	return put(obj, version, "metadata", "resourceVersion")
}

func seen(objects ...*object) diff.View { return diff.View{Objects: objects} }

func verdictsOf(report *diff.Report) (out []string) {
	for _, result := range report.Results {
		out = append(out, fmt.Sprint(result.Key, " ", result.Status))
	}
	return out
}

func TestCompareAll(t *testing.T) {
	const x, z = `data: {a: x}`, `data: {a: z}`
	all := func(*object) bool { return true }
	kinds := func(names ...string) []normalize.Selector { return []normalize.Selector{{Kinds: names}} }
	for _, c := range []struct {
		reason  string
		options diff.Options
		desired []*object
		live    diff.View
		want    []string
		total   diff.Status
		errors  []string // in the first Err
	}{
		{reason: "nothing is in sync with nothing", total: diff.InSync},
		{reason: "objects pair by group, kind, namespace and name, and are sorted so",
			desired: []*object{at("a.io/v1 ConfigMap", "s/a", x), at(secret, "s/a", ""), at(configMap, "t/a", x), at(configMap, "s/b", x), at(configMap, "s/a", x)},
			live:    seen(at(configMap, "s/a", x), at(configMap, "t/a", z)),
			want:    []string{"ConfigMap s/a InSync", "ConfigMap s/b Missing", "ConfigMap t/a OutOfSync", "Secret s/a Missing", "ConfigMap.a.io s/a Missing"}, total: diff.OutOfSync},
		{reason: "the default namespace is for namespaced kinds only", options: diff.Options{Namespace: "s"},
			desired: []*object{at(configMap, "a", x), at(configMap, "t/b", x), at(clusterRole, "a", ""), at(clusterRole, "s/b", ""), at(gadget, "a", "")},
			live:    seen(at(configMap, "s/a", x), at(configMap, "t/a", z), at(configMap, "t/b", x), at(clusterRole, "a", ""), at(clusterRole, "b", ""), snapshot("1", at(gadget, "a", ""))),
			want: []string{"ConfigMap s/a InSync", "ConfigMap t/b InSync", "Gadget.example.com a InSync",
				"ClusterRole.rbac.authorization.k8s.io a InSync", "ClusterRole.rbac.authorization.k8s.io b InSync"}, total: diff.InSync},
		{reason: "with no namespace, a manifest means the one live object of its name",
			desired: []*object{at(configMap, "a", x)}, live: seen(at(configMap, "s/a", x)), want: []string{"ConfigMap s/a InSync"}, total: diff.InSync},
		{reason: "two such objects are not guessed between", desired: []*object{at(configMap, "a", x)}, live: seen(at(configMap, "s/a", x), at(configMap, "t/a", x)),
			want: []string{"ConfigMap a Unknown"}, total: diff.Unknown, errors: []string{`"s"`, `"t"`}},
		{reason: "extraneous objects are opt-in", live: seen(at(configMap, "s/a", x)), total: diff.InSync},
		{reason: "and never a controller's children", options: diff.Options{Owns: all},
			live: seen(at(configMap, "s/a", x), at(configMap, "s/kube-root-ca.crt", x), at(pod, "s/a", `metadata: {ownerReferences: [{uid: u, controller: true}]}`)),
			want: []string{"ConfigMap s/a Extraneous"}, total: diff.OutOfSync},
		{reason: "between manifests a removed object counts", options: diff.Options{Mode: diff.Manifests}, live: seen(at(configMap, "s/a", x)),
			want: []string{"ConfigMap s/a Extraneous"}, total: diff.OutOfSync},
		{reason: "outside the namespaces read, nothing is Missing or OutOfSync",
			desired: []*object{at(configMap, "t/a", x), at(configMap, "t/b", x), at("v1 Namespace", "s", "")},
			live:    diff.View{Namespaces: []string{"s"}, Objects: []*object{at(configMap, "t/a", z)}},
			want:    []string{"ConfigMap t/a Unknown", "ConfigMap t/b Unknown", "Namespace s Unknown"}, total: diff.Unknown, errors: []string{`"t"`}},
		{reason: "inside them, absence is Missing", desired: []*object{at(configMap, "s/a", x), at("v1 Namespace", "s", "")}, live: diff.View{Namespaces: []string{"s", ""}},
			want: []string{"ConfigMap s/a Missing", "Namespace s Missing"}, total: diff.OutOfSync},
		{reason: "one failed API spoils no other", desired: []*object{at(configMap, "s/a", x), at(secret, "s/a", ""), at(secret, "t/a", ""), at(deployment, "s/a", "")},
			live: diff.View{Objects: []*object{at(configMap, "s/a", x)}, Failures: []diff.ListFailure{{Kind: "Secret", Namespace: "s", Err: errors.New("forbidden")}, {Group: "apps"}}},
			want: []string{"ConfigMap s/a InSync", "Secret s/a Unknown", "Secret t/a Missing", "Deployment.apps s/a Unknown"}, total: diff.OutOfSync, errors: []string{"forbidden"}},
		{reason: "a manifest with no namespace may be in the one that failed", desired: []*object{at(secret, "a", "")},
			live: diff.View{Failures: []diff.ListFailure{{Kind: "Secret", Namespace: "s"}}}, want: []string{"Secret a Unknown"}, total: diff.Unknown},
		{reason: "one bad object spoils no other", desired: []*object{{}, at(configMap, "s/a", `data: []`), at(configMap, "s/b", x)},
			live: seen(at(configMap, "s/a", x), at(configMap, "s/b", x)), want: []string{"object Unknown", "ConfigMap s/a Unknown", "ConfigMap s/b InSync"}, total: diff.Unknown, errors: []string{"desired[0]"}},
		{reason: "nor does a panic in a caller's function", options: diff.Options{Owns: func(*object) bool { panic("no") }},
			desired: []*object{at(configMap, "s/a", x)}, live: seen(at(configMap, "s/a", x), at(configMap, "s/b", x)), want: []string{"ConfigMap s/a InSync", "ConfigMap s/b Unknown"}, total: diff.Unknown},
		{reason: "a nil slot is no object", desired: []*object{nil, at(configMap, "s/a", x), at(configMap, "s/b", x)},
			live: seen(nil, at(configMap, "s/a", x), nil), want: []string{"ConfigMap s/a InSync", "ConfigMap s/b Missing"}, total: diff.OutOfSync},
		{reason: "an exclusion wins over an inclusion", options: diff.Options{Include: kinds("ConfigMap", "Secret"), Exclude: kinds("Secret")},
			desired: []*object{at(configMap, "s/a", x), at(secret, "s/a", ""), at(service, "s/a", "")}, live: seen(at(configMap, "s/a", x)),
			want: []string{"ConfigMap s/a InSync", "Secret s/a Excluded", "Service s/a Excluded"}, total: diff.InSync},
		{reason: "an excluded kind need not be observed", options: diff.Options{Exclude: kinds("Secret")}, desired: []*object{at(secret, "s/a", "")},
			live: diff.View{Failures: []diff.ListFailure{{Kind: "Secret"}}}, want: []string{"Secret s/a Excluded"}, total: diff.InSync},
		{reason: "a policy keeps a result out of the total", options: diff.Options{Policy: func(_, _ *object) diff.Policy { return diff.Policy{OmitStatus: true} }},
			desired: []*object{at(configMap, "s/a", x)}, want: []string{"ConfigMap s/a Missing"}, total: diff.InSync},
		{reason: "equal duplicates merge", options: diff.Options{Namespace: "s"}, desired: []*object{at(configMap, "s/a", x), at(configMap, "a", x)},
			live: seen(snapshot("1", at(configMap, "s/a", x)), snapshot("1", at(configMap, "s/a", x))), want: []string{"ConfigMap s/a InSync"}, total: diff.InSync},
		{reason: "conflicting manifests are both named", desired: []*object{at(configMap, "s/a", x), at(configMap, "s/a", z)}, live: seen(at(configMap, "s/a", x)),
			want: []string{"ConfigMap s/a Unknown"}, total: diff.Unknown, errors: []string{"desired[0]", "desired[1]"}},
		{reason: "so are live objects of which neither is newer", desired: []*object{at(configMap, "s/a", x)}, live: seen(at(configMap, "s/a", x), at(configMap, "s/a", z)),
			want: []string{"ConfigMap s/a Unknown"}, total: diff.Unknown, errors: []string{"live[0]", "live[1]"}},
	} {
		t.Run(c.reason, func(t *testing.T) {
			report := newDiffer(c.options).CompareAll(c.desired, c.live)
			expect(t, "results", c.want, verdictsOf(report))
			expect(t, "total", c.total, report.Status)
			for _, result := range report.Results {
				expect(t, "an Err just when Unknown", result.Status == diff.Unknown, result.Err != nil)
				if result.Err != nil && c.errors != nil {
					expectError(t, result.Err, c.errors...)
					c.errors = nil
				}
			}
		})
	}
}

func TestNewestSnapshotIsJudged(t *testing.T) {
	older, newer := snapshot("9", at(configMap, "s/a", `data: {a: z}`)), snapshot("10", at(configMap, "s/a", `data: {a: x}`))
	for _, view := range []diff.View{seen(older, newer), seen(newer, older), seen(older, newer, older)} {
		result := newDiffer(diff.Options{}).CompareAll([]*object{at(configMap, "s/a", `data: {a: x}`)}, view).Results[0]
		expect(t, "result", []any{diff.InSync, "10", true}, []any{result.Status, result.ResourceVersion, slices.Contains(warningsOf(result), "snapshots")})
	}
}

func TestReportTotalsHealth(t *testing.T) {
	failed, done, plain := at(pod, "s/a", `status: {phase: Failed}`), at(pod, "s/b", `status: {phase: Succeeded}`), at(configMap, "s/a", "")
	omit := diff.Options{Policy: func(desired, _ *object) diff.Policy { return diff.Policy{OmitHealth: desired == failed} }}
	for _, c := range []struct {
		reason  string
		options diff.Options
		desired []*object
		live    diff.View
		want    health.Status
	}{
		{"nothing to judge", diff.Options{}, []*object{plain}, seen(plain), health.None},
		{"None affects no total", diff.Options{}, []*object{plain, done}, seen(plain, done), health.Healthy},
		{"the worst wins", diff.Options{}, []*object{failed, done, plain}, seen(failed, done), health.Degraded},
		{"an absent object is Missing", diff.Options{}, []*object{failed, done}, seen(done), health.Missing},
		{"an unobserved one is Unknown", diff.Options{}, []*object{done}, diff.View{Namespaces: []string{"t"}}, health.Unknown},
		{"a policy leaves one out", omit, []*object{failed, done}, seen(failed, done), health.Healthy},
	} {
		expect(t, c.reason, c.want, newDiffer(c.options).CompareAll(c.desired, c.live).Health)
	}
}

func TestCRDsInEitherSetLoad(t *testing.T) {
	crd, desired, live := parse(widgetCRD), at(widget, "s/a", `spec: {steps: [{name: a}]}`), at(widget, "s/a", `spec: {steps: [{name: a, retries: 3}]}`)
	changed := parse(strings.Replace(widgetCRD, "default: 3", "default: 4", 1))
	differ := must(diff.New(diff.Options{}))
	statusOf := func(report *diff.Report) diff.Status { return report.Results[len(report.Results)-1].Status }
	expect(t, "a desired CRD", diff.InSync, statusOf(differ.CompareAll([]*object{desired, crd}, seen(live))))
	expect(t, "a live CRD", diff.InSync, statusOf(differ.CompareAll([]*object{desired}, seen(live, crd))))
	expect(t, "a desired CRD before a live one", diff.OutOfSync, statusOf(differ.CompareAll([]*object{desired, changed}, seen(live, crd))))
	expect(t, "no CRD is remembered", diff.OutOfSync, statusOf(differ.CompareAll([]*object{desired}, seen(live))))

	report := differ.CompareAll([]*object{desired}, seen(live, put(parse(widgetCRD), []any{}, "spec", "versions")))
	if len(report.Warnings) != 1 || !strings.Contains(report.Warnings[0].Message, "widgets.example.com") {
		t.Errorf("a bad CRD gives the warnings %v", report.Warnings)
	}
}

func TestConcurrentUseGivesOneAnswer(t *testing.T) {
	g := seeded(1)
	var desired, live []*object
	for i := range 60 {
		manifest, found := g.pair()
		manifest.SetName(fmt.Sprint("web-", i))
		found.SetName(manifest.GetName())
		desired, live = append(desired, manifest), append(live, found)
	}
	differ := newDiffer(withRules(`[{ignore: [.spec.replicas, .nothing], ignoreManagers: [operator], defaults: {.spec.color: red}}]`))
	shared := differ.CompareAll(desired, seen(live...))
	describe := func(report *diff.Report) string {
		text := toJSON(report.Warnings)
		for _, result := range report.Results {
			text += answer(result)
		}
		return text
	}
	want := describe(shared)
	var group sync.WaitGroup
	for range 4 {
		shuffled := slices.Clone(desired)
		g.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		group.Add(1)
		go func() {
			defer group.Done()
			if describe(differ.CompareAll(shuffled, seen(live...))) != want || describe(shared) != want {
				t.Error("the answer depends on the order of the input or on other goroutines")
			}
		}()
	}
	group.Wait()
}

func TestSyntaxErrorIsNoDeletion(t *testing.T) {
	kept, other := build(configMap, ""), build(secret, "")
	unread := errors.New("bad YAML")
	statuses := func(desired []*object, live diff.View) (got []diff.Status) {
		report := newDiffer(diff.Options{Mode: diff.Manifests}).CompareAll(desired, live)
		for _, result := range report.Results {
			got = append(got, result.Status)
		}
		return append(got, report.Status)
	}
	undecided := []diff.Status{diff.InSync, diff.Unknown, diff.Unknown}
	expect(t, "manifests read in part", undecided, statuses([]*object{kept}, diff.View{Objects: []*object{kept, other}, DesiredErr: unread}))
	expect(t, "live objects read in part", undecided, statuses([]*object{kept, other}, diff.View{Objects: []*object{kept}, LiveErr: unread}))
	expect(t, "the side that lacks it was read whole", []diff.Status{diff.InSync, diff.Missing, diff.OutOfSync},
		statuses([]*object{kept, other}, diff.View{Objects: []*object{kept}, DesiredErr: unread}))
}
