package diff

import (
	"errors"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/object"
)

// Refusal is one reason why an apply would fail.
type Refusal struct {
	// Path may lead to a field that the manifest lacks.
	Path   Path
	Reason RefusalReason
	// Message says what is allowed. It holds no masked value.
	Message string
	// Position is where the manifest sets the field, or its nearest parent. It
	// needs Options.Locate.
	Position Position
}

// RefusalReason is the kind of a refusal. Later releases may add reasons.
type RefusalReason string

// The reasons.
const (
	RefusedWrongType    RefusalReason = "wrong-type"    // a value has the wrong type or format
	RefusedUnknownField RefusalReason = "unknown-field" // the kind has no such field
	RefusedUnknownKind  RefusalReason = "unknown-kind"  // no server has this kind in this API version
	RefusedNotServed    RefusalReason = "not-served"    // the release, or the CRD, does not serve the API version
	RefusedImmutable    RefusalReason = "immutable"     // an update may not make this change
	RefusedRequired     RefusalReason = "required"      // a field is missing
	RefusedInvalid      RefusalReason = "invalid"       // a value breaks a rule
	RefusedUnsupported  RefusalReason = "unsupported"   // a value is none of the allowed ones
	RefusedDuplicate    RefusalReason = "duplicate"     // a name or an item is repeated
	RefusedForbidden    RefusalReason = "forbidden"     // a field may not be set here
	RefusedNotFound     RefusalReason = "not-found"     // a name refers to nothing in the object, or to an object that is absent
	RefusedConflict     RefusalReason = "conflict"      // another manager holds the field, or another release the object
	RefusedTooLarge     RefusalReason = "too-large"     // a size or a count is past its limit
	RefusedPodSecurity  RefusalReason = "pod-security"  // the Pod breaks its namespace's level
	RefusedPolicy       RefusalReason = "policy"        // an admission policy denies it
	RefusedLimitRange   RefusalReason = "limit-range"   // an amount is outside a LimitRange
	RefusedQuota        RefusalReason = "quota"         // a ResourceQuota has no room for it
)

// Refusals returns why the deploy would fail, in order of path: a create for a Missing
// object, a deletion for an Extraneous one, and otherwise an update. It judges the merged object, and never
// a value that the server already holds. docs/refusals.md lists what is checked.
//
// A manifest that is too malformed to compare has a refusal too. Refusals are
// computed on the first call, and do not affect Status.
func (r *Result) Refusals() []Refusal {
	return slices.Clone(r.judgement().refusals)
}

// Unchecked returns what the server would check and Refusals could not, such as
// a CEL rule past the cost limit. Each warning has the code WarnUnchecked, or WarnUnfinished.
func (r *Result) Unchecked() []Warning {
	return slices.Clone(r.judgement().unchecked)
}

func (r *Result) judgement() *judgement {
	switch p := r.pair(); {
	case r.judged != nil:
		return r.judged
	case p != nil && (r.hook == nil || len(r.hook().judgement().refusals) == 0):
		return p.judge()
	case r.hook != nil:
		return r.hook().judgement()
	}
	if refusal, ok := malformed(r.Err); ok {
		return &judgement{refusals: []Refusal{refusal}}
	}
	return &judgement{}
}

// malformed finds the refusal in a result's error, if it tells of a manifest that
// no server could decode.
func malformed(err error) (refusal Refusal, found bool) {
	var failure *Error
	if !errors.As(err, &failure) || failure.InLive {
		return refusal, false
	}
	refusal = Refusal{Path: failure.Path, Reason: RefusedWrongType, Position: failure.Position}
	var mismatch canon.Mismatch
	var envelope *object.EnvelopeError
	switch {
	case errors.As(err, &envelope) && envelope.Missing:
		refusal.Reason, refusal.Message = RefusedRequired, "is required"
	case envelope != nil:
		refusal.Message = envelope.Problem
	case errors.As(err, &mismatch):
		refusal.Message = mismatch.WithAdvice()
	}
	return refusal, refusal.Message != ""
}
