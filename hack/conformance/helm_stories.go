package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"

	"sigs.k8s.io/yaml"
)

// helmProgram is a Helm, and how it applies.
type helmProgram struct {
	major      int
	serverSide bool
}

var helmPrograms = []helmProgram{{3, false}, {4, true}, {4, false}}

// chart is one revision. GROUP stands for the story's API group.
type chart struct {
	templates []string
	crds      string
	// fails says that this earlier revision is meant to fail.
	fails bool
}

func templates(documents ...string) chart { return chart{templates: documents} }

// helmStory is a release's past, and the deploy that livediff must predict.
type helmStory struct {
	name      string
	helm      helmProgram
	history   []chart
	meanwhile func(*releaseRun, context.Context) error
	next      chart
	flags     []string
}

func (s helmStory) String() string {
	return fmt.Sprintf("Helm %d (server-side: %t) %v: %s", s.helm.major, s.helm.serverSide, s.flags, s.name)
}

func configMap(name, annotations, data string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + ", annotations: {" + annotations + "}}, data: {" + data + "}}"
}

func widget(version, annotations, spec string) string {
	return "{apiVersion: GROUP/" + version + ", kind: Widget, metadata: {name: main, annotations: {" + annotations + "}}, spec: {" + spec + "}}"
}

func widgetCRD(annotations, fields string, versions ...string) string {
	versions = append([]string{"v1"}, versions...)
	for i, name := range versions {
		versions[i] = fmt.Sprintf("{name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: "+
			"{spec: {type: object, properties: {size: {type: integer}%s}}}}}}", name, i == 0, fields)
	}
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.GROUP, annotations: {" + annotations + "}}, " +
		"spec: {group: GROUP, scope: Namespaced, names: {kind: Widget, plural: widgets}, versions: [" + strings.Join(versions, ", ") + "]}}"
}

func hookAnnotations(events, policy string) string {
	if policy == "" {
		return "helm.sh/hook: '" + events + "'"
	}
	return "helm.sh/hook: '" + events + "', helm.sh/hook-delete-policy: '" + policy + "'"
}

func setStatus(status string) func(*releaseRun, context.Context) error {
	return func(r *releaseRun, ctx context.Context) error {
		return r.editRecord(ctx, func(release object) { set(release, path{"info", "status"}, status) })
	}
}

// createByHand creates a ConfigMap or a CRD that no release has.
func createByHand(document string) func(*releaseRun, context.Context) error {
	return func(r *releaseRun, ctx context.Context) error {
		var obj object
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(document, "GROUP", r.group())), &obj); err != nil {
			return err
		}
		if obj["kind"] != "ConfigMap" {
			return r.create(ctx, crds, obj)
		}
		set(obj, path{"metadata", "namespace"}, r.namespace)
		return r.create(ctx, configMaps, obj)
	}
}

// releaseStories are about a release's state, its CRDs and its size.
func releaseStories(random *rand.Rand) []helmStory {
	const shards = ", shards: {type: integer}"
	crd, small, installed := widgetCRD("", ""), widget("v1", "", "size: 1"), []chart{{}}
	withCRD := []chart{{crds: crd, templates: []string{small}}}
	install := hookAnnotations("pre-install,pre-upgrade", "")
	failed := chart{fails: true, templates: []string{configMap("a", "", "a: x, b: x"), configMap("left", "", "a: x"), configMap("z", "", "'bad key': x")}}
	nameless := func(annotations string) chart {
		return templates(strings.Replace(configMap("a-", annotations, "a: x"), "name:", "generateName:", 1))
	}
	var noise []string
	for i := range 3 {
		blob := make([]byte, 300_000)
		for j := range blob {
			blob[j] = byte(random.Uint32())
		}
		noise = append(noise, configMap(fmt.Sprint("blob", i), "", "a: x"+base64.StdEncoding.EncodeToString(blob)))
	}
	return []helmStory{
		{name: "pending", history: []chart{{}, {}}, meanwhile: setStatus("pending-upgrade")},
		{name: "uninstalling", history: installed, meanwhile: setStatus("uninstalling")},
		{name: "uninstalled", history: []chart{templates(configMap("gone", "", "a: x"))}, next: templates(configMap("a", hookAnnotations("pre-install", ""), "a: x")),
			meanwhile: func(r *releaseRun, ctx context.Context) error {
				_, err := r.helmCommand(ctx, "uninstall", releaseName, "--keep-history")
				return err
			}},
		{name: "a failed install", history: []chart{failed}, next: templates(configMap("a", "", "a: x"))},
		{name: "a failed upgrade", history: []chart{templates(configMap("a", "", "a: x")), failed}, next: templates(configMap("a", "", "a: x"))},
		{name: "a removed API in the record", history: installed, meanwhile: func(r *releaseRun, ctx context.Context) error {
			return r.editRecord(ctx, func(release object) {
				release["manifest"] = get[string](release, "manifest") + "\n---\napiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: old}\n"
			})
		}},
		{name: "a record past its limit", history: installed, next: templates(noise...)},
		{name: "generateName", history: installed, next: nameless("")},
		{name: "a hook with generateName", history: installed, next: nameless(install)},
		{name: "a hook with generateName that is never deleted", history: installed, next: nameless(hookAnnotations("pre-upgrade", "hook-failed"))},
		{name: "an invalid install hook", next: templates(configMap("a", hookAnnotations("post-install", ""), "'bad key': x"))},
		{name: "the crds folder on an install", next: withCRD[0]},
		{name: "the crds folder on an install, over a CRD", meanwhile: createByHand(crd), next: chart{crds: widgetCRD("", shards)}},
		{name: "a new crds folder on an upgrade", history: installed, next: withCRD[0]},
		{name: "a new field in the crds folder", history: withCRD, next: chart{crds: widgetCRD("", shards), templates: []string{widget("v1", "", "size: 2, shards: 2")}}},
		{name: "a CRD and its object in templates", history: installed, next: templates(crd, small)},
		{name: "a new version and its object", history: []chart{templates(crd)}, next: templates(widgetCRD("", "", "v2"), widget("v2", "", "size: 1"))},
		{name: "a CRD moves to the crds folder", history: []chart{templates(crd)}, next: chart{crds: crd}},
		{name: "a CRD moves to templates", history: []chart{{crds: crd}}, next: templates(crd)},
		{name: "a CRD is a hook", history: []chart{templates(widgetCRD(install, ""))}, next: templates(widgetCRD(install, shards))},
		{name: "a custom resource is a hook", history: []chart{{crds: crd, templates: []string{widget("v1", install, "size: 1")}}},
			next: templates(widget("v1", install, "size: 1"))},
	}
}

// hookStory gives one name a random past and a random future.
func hookStory(random *rand.Rand) helmStory {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	document := func(isHook bool, data string) string {
		annotations := pick("", "", "", "helm.sh/resource-policy: keep")
		if isHook {
			annotations = hookAnnotations(
				pick("pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-install,pre-upgrade", "post-install,post-upgrade",
					"pre-install,post-install,pre-upgrade,post-upgrade", "pre-install, Post-Upgrade", "test"),
				pick("", "", "before-hook-creation", "hook-succeeded", "hook-failed", "before-hook-creation,hook-succeeded"))
		}
		if isHook && random.IntN(6) == 0 {
			return "{apiVersion: v1, kind: List, metadata: {annotations: {" + annotations + "}}, items: [" + configMap("a", "", data) + "]}"
		}
		return configMap("a", annotations, data)
	}
	var s helmStory
	switch past := pick("nothing", "nothing", "template", "template", "hook", "hook", "hook", "foreign", "foreign"); past {
	case "template", "hook":
		old := document(past == "hook", "a: x, b: x")
		if strings.Contains(old, "post-install,pre-upgrade") && strings.Contains(old, "hook-failed") {
			old = strings.Replace(old, "hook-failed", "before-hook-creation", 1) // the install would fail
		}
		s.history, s.name = []chart{templates(old)}, old
	default:
		if s.name = past; past == "foreign" {
			s.meanwhile = createByHand(configMap("a", "", "a: x, other: x"))
		}
		if random.IntN(2) == 0 {
			s.history, s.name = []chart{{}}, past+" in a release"
		}
	}
	data := pick("a: x, b: x", "a: z")
	switch pick("nothing", "template", "template", "twice", "hook", "hook", "hook", "hook", "hook", "both") {
	case "template":
		s.next = templates(document(false, data))
	case "twice":
		s.next = templates(configMap("a", "", data), configMap("a", "", data))
	case "hook":
		s.next = templates(document(true, data))
	case "both":
		s.next = templates(document(true, data), document(false, data))
	}
	if flag := pick("", "", "", "", "--take-ownership", "--take-ownership", "--force-replace", "--no-hooks"); flag != "" {
		s.flags = []string{flag}
	}
	s.name += " -> " + strings.Join(s.next.templates, " + ")
	return s
}

const hookStoriesInRound = 24

// helmStories plays each release story once a round, and turns the programs so that three rounds give it all of them.
func helmStories(seed uint64, rounds int) (stories []helmStory) {
	random := rand.New(rand.NewPCG(seed, 0))
	for round := range rounds {
		played := releaseStories(random)
		if round >= len(helmPrograms) {
			played = nil
		}
		for range hookStoriesInRound {
			played = append(played, hookStory(random))
		}
		for i, story := range played {
			story.helm = helmPrograms[(i+round+int(seed%3))%len(helmPrograms)]
			stories = append(stories, story)
		}
	}
	return stories
}
