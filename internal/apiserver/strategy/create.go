package strategy

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

// PlaceholderUID stands for the uid that the server would give a new object.
const PlaceholderUID = "00000000-0000-0000-0000-000000000000"

// GeneratedName stands for the name that the server makes of a generateName.
func GeneratedName(prefix string) string {
	const suffix, maxLength = "xxxxx", 63
	return prefix[:min(len(prefix), maxLength-len(suffix))] + suffix
}

const jobUIDLabel = "batch.kubernetes.io/controller-uid"

// JobLabels returns the labels that the server gives the pods of a new Job.
func JobLabels(name string) tree.Map {
	return tree.Map{"job-name": name, "batch.kubernetes.io/job-name": name, "controller-uid": PlaceholderUID, jobUIDLabel: PlaceholderUID}
}

// selectJobPods gives a new Job its selector, and its pods the labels that match it.
func selectJobPods(job tree.Map) tree.Map {
	if isTrue(tree.Get(job, "spec", "manualSelector")) {
		return job
	}
	name, own := tree.GetString(job, "metadata", "name"), templateLabels(job)
	labels := fillKeys(tree.GetMap(job, "spec", "template", "metadata"), "labels", JobLabels(name))
	// Labels that were defaulted from the template are the same Go map as the template's.
	if tree.Equal(tree.GetMap(job, "metadata", "labels"), own) {
		job = tree.With(job, labels["labels"], "metadata", "labels")
	}
	job = tree.With(job, labels, "spec", "template", "metadata")
	return tree.With(job, fill(tree.GetMap(job, "spec", "selector", "matchLabels"), jobUIDLabel, PlaceholderUID), "spec", "selector", "matchLabels")
}

// admitNewPod does what the default admission plugins do. The token volume is left
// out, since its name is random, and so is the priority of a class.
func admitNewPod(pod tree.Map) tree.Map {
	return within(pod, "spec", func(spec tree.Map) tree.Map {
		edit := tree.Edit{Map: tolerateEviction(spec, func(string) bool { return true })}
		edit.Owned = !tree.SameMap(edit.Map, spec)
		if tree.IsZero(spec["serviceAccountName"]) {
			edit.Set("serviceAccountName", "default")
		}
		hasClass := !tree.IsZero(spec["priorityClassName"])
		if !hasClass && spec["priority"] == nil {
			edit.Set("priority", int64(0))
		}
		if !hasClass && spec["preemptionPolicy"] == nil {
			edit.Set("preemptionPolicy", "PreemptLowerPriority")
		}
		return edit.Map
	})
}

// withFinalizer returns the Create of a kind to which the server adds a finalizer
// in the list under keys.
func withFinalizer(finalizer string, keys ...string) func(tree.Map) tree.Map {
	return func(obj tree.Map) tree.Map {
		finalizers := tree.GetList(obj, keys...)
		if slices.Contains(finalizers, any(finalizer)) {
			return obj
		}
		return tree.With(obj, append(slices.Clip(finalizers), finalizer), keys...)
	}
}

func admitNewClaim(claim tree.Map) tree.Map {
	return withFinalizer("kubernetes.io/pvc-protection", "metadata", "finalizers")(updateClaim(claim, nil))
}

// createService omits what the cluster allocates: addresses, node ports and families. It
// treats a create as an update from ExternalName, which has none.
func createService(service tree.Map) tree.Map {
	return within(service, "spec", func(spec tree.Map) tree.Map {
		if isExternalName(spec) {
			return spec
		}
		return settleFamilies(shareNodePorts(spec), tree.Map{"type": "ExternalName"})
	})
}

// trackService undoes two steps that follow the field manager: deriving clusterIPs, and hiding
// an ExternalName's internalTrafficPolicy. If that has a manager, it is stored already.
func trackService(w Write) (before, after tree.Map) {
	after = keep(w.After, w.Sent, "spec", "clusterIPs")
	if policy := []string{"spec", "internalTrafficPolicy"}; tree.Get(after, policy...) == nil && (tree.Get(w.Before, policy...) != nil || !w.IsHeld(policy...)) {
		after = keep(after, w.Sent, policy...)
	}
	return w.Before, after
}

func startTemplateGeneration(daemonSet tree.Map) tree.Map {
	return tree.With(daemonSet, "1", "metadata", "annotations", templateGenerationAnnotation)
}

// trackTemplateGeneration puts back the annotation, which content lacks. The DaemonSet's creator holds it.
func trackTemplateGeneration(w Write) (before, after tree.Map) {
	if w.Before != nil {
		before = startTemplateGeneration(w.Before)
	}
	return before, startTemplateGeneration(w.After)
}

func taintNewNode(node tree.Map) tree.Map {
	const key, effect = "node.kubernetes.io/not-ready", "NoSchedule"
	taints := tree.GetList(node, "spec", "taints")
	if slices.ContainsFunc(taints, func(t any) bool { return tree.GetString(t, "key") == key && tree.GetString(t, "effect") == effect }) {
		return node
	}
	return tree.With(node, append(slices.Clip(taints), tree.Map{"key": key, "effect": effect}), "spec", "taints")
}

func createEndpointSlice(slice tree.Map) tree.Map { return dropDeprecatedTopology(slice, nil) }
