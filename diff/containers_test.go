package diff_test

import (
	"fmt"
	"testing"

	"github.com/livediff/livediff/diff"
)

func TestContainers(t *testing.T) {
	const inPod = ".spec.template.spec."
	for _, c := range []struct {
		reason        string
		options       diff.Options
		desired, live *object
		want          []string
	}{
		{"changed, new and unchanged ones, wherever they moved", diff.Options{Mode: diff.Manifests},
			build(deployment, podSpec(`initContainers: [{name: setup, image: s}], containers: [{name: b, image: "b:2"}, {name: a, image: a}]`)),
			build(deployment, containers(`{name: a, image: a}, {name: b, image: "b:1"}, {name: gone, image: g}`)),
			[]string{inPod + `containers[name="b"] b:1 b:2`, inPod + `containers[name="a"] a a`, inPod + `initContainers[name="setup"] <nil> s`}},
		{"a new object", diff.Options{}, build("batch/v1 CronJob", `spec: {jobTemplate: {`+containers(`{name: a, image: a}`)+`}}`), nil,
			[]string{`.spec.jobTemplate` + inPod + `containers[name="a"] <nil> a`}},
		{"a hook", diff.Options{}, build("batch/v1 Job", `{metadata: {annotations: {argocd.argoproj.io/hook: PreSync}}, `+containers(`{name: a, image: a}`)+`}`), nil,
			[]string{inPod + `containers[name="a"] <nil> a`}},
		{"a custom resource", diff.Options{}, build(gadget, `spec: {containers: [{image: a}], steps: [{name: b, image: b}, {name: wait}], templates: [{container: {image: c}}], source: {image: d}}`), nil,
			[]string{`.spec.containers[0] <nil> a`, `.spec.steps[name="b"] <nil> b`, `.spec.templates[0].container <nil> c`}},
		{"a deleted object", diff.Options{}, nil, build(deployment, containers(`{name: a, image: a}`)), nil},
	} {
		var got []string
		for _, container := range mustCompare(t, c.options, c.desired, c.live).Containers() {
			got = append(got, fmt.Sprint(container.Path, " ", container.Before["image"], " ", container.Image))
		}
		expect(t, c.reason, c.want, got)
	}
}

func TestContainersAreMasked(t *testing.T) {
	desired := build(pod, `spec: {containers: [{name: a, env: [{name: DB_PASSWORD, value: hunter2hunter2}]}]}`)
	expect(t, "env", decode[any](`[{name: DB_PASSWORD, value: "***"}]`), mustCompare(t, diff.Options{}, desired, nil).Containers()[0].After["env"])
}
