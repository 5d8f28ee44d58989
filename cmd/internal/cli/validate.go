package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/kustomize"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
)

// ApplyModes lists the values of validate's --mode.
var ApplyModes = []string{"auto", "client-side", "server-side"}

// Validate judges each document of the paths as a create, writes the report and
// returns whether any would be refused or stall. The error is ErrReported if some input
// was neither judged nor refused.
func (r *Comparison) Validate() (failed bool, err error) {
	if r.mode == diff.Update || r.mode == diff.Put || r.mode == diff.Manifests {
		return false, oneOf("--mode", r.flags.Mode, ApplyModes...)
	}
	var in input
	r.whileShowing(func() string { return "reading the manifests" }, func() { in = load(r.read, withPartsBuilt(r.paths)...) })
	r.tell(input{Set: in.Set})
	opts, err := r.optionsFor(sides{desired: in, live: input{Set: &manifest.Set{}}})
	if err != nil {
		return false, err
	}
	opts.AllowUnchecked = r.flags.AllowUnchecked
	differ, err := newDiffer(opts)
	if err != nil {
		return false, err
	}
	result, unread := manifest.Validate(differ, in.Set, in.err)
	if r.Error(unread); unread != nil && len(result.Results) == 0 {
		return false, ErrReported
	}
	r.output.Wording = report.Validation
	if err := r.write(result, opts, unread); err != nil {
		return false, err
	}
	unrefused := slices.DeleteFunc(slices.Clone(result.Results), func(one *diff.Result) bool { return len(one.Refusals()) > 0 || errors.Is(one.Err, diff.ErrNoCRD) })
	if unknown := r.tellUnknown(unrefused); unknown || unread != nil {
		err = ErrReported
	}
	if kinds := kindsWithoutCRD(result.Results); len(kinds) > 0 {
		r.say("error", "no CRD is at hand for "+strings.Join(kinds, ", ")+", so only the metadata was checked: give it with --crds, or add --allow-unchecked")
		err = ErrReported
	}
	return result.Fails(diff.FailOnRefused | diff.FailOnStall), err
}

// withPartsBuilt puts a kustomization's folder in place of its patches, which a pre-commit
// hook names like any other file. Alone, a patch would be refused for all that it leaves out.
func withPartsBuilt(paths []string) (whole []string) {
	for _, path := range paths {
		if folder := kustomize.FolderOfPart(path); folder == "" {
			whole = append(whole, path)
		} else if !slices.Contains(whole, folder) {
			whole = append(whole, folder)
		}
	}
	return whole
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
