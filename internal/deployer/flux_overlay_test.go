package deployer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/document"
	"github.com/livediff/livediff/internal/tree"
)

const (
	overlaidWorkload = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, labels: {tier: front}, finalizers: [a.io/a, a.io/b]},
 spec: {replicas: 1, template: {spec: {volumes: [{name: v, emptyDir: {}}, {name: i, image: {reference: "web:1"}}], tolerations: [{key: a}],
  initContainers: [{name: init, image: "host:5000/init@sha256:0a"}],
  containers: [{name: web, image: "web:1", args: [a, b], env: [{name: A, value: a}, {name: B, value: b}], ports: [{containerPort: 53, protocol: TCP}, {containerPort: 53, protocol: UDP}]},
   {name: side, image: webhook}]}}}}`
	overlaidCustom = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: web}, spec: {containers: [{name: a, image: web}, {name: b, image: b}], size: {a: 1}}}`
)

func podPatch(spec string) string {
	return `patches: [{patch: "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {` + spec + `}}}}"}]`
}

func targeted(target, patch string) string {
	return `patches: [{target: {` + target + `}, patch: "` + patch + `"}]`
}

func operations(list string) string {
	return targeted("kind: Deployment", "- "+strings.NewReplacer("~/", "/spec/template/spec/containers/", ", {op", `\n- {op`).Replace(list))
}

var overlays = []string{
	podPatch("containers: [{name: side, image: other}]"),
	podPatch("containers: [{name: new, image: new}, {name: web, args: [c], env: [{name: C, value: c}, {name: B, value: z}]}]"),
	podPatch("containers: [{name: web, args: null, env: [{name: A, $patch: delete}]}], tolerations: [{key: b}]"),
	podPatch("containers: [{name: web, ports: [{containerPort: 53, protocol: UDP, name: dns}]}]"),
	podPatch("containers: [{name: web, ports: [{containerPort: 80, protocol: TCP}]}]"),
	podPatch("containers: [{name: only, image: only}, {$patch: replace}]"),
	podPatch("volumes: [{name: v, emptyDir: null, secret: {secretName: s}}], securityContext: {}"),
	podPatch("$patch: replace, containers: [{name: only, image: only}]"),
	targeted("labelSelector: tier=front", "{kind: Any, metadata: {name: any, annotations: {a: b}, finalizers: [a.io/c, a.io/b]}}"),
	targeted("name: w.*", "{kind: Any, metadata: {name: any}, spec: {size: {b: 2}}}"),
	targeted("kind: Widget", "{kind: Any, metadata: {name: any}, spec: {containers: [{name: b, image: c}]}}"),
	targeted("kind: Widget", "{$patch: delete, kind: Any, metadata: {name: any}}"),
	podPatch("containers: [{name: web, ports: [{containerPort: 53, protocol: UDP, name: dns}, {containerPort: 80, protocol: TCP}]}]"),
	targeted("kind: Widget", `[{\"op\": \"remove\", \"path\": \"/spec\"}]`),
	targeted("name: we", "- {op: remove, path: /spec}"),
	targeted("namespace: default", "- {op: remove, path: /spec}"),
	operations("{op: add, path: ~/0/args/-, value: c}, {op: add, path: ~/0/args/0, value: z}, {op: add, path: ~/0/args/4, value: w}"),
	operations("{op: replace, path: /spec/replicas, value: 3}, {op: remove, path: ~/1}, {op: add, path: /metadata/labels/a.io~1b, value: c}"),
	operations("{op: test, path: ~/0/name, value: web}, {op: copy, from: ~/0/env, path: ~/1/env}, {op: move, from: ~/0/args, path: ~/1/command}"),
	operations("{op: replace, path: /spec/paused, value: true}, {op: replace, path: /metadata/name, value: other}"),
	operations("{op: test, path: ~/0/name, value: side}"),
	operations("{op: remove, path: /spec/paused}"),
	operations("{op: add, path: ~/1/args/-, value: a}"),
	operations("{op: add, path: ~/3, value: {}}"),
	operations("{op: replace, path: ~/2, value: {}}"),
	`images: [{name: web, newTag: "2"}, {name: "host:5000/init", newName: init}]`,
	`images: [{name: web, newName: other, digest: "sha256:0b"}, {name: webhook, newTag: "2", digest: "sha256:0b"}]`,
	podPatch("containers: [{name: side, image: web}]") + "\n" + `images: [{name: web, newTag: "2"}]`,
}

func parsed(text string) any { return document.Parse(text, 1<<20).Value }

// overlaid returns what is left of the two manifests, or nil for a failure.
func overlaid(settings string) (built []any, err error) {
	o := readOverlay(specField{value: parsed(settings), err: &err})
	for _, manifest := range []string{overlaidWorkload, overlaidCustom} {
		root, failure := o.apply(tree.GetMap(parsed(manifest)), new(catalog.Set))
		if failure != "" {
			return nil, err
		} else if root != nil {
			built = append(built, root)
		}
	}
	return built, err
}

func TestOverlayIsKustomizes(t *testing.T) {
	for _, settings := range overlays {
		files := filesys.MakeFsInMemory()
		for name, text := range map[string]string{"kustomization.yaml": "resources: [a.yaml, b.yaml]\n" + settings, "a.yaml": "---\n" + overlaidWorkload, "b.yaml": "---\n" + overlaidCustom} {
			if err := files.WriteFile(name, []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
		var want []any
		resources, failure := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, ".")
		if failure == nil {
			for _, resource := range resources.Resources() {
				want = append(want, parsed(resource.MustYaml()))
			}
		}
		got, err := overlaid(settings)
		if d := cmp.Diff(want, got); d != "" || err != nil {
			t.Errorf("%s: got %v, and Kustomize %v (-want +got):\n%s", settings, err, failure, d)
		}
	}
}

func TestOverlayCannotGrowWithoutBound(t *testing.T) {
	if built, err := overlaid(operations(strings.Repeat("{op: copy, from: /spec, path: /spec/a}, {op: copy, from: /spec, path: /spec/b}, ", 40) + "{op: remove, path: /spec/a}")); built != nil || err != nil {
		t.Errorf("got %d objects and %v, want a failure", len(built), err)
	}
}

func FuzzOverlay(f *testing.F) {
	for _, settings := range overlays {
		f.Add(settings)
	}
	f.Fuzz(func(t *testing.T, settings string) {
		first, _ := overlaid(settings)
		if again, _ := overlaid(settings); !tree.Equal(first, again) {
			t.Error("two runs differ")
		}
	})
}
