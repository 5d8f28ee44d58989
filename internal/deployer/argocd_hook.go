package deployer

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/object"
)

const (
	argoHookAnnotation       = "argocd.argoproj.io/hook"
	argoHookPolicyAnnotation = "argocd.argoproj.io/hook-delete-policy"
	argoWaveAnnotation       = "argocd.argoproj.io/sync-wave"

	shortCommitLength = 7
)

// argoHook is what an object's annotations say of when a sync sends it. The zero value is an ordinary object.
type argoHook struct {
	// why says why the object is outside the Application's sync status.
	why       string
	isSkipped bool
	// phases holds those of PreSync, Sync and PostSync in which it runs, in that order.
	phases []string
}

var argoPhases = map[string]Phase{"PreSync": PreHooks, "Sync": Main, "PostSync": PostHooks}

// argoHookOf reads Helm's annotation only if Argo CD's names no type that a sync knows.
// No sync can tell an install from an upgrade, so each runs the hooks of both.
func argoHookOf(obj *object.Object) (hook argoHook) {
	annotations := obj.Annotations()
	_, hasOwn := annotations[argoHookAnnotation]
	if _, hasHelms := annotations[helmHookAnnotation]; !hasOwn && (!hasHelms || annotation(obj, helmHookAnnotation) == "crd-install") {
		return hook
	}
	types := ParseArgoOptions(annotation(obj, argoHookAnnotation))
	for _, phase := range [...]string{"PreSync", "Sync", "PostSync"} {
		if types.Has(phase) {
			hook.phases = append(hook.phases, phase)
		}
	}
	if hook.phases == nil && !types.Has("SyncFail") {
		if types.Has("Skip") {
			return argoHook{why: "Argo CD skips it (" + argoHookAnnotation + ")", isSkipped: true}
		}
		events := ParseArgoOptions(annotation(obj, helmHookAnnotation))
		if events.Has("pre-install") || events.Has("pre-upgrade") {
			hook.phases = append(hook.phases, "PreSync")
		}
		if events.Has("post-install") || events.Has("post-upgrade") {
			hook.phases = append(hook.phases, "PostSync")
		}
	}
	if hook.why = "it is a hook (" + helmHookAnnotation + ")"; hasOwn {
		hook.why = "it is a hook (" + argoHookAnnotation + ")"
	}
	return hook
}

// deletesHook reads the delete policies of both tools, which add up.
func deletesHook(hook *object.Object) (before, after bool) {
	own, helms := ParseArgoOptions(annotation(hook, argoHookPolicyAnnotation)), ParseArgoOptions(annotation(hook, hookPolicyAnnotation))
	before, after = own.Has("BeforeHookCreation") || helms.Has("before-hook-creation"), own.Has("HookSucceeded") || helms.Has("hook-succeeded")
	return before || (!after && !own.Has("HookFailed") && !helms.Has("hook-failed")), after
}

// planArgoHook completes the plan for a hook, or an object that is skipped.
func (e *Evidence) planArgoHook(p *Plan, settings *ArgoSettings) {
	hook, exists := &p.argo.hook, e.Live.Root != nil && !e.Renders
	if p.HookEvents = hook.phases; hook.phases == nil {
		p.Refusals, p.UnsentRefusals = nil, p.Refusals // a sync marks every manifest before it sorts out the hooks
	}
	// A hook is no manifest of the object that has its name, so the sync prunes that, tracked or not.
	isOrdinary := exists && argoHookOf(e.Live).why == ""
	isPruned := isOrdinary && !hook.isSkipped && whyArgoKeeps(e.Live, settings.sharedPrune(p.argo.application)) == ""
	before, after := deletesHook(e.Desired)
	isDeleted := before || p.Recreates || (isPruned && !slices.Contains(hook.phases, "PreSync"))
	if isDeleted {
		p.argo.migrated = ""
	}
	isLost := hook.phases != nil && exists && (isDeleted || after) && (isOrdinary || holdsData(e.Live))
	switch {
	case hook.phases == nil && isPruned:
		*p = planArgoPrune(*e, *p)
		p.delete("its manifest has become a hook that no sync runs, so the sync prunes the object")
	case isLost && !isDeleted:
		p.delete("its manifest is a hook, so the sync updates the object that has its name, and then deletes it")
	case isLost:
		p.Recreates, p.AlwaysCreates = true, true
		p.Notes = append(slices.Clip(p.Notes), Note{Problem: Skipped, Message: "its manifest is a hook, so the sync deletes the object that has its name"})
	default:
		p.Recreates, p.AlwaysCreates = false, !exists || isDeleted || hook.phases == nil
		if !e.Renders || settings.isGiven {
			p.Skip, p.IsUnsent = hook.why, hook.phases == nil && p.argo.application.isRead
		}
	}
}

// holdsData reports whether deleting an object loses more than its manifest brings back.
func holdsData(obj *object.Object) bool {
	return slices.Contains([]string{"PersistentVolumeClaim", "PersistentVolume", "Namespace", catalog.CRDKind}, obj.Kind)
}

// nameSuffix returns what Argo CD puts after a hook's generateName, with zeros for the
// revision and the time. Unlike a server, it does not cut the prefix to make room.
func (a *argoPlan) nameSuffix() string {
	revision := shortCommitLength
	if a.application.isRead {
		revision = a.application.revisionLength
	}
	longest := slices.MaxFunc(a.hook.phases, func(a, b string) int { return len(a) - len(b) })
	return strings.Repeat("0", revision) + "-" + strings.ToLower(longest) + "-0000000000"
}

// argoWaveOf reads a bad number as none.
func argoWaveOf(obj *object.Object) int {
	for _, key := range [...]string{argoWaveAnnotation, hookWeightAnnotation} {
		if wave, err := strconv.Atoi(annotation(obj, key)); err == nil {
			return wave
		}
	}
	return 0
}

// argoKinds is the order of kinds within a wave. Others, PriorityClass among them, come last.
var argoKinds = strings.Fields(`Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy PodDisruptionBudget ServiceAccount
	Secret ConfigMap StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleBinding Role
	RoleBinding Service DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
	IngressClass Ingress APIService`)

// scheduleArgoCD goes by phase, wave and kind, and waits for each wave to be healthy.
// The objects of one kind are sent at once.
func scheduleArgoCD(_ *Plan, manifest *object.Object, _ int) Schedule {
	turn := Turn{Wave: argoWaveOf(manifest), Kind: rankOf(manifest.Kind, argoKinds)}
	if hook := argoHookOf(manifest); hook.phases != nil {
		turn.Phase = argoPhases[hook.phases[0]]
	} else if hook.why != "" {
		return Schedule{Sent: End, Resolved: End, Awaited: End}
	}
	if manifest.Kind == "Namespace" || manifest.Kind == catalog.CRDKind {
		turn.Phase = Prepare // a sync moves these ahead of whatever needs them
	}
	return Schedule{Sent: turn, Resolved: turn, Awaited: Turn{Phase: turn.Phase, Wave: turn.Wave, Kind: math.MaxInt}}
}
