package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

func parse(t *testing.T, text string) objects {
	t.Helper()
	set, err := manifest.Read("in.yaml", strings.NewReader(text), manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return set.Objects
}

// deployment has more in its template's metadata and in its container.
func deployment(name, app, metadata, container string) string {
	return fmt.Sprintf(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, namespace: shop}, spec: {selector: {matchLabels: {app: %s}},
 template: {metadata: {labels: {app: %[2]s}, %s}, spec: {containers: [{name: app, image: "a:1", %s}]}}}}
`, name, app, metadata, container)
}

func deployments(n int, app, container string) (text string) {
	for i := range n {
		text += deployment(fmt.Sprint("web-", i), app, "", container)
	}
	return text
}

const settings = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {level: info}}\n"

func TestASharedRefusalOrStallIsShownOnce(t *testing.T) {
	before := parse(t, settings+deployments(5, "a", ""))
	for _, c := range []struct{ after, heading, once string }{
		{deployments(5, "a", "imagePullPolicy: Often"), "5 objects would be REFUSED alike", "must be"},
		{deployments(5, "b", ""), "5 objects would have to be REPLACED", "IMMUTABLE"},
		{deployments(5, "a", "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: absent}}}]"), "5 objects would STALL alike", "key absent, which"},
	} {
		r := compare(t, diff.Options{Mode: diff.Manifests}, parse(t, settings+c.after), before)
		text := write(t, r, report.Options{})
		if expectInOrder(t, text, c.heading, c.once, "web-0, shop/web-1"); strings.Count(text, c.once) != 1 || strings.Count(text, "web-3") != 1 {
			t.Errorf("want %q and each object once:\n%s", c.once, text)
		}
	}
}

func TestEveryFormatTellsOfAStall(t *testing.T) {
	after := settings + deployments(1, "a", "env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: absent}}}]")
	r := compare(t, diff.Options{Mode: diff.Manifests}, parse(t, after), parse(t, settings+deployments(1, "a", "")))
	stored, _, err := report.Read(strings.NewReader(write(t, r, report.Options{Format: report.JSON})))
	if err != nil {
		t.Fatal(err)
	}
	for format, want := range map[report.Format]string{
		report.Text: "1 object would stall.", report.Summary: "would STALL", report.Unified: "would STALL", report.JSON: `"stalls"`,
		report.Markdown: "- stalls: ", report.GitHub: "::error title=The deploy would stall", report.SARIF: "stalled/missing-reference", report.JUnit: `type="Stalled"`,
	} {
		for _, r := range []*diff.Report{r, stored} {
			expectInOrder(t, write(t, r, report.Options{Format: format}), want, "key absent, which")
		}
	}
}

func TestWhatADeletionTakesAlongComesFirst(t *testing.T) {
	const refused = "{apiVersion: v1, kind: ConfigMap, metadata: {name: Bad, namespace: other}}\n"
	before := "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}\n" + settings
	r := compare(t, diff.Options{Mode: diff.Manifests}, parse(t, refused), parse(t, before))
	stored, _, err := report.Read(strings.NewReader(write(t, r, report.Options{Format: report.JSON})))
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []*diff.Report{r, stored} {
		expectInOrder(t, write(t, r, report.Options{}), "1 object deleted with a Namespace", "Namespace shop would be DELETED", "ConfigMap shop/settings", "REFUSED")
	}
}

func TestAChecksumStandsWithItsConfigMap(t *testing.T) {
	render := func(value string) objects {
		return parse(t, strings.ReplaceAll(strings.Replace(settings, "settings", "banner", 1)+settings, "info", value)+
			deployment("web", "a", "annotations: {checksum/config: "+value+"}", "envFrom: [{configMapRef: {name: settings}}]"))
	}
	r := compare(t, diff.Options{Mode: diff.Manifests}, render("new"), render("old"))
	expectInOrder(t, write(t, r, report.Options{}), "shop/web", "(follows ConfigMap shop/settings)  [restarts pods]", "shop/settings would change", "shop/banner")
}

func TestTheHooksThatRunAreNamed(t *testing.T) {
	text := settings
	for _, hook := range [][2]string{{"announce", "post-upgrade"}, {"migrate", "pre-upgrade"}, {"smoke", "test"}} {
		text += fmt.Sprintf("---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: shop, annotations: {helm.sh/hook: %s}}}\n", hook[0], hook[1])
	}
	r := compare(t, diff.Options{Deployer: diff.Helm}, parse(t, text), nil)
	expectInOrder(t, write(t, r, report.Options{}), "shop/migrate: would run as a hook (pre-upgrade)", "shop/announce: would run", "not compared: ConfigMap shop/smoke:")
}
