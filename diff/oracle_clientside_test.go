package diff_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/livediff/livediff/diff"
)

// taggedDeployment has the patch tags of the fields in Deployment's template.
type taggedDeployment struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		Selector metav1.LabelSelector `json:"selector"`
		Strategy struct {
			RollingUpdate struct{} `json:"rollingUpdate"`
		} `json:"strategy" patchStrategy:"retainKeys"`
		Template struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
			Spec     taggedPod         `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

type taggedPod struct {
	NodeSelector    map[string]string `json:"nodeSelector"`
	SecurityContext struct{}          `json:"securityContext"`
	Tolerations     []struct{}        `json:"tolerations"`
	Volumes         []struct {
		EmptyDir struct{} `json:"emptyDir"`
		Secret   struct{} `json:"secret"`
	} `json:"volumes" patchStrategy:"merge,retainKeys" patchMergeKey:"name"`
	Containers []struct {
		Args      []string   `json:"args"`
		Env       []struct{} `json:"env" patchStrategy:"merge" patchMergeKey:"name"`
		Ports     []struct{} `json:"ports" patchStrategy:"merge" patchMergeKey:"containerPort"`
		Resources struct {
			Limits map[string]string `json:"limits"`
		} `json:"resources"`
	} `json:"containers" patchStrategy:"merge" patchMergeKey:"name"`
}

// clientSideHistory returns the objects, and the three documents that kubectl merges.
func (g generator) clientSideHistory(kind string) (desired, live *object, original, modified, current []byte) {
	last := g.object(kind)
	desired, live = pick(g, clone(last), g.edit(last), g.object(kind)), stored(pick(g, last, g.edit(last), g.object(kind)))
	if !g.oneIn(5) {
		// kubectl's record always has annotations, since it adds one.
		if last.Object["metadata"].(fields)["annotations"] == nil {
			put(last, fields{}, "metadata", "annotations")
		}
		withRecord(live, last)
		original = []byte(toJSON(last.Object))
	}
	withManagers(live, "controller Update/status {'f:status': {}}") // without any record there may be no verdict
	return desired, live, original, []byte(toJSON(withRecord(clone(desired), desired).Object)), []byte(toJSON(live.Object))
}

var (
	leftoverDirective = regexp.MustCompile(`"\$[^"]*":\[[^]]*]`)
	leftoverDeletion  = regexp.MustCompile(`"\$patch"|"(cpu|memory)":null`)
)

func TestClientSideAgreesWithStrategicPatch(t *testing.T) {
	tags := must(strategicpatch.NewPatchMetaFromStruct(taggedDeployment{}))
	forSeeds(t, func(t *testing.T, g generator) {
		desired, live, original, modified, current := g.clientSideHistory(deployment)
		// kubectl reads annotations as strings.
		sent := parse(string(modified))
		for key, v := range sent.Object["metadata"].(fields)["annotations"].(fields) {
			if v == nil {
				put(sent, "", "metadata", "annotations", key)
			}
		}
		patch := must(strategicpatch.CreateThreeWayMergePatch(original, []byte(toJSON(sent.Object)), current, tags, true))
		merged, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, tags)
		// A deletion inside an item that the live object has lost is taken for content.
		if err != nil || leftoverDeletion.Match(merged) {
			t.Skipf("kubectl's patch does not apply cleanly: %v", err)
		}
		// Directives that are left in a new item are unknown fields to the server.
		merged = leftoverDirective.ReplaceAll(merged, []byte(`"directive":null`))
		result := mustCompare(t, diff.Options{Mode: diff.ClientSide, NoRecommended: true}, desired, live)
		expectSameObject(t, parse(string(merged)), result, desired, live)
	})
}

func TestClientSideAgreesWithJSONMergePatch(t *testing.T) {
	forSeeds(t, func(t *testing.T, g generator) {
		desired, live, original, modified, current := g.clientSideHistory(widget)
		patch := must(jsonmergepatch.CreateThreeWayJSONMergePatch(original, modified, current))
		result := mustCompare(t, diff.Options{Mode: diff.ClientSide, NoRecommended: true}, desired, live)
		expectSameObject(t, parse(string(must(jsonpatch.MergePatch(current, patch)))), result, desired, live)
	})
}

// Ports that differ only by protocol share a merge key, which kubectl does not expect.
func TestClientSideAgreesWhereMergeKeysRepeat(t *testing.T) {
	tags := must(strategicpatch.NewPatchMetaFromStruct(taggedDeployment{}))
	template := decode[any](`[{containerPort!: 53, protocol!: TCP, name: a|b}, {containerPort!: 53, protocol!: UDP, name: c|d}, {containerPort!: 80}]`)
	forSeeds(t, func(t *testing.T, g generator) {
		g.nulls = false
		some := func() *object {
			return build(deployment, containers(`{name: app, ports: `+toJSON(g.sample(template))+`}`))
		}
		last := some()
		desired, live := pick(g, clone(last), some(), some()), withRecord(stored(last), last)
		patch, err := strategicpatch.CreateThreeWayMergePatch([]byte(toJSON(last)), []byte(toJSON(desired)), []byte(toJSON(live)), tags, true)
		if err != nil {
			t.Skipf("kubectl fails: %v", err)
		}
		merged, err := strategicpatch.StrategicMergePatchUsingLookupPatchMeta([]byte(toJSON(live)), patch, tags)
		if err != nil {
			t.Skipf("the server refuses kubectl's patch: %v", err)
		}
		result := mustCompare(t, diff.Options{Mode: diff.ClientSide, NoRecommended: true}, desired, live)
		expectSameObject(t, parse(string(merged)), result, desired, live)
	})
}

// A chart's extra variables often repeat one of its own.
func TestClientSideAgreesWhereEnvNamesRepeat(t *testing.T) {
	tags := must(strategicpatch.NewPatchMetaFromStruct(taggedDeployment{}))
	forSeeds(t, func(t *testing.T, g generator) {
		size := pick(g, 4, 20)
		variable := func() string { return fmt.Sprintf("{name: V%d, value: v%d}", g.IntN(2*size), g.IntN(9)) }
		var env []string
		for range size {
			env = append(env, variable())
		}
		last := build(deployment, workload("", "env: ["+strings.Join(env, ", ")+"]"))
		for range 2 {
			if env[g.IntN(len(env))] = variable(); g.oneIn(2) {
				env = append(env, variable())
			}
		}
		desired, live := build(deployment, workload("", "env: ["+strings.Join(env, ", ")+"]")), withRecord(stored(last), last)
		merged, err := strategicpatch.CreateThreeWayMergePatch([]byte(toJSON(last)), []byte(toJSON(desired)), []byte(toJSON(live)), tags, true)
		if err == nil {
			merged, err = strategicpatch.StrategicMergePatchUsingLookupPatchMeta([]byte(toJSON(live)), merged, tags)
		}
		result := mustCompare(t, diff.Options{Mode: diff.ClientSide, NoRecommended: true}, desired, live)
		if refusals := refusalsOf(result); (refusals != nil) != (err != nil) {
			t.Errorf("kubectl: %v; livediff: %q\n%s", err, refusals, showPair(desired, live))
		} else if err == nil {
			expectSameObject(t, parse(string(merged)), result, desired, live)
		}
	})
}
