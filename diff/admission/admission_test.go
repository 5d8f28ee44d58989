package admission

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

type fakeCluster struct {
	// lists is keyed by IDs with no name.
	lists     map[object.ID][]tree.Map
	isPartial bool
}

func idOf(m tree.Map) object.ID {
	read, _ := object.Read(m)
	if namespaced, _ := new(catalog.Set).Scope(read.Group, read.Kind); namespaced {
		read.Namespace = "shop"
	}
	return read.ID
}

func (c *fakeCluster) add(m tree.Map) {
	id := idOf(m)
	id.Name = ""
	c.lists[id] = append(c.lists[id], m)
}

func (c *fakeCluster) List(group, kind, namespace string) []tree.Map {
	return c.lists[object.ID{Group: group, Kind: kind, Namespace: namespace}]
}

func (c *fakeCluster) Get(id object.ID) tree.Map {
	for _, m := range c.List(id.Group, id.Kind, id.Namespace) {
		if tree.GetString(m, "metadata", "name") == id.Name {
			return m
		}
	}
	return nil
}

func (c *fakeCluster) IsAbsent(id object.ID) bool { return !c.isPartial && c.Get(id) == nil }

func (*fakeCluster) Holders(admit.Allocation) []object.ID { return nil }

func decode(t testing.TB, text string) (m tree.Map) {
	t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(text))
	if err == nil {
		err = json.Unmarshal(encoded, &m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func loadCases(t testing.TB) tree.Map {
	t.Helper()
	text, err := os.ReadFile("testdata/cases.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, string(text))
}

// requestOf builds a case's request and cluster.
func requestOf(t testing.TB, c, pod tree.Map) *admit.Request {
	t.Helper()
	cluster := &fakeCluster{lists: map[object.ID][]tree.Map{}, isPartial: c["partial"] == true}
	if !cluster.isPartial {
		cluster.add(tree.Map{"apiVersion": "v1", "kind": "Namespace", "metadata": tree.Map{"name": "shop", "labels": c["namespace"]}})
	}
	for _, other := range tree.GetList(c, "others") {
		cluster.add(tree.GetMap(other))
	}
	if c["policy"] != nil {
		kind, binding := "ValidatingAdmissionPolicy", decode(t, `{policyName: p, validationActions: [Deny]}`)
		policy := decode(t, `matchConstraints: {resourceRules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]}`)
		maps.Copy(policy, tree.GetMap(c, "policy"))
		maps.Copy(binding, tree.GetMap(c, "binding"))
		if policy["mutations"] != nil {
			kind, binding = "MutatingAdmissionPolicy", tree.Without(binding, "validationActions")
		}
		cluster.add(tree.Map{"apiVersion": admit.Group + "/v1", "kind": kind, "metadata": tree.Map{"name": "p"}, "spec": policy})
		cluster.add(tree.Map{"apiVersion": admit.Group + "/v1", "kind": kind + "Binding", "metadata": tree.Map{"name": "b"}, "spec": binding})
	}
	sent, old, operation := pod, tree.GetMap(c, "old"), admit.Create
	switch count, repeats := c["repeat"].(int64); {
	case repeats:
		sent = decode(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: "+strings.Repeat("x", int(count))+"}}")
	case c["delete"] == true:
		sent, operation = old, admit.Delete
	case old != nil:
		sent, operation = tree.GetMap(c, "object"), admit.Update
	case c["object"] != nil:
		sent = tree.GetMap(c, "object")
	}
	id, apiVersion := idOf(sent), tree.GetString(sent, "apiVersion")
	request := &admit.Request{
		Operation: operation, ID: id, APIVersion: apiVersion, Resource: strings.ToLower(id.Kind) + "s",
		Kind: new(catalog.Set).Kind(apiVersion, id.Kind), OldObject: old, Cluster: cluster, Release: release.Release{Minor: 34},
	}
	if operation != admit.Delete {
		request.Object, _ = new(canon.Canonicalizer).Object(sent, nil, request.Kind.Root)
	}
	return request
}

// admitted returns the mutated object and a line for each finding.
func admitted(p admit.Plugin, request admit.Request) (mutated tree.Map, lines []string) {
	mutated, verdict := p.Mutate(&request)
	verdicts := []admit.Verdict{verdict}
	if request.Object = mutated; len(verdict.Denials) == 0 {
		verdicts = append(verdicts, p.Validate(&request))
	}
	for _, verdict := range verdicts {
		for _, d := range verdict.Denials {
			lines = append(lines, fmt.Sprintf("%s %s: %s", d.Reason, strings.TrimSuffix(d.Path.String(), "."), d.Message))
		}
		for _, message := range verdict.Unchecked {
			lines = append(lines, "unchecked "+message)
		}
	}
	return mutated, lines
}

func newPlugin() admit.Plugin { return (*admit.Factory)(New()).Plugin() }

func TestCases(t *testing.T) {
	file := loadCases(t)
	for _, c := range tree.GetList(file, "cases") {
		t.Run(tree.GetString(c, "reason"), func(t *testing.T) {
			request := requestOf(t, tree.GetMap(c), tree.GetMap(file, "pod"))
			before := string(tree.AppendJSON(nil, request.Object))
			mutated, got := admitted(newPlugin(), *request)
			want := tree.GetList(c, "want")
			if !slices.EqualFunc(got, want, func(line string, part any) bool { return strings.Contains(line, tree.GetString(part)) }) {
				t.Errorf("\n got %q\nwant %q", got, want)
			}
			for place, value := range tree.GetMap(c, "sets") {
				path, err := paths.ParsePlace(place)
				if got := path.Get(mutated, paths.After); err != nil || got != value {
					t.Errorf("%s is %v, want %v (%v)", place, got, value, err)
				}
			}
			if before != string(tree.AppendJSON(nil, request.Object)) {
				t.Error("the request's object was modified")
			}
		})
	}
}

// FuzzPolicy checks that no expression makes admission panic.
func FuzzPolicy(f *testing.F) {
	pod := tree.GetMap(loadCases(f), "pod")
	for _, seed := range []string{"object.spec.containers.all(c, c.name in ['a'])", "Object{spec: object.spec}", "[JSONPatch{op: 'move', from: '/spec', path: ''}]", "[JSONPatch{op: 'test'}]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		x := tree.Map{"expression": text}
		for _, policy := range []tree.Map{
			{"validations": []any{x}},
			{"mutations": []any{tree.Map{"patchType": "JSONPatch", "jsonPatch": x}, tree.Map{"patchType": "ApplyConfiguration", "applyConfiguration": x}}},
		} {
			if mutated, _ := admitted(newPlugin(), *requestOf(t, tree.Map{"policy": policy}, pod)); mutated == nil {
				t.Error("the object is lost")
			}
		}
	})
}

// BenchmarkPolicies judges one Pod under policies that all match it.
func BenchmarkPolicies(b *testing.B) {
	for _, count := range []int{5, 50} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			request := requestOf(b, nil, tree.GetMap(loadCases(b), "pod"))
			for i := range count {
				const start = "{apiVersion: admissionregistration.k8s.io/v1, metadata: {name: p%d}, kind: ValidatingAdmissionPolicy"
				request.Cluster.(*fakeCluster).add(decode(b, fmt.Sprintf(start+`Binding, spec: {policyName: p%[1]d, validationActions: [Deny]}}`, i)))
				request.Cluster.(*fakeCluster).add(decode(b, fmt.Sprintf(start+`, spec: {
					matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]},
					validations: [{expression: "object.spec.containers.all(c, !c.image.startsWith('r%[1]d/'))"}]}}`, i)))
			}
			p := newPlugin()
			b.ReportAllocs()
			for b.Loop() {
				if _, lines := admitted(p, *request); len(lines) > 0 {
					b.Fatal(lines)
				}
			}
		})
	}
}

func (*fakeCluster) IsObserved() bool { return true }
