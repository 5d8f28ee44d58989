package deployer

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/object"
)

const (
	helmHookAnnotation   = "helm.sh/hook"
	hookWeightAnnotation = "helm.sh/hook-weight"
	hookPolicyAnnotation = "helm.sh/hook-delete-policy"
)

// IsHelmHook reports whether an object is a hook, which is no part of its release.
func IsHelmHook(obj *object.Object) bool {
	events := annotation(obj, helmHookAnnotation)
	return events != "" && events != "crd-install" // Helm 2's mark on an ordinary CRD
}

// HookEvents returns when an object is run as a hook, or "". Hooks for different
// events may share a name.
func HookEvents(obj *object.Object) string {
	return cmp.Or(annotation(obj, argoHookAnnotation), annotation(obj, helmHookAnnotation))
}

// planHook completes the plan for a hook. isModeKnown says that p.Mode is more than a default.
func (e *Evidence) planHook(p *Plan, isModeKnown bool) {
	p.isHook, p.AlwaysCreates, p.Forces, p.Skip = true, true, true, e.whyHookIsSkipped()
	p.RunsAsHook = p.Skip != "" && runsOnUpgrade(e.Desired)
	for _, event := range []string{"pre-upgrade", "post-upgrade"} {
		if lists(annotation(e.Desired, helmHookAnnotation), event) {
			p.HookEvents = append(p.HookEvents, event)
		}
	}
	if e.Renders || e.Live.Root == nil {
		return
	}
	policy := annotation(e.Desired, hookPolicyAnnotation)
	switch {
	case p.Skip == "" && policy != "" && !lists(policy, "before-hook-creation"):
		if !isModeKnown || e.Live.Metadata["deletionTimestamp"] != nil {
			return
		}
		// A failed run leaves such a hook behind. Server-side, Helm applies over it.
		if p.AlwaysCreates = false; p.Mode == ClientSide {
			p.refuse(apiserver.Conflict, "the hook exists, and its "+hookPolicyAnnotation+" lacks before-hook-creation, so Helm fails to create it: delete it first")
		}
	case e.leavesRelease(p.Owner):
		p.Deletes, p.Skip, p.RunsAsHook = true, "", false
		p.Notes = append(p.Notes, Note{Problem: Skipped, Message: "its manifest has become a hook, which is no part of the release, so the upgrade deletes the object"})
	}
}

func (e *Evidence) whyHookIsSkipped() string {
	events, isNew := annotation(e.Desired, helmHookAnnotation), e.Live.Root == nil
	switch {
	case e.Renders && isNew && !strings.Contains(events, "pre-") && !strings.Contains(events, "post-"):
		return "a Helm test, which no deploy runs"
	case e.Renders:
		return ""
	case isNew:
		return "a Helm hook, which need not be in the cluster"
	case !runsOnUpgrade(e.Desired):
		return "a Helm hook that an upgrade does not run"
	}
	return ""
}

func runsOnUpgrade(hook *object.Object) bool {
	events := annotation(hook, helmHookAnnotation)
	return lists(events, "pre-upgrade") || lists(events, "post-upgrade")
}

// RunsHook reports whether the deploy runs a manifest as a hook, be it compared or not.
func (p *Plan) RunsHook(manifest *object.Object) bool {
	return p.RunsAsHook || (p.argo != nil && p.argo.hook.phases != nil) || p.isHook && !p.Deletes && runsOnUpgrade(manifest)
}
