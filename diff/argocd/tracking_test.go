package argocd_test

import (
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
)

const method, labelKey = "application.resourceTrackingMethod", "application.instanceLabelKey"

func TestWhichObjectsAreTheApplications(t *testing.T) {
	const label = "labels: {app.kubernetes.io/instance: shop}"
	id := func(text string) string { return "annotations: {argocd.argoproj.io/tracking-id: '" + text + "'}" }
	live := func(metadata string) string { return object("v1", "ConfigMap", "c", metadata, "") }
	with := func(pairs ...string) string { return configMap(pairs...) + "---\n" + application("") }
	own := id("shop:/ConfigMap:prod/c")
	elsewhere := strings.Replace(application(""), "namespace: argocd", "namespace: team", 1)
	for _, c := range []struct {
		reason, settings, live string
		want                   bool
	}{
		{"the annotation, by default", with(), live(own), true},
		{"the label, by default", with(), live(label), true},
		{"no mark", with(), live(""), false},
		{"no Application", configMap(), live(own), false},
		{"the annotation overrules the label", with(), live(label + ", " + id("blog:/ConfigMap:prod/c")), false},
		{"an id copied from another kind", with(), live(id("shop:/Secret:prod/c")), false},
		{"an id copied from another name", with(), live(id("shop:/ConfigMap:prod/d")), false},
		{"an id copied from another namespace", with(), live(id("shop:/ConfigMap:dev/c")), false},
		{"a malformed id", with(), live(id("shop")), false},
		{"a cluster-scoped name with colons", with(),
			"{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: 'a:b', " + id("shop:rbac.authorization.k8s.io/ClusterRole:prod/a:b") + "}}", true},
		{"annotation: the label says nothing", with(method, "annotation"), live(label), false},
		{"annotation+label: the label says nothing", with(method, "annotation+label"), live(label), false},
		{"label: the annotation says nothing", with(method, "label"), live(own), false},
		{"another label key", with(labelKey, "a.io/app"), live("labels: {a.io/app: shop}"), true},
		{"another label key replaces the default", with(labelKey, "a.io/app"), live(label), false},
		{"another installation", with("installationID", "one"), live(own), false},
		{"this installation", with("installationID", "one"), live(strings.Replace(own, "{", "{argocd.argoproj.io/installation-id: one, ", 1)), true},
		{"an Application in another namespace", configMap() + "---\n" + elsewhere, live(id("team_shop:/ConfigMap:prod/c")), true},
		{"its namesake in Argo CD's namespace", configMap() + "---\n" + elsewhere, live(own), false},
		{"Argo CD's namespace is not known", elsewhere, live(own), true},
		{"an object with an owner", with(), live(label + ", ownerReferences: [{apiVersion: v1, kind: Pod, name: p, uid: u}]"), false},
		{"a StatefulSet's claim", with(), object("v1", "PersistentVolumeClaim", "data-db-0", label, ""), false},
		{"a claim of its own", with(), object("v1", "PersistentVolumeClaim", "data", label, ""), true},
	} {
		report := differ(t, diff.Options{}, c.settings).CompareAll(nil, diff.View{Objects: objects(t, c.live)})
		if got := report.Status == diff.OutOfSync; got != c.want {
			t.Errorf("%s: extraneous is %v, want %v", c.reason, got, c.want)
		}
	}
}

func TestTrackingMarksAreNotDrift(t *testing.T) {
	// applied is what a client-side apply of a marked manifest leaves.
	applied := func(labels, annotations string) string {
		record := `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"c","namespace":"prod","labels":{` + labels + `},"annotations":{` + annotations + `}}}`
		return object("v1", "ConfigMap", "c", "uid: u, labels: {"+labels+"}, annotations: {kubectl.kubernetes.io/last-applied-configuration: '"+record+"', "+annotations+"}", "")
	}
	labelled := func(labels string) string { return object("v1", "ConfigMap", "c", "labels: {"+labels+"}", "") }
	const id = `"argocd.argoproj.io/tracking-id": "shop:/ConfigMap:prod/c", "argocd.argoproj.io/installation-id": "one"`
	const ours, theirs, other = `"app.kubernetes.io/instance": "shop"`, `"app.kubernetes.io/instance": "blog"`, `"a": "b"`
	long := strings.Repeat("a", 62)
	changed := []string{"/metadata/labels/app.kubernetes.io~1instance"}
	with := func(pairs ...string) string { return configMap(pairs...) + "---\n" + application("") }
	checkDrift(t, diff.Options{}, []drift{
		{"the annotations", "", labelled(""), applied("", id), nil},
		{"the label", with(), labelled(""), applied(ours, ""), nil},
		{"the label, with no Application", "", labelled(""), applied(ours, ""), nil},
		{"both", with(method, "annotation+label"), labelled(""), applied(ours, id), nil},
		{"both, with no argocd-cm", application(""), labelled(""), applied(ours, id), nil},
		{"a long name is cut to fit", strings.Replace(with(method, "annotation+label"), "name: shop", "name: "+long+"-tail", 1),
			labelled(""), applied(strings.Replace(ours, "shop", long, 1), strings.Replace(id, "shop", long+"-tail", 1)), nil},
		{"a manifest's own value counts if no Application is known", "", labelled(theirs), applied(ours, ""), changed},
		{"another key", configMap(labelKey, "a"), labelled(""), applied(other, ""), nil},
		{"Argo CD overwrites a chart's own value", with(method, "label"), labelled(theirs), applied(ours, ""), nil},
		{"another Application has taken the object", with(method, "label"), labelled(ours), applied(theirs, ""), changed},
		{"the annotation names another Application", with(), labelled(""), applied("", strings.Replace(id, "shop", "blog", 1)),
			[]string{"/metadata/annotations/argocd.argoproj.io~1tracking-id"}},
		{"the label is not yet there", with(), labelled(other + ", " + ours), applied(other, ""), changed},
		{"under annotation tracking the label is ordinary", with(method, "annotation"), labelled(theirs), applied(ours, id), changed},
		{"and so it is by default, on an object with the annotation", with(), labelled(theirs), applied(ours, id), changed},
	})
}

func TestDeletionBetweenRenders(t *testing.T) {
	d := differ(t, diff.Options{Mode: diff.Manifests}, application(""))
	if got := d.CompareAll(nil, diff.View{Objects: objects(t, widget(""))}).Status; got != diff.OutOfSync {
		t.Errorf("got %s; a render has no tracking marks, and a deletion from it must still count", got)
	}
}
