package manifest

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// FromCluster reports whether the input is a cluster's answer: each of its
// objects has what only a server writes, or it has none and says so (see
// [ErrEmpty]). One manifest among them makes it none.
func (s *Set) FromCluster() bool {
	if len(s.Objects) == 0 {
		return s.absence
	}
	return s.first(wasStored) != nil && s.first(isPlain) == nil
}

func (s *Set) first(matches func(obj tree.Map) bool) *unstructured.Unstructured {
	for _, obj := range s.Objects {
		if matches(obj.Object) {
			return obj
		}
	}
	return nil
}

func wasStored(obj tree.Map) bool {
	return isSet(metadata(obj)["resourceVersion"]) || isIdentified(obj)
}

// isIdentified leaves out resourceVersion, which a manifest may set as a precondition.
func isIdentified(obj tree.Map) bool {
	return isSet(metadata(obj)["uid"]) || len(tree.GetList(obj, "metadata", "managedFields")) > 0
}

func isDated(obj tree.Map) bool { return isSet(metadata(obj)["creationTimestamp"]) }

// isPlain is true of a manifest that no dump would hold. Kinds that are computed,
// such as PodMetrics, have no uid, and kubectl get -f prints a nameless manifest back.
func isPlain(obj tree.Map) bool {
	return !wasStored(obj) && !isDated(obj) && obj["kind"] != "ComponentStatus" && !isNameless(obj)
}

func isNameless(obj tree.Map) bool {
	return isSet(metadata(obj)["generateName"]) && !isSet(metadata(obj)["name"])
}

// Side names one of two inputs, or both, or neither.
type Side int

// The sides.
const (
	Neither Side = iota
	First
	Second
	Both
)

// ErrUnclearSides reports two inputs of which it is not clear which is a cluster's.
var ErrUnclearSides = errors.New("it is not clear which side is live")

// LiveSide tells which of two inputs is a dump of a cluster. It never guesses,
// since manifests that are taken for a dump hide all that they would create:
// its error wraps [ErrUnclearSides], and names the object that raised the doubt.
func LiveSide(first, second *Set) (Side, error) {
	firstLive, secondLive := first.FromCluster(), second.FromCluster()
	if firstLive && secondLive && len(first.Objects) > 0 && len(second.Objects) > 0 {
		// Beside a side with uids, one with only resourceVersions is manifests.
		if a, b := first.first(isIdentified) != nil, second.first(isIdentified) != nil; a != b {
			firstLive, secondLive = a, b
		}
	}
	switch {
	case firstLive && secondLive:
		return Both, editedCopy(first, second)
	case firstLive:
		return First, nil
	case secondLive:
		// The order says that these are the manifests, so overruling it takes proof.
		return Second, second.checkUnedited()
	}
	for _, s := range []*Set{first, second} {
		if stored := s.first(wasStored); stored != nil {
			return Neither, s.unclear(stored, "this object came from a cluster, and the one at %s did not", s.Locate(s.first(isPlain), ""))
		}
	}
	stripped := func(s *Set) bool { return s.first(isDated) != nil && s.first(isPlain) == nil }
	if s := first; stripped(first) != stripped(second) {
		if stripped(second) {
			s = second
		}
		return Neither, s.unclear(s.first(isDated), "this object has a creationTimestamp, as in a dump, but no uid")
	}
	return Neither, nil
}

func (s *Set) unclear(obj *unstructured.Unstructured, format string, args ...any) error {
	return &Error{s.Locate(obj, ""), fmt.Errorf("%w: %s", ErrUnclearSides, fmt.Sprintf(format, args...))}
}

// checkUnedited looks for what no server would send.
func (s *Set) checkUnedited() error {
	byUID := map[string]*unstructured.Unstructured{}
	for _, obj := range s.Objects {
		meta, uid := metadata(obj.Object), string(obj.GetUID())
		if meta["managedFields"] == nil && (uid != "") != isSet(meta["resourceVersion"]) {
			return s.unclear(obj, "this object has only one of a uid and a resourceVersion, so it was edited")
		}
		if other := byUID[uid]; other != nil && uid != "" && other.GetName() != obj.GetName() {
			return s.unclear(obj, "this object has the uid of the one at %s, so it is an edited copy", s.Locate(other, ""))
		}
		byUID[uid] = obj
	}
	return nil
}

// editedCopy looks for one state of an object with two contents.
func editedCopy(first, second *Set) error {
	type state struct{ apiVersion, uid, resourceVersion string }
	stateOf := func(obj *unstructured.Unstructured) state {
		return state{obj.GetAPIVersion(), string(obj.GetUID()), obj.GetResourceVersion()}
	}
	seen := map[state]*unstructured.Unstructured{}
	for _, obj := range first.Objects {
		seen[stateOf(obj)] = obj
	}
	for _, obj := range second.Objects {
		s := stateOf(obj)
		if other := seen[s]; other != nil && s.uid != "" && s.resourceVersion != "" && !sameContent(obj, other) {
			return second.unclear(obj, "this object differs from the one at %s with the same uid and resourceVersion, so one was edited", first.Locate(other, ""))
		}
	}
	return nil
}

// sameContent leaves out status and bookkeeping. What is malformed is reported elsewhere.
func sameContent(a, b *unstructured.Unstructured) bool {
	x, errX := object.Read(a.Object)
	y, errY := object.Read(b.Object)
	return errX != nil || errY != nil || tree.Equal(x.Content(x.APIVersion, ""), y.Content(y.APIVersion, ""))
}
