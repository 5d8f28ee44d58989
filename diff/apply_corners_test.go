package diff_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"slices"
	"strings"
	"testing"
)

func signingRequest() string {
	der := must(x509.CreateCertificateRequest(rand.Reader, &x509.CertificateRequest{}, ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))))
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: der}))
}

// The wanted values are those of a 1.34 server.
func TestApplyLeavesOutWhatTheServerDoes(t *testing.T) {
	node := mustApply(t, writers["kubectl"], build("v1 Node", "spec: {configSource: {}}"), nil)
	expect(t, "a new Node's configSource", nil, valueAt(node, "spec", "configSource"))

	alias := mustApply(t, writers["an updater"], build(service, "spec: {type: ExternalName, externalName: a}"), nil)
	expect(t, "an ExternalName has no traffic policy to hold", false, strings.Contains(managersOf(alias)[0], "TrafficPolicy"))

	request := build("certificates.k8s.io/v1 CertificateSigningRequest", "{metadata: {labels: {a: x}}, spec: {signerName: example.com/a, usages: [client auth], request: "+signingRequest()+"}}")
	expect(t, "a request's spec, applied", []string{`operator Apply {"f:metadata":{"f:labels":{"f:a":{}}}}`},
		managersOf(mustApply(t, writers["an applier"], request, nil)))
	expect(t, "a request's spec, created", []string{`operator Update {"f:metadata":{"f:labels":{".":{},"f:a":{}}}}`},
		managersOf(mustApply(t, writers["an updater"], request, nil)))

	version := build("internal.apiserver.k8s.io/v1alpha1 StorageVersion", "{metadata: {name: apps.deployments}, spec: {}}")
	expect(t, "the status that a Go type writes", []string{`kustomize-controller Apply {"f:spec":{}}`},
		managersOf(mustApply(t, writers["Flux"], version, nil)))
}

func TestFluxIsRefusedByItsDryRun(t *testing.T) {
	flux := writers["Flux"]
	live := mustApply(t, flux, build(configMap, "data: {a: x}"), nil)
	refusals := mustCompare(t, flux, build(configMap, "{metadata: {finalizers: ['*']}, data: {a: x}}"), live).Refusals()
	if len(refusals) != 1 || refusals[0].Path.Pointer() != "/metadata/finalizers/0" {
		t.Errorf("a bad finalizer fails the dry run, though Flux would not write it; got %+v", refusals)
	}
}

func TestKubectlConflictsWithItsOwnDefaults(t *testing.T) {
	live := mustApply(t, writers["kubectl"], build(service, "spec: {selector: {a: x}, ports: [{port: 1}]}"), nil)
	for spec, want := range map[string][]string{
		"selector: {a: z}": nil,
		"selector: {a: x}, sessionAffinity: ClientIP": {"conflict .spec.sessionAffinity"},
	} {
		desired := build(service, "spec: {ports: [{port: 1}], "+spec+"}")
		expect(t, spec, want, refusalsOf(mustCompare(t, writers["kubectl server-side"], desired, live)))
	}
}

func TestAnUpdateMayRepeatAKey(t *testing.T) {
	updater := writers["an updater"]
	secrets := func(list string) *object {
		return build("v1 PodTemplate", "template: {spec: {containers: [{name: a, image: a}], imagePullSecrets: ["+list+"]}}")
	}
	result := mustCompare(t, updater, secrets("{name: a}, {name: a}"), mustApply(t, updater, secrets("{name: a}"), nil))
	expect(t, "refusals", nil, refusalsOf(result))
	expect(t, "changes", 1, len(result.Changes))
}

func TestAMergeWrapsANumberPast32Bits(t *testing.T) {
	desired := build(deployment, workload("minReadySeconds: 4294967297,", ""))
	for _, name := range []string{"Flux", "Helm 3", "Helm 4", "kubectl", "kubectl server-side"} {
		live := mustApply(t, writers[name], build(deployment, workload("", "")), nil)
		expect(t, name, any(int64(1)), valueAt(mustApply(t, writers[name], desired, live), "spec", "minReadySeconds"))
	}
	expect(t, "created by an apply", any(int64(1)), valueAt(mustApply(t, writers["Helm 4"], desired, nil), "spec", "minReadySeconds"))
	_, err := newDiffer(writers["kubectl"]).Apply(desired, nil)
	expectError(t, err, "32 bits")
}

func TestAnAtomicValueConflictsOverANullOfItsGoType(t *testing.T) {
	claim := func(group string) *object {
		return build("v1 PersistentVolumeClaim", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {"+group+" kind: PersistentVolumeClaim, name: a}}")
	}
	for group, want := range map[string][]string{"": {"conflict .spec.dataSource"}, "apiGroup: '',": nil} {
		live := mustApply(t, writers["kubectl"], claim(group), nil)
		expect(t, group, want, refusalsOf(mustCompare(t, writers["kubectl server-side"], claim(group), live)))
	}
}

func TestAFlatRequestHasAlternativesOrSettings(t *testing.T) {
	for setting, want := range map[string]int{"": 0, "adminAccess: false": 1, "count: 2": 1, "selectors: []": 1} {
		claim := build("resource.k8s.io/v1beta1 ResourceClaim", "spec: {devices: {requests: [{name: a, firstAvailable: [{name: b, deviceClassName: b}], "+setting+"}]}}")
		expect(t, setting, want, len(mustCompare(t, writers["kubectl"], claim, nil).Refusals()))
	}
}

func TestAnUpdateStoresANullEntryAsItsCreateDoes(t *testing.T) {
	updater, desired := writers["an updater"], build(configMap, "data: {a: null}")
	expect(t, "after the create", nil, changesOf(mustCompare(t, updater, desired, mustApply(t, updater, desired, nil))))
	live := mustApply(t, updater, build(configMap, "data: {a: x}"), nil)
	expect(t, "over a value", any(""), valueAt(mustApply(t, updater, desired, live), "data", "a"))
}

func TestAFieldStaysUntilTheReleaseThatRemovesIt(t *testing.T) {
	rule := func(selector string) *object {
		return build("resource.k8s.io/v1alpha3 DeviceTaintRule", "spec: {taint: {key: a, effect: NoSchedule}, deviceSelector: {"+selector+"}}")
	}
	for _, name := range []string{"Flux", "Helm 3", "an updater"} {
		for version, want := range map[string][]string{"1.34": {"add .spec.deviceSelector.deviceClassName"}, "1.35": nil} {
			options := writers[name]
			options.KubeVersion, options.FeatureGates = version, map[string]bool{"DRADeviceTaints": true}
			live := mustApply(t, options, rule("pool: a"), nil)
			expect(t, name+" on "+version, want, changesOf(mustCompare(t, options, rule("pool: a, deviceClassName: a"), live)))
		}
	}
}

func TestFluxHoldsNoFieldThatItsGoTypeDrops(t *testing.T) {
	stored := mustApply(t, writers["Flux"], build(configMap, "{data: {a: x}, imutable: true}"), nil)
	expect(t, "managers", []string{`kustomize-controller Apply {"f:data":{"f:a":{}}}`}, managersOf(stored))
}

func TestManagersHoldWhatContentLacks(t *testing.T) {
	kubectl, updater := writers["kubectl"], writers["an updater"]
	holders := func(obj *object, field string) (names []string) {
		for _, entry := range managersOf(obj) {
			if strings.Contains(entry, field) {
				names = append(names, strings.Fields(entry)[0])
			}
		}
		return names
	}
	daemonSet := build("apps/v1 DaemonSet", workload("", ""))
	expect(t, "the annotations that a template generation started", []string{"operator"},
		holders(mustApply(t, kubectl, daemonSet, mustApply(t, updater, daemonSet, nil)), `"f:annotations":{".":`))

	plain, local := build(service, "spec: {type: ExternalName, externalName: a}"), build(service, "spec: {type: ExternalName, externalName: a, internalTrafficPolicy: Local}")
	for created, want := range map[*object]string{plain: "kubectl-client-side-apply", local: "operator"} {
		expect(t, "a hidden policy", []string{want}, holders(mustApply(t, kubectl, local, mustApply(t, updater, created, nil)), "TrafficPolicy"))
	}
}

func TestACRDMayNotHaveEvenEmptyDependencies(t *testing.T) {
	crd := parse(strings.Replace(widgetCRD, "color: {type: string}", "color: {type: object, dependencies: {}}", 1))
	found := slices.ContainsFunc(refusalsOf(mustCompare(t, writers["kubectl"], crd, nil)), func(r string) bool { return strings.HasSuffix(r, ".color.dependencies") })
	expect(t, "refused", true, found)
}

func TestAPatchIsRefusedIfItPartsTheItemsOfOneKey(t *testing.T) {
	withEnv := func(env string) *object { return build(deployment, workload("", "env: ["+env+"]")) }
	for _, name := range []string{"kubectl", "Helm 3"} {
		live := mustApply(t, writers[name], withEnv("{name: A, value: a}, {name: B, value: a}"), nil)
		for env, want := range map[string]int{
			"{name: A, value: a}, {name: B, value: b}, {name: A, value: b}": 1,
			"{name: A, value: a}, {name: A, value: b}, {name: B, value: b}": 0,
			"{name: A, value: a}, {name: B, value: a}, {name: A, value: b}": 0,
		} {
			refusals := mustCompare(t, writers[name], withEnv(env), live).Refusals()
			if len(refusals) != want || want > 0 && !strings.HasSuffix(refusals[0].Path.Pointer(), "/env/2") {
				t.Errorf("%s, %s: got %+v", name, env, refusals)
			}
		}
	}
}

func TestARuleNeedsAType(t *testing.T) {
	const untyped = "x-kubernetes-preserve-unknown-fields: true"
	for schema, want := range map[string]bool{untyped: true, "type: array, items: {" + untyped + "}": true, "type: object, " + untyped: false} {
		crd := parse(strings.Replace(widgetCRD, "color: {type: string}", "color: {"+schema+", x-kubernetes-validations: [{rule: 'true'}]}", 1))
		found := slices.ContainsFunc(refusalsOf(mustCompare(t, writers["kubectl"], crd, nil)), func(r string) bool { return strings.Contains(r, ".color.") })
		expect(t, schema, want, found)
	}
}

func TestFamiliesOfAServiceThatPrefersBoth(t *testing.T) {
	kubectl := writers["kubectl"]
	withSpec := func(spec string) *object {
		return build(service, "spec: {ports: [{port: 1}], ipFamilyPolicy: PreferDualStack, "+spec+"}")
	}
	dual := mustApply(t, kubectl, withSpec("clusterIP: 10.0.0.9, clusterIPs: [10.0.0.9, 'fd00::9']"), nil)
	expect(t, "one family of two", []string{"invalid .spec.ipFamilies"}, refusalsOf(mustCompare(t, kubectl, withSpec("ipFamilies: [IPv4]"), dual)))

	const headless = "clusterIP: None, ipFamilies: [IPv4], "
	single := mustApply(t, kubectl, withSpec(headless+"selector: {a: x}"), nil)
	expect(t, "no second family comes later", []string{"remove .spec.selector.a"}, changesOf(mustCompare(t, kubectl, withSpec(headless), single)))
}

func TestAPatchNeedsEachKeyOfTheLiveList(t *testing.T) {
	withSecrets := func(list string) *object {
		return build("v1 PodTemplate", "template: {spec: {containers: [{name: a, image: a}], imagePullSecrets: "+list+"}}")
	}
	for _, c := range []struct {
		last, desired string
		refusals      int
	}{
		{"[{name: ''}]", "[{name: ''}]", 1},
		{"[{name: ''}]", "[{name: a}]", 1},
		{"[{name: ''}]", "null", 0},
		{"[{name: a}]", "[{name: null}]", 0},
	} {
		live := mustApply(t, writers["kubectl"], withSecrets(c.last), nil)
		expect(t, c.last+" to "+c.desired, c.refusals, len(mustCompare(t, writers["kubectl"], withSecrets(c.desired), live).Refusals()))
	}
}
