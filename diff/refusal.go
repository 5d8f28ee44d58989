package diff

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/canon"
	"github.com/livediff/livediff/internal/custom"
	"github.com/livediff/livediff/internal/guard"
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
	RefusedNotFound     RefusalReason = "not-found"     // a name refers to nothing in the object
	RefusedConflict     RefusalReason = "conflict"      // another manager holds the field, or another release the object
	RefusedTooLarge     RefusalReason = "too-large"     // a size or a count is past its limit
)

// CEL evaluates the CEL rules of CRDs. Package diff/cel makes one.
type CEL custom.CEL

// Refusals returns why the apply would fail, in order of path: a create for a
// Missing object, and otherwise an update. It judges the merged object, and never
// a value that the server already holds. docs/refusals.md lists what is checked.
//
// A manifest that is too malformed to compare has a refusal too. Refusals are
// computed on the first call, and do not affect Status.
func (r *Result) Refusals() []Refusal {
	if c := r.comparison(); c != nil {
		return slices.Clone(c.review().refusals)
	}
	if refusal, ok := malformed(r.Err); ok {
		return []Refusal{refusal}
	}
	return nil
}

// Unchecked returns what the server would check and Refusals could not, such as
// a CEL rule past the cost limit. Each warning has the code WarnUnchecked.
func (r *Result) Unchecked() []Warning {
	if c := r.comparison(); c != nil {
		return slices.Clone(c.review().unchecked)
	}
	return nil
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
		refusal.Message = withAdvice(mismatch)
	}
	return refusal, refusal.Message != ""
}

// withAdvice adds to an error of type the slip in YAML that usually causes it.
func withAdvice(err error) string {
	var m canon.Mismatch
	errors.As(err, &m)
	isScalar := m.Found == "a number" || m.Found == "a boolean"
	switch {
	case m.Want == "a string" && isScalar:
		return err.Error() + ": put it in quotes"
	case m.Found == "a string" && (m.Want == "an integer" || m.Want == "a number" || m.Want == "a boolean"):
		return err.Error() + ": write it without quotes"
	case m.Want == "a list" && m.Found == "a map":
		return err.Error() + `: start each item with "- "`
	}
	return err.Error()
}

// review returns the comparison's refusals, which it finds once.
func (c *comparison) review() *review {
	if done := c.reviewed.Load(); done != nil {
		return done
	}
	r := &review{comparison: c}
	if err := guard.Run(r.run); err != nil {
		r.unchecked.add(WarnUnchecked, nil, "the checks did not finish: "+err.Error())
	}
	// Sources overlap, and the first to speak of a place is the most precise.
	slices.SortStableFunc(r.refusals, func(a, b Refusal) int { return comparePointers(a.Path.Pointer(), b.Path.Pointer()) })
	r.refusals = slices.CompactFunc(r.refusals, func(a, b Refusal) bool {
		return a.Path == b.Path && (a.Message == b.Message || a.Reason == RefusedWrongType || b.Reason == RefusedWrongType)
	})
	c.conceal.refusals(r.refusals)
	c.conceal.warnings(r.unchecked)
	c.reviewed.Store(r)
	return r
}

// comparePointers orders item 2 before item 10.
func comparePointers(a, b string) int {
	return slices.CompareFunc(strings.Split(a, "/"), strings.Split(b, "/"), func(a, b string) int {
		if strings.Trim(a+b, "0123456789") == "" {
			return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
		}
		return cmp.Compare(a, b)
	})
}
