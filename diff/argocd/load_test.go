package argocd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
)

func TestUnusedNamesEachSettingAndNoValue(t *testing.T) {
	const custom = "resource.customizations."
	settings := load(t,
		object("v1", "Secret", "argocd-secret", "", "stringData: {a: hunter2}"),
		strings.Replace(application(`novelty: hunter2, project: p, source: {path: a}, destination: {name: far},
			ignoreDifferences: [{kind: A, jsonPointer: [/a]}, {group: apps}, {kind: A, name: "*"}, {kind: "[A"},
				{kind: A, jsonPointers: [a, /a/*, /b], managedFieldsManagers: ["*"]}],
			syncPolicy: {automated: {}, managedNamespaceMetadata: {}, syncOptions: [CreateNamespace=false, Force=true, Novel=hunter2, ServerSideApply=True]}`),
			"name: shop,", "name: shop, annotations: {argocd.argoproj.io/compare-options: ServerSideDiff=true},", 1),
		configMap(
			"dex.config", "hunter2", "url", "hunter2", "novelty", "hunter2",
			"resource.compareoptions", "{ignoreAggregatedRoles: false, ignoreResourceStatusField: off, novelty: hunter2}",
			"resource.customizations", "a.io/A: {health.lua: hunter2, actions: hunter2, ignoreDifferences: ''}",
			custom+"actions.a.io_B", "hunter2", custom+"health.a.io_A", "hunter2",
			custom+"ignoreDifferences.a.io_A", "novelty: hunter2", custom+"ignoreDifferences.apps.Deployment", "jsonPointers: [/a]",
			custom+"ignoreDifferences.core_Service", "jsonPointers: [/a]", custom+"ignoreResourceUpdates.all", "hunter2",
			custom+"knownTypeFields.a.io_A", "[{field: a, type: hunter2}, {type: core/Quantity}]",
			"resource.exclusions", "[{kinds: [A*], clusters: [hunter2]}]", "resource.inclusions", "[{apiGroups: ['{']}, {clusters: [hunter2]}]",
		))
	var got []string
	for _, line := range settings.Unused {
		name, reason, _ := strings.Cut(line, ": ")
		if reason == "" || strings.Contains(line, "hunter2") {
			t.Errorf("%q must give a reason and no value", line)
		}
		got = append(got, name)
	}
	const app, cm = "Application shop ", "argocd-cm "
	want := []string{
		"Secret argocd-secret",
		app + "spec.novelty",
		app + "spec.ignoreDifferences[0].jsonPointer", app + "spec.ignoreDifferences[1]", app + "spec.ignoreDifferences[2]", app + "spec.ignoreDifferences[3]",
		app + "spec.ignoreDifferences[4].jsonPointers[0]", app + "spec.ignoreDifferences[4].jsonPointers[1]", app + "spec.ignoreDifferences[4].managedFieldsManagers[0]",
		app + "spec.syncPolicy.syncOptions[1]", app + "spec.syncPolicy.syncOptions[2]", app + "spec.syncPolicy.syncOptions[3]",
		app + "spec.syncPolicy.managedNamespaceMetadata",
		app + "metadata.annotations.argocd.argoproj.io/compare-options",
		cm + "novelty",
		cm + "resource.compareoptions.novelty", cm + "resource.compareoptions.ignoreAggregatedRoles", cm + "resource.compareoptions.ignoreResourceStatusField",
		cm + custom + "a.io/A.health.lua", cm + custom + "a.io/A.ignoreDifferences",
		cm + custom + "health.a.io_A",
		cm + custom + "ignoreDifferences.a.io_A.novelty", cm + custom + "ignoreDifferences.apps.Deployment",
		cm + custom + "ignoreDifferences.core_Service", cm + custom + "ignoreResourceUpdates.all",
		cm + custom + "knownTypeFields.a.io_A[0]", cm + custom + "knownTypeFields.a.io_A[1]",
		cm + "resource.exclusions[0].kinds[0]", cm + "resource.exclusions[0].clusters",
		cm + "resource.inclusions[0]", cm + "resource.inclusions[1].clusters",
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Errorf("no setting may be dropped silently (-want +got):\n%s", d)
	}
	if _, err := diff.New(settings.Apply(diff.Options{})); err != nil {
		t.Errorf("an unused setting must not spoil the others: %v", err)
	}
}

func TestLoadErrors(t *testing.T) {
	const key = "resource.customizations.ignoreDifferences.all"
	bomb := "a0: &a0 [x, x]"
	for i := 1; i < 60; i++ {
		bomb += fmt.Sprintf("\na%d: &a%[1]d [*a%d, *a%[2]d]", i, i-1)
	}
	for _, c := range []struct{ reason, settings, want string }{
		{"two Applications", application("") + "\n---\n" + application(""), "one Application at a time"},
		{"two ConfigMaps", configMap() + "---\n" + configMap(), "one argocd-cm"},
		{"the wrong file", widget(""), "found neither"},
		{"another project's Application", object("app.k8s.io/v1beta1", "Application", "a", "", ""), "found neither"},
		{"a string for a list", ignoring("kind: A, jsonPointers: hunter2"), "Application shop spec.ignoreDifferences[0].jsonPointers: must be a list, not a string"},
		{"a list for data", configMap() + "- hunter2", "argocd-cm data: must be a map, not a list"},
		{"YAML that is not in a string", configMap() + "  " + key + ": {a: hunter2}", key + ": must be a string, not a map"},
		{"bad YAML in a string", configMap(key, "jsonPointers: []\na: b: hunter2"), key + ": line 2: invalid YAML"},
		{"two documents in a string", configMap(key, "a: b\n---\nc: hunter2"), "expected one YAML document"},
		{"an alias bomb", configMap(key, bomb), "aliases"},
		{"an unknown tracking method", configMap(method, "hunter2"), "expected label or annotation or annotation+label"},
		{"bad jq", jq(".a | | hunter2"), "jqPathExpressions[0]: the jq expression has a syntax error near character 6"},
		{"jq that closes path()", jq(".a) | path(.b"), "syntax error"},
		{"empty jq", jq(""), "empty"},
		{"an unknown jq function", jq("hunter2(.a)"), "does not compile"},
		{"jq that reads input", jq("input"), "does not compile"},
		{"jq that reads a file", jq(`import "a" as a; .`), "not one expression"},
	} {
		_, err := argocd.Load(objects(t, c.settings)...)
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %q, want %q and no value", c.reason, got, c.want)
		}
	}
}

func TestYAMLInAStringMayHaveDocumentMarks(t *testing.T) {
	const setting = "jsonPointers: [/a]\nunheard: 1\n"
	for _, text := range []string{"---\n" + setting, "--- # ours\n" + setting, "%YAML 1.1\n---\n" + setting, setting + "---\n", setting + "...\n"} {
		settings, err := argocd.Load(objects(t, configMap("resource.customizations.ignoreDifferences.all", text))...)
		if err != nil || len(settings.Unused) != 1 || !strings.Contains(settings.Unused[0], "unheard") {
			t.Errorf("%q must be read as the setting alone: got %+v, %v", text, settings, err)
		}
	}
}

func TestObjectsBuiltByHand(t *testing.T) {
	settings, err := argocd.Load(nil, &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]string{"name": "argocd-cm"},
		"data": map[string]string{"resource.exclusions": "- kinds: [Widget]\r\n\r\n  apiGroups: ['*']\r\n"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	d, err := diff.New(settings.Apply(diff.Options{}))
	if err != nil {
		t.Fatal(err)
	}
	hook := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "batch/v1", "kind": "Job",
		"metadata": map[string]any{"name": "j", "annotations": map[string]string{"helm.sh/hook": "test"}},
	}}
	for _, result := range d.CompareAll(append(objects(t, widget("")), hook), diff.View{}).Results {
		if result.Status != diff.Excluded {
			t.Errorf("%s is %s; a map[string]string must be read like any map", result.Key, result.Status)
		}
	}
}

func TestOnlyTheApplicationsRulesMustMatch(t *testing.T) {
	d := differ(t, diff.Options{}, ignoring("kind: Service, jqPathExpressions: [.a, .b]"), configMap(
		"resource.customizations.ignoreDifferences.Service", "{jsonPointers: [/spec/ports], jqPathExpressions: [.spec.type]}",
		"resource.customizations.knownTypeFields.a.io_A", "[{field: a, type: core/Quantity}]",
		"resource.compareoptions", "ignoreAggregatedRoles: true", "resource.sensitive.mask.annotations", "a"))
	warnings := d.CompareAll(objects(t, widget("")), diff.View{Objects: objects(t, widget(""))}).Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "Application shop spec.ignoreDifferences[0]") {
		t.Errorf("argocd-cm and the defaults serve every Application, so only its own rule is reported as unmatched: %v", warnings)
	}
}
