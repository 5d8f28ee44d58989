package diff

import (
	"errors"
	"fmt"
)

// The reasons why an object is Unknown, for [errors.Is]. A fault in Options, such
// as a function that fails, is none of these.
var (
	// ErrMalformed is for an object that is not of its kind's shape, or is past a limit.
	ErrMalformed = errors.New("the object is malformed")
	// ErrAmbiguous is for input in which several objects could be the one meant.
	ErrAmbiguous = errors.New("several objects could be meant")
	// ErrNotObserved is for an object of which the [View] says nothing reliable.
	ErrNotObserved = errors.New("not observed")
	// ErrVersionsDiffer is for a pair in two API versions of different shapes.
	ErrVersionsDiffer = errors.New("only a server can convert between them")
	// ErrNoCRD is for a manifest that Validate cannot judge.
	ErrNoCRD = errors.New("its CRD is not at hand")
	// ErrNoRecord is for a live object that has fields which the manifest lacks, and no
	// last-applied, managedFields or Helm release to say whether an apply would remove them.
	ErrNoRecord = errors.New("no record of the last apply")
	// ErrUnknownValue is for a value that only the deploy will know, such as one that SOPS
	// encrypted. Whatever would send it to a server fails with it too.
	ErrUnknownValue = errors.New("a value is unknown")
)

// ErrRefused is for a request that the server or the deployer would refuse.
var ErrRefused = errors.New("it would be refused")

// Error says why an object could not be compared. A Result's Err is an *Error.
type Error struct {
	Key Key
	// InLive says that the fault is in the live object's content.
	InLive bool
	// Path is the malformed field, if the fault is in one.
	Path Path
	// Position is where the fault stands. It needs Options.Locate.
	Position Position
	Err      error
}

func (e *Error) Error() string {
	if e.Position.File == "" {
		return fmt.Sprintf("%s: %v", e.Key, e.Err)
	}
	return fmt.Sprintf("%s: %s: %v", e.Position, e.Key, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// errorOf is fmt.Errorf for an error that is also reason, which its text leaves out.
func errorOf(reason error, format string, args ...any) error {
	return &reasonedError{fmt.Errorf(format, args...), reason}
}

type reasonedError struct{ err, reason error }

func (e *reasonedError) Error() string        { return e.err.Error() }
func (e *reasonedError) Unwrap() error        { return e.err }
func (e *reasonedError) Is(target error) bool { return target == e.reason }
