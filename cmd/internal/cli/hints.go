package cli

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/display"
	"github.com/livediff/livediff/internal/tree"
)

// hints returns one hint for each thing that the dump lacks.
func hints(r *diff.Report, s sides, opts diff.Options) []string {
	if opts.Mode == diff.Manifests {
		return namespaceHint(r, opts)
	}
	lacksManagedFields := len(s.live.Objects) > 0 && !slices.ContainsFunc(s.live.Objects, hasManagedFields)
	if lacksManagedFields && !s.live.FromCluster() {
		return []string{"--mode takes " + s.live.name + " for a dump, though no server seems to have written it, " +
			"so deletions go unseen: to compare two renders, leave --mode out"}
	}
	found := partialRenderHint(r, opts)
	isByHand := s.live.Coverage == nil // the plugin has fetched all that there is
	if isByHand {
		found = append(found, recordHint(r, s)...)
	}
	if isByHand && lacksManagedFields {
		found = append(found, "the dump has no managedFields, so server-side applies and hand edits cannot be told apart: "+
			"take it with kubectl get --show-managed-fields")
	}
	if appliers := unknownAppliers(r, s); opts.FieldManager == "" && len(appliers) > 0 {
		found = append(found, "objects with no record of a known deployer were applied by "+display.Some(appliers)+
			": if that is how you deploy, give its name to --field-manager")
	}
	if kinds := absentKinds(r, s); isByHand && len(kinds) > 0 {
		found = append(found, "the dump has no "+display.Some(kinds)+" at all: "+
			"if the cluster has, add the kind to kubectl get (\"all\" is only a few kinds)")
	}
	return found
}

func hasManagedFields(obj *unstructured.Unstructured) bool {
	return len(tree.GetList(obj.Object, "metadata", "managedFields")) > 0
}

// unknownAppliers returns who has applied server-side to the objects whose deployer was not found.
func unknownAppliers(r *diff.Report, s sides) []string {
	unrecorded := map[diff.Key]bool{}
	for _, result := range r.Results {
		if result.Deployer == "" && slices.ContainsFunc(result.Warnings, func(w diff.Warning) bool { return w.Code == diff.WarnNoRecord }) {
			unrecorded[result.Key] = true
		}
	}
	if len(unrecorded) == 0 {
		return nil
	}
	appliers := map[string]bool{}
	for _, obj := range s.live.Objects {
		if !unrecorded[keyOf(obj)] {
			continue
		}
		entries, _ := ownership.Read(tree.Get(obj.Object, "metadata", "managedFields")) // the report warns of a malformed entry
		for _, entry := range entries {
			if entry.IsApply && entry.Subresource == "" {
				appliers[entry.Manager] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(appliers))
}

// absentKinds returns the kinds of Missing objects of which the dump has none.
func absentKinds(r *diff.Report, s sides) []string {
	if !slices.ContainsFunc(r.Results, func(result *diff.Result) bool { return result.Status == diff.Missing }) {
		return nil
	}
	seen := map[diff.Key]bool{}
	for _, obj := range s.live.Objects {
		key := keyOf(obj)
		seen[diff.Key{Group: key.Group, Kind: key.Kind}] = true
	}
	var kinds []string
	for _, result := range r.Results {
		kind := diff.Key{Group: result.Key.Group, Kind: result.Key.Kind}
		if result.Status == diff.Missing && !seen[kind] {
			seen[kind] = true
			kinds = append(kinds, kind.Kind)
		}
	}
	return kinds
}

// namespaceHint spots an object that reads as deleted and created because only
// one render names its namespace.
func namespaceHint(r *diff.Report, opts diff.Options) []string {
	if opts.Namespace != "" {
		return nil
	}
	bare := map[diff.Key]diff.Status{}
	for _, result := range r.Results { // sorted, so the one with no namespace comes first
		if result.Status != diff.Missing && result.Status != diff.Extraneous {
			continue
		}
		key := result.Key
		key.Namespace = ""
		if result.Key.Namespace == "" {
			bare[key] = result.Status
		} else if status, ok := bare[key]; ok && status != result.Status {
			return []string{"only one side names the namespace of " + result.Key.String() + ": -n gives the other one"}
		}
	}
	return nil
}
