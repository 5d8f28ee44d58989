package diff

import (
	"errors"
	"fmt"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
)

// isUndecided reports whether an error tells of sound input that has no verdict.
func isUndecided(err error) bool {
	return errors.Is(err, ErrVersionsDiffer) || errors.Is(err, ErrUnknownValue)
}

// whyUndecided returns why a pair with no change is not known to be in sync, or nil.
func (p *pair) whyUndecided() error {
	if p.unknown.Count == 0 {
		return nil
	}
	return p.unknownError(p.unknown, "it cannot be compared: give the real value, or ignore the path")
}

// requireKnown fails if content, which is meant for a server, has an unknown value, or
// if the comparison met one. content may be nil.
func (p *pair) requireKnown(content tree.Map) error {
	found := p.unknown
	if found.Count == 0 {
		found = p.config.UnknownIn(content)
	}
	if found.Count == 0 {
		return nil
	}
	return p.unknownError(found, "it cannot be sent to a server")
}

func (p *pair) unknownError(found compare.Unknowns, consequence string) error {
	path, more := p.conceal.path(pathOf(found.Path)), ""
	if found.Count > 1 {
		more = fmt.Sprintf(" (and %d more)", found.Count-1)
	}
	return &Error{Key: Key(p.ID), Path: path, Position: p.position(found.Path), Err: errorOf(
		ErrUnknownValue, "%s%s: the value is unknown, as %s, so %s", path, more, p.conceal.secrets.Text(found.Why), consequence)}
}
