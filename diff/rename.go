package diff

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/compare/resemble"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Rename is an Extraneous object that a Missing one takes over from. To the
// server it stays a deletion and a creation.
type Rename struct {
	From, To *Result
	// Changes holds what differs besides the name.
	Changes []Change
}

// Renames pairs Extraneous and Missing objects of one kind and namespace, whose
// names differ only by kustomize's hash suffix or whose content is close. They
// are in the order of the new objects' results. The work is done on each call,
// in time proportional to the size of those objects.
//
// An object whose deletion takes data with it, such as a claim, is never renamed.
func (r *Report) Renames() []Rename {
	type candidates struct{ old, next []*Result }
	scopes := map[object.ID]*candidates{}
	stored := map[Key]*Result{}
	for _, result := range r.Results {
		if result.stored != nil && result.Status == Extraneous {
			stored[result.Key] = result
		}
		if !result.mayBeRenamed() {
			continue
		}
		scope := object.ID(result.Key).Stored()
		scope.Name = ""
		scopes[scope] = cmp.Or(scopes[scope], &candidates{})
		if in := scopes[scope]; result.Status == Missing {
			in.next = append(in.next, result)
		} else {
			in.old = append(in.old, result)
		}
	}
	formerly := map[*Result]*Result{}
	for _, in := range scopes {
		if len(in.old) > 0 && len(in.next) > 0 {
			for _, match := range resemble.Pair(likenesses(in.old), likenesses(in.next)) {
				formerly[in.next[match.Next]] = in.old[match.Old]
			}
		}
	}
	var renames []Rename
	for _, result := range r.Results {
		if s := result.stored; s != nil {
			if old := stored[Key{result.Key.Group, result.Key.Kind, result.Key.Namespace, s.renamedFrom}]; old != nil && s.renamedFrom != "" {
				renames = append(renames, Rename{old, result, s.renameChanges})
			}
		} else if old := formerly[result]; old != nil {
			if changes, ok := changesOfRename(old.pair(), result.pair()); ok {
				renames = append(renames, Rename{old, result, changes})
			}
		}
	}
	return renames
}

// takesDataWithIt holds the kinds whose content is not in their manifests.
var takesDataWithIt = map[object.ID]bool{
	{Kind: "Namespace"}: true, {Kind: "PersistentVolume"}: true, {Kind: "PersistentVolumeClaim"}: true,
	{Group: catalog.CRDGroup, Kind: catalog.CRDKind}: true,
}

func (r *Result) mayBeRenamed() bool {
	c := r.pair()
	if c == nil || r.stored != nil || (r.Status != Missing && r.Status != Extraneous) || takesDataWithIt[kindOf(c.ID)] {
		return false
	}
	// Nobody chose the name of a Pod or a ReplicaSet.
	unnamed := func(o object.Object) bool {
		return o.Metadata["generateName"] != nil || o.IsGenerated(func(object.ID) bool { return false })
	}
	return !unnamed(c.Desired) && !unnamed(c.Live)
}

func likenesses(results []*Result) []resemble.Object {
	objects := make([]resemble.Object, len(results))
	for i, result := range results {
		if c := result.pair(); result.Status == Missing {
			objects[i] = resemble.Of(c.Name, c.predicted, c.desired)
		} else {
			objects[i] = resemble.Of(c.Name, c.live.Canonical, c.live.AsRead)
		}
	}
	return objects
}

// changesOfRename compares the two as one object, so that what the cluster added
// to the old one is no change. It fails for a pair that cannot be compared.
func changesOfRename(old, next *pair) ([]Change, bool) {
	manifest := next.desiredSource
	if built := next.Desired.Built; built != nil {
		if manifest = (&unstructured.Unstructured{Object: next.Desired.Root}); len(built.SecretPaths) > 0 {
			return nil, false // compared alone, those would not be masked
		}
	}
	result, _ := next.call.withoutSet().comparePair(manifest, named(old.liveSource, next.Name))
	if result.Status != InSync && result.Status != OutOfSync {
		return nil, false
	}
	changes := result.Changes
	if len(next.call.differ.options.Rules) > 0 && len(changes) > 0 {
		// A rule may mask a value under the old name only.
		if result, _ = next.call.withoutSet().comparePair(named(manifest, old.Name), old.liveSource); result.Err != nil {
			return nil, false
		}
		changes = maskedInBoth(changes, result.Changes)
	}
	for i := range changes {
		changes[i].Immutable, changes[i].RestartsPods = false, false // it is created, not updated
	}
	return changes, true
}

func named(obj *unstructured.Unstructured, name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: tree.With(obj.Object, name, "metadata", "name")}
}

// maskedInBoth hides the values of each change that others does not show alike.
func maskedInBoth(changes, others []Change) []Change {
	byPath := make(map[Path]Change, len(others))
	for _, other := range others {
		byPath[other.Path] = other
	}
	for i, c := range changes {
		if other, found := byPath[c.Path]; found && tree.Equal(c.From, other.From) && tree.Equal(c.To, other.To) {
			continue
		}
		changes[i].Masked = true
		if c.From != nil {
			changes[i].From = tree.Masked
		}
		if c.To != nil {
			changes[i].To = tree.Masked
		}
	}
	return changes
}
