package diff_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
)

// reconciliation is a deploy by the Kustomization flux-system/apps.
type reconciliation struct {
	reason string
	// spec holds the Kustomization's fields. With "-" the dump lacks it.
	spec    string
	options diff.Options
	listed  []diff.Listing
	// deployed is what it has applied, and gone what only its inventory has.
	deployed, others, desired []*object
	gone                      []string
	// want holds a part of each line of findingsOf.
	want []string
}

func objectsOf(all ...*object) []*object { return all }

func kustomization(name, spec string, ids ...string) *object {
	var entries []string
	for _, id := range ids {
		entries = append(entries, "{id: "+id+", v: v1}")
	}
	return snapshot("1", at("kustomize.toolkit.fluxcd.io/v1 Kustomization", "flux-system/"+name,
		"{spec: {"+spec+"}, status: {inventory: {entries: ["+strings.Join(entries, ", ")+"]}}}"))
}

func ownedBy(name string, manifest *object) *object {
	labelled := put(clone(manifest), name, "metadata", "labels", "kustomize.toolkit.fluxcd.io/name")
	return put(labelled, "flux-system", "metadata", "labels", "kustomize.toolkit.fluxcd.io/namespace")
}

func appliedByFlux(name string, manifest *object) *object {
	return snapshot("1", must(newDiffer(diff.Options{Deployer: diff.Flux}).Apply(ownedBy(name, manifest), nil)))
}

func (r reconciliation) view() diff.View {
	view, ids := diff.View{Objects: slices.Clone(r.others), Listed: r.listed}, slices.Clone(r.gone)
	for _, obj := range r.deployed {
		view.Objects = append(view.Objects, appliedByFlux("apps", obj))
		ids = append(ids, strings.Join([]string{obj.GetNamespace(), obj.GetName(), obj.GroupVersionKind().Group, obj.GetKind()}, "_"))
	}
	if r.spec != "-" {
		view.Objects = append(view.Objects, kustomization("apps", r.spec, ids...))
	}
	return view
}

// findingsOf returns all that keeps a report from being green, and why an object is left out.
func findingsOf(report *diff.Report) (lines []string) {
	for _, result := range report.Results {
		line := fmt.Sprint(result.Key, " ", result.Status)
		for _, c := range result.Changes {
			line += fmt.Sprintf(", %s: %#v", c.Path, c.To)
		}
		if result.Recreates() {
			line += ", recreated"
		}
		if result.Status == diff.Excluded && len(result.Warnings) > 0 {
			line += ": " + result.Warnings[0].Message
		}
		if result.Status != diff.InSync {
			lines = append(lines, line+";")
		}
	}
	return append(lines, failuresOf(report)...)
}

func reconcile(t *testing.T, all []reconciliation) {
	t.Helper()
	for _, r := range all {
		t.Run(r.reason, func(t *testing.T) {
			view := r.view()
			before := toJSON([]any{r.desired, view.Objects})
			if got := findingsOf(newDiffer(r.options).CompareAll(r.desired, view)); !slices.EqualFunc(got, r.want, strings.Contains) {
				t.Errorf("\n got %q\nwant %q", got, r.want)
			}
			expect(t, "inputs", before, toJSON([]any{r.desired, view.Objects}))
		})
	}
}

func settingsWith(data string) *object { return at(configMap, "shop/settings", "data: {"+data+"}") }

func webWith(spec, container string) *object {
	return at(deployment, "shop/web", "spec: {"+spec+" selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: a, "+container+"}]}}}")
}

func TestFluxSubstitutes(t *testing.T) {
	const fromVars = "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"
	vars, plain := at(configMap, "flux-system/vars", "data: {A: x}"), objectsOf(settingsWith("a: x"))
	usesA, unknown := objectsOf(settingsWith(`a: "${A}"`)), "settings Unknown;"
	reconcile(t, []reconciliation{
		{reason: "the author's quotes are lost", spec: `postBuild: {substitute: {R: "3"}}`, deployed: objectsOf(webWith("replicas: 2,", "")), desired: objectsOf(webWith(`replicas: "${R}",`, "")),
			want: texts(".spec.replicas: 3;")},
		{reason: "so a number is no text", spec: `postBuild: {substitute: {A: "3"}}`, deployed: plain, desired: usesA, want: texts("OutOfSync", "refused wrong-type .data.a")},
		{reason: "unless the value has quotes", spec: `postBuild: {substitute: {A: "'3'"}}`, deployed: plain, desired: usesA, want: texts(`.data.a: "3";`)},
		{reason: "defaults, escapes, keys and blocks", spec: `postBuild: {substitute: {A: "x\n"}}`, deployed: objectsOf(settingsWith(`x: "d ${A} X", b: "x: 1\n$A\n"`)),
			desired: objectsOf(settingsWith(`"${A}": "${B:=d} $${A} ${A^^}", b: "${A}: 1\n$A\n"`))},
		{reason: "a whole list", spec: `postBuild: {substitute: {A: "[p, q]"}}`, deployed: objectsOf(webWith("", "args: [p, q]")), desired: objectsOf(webWith("", `args: "${A}"`))},
		{reason: "a name", spec: `postBuild: {substitute: {A: settings, NS: shop}}`, deployed: plain, desired: objectsOf(at(configMap, "${NS}/${A}", "data: {a: x}"))},
		{reason: "no variables, no substitution", spec: "postBuild: {}", deployed: usesA, desired: usesA},
		{reason: "but for Always", spec: "postBuild: {substituteStrategy: Always}", deployed: plain, desired: objectsOf(settingsWith(`a: "${A:=x}"`))},
		{reason: "disabled", spec: "postBuild: {substitute: {A: x}}", deployed: plain,
			desired: objectsOf(put(settingsWith(`a: "${A}"`), "disabled", "metadata", "labels", "kustomize.toolkit.fluxcd.io/substitute")), want: texts(`.data.a: "${A}"`)},
		{reason: "flux build has substituted", spec: "postBuild: {substitute: {A: x}}", deployed: usesA, desired: objectsOf(ownedBy("apps", usesA[0]))},
		{reason: "from a ConfigMap", spec: fromVars, others: objectsOf(vars), deployed: plain, desired: usesA},
		{reason: "substitute comes last", spec: "postBuild: {substitute: {A: x}, substituteFrom: [{kind: Secret, name: lacking}]}", deployed: plain, desired: usesA},
		{reason: "a later source may override", spec: "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: more, optional: true}]}",
			others: objectsOf(vars), deployed: plain, desired: usesA, want: texts(unknown, "it needs ${A}, and the dump lacks Secret flux-system/more")},
		{reason: "unless it is surely absent", spec: "postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: more, optional: true}]}",
			listed: []diff.Listing{{Kind: "Secret"}}, others: objectsOf(vars), deployed: plain, desired: usesA},
		{reason: "which fails if it is required", spec: fromVars, listed: []diff.Listing{{Kind: "ConfigMap"}}, deployed: plain, desired: plain,
			want: texts("apps Excluded", "Kustomization apps refused invalid : Flux substitutes from ConfigMap flux-system/vars")},
		{reason: "a default is not sure without the source", spec: fromVars, deployed: plain, desired: objectsOf(settingsWith(`a: "${A:=x}"`)), want: texts(unknown, "the dump lacks")},
		{reason: "releases differ on an unset variable", spec: "postBuild: {substitute: {B: x}}", deployed: plain, desired: usesA, want: texts(unknown, "does not set it")},
		{reason: "an unknown number is no refusal", spec: fromVars, deployed: objectsOf(webWith("replicas: 2,", "")), desired: objectsOf(webWith(`replicas: "${R}",`, "")), want: texts("web Unknown;", ".spec.replicas")},
		{reason: "nor is an unknown list", spec: fromVars, deployed: objectsOf(webWith("", "")), desired: objectsOf(webWith("", `args: "${A}"`)), want: texts("web Unknown;", "args: the value is unknown")},
		{reason: "nor an unknown key", spec: fromVars, deployed: plain, desired: objectsOf(settingsWith(`"${A}": x`)), want: texts(unknown, ".data: the value is unknown")},
		{reason: "an unknown name deletes nothing", spec: "prune: true, " + fromVars, deployed: append(objectsOf(webWith("", "")), plain...),
			desired: objectsOf(webWith("", ""), at(configMap, "shop/${A}", "")), want: texts("shop/${A} Unknown;", ".metadata.name")},
		{reason: "a new object has no false duplicate or reference", spec: fromVars, listed: []diff.Listing{{Kind: "Secret"}}, deployed: plain,
			desired: append(objectsOf(webWith("", `env: [{name: "A${A}"}, {name: "B${A}"}], envFrom: [{secretRef: {name: "${A}"}}]`)), plain...),
			want:    texts("web Missing;", "unchecked: the value depends on a variable", "unchecked: the value is unknown")},
		{reason: "a script's own syntax fails the build", spec: "postBuild: {substitute: {A: x}}", deployed: plain, desired: objectsOf(settingsWith(`a: "${a.b}"`)),
			want: texts(unknown, "refused invalid .data.a: Flux cannot substitute here: missing closing brace", "unknown")},
		{reason: "so does a value that breaks the YAML", spec: "postBuild: {substitute: {A: 'a: b'}}", deployed: plain, desired: usesA, want: texts(unknown, "the result is no YAML", "unknown")},
		{reason: "and a bad name", spec: "postBuild: {substitute: {a-b: x}}", deployed: plain, desired: plain, want: texts("apps Excluded", "Flux fails on the variable a-b")},
		{reason: "replacements that multiply", spec: "postBuild: {substitute: {A: xxxxxxxxxx}}", deployed: plain,
			desired: objectsOf(settingsWith(`a: "` + strings.Repeat("${A//x/", 12) + "x" + strings.Repeat("}", 12) + `"`)), want: texts(unknown, "too large to follow")},
	})
}

func TestFluxVariablesWithoutTheKustomization(t *testing.T) {
	with := func(text string) []*object { return objectsOf(settingsWith(`a: "` + text + `"`)) }
	ingress := func(name, host string) *object {
		return at("networking.k8s.io/v1 Ingress", "shop/"+name, `spec: {rules: [{host: "`+host+`"}]}`)
	}
	reconcile(t, []reconciliation{
		{reason: "the live value may be the result", spec: "-", deployed: with("shop.example.com"), desired: with("shop.${D}"), want: texts("Unknown;", "the dump lacks the Kustomization")},
		{reason: "a script is as written", spec: "-", deployed: with("cd ${HOME}"), desired: with("cd ${HOME}")},
		{reason: "and its change shows", spec: "-", deployed: with("cd ${HOME}"), desired: with("cd ${TMP}"), want: texts(`.data.a: "cd ${TMP}"`)},
		{reason: "an escape", spec: "-", deployed: with("cd ${HOME}"), desired: with("cd $${HOME}")},
		{reason: "a sure change is no refusal", spec: "-", deployed: objectsOf(ingress("a", "shop.example.com")), desired: objectsOf(ingress("a", "cart.${D}"), ingress("b", "b.${D}")),
			want: texts("cart.${D}", "shop/b Missing", "a unchecked", "b unchecked")},
		{reason: "a Kustomization that does not substitute", deployed: objectsOf(ingress("a", "shop.example.com")), desired: objectsOf(ingress("a", "shop.${D}")), want: texts("OutOfSync", "refused")},
	})
	result := mustCompare(t, diff.Options{}, webWith(`replicas: "${R}",`, ""), appliedByFlux("apps", webWith("replicas: 2,", "")))
	if !errors.Is(result.Err, diff.ErrUnknownValue) || len(result.Refusals()) > 0 {
		t.Errorf("a pair alone: %v, %v", result.Err, result.Refusals())
	}
}

func TestFluxMasksWhatComesFromASecret(t *testing.T) {
	r := reconciliation{
		spec:     "postBuild: {substituteFrom: [{kind: Secret, name: vars}]}",
		others:   objectsOf(snapshot("1", at(secret, "flux-system/vars", "data: {P: b3R0ZXI=}"))), // otter
		deployed: objectsOf(webWith("", "args: [-BADGER], env: [{name: B, value: badger}, {name: C, value: shown}]"), settingsWith("a.b: badger")),
		desired: objectsOf(webWith("", `args: [-v, "-${P^^}"], env: [{name: A, value: visible}, {name: B, value: "${P}"}, {name: C, value: shown}]`),
			settingsWith(`a.b: "${P}"`), at(configMap, "shop/new", `data: {a: "${P}"}`)),
	}
	var output string
	for _, dump := range []reconciliation{r, {spec: r.spec, deployed: r.deployed}} { // with the Secret, and without
		for _, result := range newDiffer(diff.Options{}).CompareAll(r.desired, dump.view()).Results {
			output += strings.ToLower(maskedOutput(result))
		}
	}
	if strings.Contains(output, "otter") || strings.Contains(output, "badger") || !strings.Contains(output, "visible") || !strings.Contains(output, "shown") {
		t.Error(output)
	}
	r.reason, r.options.ShowSecrets, r.want = "the change counts", true, texts("new Missing", `: "otter";`, `"-OTTER"`)
	reconcile(t, []reconciliation{r})
}

func TestFluxBuilds(t *testing.T) {
	settings, base := settingsWith("a: x"), at(configMap, "base/settings", "data: {a: x}")
	binding := func(namespace string) *object {
		return at("rbac.authorization.k8s.io/v1 ClusterRoleBinding", "b", `{roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}, subjects: [
			{kind: ServiceAccount, name: own, namespace: `+namespace+`}, {kind: ServiceAccount, name: default, namespace: `+namespace+`}, {kind: ServiceAccount, name: other, namespace: base}]}`)
	}
	crd := func(bundle string) *object {
		return at("apiextensions.k8s.io/v1 CustomResourceDefinition", "gears.example.com", `spec: {group: example.com, scope: Cluster, names: {kind: Gear, plural: gears},
			versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}],
			conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com", `+bundle+`}}}}`)
	}
	encrypted := at(secret, "shop/db", `{data: {a: "ENC[AES256_GCM,data:q]"}, sops: {mac: m}}`)
	patching := func(patch string) string { return "patches: [{target: {kind: ConfigMap}, patch: '" + patch + "'}]" }
	reconcile(t, []reconciliation{
		{reason: "targetNamespace moves what Kustomize does", spec: "targetNamespace: shop",
			deployed: objectsOf(settings, binding("shop"), at("v1 Namespace", "shop", ""), at("v1 ServiceAccount", "shop/own", "")),
			desired:  objectsOf(base, binding("base"), at("v1 Namespace", "base", ""), at("v1 ServiceAccount", "base/own", ""), at(configMap, "new", "")), want: texts("ConfigMap shop/new Missing")},
		{reason: "the dump tells which of two has the base", spec: "targetNamespace: shop", deployed: objectsOf(settings), desired: objectsOf(base),
			others: objectsOf(kustomization("staging", "targetNamespace: staging", "staging_settings__ConfigMap"))},
		{reason: "an object that kubectl deploys is not moved", spec: "targetNamespace: shop, prune: true", deployed: objectsOf(settings), gone: texts("shop_b__Service"),
			others: asStored(texts(toJSON(base))), desired: objectsOf(base)},
		{reason: "a first build", spec: "targetNamespace: shop", desired: objectsOf(base), want: texts("shop/settings Missing")},
		{reason: "there is no default namespace", deployed: objectsOf(settings), desired: objectsOf(settings, at(configMap, "new", "")), want: texts("new Missing", "Flux has no default namespace")},
		{reason: "commonMetadata overrides", spec: "commonMetadata: {labels: {team: a}, annotations: {note: b}}", deployed: objectsOf(put(clone(settings), "a", "metadata", "labels", "team")),
			desired: objectsOf(put(clone(settings), "z", "metadata", "labels", "team")), want: texts("OutOfSync, .metadata.annotations")},
		{reason: "a patch is no drift", spec: patching("{data: {a: z}}"), deployed: objectsOf(settingsWith("a: z")), desired: objectsOf(settings)},
		{reason: "one that is not applied yet is", spec: patching("{data: {a: z}}"), deployed: objectsOf(settings), desired: objectsOf(settings), want: texts(`.data.a: "z"`)},
		{reason: "flux build has applied it", spec: patching("[{op: remove, path: /data/b}]"), deployed: objectsOf(settings), desired: objectsOf(ownedBy("apps", settings))},
		{reason: "one that does not fit", spec: patching("[{op: remove, path: /data/b}]"), deployed: objectsOf(settings), desired: objectsOf(settings), want: texts("Flux fails on .spec.patches[0]")},
		{reason: "one that drops objects", spec: "prune: true, " + patching("{$patch: delete}"), deployed: objectsOf(settings), desired: objectsOf(settings, at(configMap, "shop/new", "")),
			want: texts("new Excluded: a patch drops it", "settings Extraneous")},
		{reason: "one that is malformed", spec: "patches: [{patch: x}]", deployed: objectsOf(settings), desired: objectsOf(settings), want: texts("apps Unknown", ".spec.patches[0].patch is not used")},
		{reason: "a renamed object is not missing", spec: "prune: true, namePrefix: eu-", deployed: objectsOf(at(configMap, "shop/eu-settings", "")), desired: objectsOf(settings),
			want: texts("eu-settings Unknown", "has namePrefix")},
		{reason: "SOPS needs decryption", deployed: objectsOf(settings), desired: objectsOf(settings, encrypted), want: texts("db Missing", "has no spec.decryption")},
		{reason: "and has it", spec: "decryption: {provider: sops}", deployed: objectsOf(settings), desired: objectsOf(settings, encrypted), want: texts("db Missing")},
		{reason: "a placeholder caBundle", spec: "-", deployed: objectsOf(crd("")), desired: objectsOf(crd("caBundle: Cg=="))},
		{reason: "one that is no base64", spec: "-", deployed: objectsOf(crd("")), desired: objectsOf(crd("caBundle: to-come"))},
		{reason: "suspended", spec: "suspend: true, prune: true", deployed: objectsOf(settings, webWith("", "")), gone: texts("shop_b__Service"), desired: objectsOf(settingsWith("a: z"), webWith("", "")),
			want: texts("settings OutOfSync", "b Extraneous", "settings stalled skipped : the Kustomization flux-system/apps is suspended", "b stalled skipped")},
	})
}

func TestFluxIgnores(t *testing.T) {
	live, desired := objectsOf(webWith("replicas: 5,", "args: [a]")), objectsOf(webWith("replicas: 2,", "args: [b]"))
	both := ".spec.replicas: 2, .spec.template"
	ignoring := func(target string) string { return "ignore: [{paths: [/spec/replicas], target: {" + target + "}}]" }
	reconcile(t, []reconciliation{
		{reason: "beside a change", spec: ignoring("kind: Deploy.*, group: apps"), deployed: live, desired: desired, want: texts("OutOfSync, .spec.template")},
		{reason: "in a list", spec: "ignore: [{paths: [/spec/replicas, /spec/template/spec/containers/0/args, /spec/none/0/a]}]", deployed: live, desired: desired},
		{reason: "a pattern matches all of the name", spec: ignoring("name: we"), deployed: live, desired: desired, want: texts(both)},
		{reason: "by label", spec: ignoring("labelSelector: a=b"), deployed: live, desired: desired, want: texts(both)},
		{reason: "a field that is added", spec: "ignore: [{paths: [/data/b]}]", deployed: objectsOf(settingsWith("a: x")), desired: objectsOf(settingsWith("a: x, b: x"))},
		{reason: "the dry run still has the field", spec: "ignore: [{paths: [/spec/replicas]}]", deployed: live, desired: objectsOf(webWith("replicas: -1,", "args: [a]")), want: texts("refused invalid .spec.replicas")},
	})
}

func TestFluxPrunesByItsInventory(t *testing.T) {
	settings, web := settingsWith("a: x"), webWith("", "")
	kept, both, all := objectsOf(settings), objectsOf(settings, web), diff.Options{Owns: func(*object) bool { return true }}
	reconcile(t, []reconciliation{
		{reason: "with no option", spec: "prune: true", deployed: both, gone: texts("_a__b_rbac.authorization.k8s.io_ClusterRole"), desired: kept, want: texts("shop/web Extraneous", "a:b Extraneous")},
		{reason: "not without prune", spec: "prune: false", deployed: both, desired: kept, want: texts("flux-system/apps does not prune")},
		{reason: "nor what is marked to stay", spec: "prune: true", deployed: objectsOf(settings, put(clone(web), "disabled", "metadata", "labels", "kustomize.toolkit.fluxcd.io/prune")), desired: kept, want: texts("prune: disabled")},
		{reason: "nor a copy, or anything else", spec: "prune: true", options: all, deployed: kept, others: objectsOf(ownedBy("apps", web), at(configMap, "shop/other", "")), desired: kept},
		{reason: "nor what another has taken over", spec: "prune: true", options: all, deployed: kept, gone: texts("shop_web_apps_Deployment"), others: objectsOf(appliedByFlux("infra", web)), desired: kept},
		{reason: "an object on the move is no build of its old owner", spec: "prune: true", deployed: objectsOf(settings, at(configMap, "shop/b", "")), desired: append(objectsOf(at(configMap, "shop/b", "")), both...),
			others: objectsOf(appliedByFlux("infra", web), kustomization("infra", "prune: true", "shop_web_apps_Deployment", "shop_a__Service", "shop_b__Service"))},
		{reason: "a component may add the object", spec: "prune: true, components: [../a]", deployed: both, desired: kept, want: texts("settings Unknown", "what is deployed is unknown, as the Kustomization flux-system/apps has components")},
		{reason: "the manifests are of something else", spec: "prune: true", deployed: both, desired: objectsOf(at(configMap, "shop/new", "")), want: texts("new Missing")},
	})
}

func TestFluxForces(t *testing.T) {
	serving := func(spec string) *object { return at(service, "shop/web", "spec: {"+spec+"}") }
	frozen := func(value string) *object {
		return at(configMap, "shop/settings", "{immutable: true, data: {a: "+value+"}}")
	}
	policy := func(reason string) []*object {
		return parseAll(texts(
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: p}, spec: {validations: [{expression: "false", `+reason+`}],
				matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [configmaps]}]}}}`,
			`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: p}, spec: {policyName: p, validationActions: [Deny]}}`))
	}
	port, typo := serving("ports: [{port: 80}]"), serving("ports: [{name: A_b, port: 80}]")
	old, next, guarded := objectsOf(settingsWith("a: x")), objectsOf(settingsWith("a: z")), diff.Options{Admission: admission.New()}
	reconcile(t, []reconciliation{
		{reason: "an immutable field", spec: "force: true", deployed: objectsOf(frozen("x")), desired: objectsOf(frozen("z")), want: texts("recreated;")},
		{reason: "without force it stops the stage", deployed: objectsOf(frozen("x")), desired: objectsOf(frozen("z")), want: texts(`"z";`, "Flux then applies nothing of this stage")},
		{reason: "a typo deletes", spec: "force: true", deployed: objectsOf(port), desired: objectsOf(typo), want: texts("recreated;", "Flux deletes the live object first")},
		{reason: "what the server cannot decode does not", spec: "force: true", deployed: objectsOf(port), desired: objectsOf(serving("ports: [{port: 80}], publishNotReadyAddresses: maybe")), want: texts(`"maybe";`, "wrong-type")},
		{reason: "a policy answers Invalid", spec: "force: true", options: guarded, others: policy(""), deployed: old, desired: next, want: texts("recreated;")},
		{reason: "unless it names a reason", spec: "force: true", options: guarded, others: policy("reason: Forbidden"), deployed: old, desired: next, want: texts(`"z";`, "refused policy")},
		{reason: "a neighbour's refusal leaves it deleted", spec: "force: true", deployed: objectsOf(frozen("x")), desired: objectsOf(frozen("z"), typo),
			want: texts("recreated;", "web Missing", "stops before that, as Service shop/web of the same stage is refused", "web refused")},
	})
}

func TestFluxNamesMalformedSettings(t *testing.T) {
	var all []reconciliation
	for spec, path := range map[string]string{
		"force: maybe": ".spec.force", "targetNamespace: [a]": ".spec.targetNamespace", "commonMetadata: {labels: {a: 1}}": ".spec.commonMetadata.labels.a",
		"postBuild: x": ".spec.postBuild", "postBuild: {substitute: {A: 1}}": ".spec.postBuild.substitute.A", "decryption: {}": ".spec.decryption.provider",
		"postBuild: {substituteFrom: [{kind: Pod, name: a}]}": ".spec.postBuild.substituteFrom[0].kind", "ignore: [{paths: [spec]}]": ".spec.ignore[0].paths[0]",
		"ignore: [{paths: [/data], target: {name: '('}}]": ".spec.ignore[0].target.name", "ignore: [{paths: [/data], target: {labelSelector: '='}}]": ".spec.ignore[0].target.labelSelector",
		"prune: true": ".status.inventory.entries[0].id",
	} {
		r := reconciliation{reason: path, spec: spec, deployed: objectsOf(settingsWith("a: x")), desired: objectsOf(settingsWith("a: z")),
			want: texts("settings OutOfSync", "flux-system/apps Unknown", "the Kustomization's "+path+" is not used")}
		if spec == "prune: true" {
			r.gone = texts("junk")
		}
		all = append(all, r)
	}
	reconcile(t, all)
}
