package diff

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/object"
)

// View is what was observed of a cluster. A desired object that the view does
// not cover is Unknown, with the reason; one that it covers and Objects lacks is
// Missing.
type View struct {
	Objects []*unstructured.Unstructured
	// Namespaces lists the namespaces that were read; "" among them stands for
	// all cluster-scoped objects, of which otherwise only those in Objects are
	// covered. If it is empty, everything was read.
	Namespaces []string
	// Listed names the kinds of which Objects has all that exist, or all that the manifests
	// refer to. Only then is an object that it lacks absent: docs/admission.md has the rest.
	Listed []Listing
	// Absent names single objects that were looked for, and do not exist.
	Absent []Key
	// Failures lists the listings that failed.
	Failures []ListFailure
	// LiveErr and DesiredErr are the errors from reading Objects and the manifests,
	// if those were read only in part. An object that such a side lacks is Unknown,
	// not Missing or Extraneous: a syntax error is not a deletion.
	LiveErr, DesiredErr error
}

// Listing is a kind that was read in full.
type Listing struct {
	// Group is the API group: "" for core.
	Group, Kind string
	// Namespace narrows the listing. Empty means all.
	Namespace string
}

// lists reports whether the view would have an object of this kind and namespace, if it existed.
func (v View) lists(id object.ID) bool {
	isListed := slices.Contains(v.Listed, Listing{id.Group, id.Kind, id.Namespace}) || slices.Contains(v.Listed, Listing{id.Group, id.Kind, ""})
	return v.LiveErr == nil && (isListed || slices.Contains(v.Absent, Key(id))) && v.covers(Key(id), true, false) == nil
}

// ListFailure says that some objects could not be listed.
type ListFailure struct {
	// Group is the API group: "" for core, "*" for all.
	Group string
	// Kind and Namespace narrow the failure. Empty means all.
	Kind, Namespace string
	Err             error
	// Name, unless empty, narrows the failure to one object.
	Name string
}

// covers returns why the view says nothing reliable of an object, or nil.
// anywhere says that the object may be in any namespace.
func (v View) covers(key Key, isListed, anywhere bool) error {
	for _, failure := range v.Failures {
		if (failure.Group == "*" || failure.Group == key.Group || failure.Group == object.ID(key).Stored().Group) &&
			(failure.Kind == "" || failure.Kind == key.Kind) && (failure.Name == "" || failure.Name == key.Name) &&
			(failure.Namespace == "" || failure.Namespace == key.Namespace || anywhere) {
			if failure.Err == nil {
				return fmt.Errorf("%w: listing %s failed", ErrNotObserved, key.Kind)
			}
			if failure.Name != "" {
				return fmt.Errorf("%w: %w", ErrNotObserved, failure.Err)
			}
			return fmt.Errorf("%w: listing %s failed: %w", ErrNotObserved, key.Kind, failure.Err)
		}
	}
	switch {
	case len(v.Namespaces) == 0 || slices.Contains(v.Namespaces, key.Namespace) || (key.Namespace == "" && isListed):
		return nil
	case key.Namespace == "":
		return fmt.Errorf("%w: it is in no namespace, and only the namespaces %q were read", ErrNotObserved, v.Namespaces)
	}
	return fmt.Errorf("%w: the namespace %q was not read", ErrNotObserved, key.Namespace)
}

// explainsAbsence returns an error if a side that lacks an object may only seem to.
func (v View) explainsAbsence(hasDesired, hasLive bool) error {
	switch {
	case !hasDesired && v.DesiredErr != nil:
		return errorOf(ErrNotObserved, "not found among the manifests, but some of those could not be read")
	case !hasLive && v.LiveErr != nil:
		return errorOf(ErrNotObserved, "not found among the live objects, but some of those could not be read")
	}
	return nil
}

// Report is the answer for a set of objects.
type Report struct {
	// Status is OutOfSync if any result is OutOfSync, Missing or Extraneous;
	// else Unknown if any result is; else InSync. For Validate it is the first of
	// Refused, Stalled, Unknown and Valid that a result has.
	Status Status
	// Health is the worst verdict among the desired objects.
	Health health.Status
	// Results is sorted by group, kind, namespace and name.
	Results []*Result
	// Warnings holds those that are about no one object.
	Warnings []Warning
}

// NewReport sorts and totals results, such as those of [Differ.Compare], as
// [Differ.CompareAll] does. It passes over a nil result.
func NewReport(results ...*Result) *Report {
	report := &Report{Results: slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r == nil })}
	slices.SortStableFunc(report.Results, func(a, b *Result) int { return object.ID(a.Key).Compare(object.ID(b.Key)) })
	report.total()
	return report
}

func (r *Report) total() {
	r.Status, r.Health = InSync, health.None
	for _, result := range r.Results {
		if result.Status == Excluded {
			continue
		}
		if !result.omitHealth && result.Status != Extraneous {
			r.Health = health.Worst(r.Health, result.Health.Status)
		}
		status := result.Status
		if !slices.Contains(totals, status) {
			status = OutOfSync
		}
		if !result.omitStatus && slices.Index(totals, status) > slices.Index(totals, r.Status) {
			r.Status = status
		}
	}
}

// totals holds the statuses of a report, the worst last.
var totals = []Status{InSync, Valid, Unknown, OutOfSync, Stalled, Refused}
