package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

const (
	syncsPerApplication = 5

	syncOptionsKey = "argocd.argoproj.io/sync-options"
	argoHookKey    = "argocd.argoproj.io/hook"
	hookPolicyKey  = "argocd.argoproj.io/hook-delete-policy"
	trackingIDKey  = "argocd.argoproj.io/tracking-id"
)

// A choice that is repeated is more common.
var (
	trackingMethods    = []string{"annotation", "annotation", "label", "annotation+label"}
	applicationOptions = []string{
		"ServerSideApply=true", "ServerSideApply=true", "ServerSideApply=true", "Replace=true", "ApplyOutOfSyncOnly=true", "RespectIgnoreDifferences=true",
		"ClientSideApplyMigration=false", "FailOnSharedResource=true", "PruneLast=true", "Validate=false",
	}
	objectOptions = []string{
		"ServerSideApply=true", "ServerSideApply=false", "Replace=true", "Force=true", "Force=true", "Force=true,Replace=true",
		"Prune=false", "Prune=confirm", "Validate=false, PruneLast=true", "replace=true",
	}
	hookMarks = []object{
		{argoHookKey: "PreSync"}, {argoHookKey: "Sync"}, {argoHookKey: "PostSync"}, {argoHookKey: "PreSync,PostSync"},
		{argoHookKey: "PreSync", hookPolicyKey: "HookSucceeded"}, {argoHookKey: "PostSync", hookPolicyKey: "HookFailed"},
		{argoHookKey: "Skip"}, {argoHookKey: "PostDelete"}, {argoHookKey: "presync"},
		{"helm.sh/hook": "pre-install"}, {"helm.sh/hook": "post-upgrade", "helm.sh/hook-delete-policy": "hook-failed"}, {"helm.sh/hook": "test"},
	}
)

// application is the life of one Application: synced, changed on either side, and synced again.
type application struct {
	*argoSuite
	name, method string
	options      []string
	ignored      map[string][][]string
	members      []*member
	story        []string
}

// member is one object of an Application. Its history has the manifest and the live object.
type member struct {
	*history
	// isDropped says that the manifest has left the Application.
	isDropped bool
	// prefix, unless empty, is a generateName that takes the name's place for one sync.
	prefix string
	// synced is the manifest of the last sync that did not fail on it, or nil.
	synced object
}

func (a *argoSuite) newApplication(number int) *application {
	app := &application{argoSuite: a, name: fmt.Sprint("app-", number), method: choose(a, trackingMethods), ignored: map[string][][]string{}}
	for range a.random.IntN(3) {
		app.toggleOption()
	}
	return app
}

func choose[T any](a *argoSuite, from []T) T { return from[a.random.IntN(len(from))] }

func (a *application) told() string {
	return fmt.Sprintf("%s, %q, ignoring %q; %s", a.method, a.options, a.ignored, strings.Join(a.story, "; "))
}

func (a *application) play(ctx context.Context) error {
	for range 3 {
		if err := a.addMember(ctx); err != nil {
			return err
		}
	}
	for number := range syncsPerApplication {
		// Some syncs follow no change, to look for drift straight after one.
		for range a.random.IntN(5) {
			if err := a.change(ctx); err != nil {
				return err
			}
		}
		if err := a.syncOnce(ctx, number); err != nil {
			return err
		}
	}
	for _, m := range a.members {
		if err := m.delete(ctx, nameOf(m.desired)); err != nil {
			return err
		}
	}
	return nil
}

// addMember adds a manifest of another kind. Now and then its object exists already.
func (a *application) addMember(ctx context.Context) (err error) {
	maker := choose(a.argoSuite, a.makers)
	if slices.ContainsFunc(a.members, func(m *member) bool { return m.player == maker }) {
		return nil
	}
	if err := maker.grow(ctx); err != nil {
		return err
	}
	maker.histories++
	*maker.serial++
	m := &member{history: &history{player: maker, workflow: syncWorkflow}}
	if m.desired, err = named(maker.grown.template, *maker.serial); err != nil {
		return err
	}
	a.members = append(a.members, m)
	switch roll := a.random.IntN(100); {
	case roll < 15:
		return m.applyByHand(ctx, m.desired)
	case roll < 21:
		foreign := annotated(m.desired, object{trackingIDKey: fmt.Sprintf("other:%s/%s:%s/%s", m.gvk().Group, m.gvk().Kind, namespace, nameOf(m.desired))})
		addLabel(foreign, "app.kubernetes.io/instance", "other")
		return m.applyByHand(ctx, foreign)
	case roll < 36:
		m.annotate(choose(a.argoSuite, hookMarks))
	case roll < 50:
		m.annotate(object{syncOptionsKey: choose(a.argoSuite, objectOptions)})
	}
	return nil
}

func (m *member) applyByHand(ctx context.Context, manifest object) error {
	wrote, err := m.wrote(ctx)(m.applyClientSide(ctx, manifest, m.live, false))
	if wrote {
		m.tell("live: kubectl applies")
	}
	return err
}

// annotated returns a copy of a manifest with more annotations. A nil removes one.
func annotated(manifest, annotations object) object {
	manifest = clone(manifest)
	at := path{"metadata", "annotations"}
	if get[object](manifest, at...) == nil {
		set(manifest, at, object{})
	}
	for key, value := range annotations {
		if set(manifest, at.with(key), value); value == nil {
			remove(manifest, at.with(key))
		}
	}
	return manifest
}

func (m *member) annotate(annotations object) {
	m.desired = annotated(m.desired, annotations)
	m.tell("desired: annotated %s", encode(annotations))
}

func (a *application) toggleOption() {
	option := choose(a.argoSuite, applicationOptions)
	if i := slices.Index(a.options, option); i >= 0 {
		a.options, a.story = slices.Delete(a.options, i, i+1), append(a.story, "less "+option)
	} else {
		a.options, a.story = append(a.options, option), append(a.story, "with "+option)
	}
}

func (a *application) change(ctx context.Context) (err error) {
	m := choose(a.argoSuite, a.members)
	switch roll := a.random.IntN(100); {
	case roll < 34:
		_, err = m.editManifest(ctx)
	case roll < 40:
		_, err = m.makeMistake(ctx)
	case roll < 48:
		a.toggleOption()
	case roll < 56:
		m.annotate(object{syncOptionsKey: choose(a.argoSuite, objectOptions)})
	case roll < 58:
		m.annotate(object{syncOptionsKey: nil, argoHookKey: nil, "helm.sh/hook": nil})
	case roll < 62:
		m.annotate(choose(a.argoSuite, hookMarks))
	case roll < 64:
		m.annotate(object{"argocd.argoproj.io/sync-wave": fmt.Sprint(a.random.IntN(3) - 1)})
	case roll < 69:
		m.isDropped = !m.isDropped
		m.tell("desired: dropped is %t", m.isDropped)
	case roll < 73:
		err = a.addMember(ctx)
	case roll < 74:
		a.method = choose(a.argoSuite, trackingMethods)
		a.story = append(a.story, "tracking by "+a.method)
	case m.live == nil:
		m.prefix = strings.Repeat("a", 30+a.random.IntN(12)) + "-"
		m.tell("desired: a generateName of %d", len(m.prefix))
	case roll < 84:
		_, err = m.updateLive(ctx)
	case roll < 88:
		_, err = m.applyAsOther(ctx)
	case roll < 91:
		err = m.applyByHand(ctx, m.desired)
	default:
		err = a.ignoreChange(ctx, m)
	}
	return err
}

// ignoreChange has either side change a field, and adds that field, or the list that holds it, to ignoreDifferences.
func (a *application) ignoreChange(ctx context.Context, m *member) (err error) {
	var found []difference
	if desired, live := m.desired, m.live; m.chance(50) {
		_, err = m.editManifest(ctx)
		found = differences(nil, desired, m.desired)
	} else {
		_, err = m.updateLive(ctx)
		found = differences(nil, m.content(live), m.content(m.live))
	}
	if len(found) == 0 || found[0].at[0] == "metadata" {
		return err
	}
	keys := found[0].at
	if i := slices.IndexFunc(keys, func(step any) bool { _, isKey := step.(string); return !isKey }); i >= 0 {
		keys = keys[:i]
	}
	a.ignored[m.gvk().Kind] = append(a.ignored[m.gvk().Kind], keysOf(keys))
	if m.chance(30) && !slices.Contains(a.options, "RespectIgnoreDifferences=true") {
		a.options = append(a.options, "RespectIgnoreDifferences=true")
	}
	return err
}

// manifest returns what the Application has for the object, or nil.
func (m *member) manifest() object {
	if m.isDropped {
		return nil
	}
	manifest := clone(m.desired)
	if m.prefix != "" {
		remove(manifest, path{"metadata", "name"})
		set(manifest, path{"metadata", "generateName"}, m.prefix)
	}
	return manifest
}

func (a *application) syncOnce(ctx context.Context, number int) error {
	request := &syncRequest{Name: a.name, Namespace: namespace, TrackingMethod: a.method, SyncOptions: a.options, Ignored: a.ignored}
	for _, m := range a.members {
		if manifest := m.manifest(); manifest != nil {
			request.Manifests = append(request.Manifests, manifest)
		}
		if m.live != nil {
			request.Live = append(request.Live, m.live)
		}
	}
	answer, err := a.program.sync(request)
	if err != nil {
		return err
	}
	record, told := &syncRecord{Number: number, Request: *request, Answer: answer}, a.told()
	record.Request.SyncOptions, record.Request.Ignored = slices.Clone(a.options), maps.Clone(a.ignored)
	for _, m := range a.members {
		e := exchange{ID: fmt.Sprintf("%s/%s/%d/%s", argoWorkflow, a.name, number, m.id), Workflow: argoWorkflow, Kind: m.id, Desired: m.manifest(), Live: m.live}
		e.Story = told + " | " + strings.Join(m.story, "; ")
		if e.Stored, err = m.afterSync(ctx, &answer); err != nil {
			return err
		}
		isReached, failure := answer.about(m.gvk().Kind)
		if failure != "" {
			e.Stored, e.Refusal = nil, causesOf(errors.New(failure))
		}
		if isReached && (e.Desired != nil || e.Live != nil) {
			record.Objects = append(record.Objects, e)
		}
		m.prefix = ""
		if m.tell("sync: %s", answer.Phase); failure == "" && isReached {
			m.synced = m.desired
		} else if failure != "" {
			a.recover(m)
		}
		// No manifest mends a live object that Argo CD cannot compare.
		if strings.HasPrefix(failure, diffFails) && m.live != nil {
			if err := m.delete(ctx, nameOf(m.desired)); err != nil {
				return err
			}
			m.live = nil
			m.tell("live: deleted")
		}
	}
	return a.hear(exchange{ID: fmt.Sprintf("%s/%s/%d", argoWorkflow, a.name, number), Workflow: argoWorkflow, Story: told, Sync: record})
}

// afterSync reads the live object, and returns what the sync has stored for the manifest, or nil.
func (m *member) afterSync(ctx context.Context, answer *syncAnswer) (stored object, err error) {
	if m.live, err = m.get(ctx, nameOf(m.desired)); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	// No controller runs that would let a deleted object go, and a failed sync leaves its finalizer on a hook.
	if get[any](m.live, "metadata", "deletionTimestamp") != nil {
		if err := m.delete(ctx, nameOf(m.desired)); err != nil {
			return nil, err
		}
		m.live = nil
	}
	for _, result := range answer.Results {
		if key := result.ResourceKey; m.prefix != "" && key.Kind == m.gvk().Kind && strings.HasPrefix(key.Name, m.prefix) {
			if err := m.delete(ctx, key.Name); err != nil {
				return nil, err
			}
		}
	}
	return m.live, nil
}

// recover undoes what a sync has failed on, or each further one would fail alike.
func (a *application) recover(m *member) {
	a.options = slices.DeleteFunc(a.options, func(option string) bool {
		return (option == "Replace=true" || option == "FailOnSharedResource=true") && m.chance(60)
	})
	if m.synced == nil {
		m.isDropped = true
		m.tell("desired: dropped")
		return
	}
	m.desired, m.synced = m.synced, nil
	m.tell("desired: back to the last that was synced")
}
