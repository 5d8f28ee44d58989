package health

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// entry is an object of a test's set: "apiVersion Kind name", more of its metadata, and the rest.
type entry struct{ id, metadata, body string }

// buildSet puts each object in the namespace shop, with its name as its uid.
func buildSet(tb testing.TB, entries ...entry) []*unstructured.Unstructured {
	tb.Helper()
	objects := make([]*unstructured.Unstructured, len(entries))
	for i, e := range entries {
		end := strings.LastIndex(e.id, " ")
		objects[i] = build(tb, e.id[:end], "metadata: {"+e.metadata+"}, "+e.body)
		objects[i].SetName(e.id[end+1:])
		if !strings.Contains(e.metadata, "uid: ''") {
			objects[i].Object["metadata"].(map[string]any)["uid"] = e.id[end+1:]
		}
		if objects[i].GetKind() != "Node" {
			objects[i].SetNamespace("shop")
		}
	}
	return objects
}

func ownedBy(kind, name string) string {
	return "ownerReferences: [{controller: true, kind: " + kind + ", name: " + name + ", uid: " + name + "}]"
}

func eventOn(kind, name, reason, message string) entry {
	return entry{"v1 Event " + name + "." + reason, "",
		"type: Warning, involvedObject: {kind: " + kind + ", name: " + name + ", uid: " + name + "}, reason: " + reason + ", message: '" + message + "'"}
}

// at dates an Event.
func at(hour int, event entry) entry {
	return entry{fmt.Sprint(event.id, hour), event.metadata, fmt.Sprintf("%s, lastTimestamp: '2026-01-01T%02d:00:00Z'", event.body, hour)}
}

func crashing(restarts int) string {
	return fmt.Sprintf("status: {phase: Running, containerStatuses: [{name: app, restartCount: %d, "+
		"state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 137, reason: OOMKilled}}}]}", restarts)
}

func mounting(claim string) string {
	return "spec: {volumes: [{persistentVolumeClaim: {claimName: " + claim + "}}]}, status: {phase: Pending}"
}

const (
	noneUp     = "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1}"
	oneUp      = "status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}"
	podReady   = "status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}"
	podUnready = "spec: {nodeName: n1}, status: {phase: Running, conditions: [{type: Ready, status: 'False', reason: ContainersNotReady}]}"
	podEvicted = "status: {phase: Failed, reason: Evicted, message: low on memory}"
	jobFailed  = "status: {conditions: [{type: Failed, status: 'True', reason: BackoffLimitExceeded}]}"
	webLabels  = "labels: {app: web}"
)

var (
	stuck   = entry{"apps/v1 StatefulSet web", "", noneUp}
	podless = entry{"apps/v1 StatefulSet web", "", "status: {observedGeneration: 1}"}
	service = entry{"v1 Service web", "", "spec: {selector: {app: web}}"}
)

func TestCauses(t *testing.T) {
	slice := func(endpoints string) entry {
		return entry{"discovery.k8s.io/v1 EndpointSlice web-x", "labels: {kubernetes.io/service-name: web}", "endpoints: [" + endpoints + "]"}
	}
	mine := ownedBy("StatefulSet", "web")
	ranAtTwo := entry{"batch/v1 CronJob nightly", "", "status: {lastScheduleTime: '2026-01-01T02:00:00Z', lastSuccessfulTime: '2026-01-01T02:01:00Z'}"}
	checkCauses(t, []causeCase{
		{"owners lead to a claim's Event, deepest first", []entry{
			{"apps/v1 Deployment web", "", noneUp},
			{"apps/v1 ReplicaSet web-1", ownedBy("Deployment", "web"), noneUp},
			{"v1 Pod a", ownedBy("ReplicaSet", "web-1"), mounting("data")},
			{"v1 Pod b", ownedBy("ReplicaSet", "web-1"), mounting("data")},
			{"v1 PersistentVolumeClaim data", "", "status: {phase: Pending}"},
			eventOn("PersistentVolumeClaim", "data", "ProvisioningFailed", "no such class"),
		}, Progressing, "data ProvisioningFailed, data Pending, a*2 Pending, web-1 ReplicasUnavailable"},
		{"a claim that is not in the set is not missing", []entry{stuck, {"v1 Pod a", mine, mounting("data")}}, Progressing, "a Pending"},
		{"numbered claims and their Events fold with their Pods", []entry{
			stuck, {"v1 Pod web-0", mine, mounting("data-web-0")}, {"v1 Pod web-1", mine, mounting("data-web-1")},
			{"v1 PersistentVolumeClaim data-web-0", "", "status: {phase: Pending}"},
			{"v1 PersistentVolumeClaim data-web-1", "", "status: {phase: Pending}"},
			eventOn("PersistentVolumeClaim", "data-web-0", "ProvisioningFailed", "no room for data-web-0"),
			eventOn("PersistentVolumeClaim", "data-web-1", "ProvisioningFailed", "no room for data-web-1"),
		}, Progressing, "data-web-0*2 ProvisioningFailed, data-web-0*2 Pending, web-0*2 Pending"},
		{"Pods fold whatever their restart counts, and unlike ones do not", []entry{
			stuck, {"v1 Pod a", mine, podUnready}, {"v1 Pod b", mine, crashing(3)}, {"v1 Pod c", mine, crashing(40)}, {"v1 Pod d", mine, podReady},
		}, Degraded, "b*2 CrashLoopBackOff, a ContainersNotReady"},
		{"a ReplicaSet that was not dumped is bridged", []entry{
			{"apps/v1 Deployment web", "", "spec: {selector: {matchLabels: {app: web}}}, " + noneUp},
			{"v1 Pod a", webLabels + ", " + ownedBy("ReplicaSet", "web-7d9"), crashing(1)},
			{"v1 Pod stranger", ownedBy("ReplicaSet", "web-api"), crashing(1)},
		}, Degraded, "a CrashLoopBackOff"},
		{"an earlier owner of the same name is another", []entry{
			stuck, {"v1 Pod a", "ownerReferences: [{kind: StatefulSet, name: web, uid: gone}]", crashing(1)},
		}, Progressing, ""},
		{"with no uid the name decides", []entry{
			stuck, {"v1 Pod a", "ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: web}]", crashing(1)},
			{"v1 Pod b", "ownerReferences: [{apiVersion: apps.kruise.io/v1, kind: StatefulSet, name: web}]", podUnready},
		}, Degraded, "a CrashLoopBackOff"},
		{"a Pod rests on its Node", []entry{
			{"v1 Pod a", ownedBy("Node", "n1"), podUnready}, {"v1 Node n1", "", statusOf("Ready Unknown NodeStatusUnknown")},
		}, Degraded, "n1 NodeStatusUnknown"},

		{"an Ingress rests on its Services' endpoints", []entry{
			{"networking.k8s.io/v1 Ingress front", "", "spec: {defaultBackend: {service: {name: web}}, rules: [{http: {paths: [{backend: {service: {name: web}}}, " +
				"{backend: {service: {name: outer}}}, {backend: {service: {name: absent}}}]}}]}, status: {loadBalancer: {ingress: [{}]}}"},
			service, slice("{conditions: {ready: false}}"), {"v1 Pod a", webLabels, crashing(1)}, {"v1 Service outer", "", "spec: {type: LoadBalancer}"},
		}, Degraded, "a CrashLoopBackOff, web-x NoReadyEndpoints"},
		{"a Service rests on a workload whose Pods are refused", []entry{
			service, slice(""), {"apps/v1 StatefulSet db", "", "spec: {template: {metadata: {" + webLabels + "}}}, status: {observedGeneration: 1}"},
			eventOn("StatefulSet", "db", "FailedCreate", "exceeded quota"),
		}, Degraded, "db FailedCreate, db ReplicasUnavailable, web-x NoEndpoints"},
		{"only the newest attempt holds", []entry{
			podless, at(1, eventOn("StatefulSet", "web", "FailedCreate", "web-0 exceeds the quota")), at(2, eventOn("StatefulSet", "web", "FailedCreate", "web-1 exceeds the quota")),
		}, Degraded, "web FailedCreate"},
		{"an Event that repeats the condition", []entry{
			{"apps/v1 ReplicaSet web", "", "status: {observedGeneration: 1, conditions: [{type: ReplicaFailure, status: 'True', reason: FailedCreate, message: no room}]}"},
			eventOn("ReplicaSet", "web", "FailedCreate", "Error creating: no room"),
		}, Degraded, ""},
		{"a Job that has since made its Pod", []entry{
			{"batch/v1 Job once", "", "status: {active: 1}"}, at(1, eventOn("Job", "once", "FailedCreate", "exceeded quota")),
			{"v1 Pod a", "creationTimestamp: '2026-01-01T02:00:00Z', " + ownedBy("Job", "once"), "spec: {restartPolicy: Never}, " + podReady},
		}, Progressing, ""},
		{"a CronJob that cannot start its next run", []entry{ranAtTwo, at(3, eventOn("CronJob", "nightly", "FailedCreate", "exceeded quota"))}, Degraded, "nightly FailedCreate"},
		{"a CronJob that has since started one", []entry{ranAtTwo, at(1, eventOn("CronJob", "nightly", "FailedCreate", "exceeded quota"))}, Healthy, ""},

		{"the newer Events API", []entry{
			{"v1 Pod a", "", podUnready},
			{"events.k8s.io/v1 Event e", "", "type: Warning, regarding: {kind: Pod, name: a, uid: a}, reason: Unhealthy, note: got 503"},
		}, Progressing, "a Unhealthy"},
		{"one Event from both APIs is one cause", []entry{
			{"v1 Pod a", "", podUnready}, eventOn("Pod", "a", "Unhealthy", "got 503"),
			{"events.k8s.io/v1 Event e", "", "type: Warning, regarding: {kind: Pod, name: a}, reason: Unhealthy, note: got 503"},
		}, Progressing, "a Unhealthy"},
		{"Events of an earlier Pod, Normal ones, and those of a step that has since worked", []entry{
			{"v1 Pod a", "", podUnready}, eventOn("Pod", "a", "FailedScheduling", "no node"),
			{"v1 Event e", "", "type: Warning, involvedObject: {kind: Pod, name: a, uid: gone}, reason: Unhealthy"},
			{"v1 Event f", "", "type: Normal, involvedObject: {kind: Pod, name: a, uid: a}, reason: Pulled"},
		}, Progressing, ""},
		{"the newest Event comes first", []entry{
			{"v1 Pod a", "", podUnready},
			{"v1 Event e", "", "type: Warning, involvedObject: {kind: Pod, name: a}, reason: Old, lastTimestamp: '2026-01-01T10:00:00Z'"},
			{"events.k8s.io/v1 Event f", "", "type: Warning, regarding: {kind: Pod, name: a}, reason: New, series: {lastObservedTime: '2026-01-01T11:00:00.000000Z'}"},
		}, Progressing, "a New, a Old"},
		{"a healthy object's Events are history", []entry{{"v1 Pod a", "", podReady}, eventOn("Pod", "a", "Unhealthy", "got 503")}, Healthy, ""},

		{"a healthy owner has got over an eviction", []entry{
			{"apps/v1 StatefulSet web", "", oneUp}, {"v1 Pod a", mine, podEvicted},
			{"v1 Pod b", "deletionTimestamp: '2026-01-01T10:00:00Z', " + mine, podReady},
		}, Healthy, ""},
		{"an owner with no status rests on what it owns", []entry{
			{"example.com/v1 Shop web", "", ""}, {"batch/v1 Job j", ownedBy("Shop", "web"), jobFailed},
		}, Degraded, "j BackoffLimitExceeded"},
		{"a CronJob's running Job is no cause, nor an old failure", []entry{
			{"batch/v1 CronJob c", "", "status: {active: [{name: new}]}"},
			{"batch/v1 Job old", ownedBy("CronJob", "c"), jobFailed},
			{"batch/v1 Job new", ownedBy("CronJob", "c"), "status: {active: 1}"},
			{"v1 Pod a", ownedBy("Job", "new"), "spec: {restartPolicy: Never}, " + podReady},
		}, Healthy, ""},
		{"a CronJob's stuck Job is", []entry{
			{"batch/v1 CronJob c", "", "status: {active: [{name: new}]}"},
			{"batch/v1 Job new", ownedBy("CronJob", "c"), "status: {active: 1}"},
			{"v1 Pod a", ownedBy("Job", "new"), "status: {phase: Pending, containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]}"},
		}, Degraded, "a ErrImagePull, new Running"},
		{"only a CronJob's last run counts", []entry{
			{"batch/v1 CronJob c", "", "status: {lastScheduleTime: '2026-01-02T00:00:00Z'}"},
			{"batch/v1 Job old", "creationTimestamp: '2026-01-01T00:00:00Z', " + ownedBy("CronJob", "c"), jobFailed},
			{"batch/v1 Job new", "creationTimestamp: '2026-01-02T00:00:00Z', " + ownedBy("CronJob", "c"), jobFailed},
		}, Degraded, "new BackoffLimitExceeded"},

		{"a Service alone", []entry{service}, Healthy, ""},
		{"a Service with no ready endpoint", []entry{service, slice("{conditions: {ready: false}}"), {"v1 Pod a", webLabels, crashing(1)}},
			Degraded, "a CrashLoopBackOff, web-x NoReadyEndpoints"},
		{"one ready endpoint is enough", []entry{service, slice("{conditions: {ready: false}}, {}"), {"v1 Pod a", webLabels, crashing(1)}}, Healthy, ""},
		{"a selector that finds nothing", []entry{service, slice("")}, Progressing, "web-x NoEndpoints"},
		{"a workload at zero on purpose", []entry{
			service, slice(""), {"apps/v1 Deployment web", "", "spec: {replicas: 0, template: {metadata: {" + webLabels + "}}}"},
		}, Healthy, ""},
		{"the older Endpoints", []entry{service, {"v1 Endpoints web", "", "subsets: [{notReadyAddresses: [{}]}]"}}, Progressing, "web NoReadyEndpoints"},
		{"with no endpoints in the set, the Pods tell", []entry{service, {"v1 Pod a", webLabels, crashing(1)}, {"v1 Pod b", "", podReady}}, Degraded, "a CrashLoopBackOff"},
		{"and one ready Pod is enough", []entry{service, {"v1 Pod a", webLabels, crashing(1)}, {"v1 Pod b", webLabels, podReady}}, Healthy, ""},
		{"a budget that is not met", []entry{
			{"policy/v1 PodDisruptionBudget web", "", "spec: {selector: {matchLabels: {app: web}}}, status: {observedGeneration: 1, currentHealthy: 1, desiredHealthy: 2}"},
			{"v1 Pod a", webLabels, crashing(1)}, {"v1 Pod b", webLabels, podReady},
		}, Degraded, "a CrashLoopBackOff"},

		{"a cycle of owners", []entry{
			{"example.com/v1 Shop a", ownedBy("Shop", "b"), ""}, {"example.com/v1 Shop b", ownedBy("Shop", "a"), "status: {phase: Failed}"},
		}, Degraded, "b Failed"},
		{"its own owner", []entry{{"v1 Pod a", ownedBy("Pod", "a"), podUnready}}, Progressing, ""},
		{"references of the wrong shape", []entry{stuck, {"v1 Pod a", "labels: 1, ownerReferences: [1]", "spec: {volumes: 1}"}}, Progressing, ""},
	})
}

type causeCase struct {
	reason string
	set    []entry // the first is asked about
	strict Status
	want   string
}

func checkCauses(t *testing.T, cases []causeCase) {
	t.Helper()
	for _, c := range cases {
		objects := buildSet(t, c.set...)
		subject := objects[0]
		rand.New(rand.NewPCG(1, 2)).Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
		assessment := AssessAll(objects)[slices.Index(objects, subject)]
		var causes []string
		for _, cause := range assessment.Causes() {
			causes = append(causes, strings.TrimSuffix(fmt.Sprintf("%s*%d", cause.Name, cause.Count), "*1")+" "+cause.Reason)
		}
		if got, strict := strings.Join(causes, ", "), assessment.Strict().Status; got != c.want || strict != c.strict {
			t.Errorf("%s:\n got %s: %s\nwant %s: %s", c.reason, strict, got, c.strict, c.want)
		}
		if assessment.Result != Assess(subject) {
			t.Errorf("%s: the set changed the object's own verdict to %v", c.reason, assessment.Result)
		}
	}
}

func TestStrictVerdictNamesItsCause(t *testing.T) {
	objects := buildSet(t, entry{"apps/v1 StatefulSet web", "", noneUp}, entry{"v1 Pod a", ownedBy("StatefulSet", "web"), crashing(41)})
	want := Result{
		Status: Degraded, Reason: "CrashLoopBackOff", Basis: BasisCause,
		Message: "Pod a: container app exited with code 137 (OOMKilled); restarted 41 times",
	}
	assessments := AssessAll(append(objects, nil))
	if got := assessments[0].Strict(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if assessments[1].Owner != assessments[0] || assessments[2].Result.Status != Missing {
		t.Errorf("the Pod's owner is %v, and a nil object is %s", assessments[1].Owner, assessments[2].Result.Status)
	}
}

// ring returns n objects, each owned by the one before it. Only the second has failed.
func ring(tb testing.TB, n int) []*unstructured.Unstructured {
	tb.Helper()
	entries := make([]entry, n)
	for i := range entries {
		entries[i] = entry{fmt.Sprintf("example.com/v1 Link l%05d", i), ownedBy("Link", fmt.Sprintf("l%05d", (i+n-1)%n)), "status: {phase: Pending}"}
	}
	entries[1].body = "status: {phase: Failed}"
	return buildSet(tb, entries...)
}

func TestCausesAreBoundedAndKeepTheWorst(t *testing.T) {
	top := AssessAll(ring(t, 200))[0]
	causes := top.Causes()
	if len(causes) != maxCauses || causes[0].Name != "l00199" || causes[maxCauses-1].Status != Degraded || top.Owner != nil {
		t.Errorf("got %d causes, from %v to %v", len(causes), causes[0], causes[len(causes)-1])
	}
}

// BenchmarkAssessAll shows that the cost of an object does not grow with the set.
func BenchmarkAssessAll(b *testing.B) {
	for _, shape := range []struct {
		name string
		of   func(name, next string) []entry
	}{
		{"workloads", func(name, _ string) []entry {
			return []entry{
				{"apps/v1 StatefulSet " + name, "", noneUp}, {"v1 Service " + name, "", "spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}"},
				{"v1 Pod " + name, webLabels + ", " + ownedBy("StatefulSet", name), podUnready}, eventOn("Pod", name, "Unhealthy", "got 503"),
			}
		}},
		{"owner-cycle", func(name, next string) []entry {
			return []entry{{"example.com/v1 Link " + name, ownedBy("Link", next), "status: {phase: Pending}"}}
		}},
		{"dependsOn-cycle", func(name, next string) []entry { return []entry{waitingFor(name, next)} }},
		{"reference-cycles", func(name, next string) []entry {
			return []entry{{"example.com/v1 Link " + name, "", "spec: {linkRefs: [{name: " + next + "}, {name: web0}]}, status: {phase: Pending}"}}
		}},
	} {
		for _, n := range []int{5000, 50000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				var entries []entry
				for i := 0; len(entries) < n; i++ {
					entries = append(entries, shape.of(fmt.Sprint("web", i), fmt.Sprint("web", (i+1)%n))...)
				}
				objects := buildSet(b, entries...)
				b.ReportAllocs()
				for b.Loop() {
					AssessAll(objects)
				}
			})
		}
	}
}
