package diff_test

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
	"github.com/livediff/livediff/schema"
)

const operator = "operator"

var writeModes = []diff.Mode{diff.ServerSide, diff.Update, diff.Put, diff.ClientSide}

// oneObjectServer holds one object. Differ.Apply plays the server.
type oneObjectServer struct {
	live    *object
	version int
}

var errConflict = errors.New("the object has been modified")

func (s *oneObjectServer) send(manager string, write diff.Write) error {
	body, mode := clone(write.Object), diff.Put
	switch write.Verb {
	case diff.VerbApply:
		mode = diff.ServerSide
	case diff.VerbPatch:
		body.Object = fromJSON[fields](must(jsonpatch.MergePatch([]byte(toJSON(s.live.Object)), write.Patch)))
	}
	if sent := body.GetResourceVersion(); s.live != nil && (write.Verb == diff.VerbCreate || (sent != "" && sent != s.live.GetResourceVersion())) {
		return errConflict
	}
	body.SetResourceVersion("")
	stored, err := newDiffer(diff.Options{Mode: mode, FieldManager: manager}).Apply(body, s.live)
	if err == nil {
		s.version++
		s.live = put(stored, strconv.Itoa(100+s.version), "metadata", "resourceVersion")
	}
	return err
}

// edit is another client's update.
func (s *oneObjectServer) edit(manager string, change func(*object) *object) error {
	return s.send(manager, diff.Write{Verb: diff.VerbUpdate, Object: change(clone(s.live))})
}

// settle sends writes until there is none, and returns their verbs.
func (s *oneObjectServer) settle(t *testing.T, differ *diff.Differ, desired *object) (verbs []diff.Verb, err error) {
	t.Helper()
	for range 4 {
		inputs := showPair(desired, s.live)
		write, err := differ.NextWrite(desired, s.live)
		if write.Verb == diff.VerbNone {
			return verbs, err
		}
		if verbs = append(verbs, write.Verb); err != nil {
			t.Fatalf("%s comes with the error %v", write, err)
		}
		expect(t, "inputs", inputs, showPair(desired, s.live))
		if err := s.send(operator, write); err != nil {
			t.Fatalf("%s fails: %v\n%s", write, err, inputs)
		}
		if err := s.send(operator, write); !errors.Is(err, errConflict) {
			t.Fatalf("%s is taken although the object has changed: %v", write, err)
		}
	}
	t.Fatalf("still writing after %v\n%s", verbs, showPair(desired, s.live))
	return nil, nil
}

// validTemplates are like templates, but a server takes each sample.
var validTemplates = map[string]string{
	deployment: `
metadata: {labels: {app: web|api, tier: a|b}, annotations: {note: x|z}, finalizers: [a.io/x, a.io/y]}
spec!:
  replicas: 0|1|3
  minReadySeconds: 0|5
  selector!: {matchLabels!: {app!: web}}
  template!:
    metadata!: {labels!: {app!: web, tier: a|b}}
    spec!:
      nodeSelector: {disk: ssd|hdd, zone: a|b}
      tolerations: [{key!: a, effect: NoSchedule|NoExecute}, {key!: b, operator: Exists}]
      volumes: [{name!: tmp, emptyDir!: {medium: Memory}}, {name!: conf, secret!: {secretName!: a|b}}]
      containers!:
      - name!: app
        image!: app:1|app:2
        args: [--a, --b, --c|--d]
        env: [{name!: A, value: x|z}, {name!: B, value: x|z}, {name!: C}]
        ports: [{containerPort!: 80|81, name: http|web}, {containerPort!: 53, protocol!: UDP}]
        resources: {limits: {cpu: 1|1000m|0.5, memory: 1Gi|1024Mi|2Gi}}
      - {name!: proxy, image!: proxy:1|proxy:2, env: [{name!: A, value: x|z}]}
      - {name!: logs, image!: logs:1}`,
	service: `
metadata: {labels: {app: web|api}}
spec!:
  selector: {app: web|api, tier: a|b}
  publishNotReadyAddresses: true|false
  ports!: [{port!: 80|81, name!: http, targetPort: 8080|http}, {port!: 53, protocol!: UDP, name!: dns}, {port!: 443, name!: tls}]`,
	configMap: templates[configMap],
	secret:    `{type: Opaque, data: {a: eA==|eg==, b: eA==|eg==}}`,
	widget:    customTemplate,
}

func (g generator) valid(kind string) *object {
	for {
		obj := build(kind, toJSON(g.sample(decode[any](validTemplates[kind]))))
		// A server keeps no managedFields for an object that was created with no field.
		put(obj, operator, "metadata", "labels", "owner")
		if len(must(newDiffer(diff.Options{Mode: diff.ServerSide}).Compare(obj, nil)).Refusals()) == 0 {
			return obj
		}
	}
}

func TestWritesConverge(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator) {
		g.nulls = false
		kind, strict, edited := pick(g, sortedKeys(validTemplates)...), g.oneIn(2), g.oneIn(2)
		for _, mode := range writeModes {
			options := withRules(`[{ignore: [.spec.replicas, .metadata.annotations.theirs]}]`)
			options.Mode, options.FieldManager, options.Strict = mode, operator, strict
			differ, server := newDiffer(options), &oneObjectServer{}
			exact := newDiffer(diff.Options{Mode: diff.Manifests, Rules: append(options.Rules, normalize.Rule{Preset: "any-set-order"})})
			for range 4 {
				desired, before := g.valid(kind), server.live
				verbs, err := server.settle(t, differ, desired)
				// What is left of a hand edit may clash with the manifest.
				if err != nil && (!errors.Is(err, diff.ErrRefused) || !edited || strict || mode == diff.Put) {
					t.Fatalf("%s, strict %t: %v\n%s", mode, strict, err, showPair(desired, server.live))
				}
				for _, keys := range [][]string{{"spec", "replicas"}, {"metadata", "annotations", "theirs"}} {
					if before != nil {
						expect(t, fmt.Sprint(mode, verbs, " ignored ", keys), valueAt(before, keys...), valueAt(server.live, keys...))
					}
				}
				created := mustApply(t, diff.Options{Mode: diff.Put}, desired, nil)
				left := slices.DeleteFunc(must(exact.Compare(created, server.live)).Changes, func(c diff.Change) bool {
					return toJSON(c.From) == "[]" || toJSON(c.From) == "{}" // an apply may leave what it has emptied
				})
				if len(left) > 0 && (!edited || mode == diff.Put) {
					t.Fatalf("%s, strict %t: %v leave %v\n%s", mode, strict, verbs, left, showPair(desired, server.live))
				}
				if edited {
					must(0, server.edit("kubectl-edit", func(live *object) *object {
						other := g.valid(kind)
						other.Object["metadata"] = live.Object["metadata"]
						return other
					}))
				}
				must(0, server.edit("another", func(live *object) *object {
					if kind == deployment {
						put(live, int64(g.IntN(9)), "spec", "replicas")
					}
					return put(live, strconv.Itoa(g.IntN(9)), "metadata", "annotations", "theirs")
				}))
			}
		}
	})
}

func TestStrictUndoesHandEdits(t *testing.T) {
	ports := func(list string) *object { return build(service, "spec: {ports: ["+list+"]}") }
	for _, mode := range writeModes {
		for _, edit := range []string{"{name: http, port: 81}", "{name: http, port: 80}, {name: debug, port: 81}"} {
			differ, server, desired := newDiffer(diff.Options{Mode: mode, FieldManager: operator, Strict: true}), &oneObjectServer{}, ports("{name: http, port: 80}")
			must(server.settle(t, differ, desired))
			want := valueAt(server.live, "spec")
			must(0, server.edit("kubectl-edit", func(live *object) *object { return put(live, valueAt(ports(edit), "spec"), "spec") }))
			if result := must(differ.Compare(desired, server.live)); mode == diff.Update {
				expect(t, "refusals of the patch", nil, result.Refusals())
			} else if _, err := result.Manifest(); mode != diff.Put && strings.Contains(edit, "debug") {
				expectError(t, err, "NextWrite")
			}
			expect(t, string(mode)+" writes", 1, len(must(server.settle(t, differ, desired))))
			expect(t, string(mode)+" spec", want, valueAt(server.live, "spec"))
		}
	}
}

func TestAPutLeavesWhatKubernetesSets(t *testing.T) {
	differ := newDiffer(diff.Options{Mode: diff.Put})
	const claim = `accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}`
	const template = `spec: {restartPolicy: Never, containers: [{name: a, image: a}]}`
	for _, c := range []struct{ kind, desired, live string }{
		{deployment, workload("", ""), `metadata: {annotations: {deployment.kubernetes.io/revision: "3"}}, ` + workload("", "")},
		{"v1 PersistentVolumeClaim", `spec: {` + claim + `}`,
			`metadata: {finalizers: [kubernetes.io/pvc-protection], annotations: {pv.kubernetes.io/bind-completed: "yes"}}, spec: {volumeName: a, storageClassName: b, ` + claim + `}`},
		{"batch/v1 Job", `spec: {template: {` + template + `}}`,
			`metadata: {labels: {job-name: web, controller-uid: u}}, spec: {selector: {matchLabels: {controller-uid: u}}, template: {metadata: {labels: {job-name: web, controller-uid: u}}, ` + template + `}}`},
		{secret, `type: kubernetes.io/service-account-token`, `type: kubernetes.io/service-account-token, data: {token: eA==}`},
		{configMap, ``, `metadata: {finalizers: [orphan]}`},
	} {
		desired, live := build(c.kind, "{"+c.desired+"}"), snapshot("7", build(c.kind, "{"+c.live+"}"))
		expect(t, c.kind+" by a plain PUT", diff.OutOfSync, must(differ.Compare(desired, live)).Status)
		write, err := differ.NextWrite(desired, live)
		if write.Verb != diff.VerbNone || err != nil {
			t.Errorf("%s: %s for %q, %v", c.kind, write, changesOf(write.Result), err)
		}
	}
}

func TestAPutKeepsStatus(t *testing.T) {
	live := snapshot("7", build(widget, `{spec: {color: red}, status: {ready: true}}`))
	write := must(newDiffer(diff.Options{Mode: diff.Put}).NextWrite(build(widget, `spec: {color: blue}`), live))
	expect(t, "status, which a kind without the subresource would lose", live.Object["status"], write.Object.Object["status"])
}

func TestNothingIsWrittenInDoubt(t *testing.T) {
	as := func(mode diff.Mode) diff.Options { return diff.Options{Mode: mode, FieldManager: operator} }
	plain, stored := build(configMap, `data: {a: x}`), snapshot("7", build(configMap, `data: {a: x, b: x}`))
	encrypted := build(secret, `{data: {a: "ENC[AES256_GCM,data:q]"}, sops: {mac: "ENC[m]", version: 3.9.0}}`)
	type doubt struct {
		options       diff.Options
		desired, live *object
		is            error
		says          string
	}
	doubts := []doubt{
		{diff.Options{FieldManager: operator}, plain, nil, nil, "Options.Mode"},
		{as(diff.Manifests), plain, stored, nil, "Options.Mode"},
		{diff.Options{Mode: diff.ServerSide}, plain, nil, nil, "Options.FieldManager"},
		{as(diff.Put), nil, stored, nil, "nil"},
		{as(diff.Put), parse(`{apiVersion: v1, kind: ConfigMap, metadata: {generateName: a-}}`), nil, nil, "generateName"},
	}
	for _, mode := range writeModes {
		frozen := mustApply(t, as(mode), build(configMap, `{immutable: true, data: {a: x}}`), nil)
		if mode != diff.Put {
			doubts = append(doubts, doubt{as(mode), plain, stored, diff.ErrNoRecord, ".data.b"})
		}
		doubts = append(doubts,
			doubt{as(mode), build(gadget, ""), nil, schema.ErrUnknown, "CRD"},
			doubt{as(mode), build(deployment, workload("replicas: -1,", "")), nil, diff.ErrRefused, ".spec.replicas"},
			doubt{as(mode), build(configMap, `{immutable: true, data: {a: z}}`), frozen, diff.ErrRefused, ".data"},
			doubt{as(mode), build(configMap, `data: []`), nil, diff.ErrMalformed, ".data"},
			doubt{as(mode), encrypted, nil, diff.ErrUnknownValue, ".data.a"},
			doubt{as(mode), encrypted, mustApply(t, as(mode), build(secret, `data: {a: eA==}`), nil), diff.ErrUnknownValue, ".data.a"},
			doubt{as(mode), encrypted, mustApply(t, as(mode), build(secret, `data: {b: eA==}`), nil), diff.ErrUnknownValue, ".data.a"},
		)
	}
	for _, c := range doubts {
		write, err := newDiffer(c.options).NextWrite(c.desired, c.live)
		expectError(t, err, c.says)
		if (c.is != nil && !errors.Is(err, c.is)) || write.Verb != diff.VerbNone || write.Object != nil || errors.Is(err, diff.ErrRefused) != (len(write.Refusals) > 0) {
			t.Errorf("%s, %s: got %s, %v, %v", c.options.Mode, c.says, write, write.Refusals, err)
		}
	}
}

func TestAnObjectThatNoServerWroteIsAbsent(t *testing.T) {
	meta := metav1.ObjectMeta{Name: "web"}
	desired := &ConfigMap{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}, ObjectMeta: meta}
	for _, live := range []*ConfigMap{nil, {}, {ObjectMeta: meta}} {
		expect(t, "verb", diff.VerbCreate, must(newDiffer(diff.Options{Mode: diff.Put}).NextWrite(desired, live)).Verb)
	}
}

func TestAWriteIsSafeToLog(t *testing.T) {
	const value = "aHVudGVyMmh1bnRlcjI="
	for _, mode := range writeModes {
		differ, server := newDiffer(diff.Options{Mode: mode, FieldManager: operator}), &oneObjectServer{}
		must(server.settle(t, differ, build(secret, `data: {a: eA==}`)))
		write := must(differ.NextWrite(build(secret, `data: {a: `+value+`}`), server.live))
		if !strings.Contains(toJSON(write.Object)+string(write.Patch), value) {
			t.Errorf("%s lacks the value", write)
		}
		var logged strings.Builder
		slog.New(slog.NewJSONHandler(&logged, nil)).Info(fmt.Sprintf("%v %+v %#v", write, &write, write), "write", write)
		if text := logged.String(); strings.Contains(text, value) || strings.Contains(text, "Patch") || !strings.Contains(text, "Secret web") {
			t.Errorf("%s: logged %s", mode, text)
		}
	}
}

func TestAnApplyLeavesNoNullInACustomResource(t *testing.T) {
	differ, server := newDiffer(diff.Options{Mode: diff.ServerSide, FieldManager: operator}), &oneObjectServer{}
	must(server.settle(t, differ, build(widget, `spec: {color: red, args: null, limits: {low: 1}}`)))
	verbs := must(server.settle(t, differ, build(widget, `spec: {color: red, args: null, limits: {}}`)))
	expect(t, "verbs", []diff.Verb{diff.VerbApply, diff.VerbApply}, verbs)
	expect(t, "spec", decode[any](`{color: red, size: 1, limits: {}}`), valueAt(server.live, "spec"))
}
