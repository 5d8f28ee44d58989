package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Validate is [diff.Differ.Validate] for what [Load] or [Read] returned. Each
// document that could not be read has a result too, which is Unknown. The error
// joins the rest of readErr, such as a file that could not be opened, and an
// error for each object that is given again with other content.
func Validate(differ *diff.Differ, set *Set, readErr error) (*diff.Report, error) {
	report := differ.Validate(set.Objects)
	failures := []error{readErr}
	if joined, ok := readErr.(interface{ Unwrap() []error }); ok {
		failures = joined.Unwrap()
	}
	rest := set.conflicts(report.Results)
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

// conflicts takes a result for each object. Of two that differ, a deploy would
// keep only one. Two kustomizations are two deploys, and each hook has its turn.
func (s *Set) conflicts(results []*diff.Result) []error {
	type identity struct {
		diff.Key
		build *Build
		hook  string
	}
	var found []error
	seen := map[identity]*unstructured.Unstructured{}
	for i, obj := range slices.DeleteFunc(slices.Clone(s.Objects), func(obj *unstructured.Unstructured) bool { return obj == nil }) {
		read, err := object.Read(obj.Object)
		if err != nil || obj.GetName() == "" {
			continue
		}
		id := identity{results[i].Key, s.origins[obj].built, deployer.HookEvents(&read)}
		if first := seen[id]; first == nil {
			seen[id] = obj
		} else if !sameContent(first, obj) && len(found) < maxListed {
			found = append(found, &Error{s.Locate(obj, ""), fmt.Errorf("%s is also at %s with other content, and a deploy would keep only one: "+
				"remove one, or validate the two apart", id.Key, s.Locate(first, ""))})
		}
	}
	return found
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
