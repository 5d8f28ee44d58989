package main

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/argocd"
)

var (
	agreedPruned    = agreement("pruned")
	agreedKept      = agreement("kept, or skipped")
	agreedHook      = agreement("a hook that is accepted")
	agreedRecreated = agreement("deleted and created, with the same object")

	missedDeletion  = fault("a deletion is not foreseen")
	falseDeletion   = fault("a deletion, but the object stays")
	missedRecreated = fault("NeedsReplace is false, but the object is deleted and created")
	falseRecreated  = fault("Recreates, but the object stays")
	wrongIgnored    = fault("the warning ignored-but-sent is missing or false")

	liveOptions = cause(4, "Replace or Force on the live object alone, which Argo CD reads from 3.3")
	byRelease   = cause(3, "unchecked: a failure of only some releases")
	newField    = cause(1, "unchecked: a field that is newer than the schema of Argo CD's diff")
	notReached  = cause(1, "a new object would fail the next step, and the sync has failed on another")
	putBack     = cause(2, "a claim's finalizer, which its controller puts back")
	sameBinding = cause(8, "a binding whose roleRef has no apiGroup, and so is made anew as it was")
)

const diffFails = "the diff fails"

var failsNextStep = regexp.MustCompile(`^Argo CD cannot (compare|find)`)

// argoJudge holds livediff's previews to the syncs.
type argoJudge struct {
	*suite
	// release is what livediff is told of Argo CD's, or "".
	release       string
	tally         tally
	foreseenSyncs int
}

// preview is what livediff says of one sync.
type preview struct {
	differ *diff.Differ
	report *diff.Report
	err    error
}

// settings returns argocd-cm and the Application. The release stands by turns where Argo CD's
// chart puts it and where its plain manifests do.
func (j *argoJudge) settings(s *syncRecord) []*unstructured.Unstructured {
	r := &s.Request
	var options, ignores, resources []any
	for _, option := range r.SyncOptions {
		options = append(options, option)
	}
	for _, kind := range sortedKeys(r.Ignored) {
		for _, keys := range r.Ignored[kind] {
			ignores = append(ignores, object{"group": "*", "kind": kind, "jsonPointers": []any{pathOfKeys(keys).String()}})
		}
	}
	for _, obj := range slices.Concat(r.Manifests, r.Live) {
		resources = append(resources, object{"group": wrap(obj).GroupVersionKind().Group, "kind": obj["kind"], "name": nameOf(obj)})
	}
	settings := []*unstructured.Unstructured{
		wrap(object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": object{"name": "argocd-cm", "namespace": "argocd"},
			"data": object{"application.resourceTrackingMethod": r.TrackingMethod}}),
		wrap(object{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": object{"name": r.Name, "namespace": "argocd"},
			"spec": object{
				"destination": object{"name": "in-cluster", "namespace": r.Namespace},
				"syncPolicy":  object{"syncOptions": options}, "ignoreDifferences": ignores,
			},
			"status": object{"resources": resources}}),
	}
	switch {
	case j.release == "":
	case s.Number < syncsPerApplication/2:
		settings[0].SetLabels(map[string]string{"app.kubernetes.io/version": j.release})
	default:
		const name = "argocd-application-controller"
		labels := object{"app.kubernetes.io/name": name, "app.kubernetes.io/part-of": "argocd"}
		settings = append(settings, wrap(object{
			"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": object{"name": name, "namespace": "argocd", "labels": labels},
			"spec": object{"template": object{"spec": object{"containers": []any{object{"name": name, "image": "quay.io/argoproj/argocd:" + j.release}}}}},
		}))
	}
	return settings
}

func pathOfKeys(keys []string) (at path) {
	for _, key := range keys {
		at = append(at, key)
	}
	return at
}

// preview gives livediff the settings by turns as --argocd does and, where that finds them, in the dump.
func (j *argoJudge) preview(s *syncRecord) *preview {
	r := &s.Request
	var desired, live []*unstructured.Unstructured
	for _, manifest := range r.Manifests {
		desired = append(desired, wrap(manifest))
	}
	for _, obj := range r.Live {
		live = append(live, wrap(obj))
	}
	given, err := argocd.Load(j.settings(s)...)
	settings := given
	if s.Number%2 == 1 && err == nil {
		live = append(live, j.settings(s)...)
		if settings, err = argocd.Find(desired, live); settings == nil {
			settings = given
		}
	}
	if err != nil {
		return &preview{err: err}
	}
	options := diff.Options{Schemas: j.schemas, NoRecommended: true, KubeVersion: fmt.Sprintf("1.%d", j.minor), FeatureGates: j.FeatureGates, CEL: evaluator}
	whole, err := diff.New(settings.Apply(options))
	if err != nil {
		return &preview{err: err}
	}
	p := &preview{report: whole.CompareAll(desired, diff.View{Objects: live})}
	p.differ, p.err = diff.New(given.Apply(options))
	return p
}

// hear judges each object of a sync, and then a failure that the engine lays on none.
func (j *argoJudge) hear(e exchange, subjects map[string]*subject) {
	answer, p := &e.Sync.Answer, j.preview(e.Sync)
	for _, obj := range e.Sync.Objects {
		j.hearObject(&trial{exchange: obj, subject: subjects[obj.Kind], workflow: syncWorkflow}, e.Sync, p)
	}
	if !answer.failed() {
		return
	}
	if p.err == nil && slices.ContainsFunc(p.report.Results, func(r *diff.Result) bool { return len(r.Refusals()) > 0 }) {
		j.foreseenSyncs++
		return
	}
	if slices.ContainsFunc(answer.Results, syncResult.failed) {
		return
	}
	j.tally.add(&trial{exchange: e, subject: &subject{root: &shape{}}}, verdict{{missedRefusal, nil, abridge(answer.Message, 400)}})
}

// syncTrial is one object's part in a sync.
type syncTrial struct {
	*trial
	ignored [][]string
	// isCutShort says that the sync failed, here or elsewhere, and so left hooks as they were.
	isCutShort bool
	// result is nil for an object that is none of the Application's.
	result *diff.Result
}

func (j *argoJudge) hearObject(t *trial, s *syncRecord, p *preview) {
	kind := (&kind{id: t.Kind}).gvk().Kind
	c := &syncTrial{trial: t, ignored: s.Request.Ignored[kind], isCutShort: s.Answer.failed()}
	if p.err != nil {
		j.tally.add(c.trial, verdict{{failed, nil, p.err.Error()}})
		return
	}
	for _, result := range p.report.Results {
		if result.Key.Kind == kind && result.Key.Namespace != "argocd" {
			c.result = result
		}
	}
	v := c.judgeSync(p.differ)
	if v.class() == disagreed && j.release == "" && c.hasLiveOptions() {
		v = verdict{{liveOptions, v[0].at, v[0].name}}
	}
	j.tally.add(c.trial, v)
}

func (c *syncTrial) hasLiveOptions() bool {
	optionsOf := func(obj object) string { return get[string](obj, "metadata", "annotations", syncOptionsKey) }
	return c.Desired != nil && slices.ContainsFunc([]string{"Replace=true", "Force=true"}, func(option string) bool {
		return strings.Contains(optionsOf(c.Live), option) && !strings.Contains(optionsOf(c.Desired), option)
	})
}

func uidOf(obj object) string { return get[string](obj, "metadata", "uid") }

// judgeSync asks first what becomes of the object, and then what it holds.
func (c *syncTrial) judgeSync(differ *diff.Differ) verdict {
	is := func(o outcome) verdict { return verdict{{outcome: o}} }
	result, p := c.result, prediction{status: diff.Excluded}
	if result != nil {
		p = predictionOf(result)
	}
	isGone := c.Live != nil && uidOf(c.Stored) != uidOf(c.Live)
	isHook := result != nil && slices.ContainsFunc(result.Warnings, func(w diff.Warning) bool { return w.Code == diff.WarnHook })
	switch {
	case c.Refusal != nil && p.refusals == nil && c.doubts("nothing tells Argo CD's release"):
		return is(byRelease)
	case c.Refusal != nil && p.refusals == nil && c.hasNewField():
		return is(newField)
	case c.Refusal == nil && c.Live == nil && c.isCutShort && len(p.refusals) == 1 && failsNextStep.MatchString(p.refusals[0].message):
		return is(notReached)
	case c.Refusal != nil || p.refusals != nil || p.err != nil:
		return c.judge(p)
	case p.status == diff.Extraneous && isGone && c.Stored == nil:
		return is(agreedPruned)
	case p.status == diff.Extraneous && isHook && c.isCutShort:
		return is(agreedHook)
	case p.status == diff.Extraneous:
		return is(falseDeletion)
	case isHook && (p.status == diff.Excluded && c.wasHook() || result.Recreates() && (isGone || c.isCutShort)):
		return is(agreedHook)
	case isGone && c.Stored == nil:
		return is(missedDeletion)
	case isGone && !result.Recreates() && c.keepsItsRole():
		return is(sameBinding)
	case isGone && (result == nil || !result.Recreates()):
		return is(missedRecreated)
	case p.status == diff.Excluded && c.Live == nil && c.Stored == nil, p.status == diff.Excluded && differences(nil, c.Live, c.Stored) == nil:
		return is(agreedKept)
	case p.status == diff.Excluded:
		return is(missedDrift)
	case !isGone && result.Recreates():
		return is(falseRecreated)
	case c.Live == nil && c.Stored == nil && nameOf(c.Desired) == "":
		return is(agreedCreate) // under a name of the server's
	case isGone || c.Live == nil:
		return c.judgeCreate(differ, isGone)
	}
	return c.judgeChange(p)
}

func (c *syncTrial) doubts(text string) bool {
	return c.result != nil && slices.ContainsFunc(c.result.Unchecked(), func(w diff.Warning) bool { return strings.Contains(w.Message, text) })
}

// hasNewField holds if the diff does not know a field that the server does.
func (c *syncTrial) hasNewField() bool {
	rest, isUndeclared := strings.CutSuffix(c.Refusal[0].Message, ": field not declared in schema")
	name := rest[strings.LastIndex(rest, ".")+1:]
	return isUndeclared && strings.HasPrefix(rest, diffFails) && slices.ContainsFunc(routes(c.root), func(route []*field) bool {
		return route[len(route)-1].name == name
	})
}

// wasHook holds unless the hook has taken the place of an ordinary object, which livediff must report.
func (c *syncTrial) wasHook() bool {
	annotations := get[object](c.Live, "metadata", "annotations")
	return c.Live == nil || annotations[argoHookKey] != nil || annotations["helm.sh/hook"] != nil || uidOf(c.Live) == uidOf(c.Stored)
}

func (c *syncTrial) keepsItsRole() bool {
	ref := get[object](c.Desired, "roleRef")
	return ref != nil && isEmpty(ref["apiGroup"]) && reflect.DeepEqual(c.Live["roleRef"], c.Stored["roleRef"])
}

func predictionOf(result *diff.Result) prediction {
	p := prediction{status: result.Status, err: result.Err}
	for _, refusal := range result.Refusals() {
		p.refusals = append(p.refusals, foreseen{pathOfPointer(refusal.Path.Pointer()), refusal.Message})
	}
	for _, change := range result.Changes {
		if change.Immutable && p.refusals != nil {
			p.immutable = append(p.immutable, pathOfPointer(change.Path.Pointer()))
		}
	}
	return p
}

// judgeCreate holds Differ.Apply to the new object. It leaves out managedFields, since a sync writes several times.
func (c *syncTrial) judgeCreate(differ *diff.Differ, isRecreated bool) verdict {
	applied, err := asJSON(differ.Apply(wrap(c.Desired), wrap(c.Live)))
	if err != nil {
		return verdict{{failed, nil, err.Error()}}
	}
	create := *c.trial
	create.Live = nil
	var findings verdict
	for _, d := range differences(nil, withoutIdentity(c.content(c.Stored)), withoutIdentity(c.content(applied))) {
		why, known := create.explain(d, applied)
		if !known {
			return verdict{{wrongApply, d.at, d.describe("the server", "Apply")}}
		}
		findings = append(findings, finding{why, d.at, ""})
	}
	if isRecreated {
		return findings.or(agreedRecreated)
	}
	return findings.or(agreedCreate)
}

// judgeChange holds Predicted to the stored object, less the ignored fields that livediff warns of.
func (c *syncTrial) judgeChange(p prediction) verdict {
	var errs [2]error
	p.predicted, errs[0] = asJSON(c.result.Predicted())
	p.patched, errs[1] = patched(c.result, c.Live)
	if err := errors.Join(errs[:]...); err != nil {
		return verdict{{failed, nil, err.Error()}}
	}
	stored := c.content(c.Stored)
	var findings verdict
	for _, keys := range c.ignored {
		at := pathOfKeys(keys)
		isWarnedOf := slices.ContainsFunc(c.result.Warnings, func(w diff.Warning) bool {
			warned := pathOfPointer(w.Path.Pointer())
			shared := min(len(warned), len(at))
			return w.Code == diff.WarnIgnoredButSent && slices.Equal(warned[:shared], at[:shared])
		})
		before, after := get[any](c.content(c.Live), at...), get[any](c.content(c.Stored), at...)
		if reflect.DeepEqual(before, after) || !reflect.DeepEqual(before, get[any](c.content(p.predicted), at...)) {
			continue // what is left of it is judged with the rest
		}
		if !isWarnedOf {
			return verdict{{wrongIgnored, at, difference{at, before, after}.describe("live", "the server")}}
		}
		stored = withPartOf(stored, c.content(p.predicted), at)
	}
	for _, f := range c.judgeUpdate(p, stored) {
		if f.class == disagreed && c.result.Mode == diff.Put && strings.HasPrefix(f.at.String(), "/metadata/finalizers") && c.Desired["kind"] == "PersistentVolumeClaim" {
			f.outcome = putBack
		}
		if f.class == disagreed {
			return verdict{f}
		}
		findings = append(findings, f)
	}
	if p.status == diff.InSync {
		return findings.or(agreedInSync)
	}
	return findings.or(agreedDrift)
}

// withPartOf gives obj, in place, what other has at a path, or at the nearest parent that obj lacks or other does.
func withPartOf(obj, other object, at path) object {
	for len(at) > 1 && (get[object](obj, at[:len(at)-1]...) == nil || get[object](other, at[:len(at)-1]...) == nil) {
		at = at[:len(at)-1]
	}
	if value, found := lookup(other, at...); found {
		set(obj, at, value)
	} else {
		remove(obj, at)
	}
	return obj
}

// or returns each cause once, or the agreement if there is none.
func (v verdict) or(agreement outcome) verdict {
	if v == nil {
		return verdict{{outcome: agreement}}
	}
	slices.SortStableFunc(v, func(a, b finding) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(v, func(a, b finding) bool { return a.outcome == b.outcome })
}
