package deployer

import (
	"cmp"
	"strings"

	"github.com/livediff/livediff/internal/object"
)

const (
	helmHookAnnotation   = "helm.sh/hook"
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
	return cmp.Or(annotation(obj, ArgoHookAnnotation), annotation(obj, helmHookAnnotation))
}

// planHook completes the plan for a hook. isWayKnown says that p.Way is more than a default.
func (e *Evidence) planHook(p *Plan, isWayKnown bool) {
	p.isHook, p.Anew, p.Forces, p.Skip = true, true, true, e.whyHookIsSkipped()
	if e.Renders || e.Live.Root == nil {
		return
	}
	policy := annotation(e.Desired, hookPolicyAnnotation)
	switch {
	case p.Skip == "" && policy != "" && !lists(policy, "before-hook-creation"):
		if !isWayKnown || e.Live.Metadata["deletionTimestamp"] != nil {
			return
		}
		// A failed run leaves such a hook behind. Server-side, Helm applies over it.
		if p.Anew = false; p.Way == ClientSide {
			p.Refusal = "the hook exists, and its " + hookPolicyAnnotation + " lacks before-hook-creation, so Helm fails to create it: delete it first"
		}
	case e.leavesRelease(p.Owner):
		p.Deletes, p.Skip = true, ""
	}
}

// leavesRelease reports whether the upgrade deletes an object of the release whose
// manifest has become a hook. Helm deletes after the pre-upgrade hooks, and before the
// post-upgrade ones.
func (e *Evidence) leavesRelease(release Owner) bool {
	events, standing := annotation(e.Desired, helmHookAnnotation), e.Live
	if lists(events, "pre-upgrade") {
		standing = e.Desired
	}
	return !IsHelmHook(e.Live) && BelongsTo(e.Live, cmp.Or(release, ReleaseOf(e.Live))) &&
		!lists(events, "post-upgrade") && annotation(standing, keepAnnotation) != "keep"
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
	case !lists(events, "pre-upgrade") && !lists(events, "post-upgrade"):
		return "a Helm hook that an upgrade does not run"
	}
	return ""
}
