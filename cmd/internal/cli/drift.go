package cli

import (
	"cmp"
	"fmt"
	"io"

	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

// Drift compares each Helm release in the dumps with its own record, writes the report and
// returns whether it meets --fail-on. Its errors are those of [Console.Compare].
func (c Console) Drift(flags CompareFlags, paths []string) (failed bool, err error) {
	if c.quiet = flags.Quiet; flags.NoReport {
		c.Stdout = io.Discard
	}
	if flags.Mode, flags.Deployer = "auto", "auto"; flags.FailOn == nil {
		flags.FailOn = []string{"drift"} // nothing is deployed, so nothing is refused
	}
	run, err := c.prepare(flags, paths...)
	if err != nil {
		return false, err
	}
	dump := c.loadShowing(run.read, paths)
	if dump.unusable() {
		return false, ErrReported
	}
	if dump.Coverage != nil {
		run.adopt(&manifest.Coverage{KubeVersion: dump.Coverage.KubeVersion})
	}
	return c.drift(run, dump)
}

func (c Console) drift(run *comparison, dump input) (failed bool, err error) {
	releases := helm.Load(dump.Objects...)
	recorded, _, err := releases.Drift(run.options)
	if err != nil && !run.flags.AllowEmpty {
		if dump.Coverage != nil {
			return false, fmt.Errorf("%w in %s: choose a namespace with -n, or all with -A", err, cmp.Or(dump.Coverage.Namespace, clusterName))
		}
		return false, fmt.Errorf("%s: %w: add the output of kubectl get secret -A -l owner=helm -o yaml", dump.name, err)
	}
	s := sides{live: dump, desired: input{Set: &manifest.Set{Objects: recorded}}}
	opts, err := run.optionsFor(s)
	if err != nil {
		return false, err
	}
	opts.Admission, opts.Owns = nil, nil
	recorded, opts, _ = releases.Drift(opts) // the flags needed its kinds, and it needs their options
	result, err := c.compareAll(opts, recorded, run.view(s))
	if err == nil && !run.flags.AllowEmpty {
		err = checkIncluded(opts.Include, result)
	}
	if err != nil {
		return false, err
	}
	result.Warnings = append(result.Warnings, unreadWarnings(dump.Coverage)...)
	run.output.InputErrors = []error{dump.err}
	if err := report.Write(c.Stdout, result, run.output); err != nil {
		return false, fmt.Errorf("writing the report: %w", err)
	}
	for _, hint := range hints(result, s, opts) {
		c.say("hint", hint)
	}
	if unknown := c.tellUnknown(result); unknown || dump.err != nil {
		return false, ErrReported
	}
	return result.Fails(run.failOn), nil
}
