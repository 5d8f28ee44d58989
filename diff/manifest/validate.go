package manifest

import (
	"cmp"
	"errors"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Validate is [diff.Differ.Validate] for what [Load] or [Read] returned. Each
// document that could not be read has a result too, which is Unknown. The error
// joins the rest of readErr, such as a file that could not be opened.
func Validate(differ *diff.Differ, set *Set, readErr error) (*diff.Report, error) {
	report := differ.Validate(set.Objects)
	failures := []error{readErr}
	if joined, ok := readErr.(interface{ Unwrap() []error }); ok {
		failures = joined.Unwrap()
	}
	var rest []error
	results := report.Results
	for _, failure := range failures {
		if document := (*Error)(nil); errors.As(failure, &document) && document.Position.Line > 0 {
			results = append(results, unreadResult(document))
		} else {
			rest = append(rest, failure)
		}
	}
	if len(results) > len(report.Results) {
		slices.SortStableFunc(results, func(a, b *diff.Result) int {
			return cmp.Or(cmp.Compare(a.Position.File, b.Position.File), cmp.Compare(a.Position.Line, b.Position.Line))
		})
		report.Results, report.Status = results, diff.NewReport(results...).Status
	}
	return report, errors.Join(rest...)
}

func unreadResult(document *Error) *diff.Result {
	failure := &diff.Error{Position: document.Position, Err: document.Err}
	var envelope *object.EnvelopeError
	switch {
	case errors.Is(document.Err, errNoKind), errors.Is(document.Err, errNoType):
		envelope = &object.EnvelopeError{Path: paths.Of("kind"), Missing: true}
	case errors.Is(document.Err, errNoAPIVersion):
		envelope = &object.EnvelopeError{Path: paths.Of("apiVersion"), Missing: true}
	case errors.Is(document.Err, errNotObject):
		envelope = &object.EnvelopeError{Problem: "not a Kubernetes object, which has both an apiVersion and a kind"}
	case errors.Is(document.Err, errTypeNotText):
		envelope = &object.EnvelopeError{Problem: document.Err.Error()}
	}
	if envelope != nil {
		failure.Path, failure.Err = diff.Path(paths.NewPrinted(envelope.Path.String(), envelope.Path.Pointer())), envelope
	}
	return &diff.Result{Status: diff.Unknown, Health: health.Result{Status: health.None}, Position: document.Position, Err: failure}
}
