package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/health"
)

// FailOn is a set of findings that fail a run, as the command's --fail-on lists them.
// Combine them with |.
type FailOn uint

// The findings.
const (
	FailOnDrift    FailOn = 1 << iota // anything would change
	FailOnRefused                     // the deploy would fail: see Result.Refusals
	FailOnStall                       // it would be accepted and not take effect: see Result.Stalls
	FailOnReplace                     // an object has to be deleted and created again: see Result.NeedsReplace
	FailOnDelete                      // an object is Extraneous, or the deploy recreates it
	FailOnRestart                     // a change replaces a workload's Pods
	FailOnDegraded                    // a desired object is Degraded in the cluster

	// DefaultFailOn is what fails a comparison by the command.
	DefaultFailOn = FailOnDrift | FailOnRefused | FailOnStall
	// FailOnAll holds every finding.
	FailOnAll = FailOnDegraded<<1 - 1
)

type finding struct {
	failOn FailOn
	name   string
	isIn   func(*Result) bool
}

// NewReport applies Policy.OmitStatus and OmitHealth to a result.
var findings = []finding{
	{FailOnDrift, "drift", func(r *Result) bool { return NewReport(r).Status == OutOfSync }},
	{FailOnRefused, "refused", func(r *Result) bool { return len(r.Refusals()) > 0 || r.isUnfinished() }},
	{FailOnStall, "stall", func(r *Result) bool { return len(r.Stalls()) > 0 || r.isUnfinished() }},
	{FailOnReplace, "replace", (*Result).NeedsReplace},
	{FailOnDelete, "delete", func(r *Result) bool { return r.Status == Extraneous || r.Recreates() }},
	{FailOnRestart, "restart", func(r *Result) bool {
		return slices.ContainsFunc(r.Changes, func(c Change) bool { return c.RestartsPods })
	}},
	{FailOnDegraded, "degraded", func(r *Result) bool { return NewReport(r).Health == health.Degraded }},
}

// ParseFailOn reads a list such as "refused,delete".
func ParseFailOn(list string) (FailOn, error) {
	var parsed FailOn
	for name := range strings.SplitSeq(list, ",") {
		name = strings.ToLower(strings.TrimSpace(name))
		i := slices.IndexFunc(findings, func(f finding) bool { return f.name == name })
		if i < 0 {
			return 0, fmt.Errorf("%q: use one of %s", name, strings.Join(FailOnAll.Names(), ", "))
		}
		parsed |= findings[i].failOn
	}
	return parsed, nil
}

// Names returns the name of each finding in the set.
func (on FailOn) Names() (names []string) {
	for _, f := range findings {
		if on&f.failOn != 0 {
			names = append(names, f.name)
		}
	}
	return names
}

// String returns the list that ParseFailOn reads.
func (on FailOn) String() string { return strings.Join(on.Names(), ",") }

// Fails reports whether the result has one of the findings. An Unknown result
// always fails, because it may have any of them.
func (r *Result) Fails(on FailOn) bool {
	return r.Status == Unknown || slices.ContainsFunc(findings, func(f finding) bool { return on&f.failOn != 0 && f.isIn(r) })
}

// Fails reports whether any result does. The command exits 0 just if it is false.
func (r *Report) Fails(on FailOn) bool {
	return slices.ContainsFunc(r.Results, func(result *Result) bool { return result.Fails(on) })
}

// isUnfinished reports whether the result may have a refusal or a stall that was not found.
func (r *Result) isUnfinished() bool {
	return slices.ContainsFunc(r.Unchecked(), func(w Warning) bool { return w.Code == WarnUnfinished })
}
