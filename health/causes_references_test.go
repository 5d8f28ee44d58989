package health

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const (
	kustomization = "kustomize.toolkit.fluxcd.io/v1 Kustomization "
	beingDeleted  = "deletionTimestamp: '2026-01-01T10:00:00Z'"
)

func waitingFor(name, other string) entry {
	return entry{kustomization + name, "", "spec: {dependsOn: [{name: " + other + "}]}, " + statusOf("Ready False DependencyNotReady")}
}

func createdAt(hour int) string {
	return fmt.Sprintf("creationTimestamp: '2026-01-01T%02d:00:00Z', ", hour)
}

func TestCausesAcrossReferences(t *testing.T) {
	crashed := entry{"v1 Pod a", webLabels + ", " + ownedBy("StatefulSet", "web"), crashing(1)}
	broken := statusOf("Ready False Broken")
	syncing := entry{"external-secrets.io/v1 ExternalSecret sync", "", "spec: {target: {name: login}, secretStoreRef: {name: vault}}, " + statusOf("Ready False SecretSyncedError")}
	store := entry{"external-secrets.io/v1 SecretStore vault", "", statusOf("Ready False InvalidProviderConfig")}
	const readsLogin = "spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: login, key: password}}}]}]}, "
	const lacksLogin = readsLogin + "status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: CreateContainerConfigError}}}]}"
	route := func(backend string) entry {
		return entry{"gateway.networking.k8s.io/v1 HTTPRoute r", "", "spec: {rules: [{backendRefs: [" + backend + "]}]}, status: {parents: [{" + conditionsOf("Accepted True") + "}]}"}
	}
	twoPorts := entry{"v1 Service web", "", "spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}, {name: stats, port: 90, targetPort: stats}]}"}
	serving := entry{"v1 Pod a", webLabels, "spec: {containers: [{ports: [{name: http}]}]}, " + podReady}
	checkCauses(t, []causeCase{
		{"a route rests on its backend", []entry{route("{name: web}"), service, crashed}, Degraded, "a CrashLoopBackOff"},
		{"but not on one with no weight", []entry{route("{name: web, weight: 0}"), service, crashed}, Healthy, ""},
		{"a webhook rests on its Service", []entry{
			{"admissionregistration.k8s.io/v1 MutatingWebhookConfiguration w", "", "webhooks: [{clientConfig: {service: {name: web}}}]"}, service, crashed,
		}, Degraded, "a CrashLoopBackOff"},
		{"so does an APIService", []entry{
			{"apiregistration.k8s.io/v1 APIService v1.x", "", "spec: {service: {name: web}}, " + statusOf("Available False MissingEndpoints")}, service, crashed,
		}, Degraded, "a CrashLoopBackOff"},
		{"a target port that no Pod has", []entry{twoPorts, serving}, Degraded, "web TargetPortNotFound"},
		{"a route to that port", []entry{route("{name: web, port: 90}"), twoPorts, serving}, Degraded, "web TargetPortNotFound"},
		{"a route to the port that works", []entry{route("{name: web, port: 80}"), twoPorts, serving}, Healthy, ""},
		{"a route to a port that the Service lacks", []entry{route("{name: web, port: 81}"), twoPorts}, Degraded, "r BackendPortNotFound"},
		{"with no Pods in the set, the slice tells", []entry{
			twoPorts, {"discovery.k8s.io/v1 EndpointSlice x", "labels: {kubernetes.io/service-name: web}", "endpoints: [{}], ports: [{name: http}]"},
		}, Degraded, "web TargetPortNotFound"},

		{"a Certificate rests on its issuer", []entry{
			{"cert-manager.io/v1 Certificate c", "", "spec: {issuerRef: {kind: ClusterIssuer, name: ca}}"}, {"cert-manager.io/v1 ClusterIssuer ca", "", broken},
		}, Degraded, "ca Broken"},
		{"but not once it is issued", []entry{
			{"cert-manager.io/v1 Certificate c", "", "spec: {issuerRef: {name: ca}}, " + statusOf("Ready True")}, {"cert-manager.io/v1 Issuer ca", "", broken},
		}, Healthy, ""},
		{"an autoscaler rests on its target", []entry{
			{"autoscaling/v2 HorizontalPodAutoscaler h", "", "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}}"}, stuck, crashed,
		}, Degraded, "a CrashLoopBackOff, web ReplicasUnavailable"},
		{"Pods rest on what makes their Secret, and that on its store", []entry{
			stuck, {"v1 Pod a", ownedBy("StatefulSet", "web"), lacksLogin}, {"v1 Pod b", ownedBy("StatefulSet", "web"), lacksLogin}, syncing, store,
		}, Degraded, "vault InvalidProviderConfig, sync SecretSyncedError, a*2 CreateContainerConfigError"},
		{"not if the key is there", []entry{{"v1 Pod a", "", lacksLogin}, syncing, {"v1 Secret login", "", "data: {password: eA==}"}}, Degraded, ""},
		{"nor if the Pod has started", []entry{{"v1 Pod a", "", readsLogin + crashing(1)}, syncing}, Degraded, ""},
		{"a field in the shape of a reference", []entry{
			{"example.com/v1 Firing f", "", "spec: {kilnRef: {name: k}}, status: {phase: Pending}"}, {"example.com/v1 Kiln k", "", broken}, {"example.org/v1 Kiln k", "uid: ''", ""},
		}, Degraded, "k Broken"},
		{"a reference back to the owner does not cut the owner's link", []entry{
			{"example.com/v1 Kiln k", "", "status: {phase: Failed}"}, {"example.com/v1 Door d", ownedBy("Kiln", "k"), "spec: {kilnRef: {name: k}}, status: {phase: Pending}"},
		}, Degraded, "d Pending"},

		{"dependsOn leads to a source", []entry{
			waitingFor("apps", "base"), {kustomization + "base", "", "spec: {sourceRef: {kind: GitRepository, name: git}}"}, {"source.toolkit.fluxcd.io/v1 GitRepository git", "", broken},
		}, Degraded, "git Broken, base NoStatus"},
		{"a cycle is named, also to what waits behind it", []entry{waitingFor("a", "b"), waitingFor("b", "b")}, Degraded, "b DependencyCycle, b DependencyNotReady"},
		{"a Kustomization rests on its inventory, where it may be itself", []entry{
			{kustomization + "apps", "", "status: {inventory: {entries: [{id: shop_web_apps_StatefulSet}, {id: shop_apps_kustomize.toolkit.fluxcd.io_Kustomization}]}, " + conditionsOf("Ready True") + "}"},
			stuck, crashed,
		}, Degraded, "a CrashLoopBackOff, web ReplicasUnavailable"},
		{"a HelmRelease rests on what has its labels", []entry{
			{"helm.toolkit.fluxcd.io/v2 HelmRelease r", "", broken}, {stuck.id, "labels: {helm.toolkit.fluxcd.io/name: r, helm.toolkit.fluxcd.io/namespace: shop}", noneUp},
		}, Degraded, "web ReplicasUnavailable"},

		{"a claim is held by a healthy Pod", []entry{
			{"v1 PersistentVolumeClaim data", beingDeleted + ", finalizers: [kubernetes.io/pvc-protection]", ""},
			{"v1 Pod a", "", "spec: {nodeName: n1, volumes: [{persistentVolumeClaim: {claimName: data}}]}, " + podReady},
		}, Progressing, "data InUse"},
		{"a Namespace is held by its contents", []entry{
			{"v1 Namespace shop", beingDeleted, ""}, {"v1 ConfigMap held", beingDeleted + ", finalizers: [example.com/a]", ""}, {"v1 ConfigMap free", "", ""},
		}, Progressing, "held Terminating"},
	})
}

func TestEventsThatNoLongerHold(t *testing.T) {
	refusal := at(1, eventOn("StatefulSet", "web", "FailedCreate", "forbidden"))
	success := func(hour int) entry {
		return at(hour, entry{"v1 Event ok", "", "type: Normal, involvedObject: {kind: StatefulSet, name: web}, reason: SuccessfulCreate"})
	}
	restarted := entry{"v1 Pod a", "", "status: {phase: Running, conditions: [{type: Ready, status: 'True'}], containerStatuses: [{name: app, ready: true, restartCount: 90, " +
		"state: {running: {startedAt: '2026-01-01T01:00:00Z'}}, lastState: {terminated: {exitCode: 1, startedAt: '2026-01-01T00:54:00Z', finishedAt: '2026-01-01T00:55:00Z'}}}]}"}
	backOff := at(1, eventOn("Pod", "a", "BackOff", "restarting"))
	checkCauses(t, []causeCase{
		{"a refusal after the last success", []entry{podless, success(0), refusal}, Degraded, "web FailedCreate"},
		{"a success after the refusal", []entry{podless, refusal, success(2)}, Progressing, ""},
		{"every Pod is there", []entry{stuck, refusal}, Progressing, ""},
		{"a lost race is no refusal", []entry{podless, eventOn("StatefulSet", "web", "FailedCreate", "web-0 already exists")}, Progressing, "web FailedCreate"},
		{"Ready between crashes", []entry{restarted, backOff}, Progressing, "a CrashLoopBackOff"},
		{"up for an hour since", []entry{restarted, backOff, success(2)}, Healthy, ""},
		{"with no Event, the crashes may be long past", []entry{restarted}, Healthy, ""},
	})
	if got := Assess(buildSet(t, restarted)[0]); got.Status != Healthy || !strings.Contains(got.Message, "exited with code 1; restarted 90 times") {
		t.Errorf("the Pod's own verdict must mention its crashes: %+v", got)
	}
}

func TestCycleIsSpelledOut(t *testing.T) {
	for _, a := range AssessAll(buildSet(t, waitingFor("a", "b"), waitingFor("b", "c"), waitingFor("c", "a"))) {
		if got := a.Strict(); got.Status != Degraded || !strings.HasSuffix(got.Message, "cycle: a -> b -> c -> a") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestSuperseded(t *testing.T) {
	mine, nightly := ownedBy("StatefulSet", "web"), ownedBy("CronJob", "nightly")
	evicted := entry{"v1 Pod old", createdAt(1) + mine, podEvicted}
	oldRun, newRun := entry{"batch/v1 Job old", createdAt(1) + nightly, jobFailed}, entry{"batch/v1 Job new", createdAt(2) + nightly, jobFailed}
	for _, c := range []struct {
		reason string
		set    []entry // the first is asked about
		want   bool
	}{
		{"its owner is healthy", []entry{evicted, {stuck.id, "", oneUp}}, true},
		{"its owner is not, and nothing has taken its place", []entry{evicted, stuck, {"v1 Pod new", createdAt(2) + mine, podUnready}}, false},
		{"a newer Pod is ready, with no owner in the set", []entry{evicted, {"v1 Pod new", createdAt(2) + mine, podReady}}, true},
		{"only an older Pod is", []entry{evicted, {"v1 Pod older", createdAt(0) + mine, podReady}}, false},
		{"it has no owner", []entry{{"v1 Pod old", "", podEvicted}}, false},
		{"a later run", []entry{oldRun, newRun}, true},
		{"the Pod of that old run", []entry{{"v1 Pod a", ownedBy("Job", "old"), podEvicted}, oldRun, newRun}, true},
		{"the last run", []entry{newRun, oldRun}, false},
	} {
		if got := AssessAll(buildSet(t, c.set...))[0].Superseded; got != c.want {
			t.Errorf("%s: got %t", c.reason, got)
		}
	}
}

// Whatever refers to whatever, an object stays under its owner, and the order of the input does not matter.
func TestTangledSets(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		entries := make([]entry, 8)
		pick := func() string { return fmt.Sprint("l", random.IntN(12)) }
		for i := range entries {
			phase := []string{"Ready", "Pending", "Failed"}[random.IntN(3)]
			entries[i] = entry{fmt.Sprint("example.com/v1 Link l", i), ownedBy("Link", pick()), "spec: {linkRefs: [{name: " + pick() + "}, {name: " + pick() + "}]}, status: {phase: " + phase + "}"}
		}
		objects := buildSet(t, entries...)
		want := map[string]string{}
		for i, a := range AssessAll(objects) {
			want[objects[i].GetName()] = fmt.Sprint(a.Causes())
			isListed := a.Owner == nil
			for j := 0; !isListed && j < len(a.Owner.Branches); j++ {
				isListed = a.Owner.Branches[j].Objects[0] == a
			}
			if !isListed {
				t.Fatalf("%s is not under its owner in %v", objects[i].GetName(), entries)
			}
		}
		random.Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
		for i, a := range AssessAll(objects) {
			if got := fmt.Sprint(a.Causes()); got != want[objects[i].GetName()] {
				t.Fatalf("the order changed the causes of %s in %v", objects[i].GetName(), entries)
			}
		}
	}
}

func TestMostSpecificReason(t *testing.T) {
	with := func(conditions string) string { return "status: {conditions: [" + conditions + "]}" }
	checkVerdicts(t, map[string][]verdictCase{
		"v1 Pod": {
			{"an init container is awaited", Progressing, "status: {phase: Pending, containerStatuses: [{name: app, state: {waiting: {reason: PodInitializing}}, lastState: {terminated: {exitCode: 255}}}], " +
				"conditions: [{type: Ready, status: 'False', message: app}, {type: Initialized, status: 'False', message: 'incomplete: [setup]'}]}", "[setup]"},
			{"a readiness gate", Progressing, "status: {phase: Running, conditions: [{type: x/lb, status: 'False', message: got 502}, " +
				`{type: Ready, status: 'False', reason: ReadinessGatesNotReady, message: 'gate "x/lb" is false'}]}`, "readiness gate x/lb: got 502"},
		},
		"v1 Namespace": {{"what holds it", Progressing, "metadata: {" + beingDeleted + "}, " +
			with("{type: NamespaceDeletionContentFailure, status: 'False', message: fine}, {type: NamespaceFinalizersRemaining, status: 'True', message: x/hold remains}"), "being deleted; x/hold remains"}},
		"example.com/v1 Kiln": {
			{"why its finalizer stays", Progressing, "metadata: {" + beingDeleted + ", finalizers: [x/cool]}, " + with("{type: Ready, status: 'False', reason: DeleteFailed, message: still hot}"), "x/cool; still hot"},
			{"behind Stalled", Degraded, with("{type: Stalled, status: 'True', message: failed twice}, {type: Ready, status: 'False', reason: Failed, message: no clay}"), "failed twice; no clay"},
			{"behind a summary", Degraded, with("{type: Ready, status: 'False', reason: Failed, message: see the parts}, {type: DoorReady, status: 'False', reason: Failed, message: jammed}"), "parts; jammed"},
			{"behind a bare state", Degraded, "status: {phase: Failed, shelves: [{kind: Shelf, name: top, health: {status: Degraded, message: cracked}}]}", "Shelf top: cracked"},
		},
	})
}
