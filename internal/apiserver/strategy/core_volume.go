package strategy

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const storageClassAnnotation = "volume.beta.kubernetes.io/storage-class"

func volumes() group {
	return group{
		types: map[string]Type{
			"PersistentVolumeSpec":             unordered("accessModes"),
			"PersistentVolumeClaimSpec":        unordered("accessModes"),
			"TopologySelectorTerm":             unordered("matchLabelExpressions"),
			"TopologySelectorLabelRequirement": unordered("values"),
		},
		kinds: map[string]Kind{
			"PersistentVolume":      {Create: withFinalizer("kubernetes.io/pv-protection", "metadata", "finalizers"), Refuses: volumeRefuses},
			"PersistentVolumeClaim": {Create: admitNewClaim, Update: updateClaim, Refuses: claimRefuses},
		},
	}
}

func volumeRefuses(change paths.Path, next, live, _ tree.Map, running release.Release) bool {
	if !change.Under("spec") {
		return false
	}
	switch field := keyAt(change, 1); field {
	case "capacity", "accessModes", "claimRef", "persistentVolumeReclaimPolicy", "storageClassName", "mountOptions":
		return false
	case "volumeAttributesClassName":
		return tree.Get(next, "spec", field) == nil
	case "nodeAffinity":
		terms := []string{"spec", field, "required", "nodeSelectorTerms"}
		return !running.Has(release.MutablePVNodeAffinity) && tree.Get(live, "spec", field) != nil && !termsAgree(change, next, live, terms, sameTermButForBetaLabels)
	case "csi":
		return keyAt(change, 2) != "controllerExpandSecretRef" || tree.Get(live, "spec", field, "controllerExpandSecretRef") != nil
	}
	return true // volumeMode, or a source
}

func sameTermButForBetaLabels(before, after any) bool {
	sameRequirement := func(before, after any) bool {
		old := tree.GetMap(before)
		return tree.Equal(before, after) || tree.Equal(tree.With(old, stableLabel(tree.GetString(old, "key")), "key"), after)
	}
	return slices.EqualFunc(tree.GetList(before, "matchExpressions"), tree.GetList(after, "matchExpressions"), sameRequirement) &&
		slices.EqualFunc(tree.GetList(before, "matchFields"), tree.GetList(after, "matchFields"), sameRequirement)
}

// stableLabel returns the successor of a node label that was in beta.
func stableLabel(label string) string {
	switch label {
	case "failure-domain.beta.kubernetes.io/zone":
		return "topology.kubernetes.io/zone"
	case "failure-domain.beta.kubernetes.io/region":
		return "topology.kubernetes.io/region"
	case "beta.kubernetes.io/os":
		return "kubernetes.io/os"
	case "beta.kubernetes.io/arch":
		return "kubernetes.io/arch"
	case "beta.kubernetes.io/instance-type":
		return "node.kubernetes.io/instance-type"
	}
	return label
}

// updateClaim makes dataSource and dataSourceRef mirror each other. Claim templates do
// not get this, so it is not in Type.Default.
func updateClaim(next, live, _ tree.Map) tree.Map {
	old := tree.GetMap(live, "spec")
	return within(next, "spec", func(spec tree.Map) tree.Map {
		source, reference := spec["dataSource"], spec["dataSourceRef"]
		hadSource, hadReference := old["dataSource"] != nil, old["dataSourceRef"] != nil
		switch {
		case hadSource && !hadReference: // a server from before dataSourceRef
			return spec
		case reference == nil && !hadReference && !isClaimOrSnapshot(source):
			return tree.Without(spec, "dataSource")
		case reference == nil:
			return tree.With(spec, source, "dataSourceRef")
		case source == nil && tree.GetString(reference, "namespace") == "":
			return tree.With(spec, tree.Without(tree.GetMap(reference), "namespace"), "dataSource")
		}
		return spec
	})
}

func isClaimOrSnapshot(source any) bool {
	group, kind := tree.GetString(source, "apiGroup"), tree.GetString(source, "kind")
	return group == "" && kind == "PersistentVolumeClaim" || group == "snapshot.storage.k8s.io" && kind == "VolumeSnapshot"
}

func claimRefuses(change paths.Path, next, live, status tree.Map, running release.Release) bool {
	annotation := []string{"metadata", "annotations", storageClassAnnotation}
	oldAnnotation, newAnnotation := tree.Get(live, annotation...), tree.Get(next, annotation...)
	oldClass, newClass := tree.Get(live, "spec", "storageClassName"), tree.Get(next, "spec", "storageClassName")
	if change.Touches(annotation...) {
		movesToField := oldClass == nil && newAnnotation == nil && tree.Same(newClass, oldAnnotation)
		return !movesToField && tree.GetString(oldAnnotation) != tree.GetString(newAnnotation)
	}
	if !alters(change, next, live, "spec") {
		return false
	}
	// With no status to say otherwise, a claim is taken to be in use.
	isBound := status == nil || tree.GetString(status, "phase") == "Bound"
	switch field := keyAt(change, 1); {
	case field == "volumeName":
		return tree.Get(live, "spec", field) != nil
	case field == "storageClassName":
		return oldClass != nil || oldAnnotation != nil && !tree.Same(newClass, oldAnnotation)
	case field == "dataSourceRef" && tree.Get(live, "spec", field) == nil:
		// A feature gate that is off by default drops a source in another namespace.
		return tree.GetString(next, "spec", field, "namespace") == "" || running.Has(release.CrossNamespaceVolumeDataSource)
	case field == "volumeAttributesClassName":
		return !isBound || status["currentVolumeAttributesClassName"] != nil && tree.GetString(next, "spec", field) == ""
	case change.Under("spec", "resources", "requests", "storage"):
		return !isBound || shrinksVolume(change.Get(live, paths.Before), change.Get(next, paths.After), status, running)
	}
	return true
}

// shrinksVolume reports whether a request falls or goes. It may fall back after
// a failed expansion, as long as it stays above the volume's capacity.
func shrinksVolume(before, after any, status tree.Map, running release.Release) bool {
	capacity := tree.Get(status, "capacity", "storage")
	return after == nil || isLess(after, before) && (!isLess(capacity, after) || running.Lacks(release.RecoverVolumeExpansionFailure))
}

func isLess(a, b any) bool {
	left, leftErr := tree.Quantity(a)
	right, rightErr := tree.Quantity(b)
	return leftErr == nil && rightErr == nil && left.Cmp(right) < 0
}
