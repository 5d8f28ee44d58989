package strategy

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const defaultTolerationSeconds int64 = 300

// admitPod does what the Priority and DefaultTolerationSeconds admission
// plugins do on an update.
func admitPod(next, live, _ tree.Map) tree.Map {
	old := tree.GetMap(live, "spec")
	return within(next, "spec", func(spec tree.Map) tree.Map {
		spec = fill(spec, "priority", old["priority"])
		spec = fill(spec, "preemptionPolicy", old["preemptionPolicy"])
		// A live pod that lacks the toleration shows that the plugin is off.
		return tolerateEviction(spec, func(taint string) bool { return toleratesEviction(old, taint) })
	})
}

func tolerateEviction(spec tree.Map, isWanted func(taint string) bool) tree.Map {
	for _, taint := range [...]string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"} {
		if !toleratesEviction(spec, taint) && isWanted(taint) {
			toleration := tree.Map{"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": defaultTolerationSeconds}
			spec = tree.With(spec, append(slices.Clip(tree.GetList(spec, "tolerations")), toleration), "tolerations")
		}
	}
	return spec
}

func toleratesEviction(spec tree.Map, taint string) bool {
	return slices.ContainsFunc(tree.GetList(spec, "tolerations"), func(toleration any) bool {
		key, effect := tree.GetString(toleration, "key"), tree.GetString(toleration, "effect")
		return (key == taint || key == "") && (effect == "NoExecute" || effect == "")
	})
}

func podRefuses(change paths.Path, next, live, status tree.Map, _ release.Release) bool {
	if change.Touches("metadata", "annotations") {
		return altersPodAnnotation(change, next, live)
	}
	if !alters(change, next, live, "spec") {
		return false
	}
	isGated := len(tree.GetList(live, "spec", "schedulingGates")) > 0
	field := keyAt(change, 1)
	before, after := tree.Get(live, "spec", field), tree.Get(next, "spec", field)
	switch field {
	case "containers", "initContainers":
		return keyAt(change, 3) != "image"
	case "activeDeadlineSeconds":
		old, wasSet := before.(int64)
		seconds, isSet := after.(int64)
		return wasSet && (!isSet || seconds > old)
	case "tolerations":
		return changeInSet(change, next, live, tolerationIdentity, "spec", field).removes()
	case "schedulingGates":
		return changeInSet(change, next, live, byName, "spec", field).adds()
	case "nodeSelector":
		return !isGated || change.Get(live, paths.Before) != nil
	case "affinity":
		return !isGated || altersPodAffinity(change, next, live, "spec", field) || widensNodeAffinity(change, next, live)
	case "serviceAccountName", "serviceAccount":
		return status != nil || after != nil && (before != nil || !tree.Same(after, "default"))
	case "priority", "preemptionPolicy", "nodeName":
		// An earlier manifest may have left these to admission and the scheduler.
		return status != nil || before != nil && (after != nil || field == "nodeName")
	}
	return true
}

// altersPodAnnotation reports whether a change concerns an annotation that the
// kubelet reads only once.
func altersPodAnnotation(change paths.Path, next, live tree.Map) bool {
	isFixed := func(name string) bool {
		return name == "kubernetes.io/config.mirror" || strings.HasPrefix(name, "container.apparmor.security.beta.kubernetes.io/")
	}
	if len(change) > 2 {
		return isFixed(keyAt(change, 2))
	}
	before, after := tree.GetMap(live, "metadata", "annotations"), tree.GetMap(next, "metadata", "annotations")
	for _, annotations := range [...]tree.Map{before, after} {
		for name := range annotations {
			if isFixed(name) && !tree.Same(before[name], after[name]) {
				return true
			}
		}
	}
	return false
}

// tolerationIdentity leaves out tolerationSeconds, which may change.
func tolerationIdentity(toleration any) string {
	field := func(name string) string { return tree.GetString(toleration, name) }
	return strings.Join([]string{field("key"), field("operator"), field("value"), field("effect")}, "\x00")
}

// altersPodAffinity reports whether a change to the affinity under keys goes
// beyond its node affinity.
func altersPodAffinity(change paths.Path, next, live tree.Map, keys ...string) bool {
	keys = slices.Clip(keys)
	return alters(change, next, live, append(keys, "podAffinity")...) || alters(change, next, live, append(keys, "podAntiAffinity")...)
}

// widensNodeAffinity reports whether a change does more to a gated pod's
// required terms than append requirements to them.
func widensNodeAffinity(change paths.Path, next, live tree.Map) bool {
	keys := []string{"spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"}
	if !change.Touches(keys...) || len(tree.GetList(live, keys...)) == 0 {
		return false
	}
	return !termsAgree(change, next, live, keys, func(before, after any) bool {
		for _, field := range [...]string{"matchExpressions", "matchFields"} {
			old, now := tree.GetList(before, field), tree.GetList(after, field)
			if len(now) < len(old) || !slices.EqualFunc(old, now[:len(old)], tree.Equal) {
				return false
			}
		}
		return !tree.IsZero(before) || tree.IsZero(after)
	})
}

// termsAgree compares by position, as validation does, the node selector terms under
// keys that a change touches. In a long term it compares only the changed requirement.
func termsAgree(change paths.Path, next, live tree.Map, keys []string, agree func(before, after any) bool) bool {
	before, after := tree.GetList(live, keys...), tree.GetList(next, keys...)
	if len(before) != len(after) {
		return false
	}
	if len(change) <= len(keys) {
		return slices.EqualFunc(before, after, agree)
	}
	position := change[len(keys)].Position()
	old, now := itemAt(before, position), itemAt(after, position)
	if depth := len(keys) + 2; len(change) > depth && len(tree.GetList(old, "matchExpressions"))+len(tree.GetList(old, "matchFields")) > maxSearched {
		field, index := keyAt(change, depth-1), change[depth].Position()
		old, now = tree.Map{field: only(tree.GetList(old, field), index)}, tree.Map{field: only(tree.GetList(now, field), index)}
	}
	return agree(old, now)
}
