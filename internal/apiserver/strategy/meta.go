package strategy

import (
	"slices"

	"github.com/livediff/livediff/internal/tree"
)

func meta() group {
	return group{types: map[string]Type{
		"ObjectMeta":               {Default: dropRepeatedOwners, Unordered: []string{"finalizers", "ownerReferences"}},
		"LabelSelector":            unordered("matchExpressions"),
		"LabelSelectorRequirement": unordered("values"),
	}}
}

// dropRepeatedOwners removes each owner reference that equals an earlier one.
func dropRepeatedOwners(metadata tree.Map) tree.Map {
	owners := tree.GetList(metadata, "ownerReferences")
	if len(owners) < 2 {
		return metadata
	}
	firstByUID := map[string]int{}
	var kept []any // nil until an owner is dropped
	for i, owner := range owners {
		uid := tree.GetString(owner, "uid")
		first, isKnown := firstByUID[uid]
		if !isKnown {
			firstByUID[uid] = i
		}
		switch isRepeat := isKnown && tree.Equal(owners[first], owner); {
		case isRepeat && kept == nil:
			kept = slices.Clone(owners[:i])
		case !isRepeat && kept != nil:
			kept = append(kept, owner)
		}
	}
	if kept == nil {
		return metadata
	}
	return tree.With(metadata, kept, "ownerReferences")
}
