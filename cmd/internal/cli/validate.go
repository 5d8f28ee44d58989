package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

// ApplyModes lists the values of validate's --mode.
func ApplyModes() []string { return []string{"auto", "client-side", "server-side"} }

// Validate judges each document of the paths as a create, writes the report and
// returns whether any would be refused or stall. The error is ErrReported if some input
// was neither judged nor refused.
func (c Console) Validate(flags CompareFlags, paths []string) (failed bool, err error) {
	if c.quiet = flags.Quiet; flags.NoReport {
		c.Stdout = io.Discard
	}
	run, err := c.prepare(flags, paths...)
	if err != nil {
		return false, err
	}
	if run.mode == diff.Update || run.mode == diff.Put || run.mode == diff.Manifests {
		return false, oneOf("--mode", flags.Mode, ApplyModes()...)
	}
	var in input
	c.whileShowing(func() string { return "reading the manifests" }, func() { in = load(run.read, paths...) })
	c.tell(input{Set: in.Set})
	opts, err := run.optionsFor(sides{desired: in, live: input{Set: &manifest.Set{}}})
	if err != nil {
		return false, err
	}
	opts.AllowUnchecked = flags.AllowUnchecked
	differ, err := newDiffer(opts)
	if err != nil {
		return false, err
	}
	result, unread := manifest.Validate(differ, in.Set, in.err)
	if c.Error(unread); unread != nil && len(result.Results) == 0 {
		return false, ErrReported
	}
	if !flags.AllowEmpty {
		if err := checkIncluded(opts.Include, result); err != nil {
			return false, err
		}
	}
	run.output.InputErrors, run.output.Wording = []error{unread}, report.Validation
	if err := report.Write(c.Stdout, result, run.output); err != nil {
		return false, fmt.Errorf("writing the report: %w", err)
	}
	unrefused := slices.DeleteFunc(slices.Clone(result.Results), func(r *diff.Result) bool { return isRefused(r) || errors.Is(r.Err, diff.ErrNoCRD) })
	if unknown := c.tellUnknown(&diff.Report{Results: unrefused}); unknown || unread != nil {
		err = ErrReported
	}
	if kinds := kindsWithoutCRD(result.Results); len(kinds) > 0 {
		c.say("error", "no CRD is at hand for "+strings.Join(kinds, ", ")+", so only the metadata was checked: give it with --crds, or add --allow-unchecked")
		err = ErrReported
	}
	return result.Fails(diff.FailOnRefused | diff.FailOnStall), err
}

func kindsWithoutCRD(results []*diff.Result) (kinds []string) {
	for _, result := range results {
		if errors.Is(result.Err, diff.ErrNoCRD) {
			kinds = append(kinds, result.Key.Kind+"."+result.Key.Group)
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}
