// Package validate says why the API server would refuse an object. It has the
// rules for the metadata of every kind, and for the content of built-in kinds.
//
// A false refusal is worse than a missed one. Kubernetes 1.34 is the standard;
// a rule that recent releases disagree on applies only if the release, or its gate, is known.
// No message quotes a value from the object, so none needs masking.
package validate

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/release"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Request is one create or update.
type Request struct {
	// Object is what the server would store: merged, and in canonical form.
	// Scalars of the wrong type and undeclared fields are passed over.
	Object tree.Map
	// Old is what the server holds, in canonical form, or nil for a create.
	Old tree.Map
	// Sent and OldSent, which may be nil, are Object and Old before canonical form.
	// They show the empty lists that it drops.
	Sent, OldSent tree.Map
	// OldStatus is the status of Old.
	OldStatus tree.Map
	// OldIsTerminating says that Old has a deletionTimestamp, which canonical form leaves out.
	OldIsTerminating bool
	// Kind is nil if no schema is known.
	Kind    *catalog.Kind
	Release release.Release
	// Violations, which may be nil, checks a default in a CRD against its schema.
	// The paths that it returns start at the value.
	Violations func(value any, schema tree.Map) []Refusal
	// CheckExpression, which may be nil, says why an expression would not compile, or returns "".
	CheckExpression func(Expression) string
}

// Reason is the sort of a refusal. The values are those of diff.RefusalReason; packages
// apiserver, custom and admit have more.
type Reason string

// The reasons follow the causes that the server gives.
const (
	Required    Reason = "required"
	Invalid     Reason = "invalid"
	Unsupported Reason = "unsupported"
	Duplicate   Reason = "duplicate"
	Forbidden   Reason = "forbidden"
	NotFound    Reason = "not-found"
	TooLarge    Reason = "too-large"
	// TooNew is for a field that the schema has and the request's release lacks.
	TooNew Reason = "unknown-field"
)

// Refusal is one reason why the server would refuse a request.
type Refusal struct {
	// Path names list items by their index in Object. It may lead to a field
	// that Object lacks.
	Path    paths.Path
	Reason  Reason
	Message string
}

// Object returns the refusals of a request, one for each place, in order of path.
func Object(request Request) []Refusal {
	if request.Old != nil && tree.SameMap(request.Object, request.Old) {
		return nil // the server holds it already
	}
	refusals := judge(request)
	if len(refusals) > 0 && request.Old != nil {
		refusals = withoutHeld(refusals, request)
	}
	slices.SortFunc(refusals, func(a, b Refusal) int {
		return cmp.Or(comparePaths(a.Path, b.Path), cmp.Compare(b.Reason, a.Reason), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(refusals, func(a, b Refusal) bool { return comparePaths(a.Path, b.Path) == 0 })
}

func judge(request Request) []Refusal {
	room, _ := placeRooms.Get().(*placeRoom)
	defer placeRooms.Put(room)
	root := &place{value: request.Object, typ: catalog.Unknown, review: &review{Request: request, places: room[:]}}
	if request.Kind != nil && request.Kind.Builtin {
		root.typ = request.Kind.Root
		walk(root)
	}
	checkMetadata(root)
	return root.refusals
}

// withoutHeld drops the faults that the old object has too. The server
// evidently allows those: by its release, by a feature gate, or as old data.
func withoutHeld(refusals []Refusal, request Request) []Refusal {
	held := map[fault]bool{}
	unchanged := request
	unchanged.Object, unchanged.Sent = request.Old, request.OldSent
	for _, refusal := range judge(unchanged) {
		held[faultOf(refusal, request.Old)] = true
	}
	return slices.DeleteFunc(refusals, func(refusal Refusal) bool { return held[faultOf(refusal, request.Object)] })
}

// fault identifies a refusal wherever its list items have moved.
type fault struct {
	keys, message string
	scalar        any
}

func faultOf(refusal Refusal, object tree.Map) fault {
	f := fault{message: refusal.Message}
	for _, step := range refusal.Path {
		f.keys += "/" + step.Key
	}
	if v := refusal.Path.Get(object, paths.After); !tree.IsContainer(v) {
		f.scalar = v
	}
	return f
}

func comparePaths(a, b paths.Path) int {
	return slices.CompareFunc(a, b, func(a, b paths.Step) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Position(), b.Position()))
	})
}
