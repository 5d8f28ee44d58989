package diff_test

import (
	"bufio"
	"compress/gzip"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/normalize"
)

var seeds = flag.Int("seeds", 100, "how many cases each property is tried on")

// A template is the fullest object of its kind. "a|b" is a choice of values,
// and a key that ends in "!" is never left out.
var templates = map[string]string{
	deployment: `
metadata: {labels: {app: web|api, example.com/tier: a|b}, annotations: {note: x|z, a~b: c|d}, finalizers: [a.io/x, a.io/y, a.io/z]}
spec!:
  replicas: 0|1|3
  paused: true|false
  selector: {matchLabels: {app: web|api, tier: a|b}}
  strategy: {type: Recreate|RollingUpdate, rollingUpdate: {maxSurge: 1|25%}}
  template!:
    metadata: {labels: {app: web|api}}
    spec!:
      hostNetwork: true|false
      automountServiceAccountToken: true|false
      nodeSelector: {disk: ssd|hdd, zone: a|b}
      tolerations: [{key!: a, effect: NoSchedule|NoExecute}, {key!: b, operator: Exists}, {key!: c}]
      volumes: [{name!: tmp, emptyDir: {medium: Memory}, secret: {secretName: a|b}}, {name!: conf, secret: {secretName: a|b}}]
      containers!:
      - name!: app
        image: app:1|app:2|app:latest
        args: [--a, --b, --c|--d]
        env: [{name!: A, value: x|z}, {name!: B, value: x|z}, {name!: C}, {name!: D, value: x}]
        ports: [{containerPort!: 80, name: http|web, protocol: TCP}, {containerPort!: 53, protocol!: UDP}, {containerPort!: 443}]
        resources: {limits: {cpu: 1|1000m|0.5, memory: 1Gi|1024Mi|2Gi}}
      - {name!: proxy, image: proxy:1|proxy:2, env: [{name!: A, value: x|z}]}
      - {name!: logs, image: logs:1}`,
	service: `
metadata: {labels: {app: web|api}}
spec!:
  type: ClusterIP|NodePort|LoadBalancer
  selector: {app: web|api, tier: a|b}
  sessionAffinity: None|ClientIP
  ports!: [{port!: 80, name: http|web, targetPort: 80|8080|http}, {port!: 53, protocol!: UDP, name: dns}, {port!: 443, protocol: TCP}]`,
	configMap: `{metadata: {annotations: {note: x|z}}, immutable: false, data: {a: x|z, b.txt: x|z, "0": x|z, "*": x|z, "q\"": x|z}}`,
	secret:    `{type: Opaque, data: {a: eA==|eg==, b: eA==|eg==}, stringData: {b: x|z, c: x|z}}`,
	clusterRole: `
rules:
- {apiGroups!: [apps, batch], resources: [jobs, deployments], verbs!: [get, list, watch|patch]}
- {apiGroups!: [apps], resources: [replicasets], verbs!: [get, delete]}
- {nonResourceURLs!: [/healthz, /version], verbs!: [get]}`,
	autoscaler: `
spec!:
  minReplicas: 1|2
  maxReplicas!: 5|9
  scaleTargetRef!: {kind!: Deployment, name!: web}
  metrics:
  - {type!: Resource, resource!: {name!: cpu, target!: {type!: Utilization, averageUtilization!: 60|80}}}
  - {type!: Resource, resource!: {name!: memory, target!: {type!: AverageValue, averageValue!: 1Gi|1024Mi|2Gi}}}`,
	widget: customTemplate,
	gadget: customTemplate,
}

const customTemplate = `
metadata: {labels: {app: web|api, tier: a|b}}
spec!:
  size: 0|1|2
  color: red|blue
  disk: 1Gi|1024Mi|2Gi
  args: [--a, --b, --c|--d]
  tags: [a, b, c, d]
  settings: {a: x|z, b: x|z}
  selector: {a: x|z, b: x|z}
  limits: {low: 1|2, high: 8|9}
  steps:
  - {name!: build, run: make|go, retries: 3|5, needs: [a, b, c]}
  - {name!: test, run: make|go}
  - {name!: a<b, retries: 0|3}
  - {name!: ship}
  ports: [{port!: 53, label: a|b}, {port!: 53, protocol!: UDP, label: a|b}, {port!: 80, protocol: TCP}]`

// generator makes objects and edits from a seed.
type generator struct {
	*rand.Rand
	nulls bool // whether it writes null for some of the fields that it leaves out
}

func seeded(seed int) generator {
	return generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), nulls: seed%3 == 0}
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

var parsedTemplates = sync.OnceValue(func() map[string]any {
	parsed := map[string]any{}
	for kind, text := range templates {
		parsed[kind] = decode[any](text)
	}
	return parsed
})

func (g generator) object(kind string) *object {
	return build(kind, toJSON(g.sample(parsedTemplates()[kind])))
}

func (g generator) sample(template any) any {
	switch template := template.(type) {
	case fields:
		out := fields{}
		for _, key := range sortedKeys(template) {
			if name, required := strings.CutSuffix(key, "!"); required || !g.oneIn(4) {
				out[name] = g.sample(template[key])
			} else if g.nulls && key != "metadata" && key != "protocol" && g.oneIn(4) {
				out[name] = nil
			}
		}
		return out
	case []any:
		out := []any{}
		for _, item := range template {
			if !g.oneIn(4) {
				out = append(out, g.sample(item))
			}
		}
		if g.oneIn(4) {
			g.Shuffle(len(out), func(i, j int) { out[i], out[j] = out[j], out[i] })
		}
		return out
	case string:
		if strings.Contains(template, "|") {
			return decode[any](pick(g, strings.Split(template, "|")...))
		}
	}
	return template
}

// edit returns a copy of obj with a few fields or items dropped, moved or altered.
func (g generator) edit(obj *object) *object {
	out := clone(obj)
	for _, key := range sortedKeys(out.Object) {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			out.Object[key] = g.alter(out.Object[key])
		}
	}
	return out
}

func (g generator) alter(v any) any {
	switch v := v.(type) {
	case fields:
		for _, key := range sortedKeys(v) {
			switch {
			case slices.Contains([]string{"name", "port", "containerPort", "protocol", "mountPath", "ip", "topologyKey", "devicePath", "uid"}, key):
			case g.oneIn(15):
				delete(v, key)
			default:
				v[key] = g.alter(v[key])
			}
		}
	case []any:
		for i := range v {
			v[i] = g.alter(v[i])
		}
		if g.oneIn(5) {
			slices.Reverse(v)
		}
		if len(v) > 1 && g.oneIn(5) {
			return v[1:]
		}
	case int64:
		if g.oneIn(10) {
			return v + 1
		}
	case bool:
		return v != g.oneIn(10)
	}
	return v
}

// stored returns what a server would hold after creating obj.
func stored(obj *object) *object {
	return must(normalize.Object(obj, normalize.Options{Schemas: widgetSchemas, NoRecommended: true, ShowSecrets: true}))
}

// realPairs returns desired and live objects that a real server answered for.
var realPairs = sync.OnceValue(func() (pairs [][2]*object) {
	file := must(os.Open("../testdata/recorded.jsonl.gz"))
	defer func() { must(0, file.Close()) }()
	lines := bufio.NewScanner(must(gzip.NewReader(file)))
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		line := fromJSON[fields](lines.Bytes())
		pairs = append(pairs, [2]*object{{Object: line["desired"].(fields)}, {Object: line["live"].(fields)}})
	}
	return must(pairs, lines.Err())
})

// pair returns a manifest and a live object with some history behind it.
func (g generator) pair() (desired, live *object) {
	switch g.IntN(4) {
	case 0:
		found := pick(g, realPairs()...)
		desired, live = g.edit(found[0]), clone(found[1])
		desired.SetNamespace(live.GetNamespace())
		return desired, live
	case 1:
		kind := pick(g, deployment, widget)
		return g.object(kind), g.history(kind).live()
	}
	kind := pick(g, sortedKeys(templates)...)
	last := g.object(kind)
	live = stored(pick(g, last, g.edit(last), g.object(kind)))
	if !g.oneIn(5) {
		withRecord(live, last)
	}
	withManagers(live, "controller Update/status {'f:status': {}}")
	live.Object["status"] = fields{"observedGeneration": int64(1)}
	return pick(g, clone(last), g.edit(last), g.object(kind)), put(live, "7", "metadata", "resourceVersion")
}

func (g generator) options() diff.Options {
	return diff.Options{
		Mode:   pick(g, diff.Auto, diff.Auto, diff.ClientSide, diff.ServerSide, diff.Manifests),
		Strict: g.oneIn(3), NoRecommended: g.oneIn(4),
	}
}

// forSeeds runs a property until a few seeds have broken it.
func forSeeds(t *testing.T, property func(*testing.T, generator)) {
	t.Parallel()
	for seed, failures := 0, 0; seed < *seeds && failures < 3; seed++ {
		g := seeded(seed)
		if !t.Run(toJSON(seed), func(t *testing.T) { property(t, g) }) {
			failures++
		}
	}
}

func copyOf(v any) any { return runtime.DeepCopyJSONValue(v) }
