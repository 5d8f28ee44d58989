package strategy

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const defaultTolerationSeconds int64 = 300

// admitPod does what the Priority and DefaultTolerationSeconds admission
// plugins do on an update.
func admitPod(next, live tree.Map) tree.Map {
	old := tree.GetMap(live, "spec")
	return within(next, "spec", func(spec tree.Map) tree.Map {
		spec = fill(spec, "priority", old["priority"])
		spec = fill(spec, "preemptionPolicy", old["preemptionPolicy"])
		// A live pod that lacks the toleration shows that the plugin is off.
		return tolerateEviction(spec, func(taint string) bool { return toleratesEviction(old, taint) })
	})
}

func tolerateEviction(spec tree.Map, isWanted func(taint string) bool) tree.Map {
	var added []any
	for _, taint := range [...]string{"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"} {
		if !toleratesEviction(spec, taint) && isWanted(taint) {
			added = append(added, tree.Map{"key": taint, "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": defaultTolerationSeconds})
		}
	}
	if added == nil {
		return spec
	}
	return tree.With(spec, slices.Concat(tree.GetList(spec, "tolerations"), added), "tolerations")
}

func toleratesEviction(spec tree.Map, taint string) bool {
	return slices.ContainsFunc(tree.GetList(spec, "tolerations"), func(toleration any) bool {
		key, effect := tree.GetString(toleration, "key"), tree.GetString(toleration, "effect")
		return (key == taint || key == "") && (effect == "NoExecute" || effect == "")
	})
}

func podRefuses(c change) bool {
	if c.Touches("metadata", "annotations") {
		return altersPodAnnotation(c)
	}
	if !c.alters("spec") {
		return false
	}
	isGated := len(tree.GetList(c.live, "spec", "schedulingGates")) > 0
	field := c.keyAt(1)
	before, after := tree.Get(c.live, "spec", field), tree.Get(c.next, "spec", field)
	switch field {
	case "containers", "initContainers":
		return c.keyAt(3) != "image"
	case "activeDeadlineSeconds":
		old, wasSet := before.(int64)
		seconds, isSet := after.(int64)
		return wasSet && (!isSet || seconds > old)
	case "tolerations":
		return c.removes(tolerationIdentity, "spec", field)
	case "schedulingGates":
		return c.adds(byName, "spec", field)
	case "nodeSelector":
		return !isGated || c.Get(c.live, paths.Before) != nil
	case "affinity":
		return !isGated || c.altersPodAffinity("spec", field) || widensNodeAffinity(c)
	case "serviceAccountName", "serviceAccount":
		return c.status != nil || after != nil && (before != nil || !tree.Same(after, "default"))
	case "priority", "preemptionPolicy", "nodeName":
		// An earlier manifest may have left these to admission and the scheduler.
		return c.status != nil || before != nil && (after != nil || field == "nodeName")
	}
	return true
}

// altersPodAnnotation reports whether a change concerns an annotation that the
// kubelet reads only once.
func altersPodAnnotation(c change) bool {
	isFixed := func(name string) bool {
		return name == "kubernetes.io/config.mirror" || strings.HasPrefix(name, "container.apparmor.security.beta.kubernetes.io/")
	}
	if len(c.Path) > 2 {
		return isFixed(c.keyAt(2))
	}
	before, after := tree.GetMap(c.live, "metadata", "annotations"), tree.GetMap(c.next, "metadata", "annotations")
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
func (c change) altersPodAffinity(keys ...string) bool {
	keys = slices.Clip(keys)
	return c.alters(append(keys, "podAffinity")...) || c.alters(append(keys, "podAntiAffinity")...)
}

// widensNodeAffinity reports whether a change does more to a gated pod's
// required terms than append requirements to them.
func widensNodeAffinity(c change) bool {
	keys := []string{"spec", "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms"}
	if !c.Touches(keys...) || len(tree.GetList(c.live, keys...)) == 0 {
		return false
	}
	return !c.termsAgree(keys, func(before, after any) bool {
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
func (c change) termsAgree(keys []string, agree func(before, after any) bool) bool {
	before, after := tree.GetList(c.live, keys...), tree.GetList(c.next, keys...)
	if len(before) != len(after) {
		return false
	}
	if len(c.Path) <= len(keys) {
		return slices.EqualFunc(before, after, agree)
	}
	position := c.Path[len(keys)].Position()
	old, now := itemAt(before, position), itemAt(after, position)
	if depth := len(keys) + 2; len(c.Path) > depth && len(tree.GetList(old, "matchExpressions"))+len(tree.GetList(old, "matchFields")) > maxSearched {
		field, index := c.keyAt(depth-1), c.Path[depth].Position()
		old, now = tree.Map{field: only(tree.GetList(old, field), index)}, tree.Map{field: only(tree.GetList(now, field), index)}
	}
	return agree(old, now)
}
