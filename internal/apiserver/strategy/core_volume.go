package strategy

import (
	"slices"

	"cmp"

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
			"PersistentVolume":      {Create: withFinalizer("kubernetes.io/pv-protection", "metadata", "finalizers"), refuses: volumeRefuses},
			"PersistentVolumeClaim": {Create: admitNewClaim, Update: updateClaim, refuses: claimRefuses},
		},
	}
}

func volumeRefuses(c change) bool {
	if !c.Under("spec") {
		return false
	}
	switch field := c.keyAt(1); field {
	case "capacity", "accessModes", "claimRef", "persistentVolumeReclaimPolicy", "storageClassName", "mountOptions":
		return false
	case "volumeAttributesClassName":
		return tree.Get(c.next, "spec", field) == nil
	case "nodeAffinity":
		terms := []string{"spec", field, "required", "nodeSelectorTerms"}
		return !c.running.Has(release.MutablePVNodeAffinity) && tree.Get(c.live, "spec", field) != nil && !c.termsAgree(terms, sameTermButForBetaLabels)
	case "csi":
		return c.keyAt(2) != "controllerExpandSecretRef" || tree.Get(c.live, "spec", field, "controllerExpandSecretRef") != nil
	}
	return true // volumeMode, or a source
}

func sameTermButForBetaLabels(before, after any) bool {
	sameRequirement := func(before, after any) bool {
		label := tree.GetString(before, "key")
		return tree.Equal(before, after) || tree.Equal(tree.With(tree.GetMap(before), cmp.Or(stableLabels[label], label), "key"), after)
	}
	return slices.EqualFunc(tree.GetList(before, "matchExpressions"), tree.GetList(after, "matchExpressions"), sameRequirement) &&
		slices.EqualFunc(tree.GetList(before, "matchFields"), tree.GetList(after, "matchFields"), sameRequirement)
}

// stableLabels holds the successor of each node label that was in beta.
var stableLabels = map[string]string{
	"failure-domain.beta.kubernetes.io/zone":   "topology.kubernetes.io/zone",
	"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
	"beta.kubernetes.io/os":                    "kubernetes.io/os",
	"beta.kubernetes.io/arch":                  "kubernetes.io/arch",
	"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
}

// updateClaim makes dataSource and dataSourceRef mirror each other. Claim templates do
// not get this, so it is not in Type.Default.
func updateClaim(next, live tree.Map) tree.Map {
	old := tree.GetMap(live, "spec")
	return within(next, "spec", func(spec tree.Map) tree.Map {
		source, reference := spec["dataSource"], spec["dataSourceRef"]
		hadSource, hadReference := old["dataSource"] != nil, old["dataSourceRef"] != nil
		switch {
		case hadSource && !hadReference: // a server from before dataSourceRef
			return spec
		case reference == nil && !hadReference && !IsClaimOrSnapshot(source):
			return tree.Without(spec, "dataSource")
		case reference == nil:
			return tree.With(spec, source, "dataSourceRef")
		case source == nil && tree.GetString(reference, "namespace") == "":
			return tree.With(spec, tree.Without(tree.GetMap(reference), "namespace"), "dataSource")
		}
		return spec
	})
}

// IsClaimOrSnapshot reports whether a claim's data source is of the two kinds that need no dataSourceRef.
func IsClaimOrSnapshot(source any) bool {
	group, kind := tree.GetString(source, "apiGroup"), tree.GetString(source, "kind")
	return group == "" && kind == "PersistentVolumeClaim" || group == "snapshot.storage.k8s.io" && kind == "VolumeSnapshot"
}

func claimRefuses(c change) bool {
	annotation := []string{"metadata", "annotations", storageClassAnnotation}
	oldAnnotation, newAnnotation := tree.Get(c.live, annotation...), tree.Get(c.next, annotation...)
	oldClass, newClass := tree.Get(c.live, "spec", "storageClassName"), tree.Get(c.next, "spec", "storageClassName")
	if c.Touches(annotation...) {
		movesToField := oldClass == nil && newAnnotation == nil && tree.Same(newClass, oldAnnotation)
		return !movesToField && tree.GetString(oldAnnotation) != tree.GetString(newAnnotation)
	}
	if !c.alters("spec") {
		return false
	}
	// With no status to say otherwise, a claim is taken to be in use.
	isBound := c.status == nil || tree.GetString(c.status, "phase") == "Bound"
	switch field := c.keyAt(1); {
	case field == "volumeName":
		return tree.Get(c.live, "spec", field) != nil
	case field == "storageClassName":
		return oldClass != nil || oldAnnotation != nil && !tree.Same(newClass, oldAnnotation)
	case field == "dataSourceRef" && tree.Get(c.live, "spec", field) == nil:
		// A feature gate that is off by default drops a source in another namespace.
		return tree.GetString(c.next, "spec", field, "namespace") == "" || c.running.Has(release.CrossNamespaceVolumeDataSource)
	case field == "volumeAttributesClassName":
		return !isBound || c.status["currentVolumeAttributesClassName"] != nil && tree.GetString(c.next, "spec", field) == ""
	case c.Under("spec", "resources", "requests", "storage"):
		return !isBound || shrinksVolume(c.Get(c.live, paths.Before), c.Get(c.next, paths.After), c.status, c.running)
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
