package diff_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
)

func TestAValueThatAWebhookRewrote(t *testing.T) {
	const (
		job, image = "batch/v1 Job", `.spec.template.spec.containers[name="a"].image`
		holdsImage = `f:spec: {f:template: {f:spec: {f:containers: {'k:{"name":"a"}': {f:image: {}, f:args: {}}}}}}`
		applied    = "kubectl-client-side-apply Update {" + holdsLastApplied + ", " + holdsImage + "}"
	)
	running := func(image, args string) string {
		return podSpec("restartPolicy: Never, containers: [{name: a, image: '" + image + "', args: [" + args + "]}]")
	}
	webhookOn := func(operation string) *object {
		return build("admissionregistration.k8s.io/v1 MutatingWebhookConfiguration",
			"webhooks: [{name: pin.example.com, rules: [{operations: ["+operation+"], apiGroups: [batch], apiVersions: [v1], resources: [jobs]}]}]")
	}
	manifest, pinned, webhook := running("a:1", "x"), running("mirror/a:1", "x"), webhookOn("UPDATE")
	byKubectl := func(live string, managers ...string) *object {
		return withManagers(withRecord(build(job, live), build(job, manifest)), managers...)
	}
	byHelm := withManagers(build(job, marked(helmMarks, pinned)), "helm Update {"+helmHolds+", "+holdsImage+"}")
	record := helmRecord(build(job, manifest))
	failed := put(put(clone(record), "sh.helm.release.v1.shop.v2", "metadata", "name"), "failed", "metadata", "labels", "status")
	changed, warned := []string{"replace " + image}, []string{"rewritten " + image}
	for _, c := range []struct {
		reason, desired              string
		options                      diff.Options
		live                         []*object
		changes, warnings, dismissed []string
		isRefused                    bool
	}{
		{reason: "it is no drift", desired: manifest, live: []*object{byKubectl(pinned, applied), webhook}, dismissed: []string{"admission " + image}},
		{reason: "nor is an item that it adds to an atomic list", desired: manifest, live: []*object{byKubectl(running("a:1", "x, z"), applied), webhook},
			dismissed: []string{`admission .spec.template.spec.containers[name="a"].args`}},
		{reason: "Strict counts it", options: diff.Options{Strict: true}, desired: manifest, live: []*object{byKubectl(pinned, applied), webhook}, changes: changed, warnings: warned},
		{reason: "with no webhook it is drift", desired: manifest, live: []*object{byKubectl(pinned, applied)}, changes: changed, warnings: warned, isRefused: true},
		{reason: "or with one that sees no update", desired: manifest, live: []*object{byKubectl(pinned, applied), webhookOn("CREATE")}, changes: changed, warnings: warned, isRefused: true},
		{reason: "a new value is a change", desired: running("a:2", "x"), live: []*object{byKubectl(pinned, applied), webhook}, changes: changed, isRefused: true},
		{reason: "a hand edit is drift", desired: manifest, changes: changed, isRefused: true,
			live: []*object{byKubectl(pinned, "kubectl-client-side-apply Update {"+holdsLastApplied+"}", "kubectl-set Update {"+holdsImage+"}"), webhook}},
		{reason: "so is a value that another has applied too", desired: manifest, changes: changed, isRefused: true,
			live: []*object{byKubectl(pinned, applied, "updater Apply {"+holdsImage+"}"), webhook}},
		{reason: "Helm's record counts", options: helm.Load(record).Apply(diff.Options{}), desired: manifest, live: []*object{byHelm, webhook}, dismissed: []string{"admission " + image}},
		{reason: "but not after a failed revision", options: helm.Load(record, failed).Apply(diff.Options{}), desired: manifest, live: []*object{byHelm, webhook},
			changes: changed, warnings: warned, isRefused: true},
	} {
		t.Run(c.reason, func(t *testing.T) {
			results := newDiffer(c.options).CompareAll([]*object{build(job, c.desired)}, diff.View{Objects: c.live}).Results
			result := results[slices.IndexFunc(results, func(r *diff.Result) bool { return r.Key.Kind == "Job" })]
			only := func(prefix string, lines []string) []string {
				return slices.DeleteFunc(lines, func(line string) bool { return !strings.HasPrefix(line, prefix) })
			}
			expect(t, "changes", c.changes, changesOf(result))
			expect(t, "warnings", c.warnings, only("rewritten", warningsOf(result)))
			if got := only("admission", dismissalsOf(result)); !slices.EqualFunc(got, c.dismissed, strings.HasPrefix) {
				t.Errorf("dismissed %q, want %q", got, c.dismissed)
			}
			expect(t, "a Job's template is immutable", c.isRefused, len(only("immutable", refusalsOf(result))) > 0)
		})
	}
}
