package apiserver

import (
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Verb is how a request's body meets the stored object.
type Verb uint8

// The verbs. Each of them creates the object if there is none.
//
// A client makes a patch from two manifests, and the server merges it. Here both
// happen in one walk, so a patch request carries Original and Body and no patch is built.
const (
	// Create sends a new object.
	Create Verb = iota + 1
	// Put sends the whole object.
	Put
	// StrategicMergePatch merges lists by their keys. Only built-in kinds take it.
	StrategicMergePatch
	// MergePatch is a JSON merge patch that also undoes what differs in the stored object.
	MergePatch
	// TwoWayMergePatch is a JSON merge patch of only what differs between Original and Body.
	TwoWayMergePatch
	// Apply is server-side apply.
	Apply
	// Delete has no body, and is only admitted, so its stage is Validate.
	Delete
)

// FieldValidation is what becomes of a field that a built-in kind lacks.
type FieldValidation uint8

// The choices. They are kubectl's --validate.
const (
	// Strict refuses the field.
	Strict FieldValidation = iota
	// Warn keeps the field in the prediction, since the server may be newer than the schemas.
	Warn
	// Ignore drops the field.
	Ignore
)

// LastApplied is what a client does to the last-applied annotation. The annotation is
// left out of Body, because encoding it costs more than the rest of a request.
type LastApplied uint8

// The choices.
const (
	KeepLastApplied LastApplied = iota
	// SetLastApplied sends a copy of Body in it.
	SetLastApplied
	// GuessLastApplied is SetLastApplied by a client that is only assumed, so that a
	// copy which is too large is no certain refusal.
	GuessLastApplied
	RemoveLastApplied
	// PassLastApplied sends the manifest's own annotation, if it has one.
	PassLastApplied
)

// Request is one write.
type Request struct {
	Verb  Verb
	Until Stage
	Kind  *catalog.Kind
	// Manifest is what the client read, and Body what it sends for that. A prediction needs no Manifest.
	Manifest *Manifest
	Body     tree.Map
	// Original is the manifest that a patch starts from, or nil. For an Apply to an object
	// whose managedFields are not at hand, it stands for what the manager applied last.
	Original tree.Map
	// Live is the stored object. It is never nil, but may be the zero value.
	Live *Live

	FieldManager    string
	FieldValidation FieldValidation
	LastApplied     LastApplied
	// Force takes conflicting fields from their managers.
	Force bool
	// Adopts, which may be nil, picks the entries of managedFields that the client
	// gives to its own manager before an Apply.
	Adopts func(*ownership.Entry) bool
	// LastAppliedManager, unless empty, is given last-applied, so that adopting its
	// writer's entry does not prune it.
	LastAppliedManager string
	// FromGoType says that Body went through a Go type, which loses empty lists.
	FromGoType bool

	// AsIntended also makes the changes that the real merge silently skips.
	AsIntended bool
	// OwnsList is for a MergePatch of a kind whose defaults are not known: see merge.JSONMerge.
	OwnsList func(keys []string) bool
	// Removals, for a patch whose Original is lost, takes out of the merged object what
	// the patch would have removed.
	Removals func(merged tree.Map) tree.Map
	// Patched, unless nil, is the canonical object that the client's previous request has left. The merge starts from it.
	Patched tree.Map
	// Like is a canonical object with which the response shares what it can. The default is Live.
	Like tree.Map
	// Memo may be nil.
	Memo *Memo

	// Webhook, which may be nil, does to a canonical object what the mutating webhooks are known to do.
	Webhook func(tree.Map) tree.Map
	// Cluster holds the other objects. If it is nil, admission is left out.
	Cluster admit.Cluster
	// Observer is needed from Validate on.
	Observer Observer
}

// Observer is how the caller wants to be told of an object's content, which may be secret.
type Observer interface {
	// Name returns a path into content as it is to be shown, and whether the caller has
	// declared that the server takes any field there.
	Name(path paths.Path, content tree.Map) (named paths.Path, allowed bool)
	// Changes lists where an update differs from the stored object.
	Changes(old, next tree.Map) ([]Change, error)
	// Quotable returns a test of whether a message may quote the values at a path.
	Quotable(old, next tree.Map) func(paths.Path) bool
}

// Change is one place that an update changes.
type Change struct {
	Path paths.Path
	// Frozen says that a CRD has the rule self == oldSelf at or above the place.
	Frozen bool
	// Reorders says that only the order of a list's items changes.
	Reorders bool
}

// Response is what a server makes of a request. Its trees lack status and bookkeeping,
// except Stored, and share with the live object whatever did not change.
type Response struct {
	merge.Outcome
	// Decoded is Merged in canonical form, as mutating admission leaves it.
	Decoded tree.Map
	// Requested is Decoded less the fields whose feature gate is off.
	Requested tree.Map
	// Object is Requested with what the server keeps, adds and clears on its own account.
	Object tree.Map
	// Findings holds the fields of Decoded that the schema lacks, or that Requested does.
	Findings []canon.Finding

	// Refusals and Unchecked are found from Validate on.
	Refusals  []Refusal
	Unchecked []Unchecked
	// IsInvalid says that the refusal has the status Invalid or Conflict, on which some clients delete the object.
	IsInvalid bool
	// Stored is the whole object. It is set by Store, unless there is a refusal.
	Stored tree.Map
	// Err says why there is no answer, such as an object that grows past the limit.
	Err error
}

// Refusal is one reason why a request fails.
type Refusal = validate.Refusal

// Reason is the sort of a refusal.
type Reason = validate.Reason

// The reasons that this package gives.
const (
	WrongType    Reason = "wrong-type"
	UnknownField Reason = "unknown-field"
	UnknownKind  Reason = "unknown-kind"
	NotServed    Reason = "not-served"
	Immutable    Reason = "immutable"
	Invalid      Reason = "invalid"
	Duplicate    Reason = "duplicate"
	Forbidden    Reason = "forbidden"
	NotFound     Reason = "not-found"
	Conflict     Reason = "conflict"
	TooLarge     Reason = "too-large"
)

// Unchecked is something that a server would check and this one could not.
type Unchecked struct {
	Path    paths.Path
	Message string
}

func (r *Request) setsLastApplied() bool {
	return r.LastApplied == SetLastApplied || r.LastApplied == GuessLastApplied
}
