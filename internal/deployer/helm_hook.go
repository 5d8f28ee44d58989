package deployer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

const (
	helmHookAnnotation   = "helm.sh/hook"
	hookWeightAnnotation = "helm.sh/hook-weight"
	hookPolicyAnnotation = "helm.sh/hook-delete-policy"
)

var helmEvents = strings.Fields(`pre-install post-install pre-upgrade post-upgrade pre-rollback post-rollback pre-delete post-delete test test-success`)

// IsHelmHook reports whether an object is annotated as a hook, which is no part of its release.
func IsHelmHook(obj *object.Object) bool { return namesHook(annotation(obj, helmHookAnnotation)) }

func namesHook(events string) bool {
	return events != "" && events != "crd-install" // Helm 2's mark on an ordinary CRD
}

// HookEvents returns when an object is run as a hook, or "". Hooks for different
// events may share a name.
func HookEvents(obj *object.Object) string {
	var ofList string
	if obj.Chart != nil {
		ofList = tree.GetString(obj.Chart.ListAnnotations, helmHookAnnotation)
	}
	return cmp.Or(annotation(obj, argoHookAnnotation), ofList, annotation(obj, helmHookAnnotation))
}

// helmHook is what the annotations of a document say.
type helmHook struct {
	isHook bool
	// events is empty if one of them is unknown, since Helm then drops the document.
	events []string
	weight int
	// deletesFirst and deletesAfter are the policies before-hook-creation and hook-succeeded.
	deletesFirst, deletesAfter bool
}

// hookOf reads a manifest's annotations or, for an item of a List, the List's: Helm
// sorts documents, and does not look inside them.
func hookOf(manifest *object.Object) (hook helmHook) {
	annotations, isItem := manifest.Annotations(), manifest.Chart != nil && manifest.Chart.InList
	if isItem {
		annotations = manifest.Chart.ListAnnotations
	}
	events := tree.GetString(annotations, helmHookAnnotation)
	if hook.isHook = namesHook(events); !hook.isHook {
		return hook
	}
	for event := range strings.SplitSeq(events, ",") {
		if event = strings.ToLower(strings.TrimSpace(event)); !slices.Contains(helmEvents, event) {
			return helmHook{isHook: true}
		}
		hook.events = append(hook.events, event)
	}
	hook.weight, _ = strconv.Atoi(tree.GetString(annotations, hookWeightAnnotation)) // Helm, too, reads a bad one as 0
	// Helm never deletes a CRD that is a hook.
	if _, hasPolicy := annotations[hookPolicyAnnotation]; isItem || !isCRD(manifest) {
		policy := tree.GetString(annotations, hookPolicyAnnotation)
		hook.deletesFirst, hook.deletesAfter = !hasPolicy || lists(policy, "before-hook-creation"), lists(policy, "hook-succeeded")
	}
	return hook
}

// hookRun is one creation of a hook's object.
type hookRun struct {
	helmHook
	manifest *object.Object
	event    string
	phase    Phase
}

// hookRuns returns, in order, the runs of all the hooks that have the name of a manifest.
func (e *Evidence) hookRuns() (runs []hookRun) {
	u := e.upgrade
	if u.flags(e.Settings.helmFlags).NoHooks {
		return nil
	}
	manifests := u.byID[u.place(e.Desired)]
	if len(manifests) == 0 || e.Desired.HasGeneratedName() {
		manifests = []*object.Object{e.Desired}
	}
	for _, manifest := range manifests {
		hook := hookOf(manifest)
		for _, event := range hook.events {
			switch event {
			case "pre-" + u.action():
				runs = append(runs, hookRun{hook, manifest, event, PreHooks})
			case "post-" + u.action():
				runs = append(runs, hookRun{hook, manifest, event, PostHooks})
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b hookRun) int { return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.weight, b.weight)) })
	return runs
}

func (u *helmUpgrade) action() string {
	if u.installs {
		return "install"
	}
	return "upgrade"
}

// planHook completes the plan for a hook.
func (e *Evidence) planHook(p *Plan, hook helmHook) {
	// Helm never forces a hook's conflicts.
	p.AlwaysCreates, p.Forces, p.helm.isUnmarked = true, false, true
	p.helm.hook = &hookTurns{sent: Turn{Phase: PostHooks, Wave: hook.weight, Name: e.Desired.Name}}
	if label(e.Live, helmReleaseLabel) == "" && e.Live.Root != nil {
		p.helm.origin, p.helm.common = Owner{}, nil // whether hooks get these varies with Flux's version
	}
	runs := e.hookRuns()
	for _, run := range runs {
		if tree.SameMap(run.manifest.Root, e.Desired.Root) && !slices.Contains(p.HookEvents, run.event) {
			p.HookEvents, p.helm.hook.sent.Phase = append(p.HookEvents, run.event), min(p.helm.hook.sent.Phase, run.phase)
		}
	}
	switch action := e.upgrade.action(); {
	case e.Renders && e.Live.Root == nil && !slices.ContainsFunc(hook.events, func(event string) bool { return !strings.HasPrefix(event, "test") }):
		p.Skip = "a Helm test, which no deploy runs"
	case e.Renders:
	case p.HookEvents == nil && e.upgrade.flags(e.Settings.helmFlags).NoHooks:
		p.Skip = "a Helm hook, and hooks are turned off"
	case p.HookEvents == nil:
		p.Skip = "a Helm hook that an " + action + " does not run"
	case e.Live.Root == nil:
		p.Skip = "a Helm hook, which need not be in the cluster"
	}
	if p.HookEvents != nil {
		e.planRuns(p, hook, runs)
	} else if p.IsUnsent = e.upgrade.release != &noRelease || e.upgrade.installs; e.dropsFromRelease(e.Live) {
		p.delete(becameHook)
	}
}

const (
	becameHook    = "its manifest has become a hook, which is no part of the release, so the upgrade deletes the object"
	deletedAsHook = "a hook has its name, and Helm deletes a hook that has succeeded (" + hookPolicyAnnotation + ")"
)

// planRuns follows the object through the runs of its hooks.
func (e *Evidence) planRuns(p *Plan, hook helmHook, runs []hookRun) {
	u, last := e.upgrade, runs[len(runs)-1]
	if e.Desired.HasGeneratedName() {
		if e.isSurelyHelm() && (hook.deletesFirst || hook.deletesAfter || p.Mode == ServerSide) {
			p.refuseGeneratedName()
		}
		return
	}
	if e.Renders {
		return
	}
	isTemplate := len(u.templatesOf(e.Desired)) > 0
	if last.deletesAfter && !isTemplate {
		p.helm.hook.removed = Turn{Phase: last.phase, Wave: lastWave}
	}
	live := e.Live
	if live.Root == nil {
		live = cmp.Or(u.cluster.live(e.Desired, u.Namespace), live) // another manifest of this name has paired with it
	}
	// The upgrade's deletions come after the pre-upgrade hooks, and before the post-upgrade ones.
	standing := e.Live
	if runs[0].phase == PreHooks && runs[0].deletesFirst {
		standing = e.Desired
	}
	isDropped := e.dropsFromRelease(standing)
	exists, isOld := live.Root != nil && live.Metadata["deletionTimestamp"] == nil, true
	for i, run := range runs {
		if i > 0 && runs[i-1].phase != run.phase && runs[i-1].deletesAfter {
			exists, isOld = false, false
		}
		if run.phase == PostHooks && (i == 0 || runs[i-1].phase == PreHooks) && (isDropped || isTemplate) {
			exists, isOld = isTemplate, false
		}
		if exists && !run.deletesFirst && tree.SameMap(run.manifest.Root, e.Desired.Root) {
			e.meetExisting(p, i == 0 && isOld)
		}
		exists, isOld = true, false
	}
	switch isLost := e.Live.Root != nil && (e.isForeign() || holdsState(e.Live)); {
	case len(p.Refusals) > 0 || isTemplate:
	case isDropped && last.phase == PreHooks:
		p.delete(becameHook)
	case isLost && last.deletesAfter:
		p.delete(deletedAsHook)
	case isLost && (isDropped || (p.AlwaysCreates && (hook.deletesFirst || runs[0].deletesAfter))):
		if p.Recreates, p.LosesData = true, holdsData(e.Live); e.isForeign() {
			p.Mode = Put // nothing of the old object is left, whoever set it
		}
	}
}

// meetExisting is for a hook whose object exists and is not deleted first. isLive says that
// this is the object of the dump, and not one that the deploy has just made.
func (e *Evidence) meetExisting(p *Plan, isLive bool) {
	message := "the hook's object exists when Helm creates it, and its " + hookPolicyAnnotation + " lacks before-hook-creation"
	if isCRD(e.Desired) {
		message = "the CRD exists when Helm creates it as a hook, since Helm never deletes such a CRD: move it to templates"
	}
	e.refuseClientSide(p, apiserver.Conflict, message)
	if isLive && e.Live.Root != nil && p.helm.isModeKnown {
		p.AlwaysCreates = false // server-side, Helm applies over it
	}
}

// isForeign reports whether the live object is something else than an earlier run of a hook.
func (e *Evidence) isForeign() bool {
	if e.Desired.Chart != nil && e.Desired.Chart.InList { // an item does not get its List's annotations
		return isMarkedByHelm(e.Live) || (len(e.Managers) > 0 && !slices.ContainsFunc(e.Managers, isByHelm))
	}
	return !IsHelmHook(e.Live)
}

// holdsState reports whether deleting an object may lose more than its manifest brings back.
// Other hooks, such as a Job and its ServiceAccount, are meant to be made again.
func holdsState(obj *object.Object) bool {
	isCustom := strings.Contains(obj.Group, ".") && !strings.HasSuffix(obj.Group, ".k8s.io")
	return isCustom || holdsData(obj) || obj.Kind == "StatefulSet" || obj.Kind == "VolumeSnapshot"
}

// planBesideHooks is for an object of the release whose name a hook has too.
func (e *Evidence) planBesideHooks(p *Plan) {
	runs := e.hookRuns()
	if len(runs) == 0 {
		return
	}
	first, last := runs[0], runs[len(runs)-1]
	switch {
	case e.Live.Root != nil && last.phase == PostHooks && last.deletesAfter:
		p.delete(deletedAsHook)
	case e.Live.Root != nil:
		p.Recreates = slices.ContainsFunc(runs, func(run hookRun) bool { return run.deletesFirst || run.deletesAfter })
		if p.LosesData = p.Recreates && holdsData(e.Live); p.Recreates && !isMarkedByHelm(e.Live) {
			p.Mode = Put
		}
	case first.phase == PreHooks && !first.deletesAfter:
		e.planSecondCreate(p, "a hook of this name has created the object by then")
	}
	if e.Live.Root == nil && last.phase == PostHooks && last.deletesAfter {
		p.Notes = append(p.Notes, Note{Problem: Skipped, Message: "it is deleted again at once: " + deletedAsHook})
	}
}
