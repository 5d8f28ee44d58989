package mask

import "errors"

// maskedError is an error with another text. It holds the original in a function
// and does not unwrap, so that no printer can reach it.
type maskedError struct {
	text     string
	original func() error
}

func (e *maskedError) Error() string        { return e.text }
func (e *maskedError) Is(target error) bool { return errors.Is(e.original(), target) }
func (e *maskedError) As(target any) bool   { return errors.As(e.original(), target) }
