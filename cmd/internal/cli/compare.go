package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/admission"
	"github.com/livediff/livediff/diff/argocd"
	"github.com/livediff/livediff/diff/cel"
	"github.com/livediff/livediff/diff/manifest"
	"github.com/livediff/livediff/diff/report"
	"github.com/livediff/livediff/internal/base/parallel"
	"github.com/livediff/livediff/internal/display"
)

// CompareFlags are the flags of a comparison.
type CompareFlags struct {
	InputFlags
	Namespace, Output, Mode, FieldManager, Selector, Color string
	CRDs, ArgoCD, Ignore, Exclude, ObservedNamespaces      []string
	Include, MapNamespaces, FeatureGates                   []string
	KubeVersion, Deployer, HelmRelease                     string
	Live                                                   string
	AllowUnchecked                                         bool
	FailOn                                                 []string
	// Quiet drops notes and hints.
	Quiet                                                 bool
	Explain, Strict, Prune, ShowSecrets, ForceConflicts   bool
	TakeOwnership, ForceReplace, NoHooks, CreateNamespace bool
}

// Comparison is a run whose flags and settings have been checked. Its commands write a
// report and return whether it meets --fail-on. Their error is ErrReported if some
// input was bad or some result is Unknown.
type Comparison struct {
	Console
	paths    []string
	flags    CompareFlags
	mode     diff.Mode // as asked for by --mode
	selected selection
	moved    namespaceMap
	failOn   diff.FailOn
	read     manifest.Options
	options  diff.Options
	schemas  *manifest.Schemas
	argoCD   *argocd.Settings // nil if neither --argocd nor the dump has any
	output   report.Options
}

// Compare compares two paths.
func (r *Comparison) Compare() (failed bool, err error) {
	var s sides
	r.whileShowing(func() string { return "reading " + strings.Join(r.paths, " and ") }, func() {
		s = loadSides(r.read, r.paths[0], r.paths[1])
	})
	r.tell(s.live, s.desired)
	if s.live.unusable() || s.desired.unusable() {
		return false, ErrReported
	}
	if err := s.assignRoles(r.flags.Live, r.mode); err != nil {
		return false, err
	}
	if err := r.moved.apply(s.live, s.desired); err != nil {
		return false, err
	}
	return r.compare(s)
}

func (r *Comparison) compare(s sides) (failed bool, err error) {
	if !s.alike {
		r.adopt(s.live.Coverage)
	}
	hasBadSettings := r.findArgoCD(s)
	opts, err := r.optionsFor(s)
	if err != nil {
		return false, err
	}
	if opts.Mode == diff.Manifests && s.areDumps() {
		r.output.Wording = report.History
	}
	if failed, err = r.conclude(s, opts); err == nil && hasBadSettings {
		return false, ErrReported
	}
	return failed, err
}

// conclude compares the sides, and writes the report and its hints.
func (r *Comparison) conclude(s sides, opts diff.Options) (failed bool, err error) {
	view := s.live.View()
	view.Namespaces, view.LiveErr, view.DesiredErr = splitAtCommas(r.flags.ObservedNamespaces), s.live.err, s.desired.err
	result, err := r.compareAll(opts, s.desired.Objects, view)
	if err != nil {
		return false, err
	}
	result.Warnings = append(result.Warnings, unreadWarnings(s.live.Coverage)...)
	if err := r.write(result, opts, s.live.err, s.desired.err); err != nil {
		return false, err
	}
	for _, hint := range hints(result, s, opts) {
		r.say("hint", hint)
	}
	if unknown := r.tellUnknown(result.Results); unknown || s.live.err != nil || s.desired.err != nil {
		return false, ErrReported
	}
	return result.Fails(r.failOn), nil
}

// write refuses inclusions that leave nothing to compare, so that a typo is not a success.
func (r *Comparison) write(result *diff.Report, opts diff.Options, inputErrors ...error) error {
	isCompared := func(one *diff.Result) bool { return one.Status != diff.Excluded }
	if len(opts.Include) > 0 && !r.flags.AllowEmpty && !slices.ContainsFunc(result.Results, isCompared) {
		return errors.New("no object to compare matches an inclusion; add --allow-empty if that is meant")
	}
	r.output.InputErrors = inputErrors
	if err := report.Write(r.Stdout, result, r.output); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	return nil
}

// Prepare does all that can fail before the inputs, which may be slow, are read.
func (c Console) Prepare(flags CompareFlags, paths []string) (*Comparison, error) {
	c.quiet = flags.Quiet
	run := &Comparison{Console: c, paths: paths, flags: flags, output: report.Options{Format: report.Format(flags.Output), Explain: flags.Explain}}
	var errs [8]error
	run.mode, errs[0] = parseMode(flags.Mode)
	run.selected, errs[1] = parseSelection(flags.Selector)
	run.output.Color, errs[2] = c.useColor(flags.Color)
	run.read, errs[3] = c.readOptions(flags.InputFlags, paths, flags.CRDs, flags.ArgoCD)
	errs[4] = oneOf("--output", flags.Output, Formats()...)
	run.moved, errs[5] = parseNamespaceMap(flags.MapNamespaces)
	run.failOn, errs[6] = parseFailOn(flags.FailOn)
	errs[7] = oneOf("--deployer", flags.Deployer, Deployers...)
	if err := errors.Join(errors.Join(errs[:]...), oneOf("--live", cmp.Or(flags.Live, "auto"), LiveSides...)); err != nil {
		return nil, err
	}
	opts, err := loadConfig(flags.Config)
	if err != nil {
		return nil, err
	}
	if run.argoCD, err = c.loadArgoCD(run.read, flags.ArgoCD); err != nil {
		return nil, err
	}
	if opts.Schemas, run.schemas, err = c.withCRDFiles(opts.Schemas, run.read, flags.CRDs); err != nil {
		return nil, err
	}
	opts.Namespace = cmp.Or(flags.Namespace, opts.Namespace)
	opts.FieldManager = cmp.Or(flags.FieldManager, opts.FieldManager)
	opts.KubeVersion = cmp.Or(flags.KubeVersion, opts.KubeVersion)
	if opts.FeatureGates, err = readFeatureGates(flags.FeatureGates); err != nil {
		return nil, err
	}
	opts.CEL, opts.Admission = cel.New(), admission.New()
	opts.Strict = opts.Strict || flags.Strict
	opts.ShowSecrets, opts.ForceConflicts = flags.ShowSecrets, flags.ForceConflicts
	opts.TakeOwnership, opts.ForceReplace, opts.NoHooks = flags.TakeOwnership, flags.ForceReplace, flags.NoHooks
	opts.CreateNamespace = flags.CreateNamespace
	if flags.Deployer != "auto" {
		opts.Deployer = diff.Deployer(flags.Deployer)
	}
	run.options = opts
	return run, nil
}

// optionsFor adds what depends on the inputs.
func (r *Comparison) optionsFor(s sides) (diff.Options, error) {
	opts := r.options
	if r.mode != diff.Auto {
		opts.Mode = r.mode
	} else if s.alike {
		opts.Mode = diff.Manifests
	}
	if !s.kubectl { // kubectl diff deletes its files, so positions are useless
		opts.Locate = s.locate
	}
	if !r.flags.AllowEmpty {
		if err := r.selected.check(s.objects()); err != nil {
			return opts, err
		}
	}
	var err error
	if opts.Schemas, err = r.schemas.Describe(opts.Schemas, s.objects()); err != nil {
		return opts, err
	}
	var kinds kindNames
	if len(r.flags.Ignore)+len(r.flags.Include)+len(r.flags.Exclude)+len(opts.Include) > 0 {
		kinds = kindNamesOf(s.objects())
	}
	for _, text := range r.flags.Ignore {
		rule, err := parseIgnore(text, kinds)
		if err != nil {
			return opts, fmt.Errorf("bad --ignore: %w", err)
		}
		opts.Rules = append(opts.Rules, rule)
	}
	include, includeErr := parseSelectors("--include", r.flags.Include, kinds)
	exclude, excludeErr := parseSelectors("--exclude", r.flags.Exclude, kinds)
	if err := errors.Join(includeErr, excludeErr); err != nil {
		return opts, err
	}
	if opts.Exclude = append(opts.Exclude, exclude...); include != nil {
		opts.Include = include
	} else if err := checkIncludedKinds(opts.Include, kinds); err != nil {
		return opts, err
	}
	prune := r.flags.Prune
	if r.argoCD != nil {
		opts, prune = r.argoCD.Apply(opts), prune || r.argoCD.Prunes
	}
	opts = r.selected.restrict(opts, prune)
	opts.Owns = withoutContext(opts.Owns, s.live.Coverage)
	return withReleases(opts, s, r.flags.HelmRelease)
}

func (c Console) compareAll(opts diff.Options, desired []*unstructured.Unstructured, live diff.View) (*diff.Report, error) {
	var started atomic.Int64
	policy := opts.Policy
	opts.Policy = func(desired, live *unstructured.Unstructured) diff.Policy {
		if desired != nil {
			started.Add(1)
		}
		return policy(desired, live)
	}
	differ, err := newDiffer(opts)
	if err != nil {
		return nil, err
	}
	var result *diff.Report
	c.whileShowing(func() string { return fmt.Sprintf("comparing object %d of %d", started.Load(), len(desired)) }, func() {
		result = differ.CompareAll(desired, live)
		// Every report asks for the refusals, so they are found on all cores first.
		parallel.Each(len(result.Results), func(i int) { result.Results[i].Refusals() })
	})
	return result, nil
}

// tellUnknown says on standard error why the exit code is 2, since the report may be in a file.
func (c Console) tellUnknown(results []*diff.Result) bool {
	var unknown []string
	for _, result := range results {
		if result.Status == diff.Unknown {
			unknown = append(unknown, fmt.Sprint(result.Err))
		}
		for _, warning := range result.Unchecked() {
			if warning.Code == diff.WarnUnfinished {
				unknown = append(unknown, result.Key.String()+": "+warning.Message)
			}
		}
	}
	if len(unknown) > 0 {
		c.say("error", unknown[0])
	}
	if len(unknown) > 1 {
		c.say("error", display.Count(len(unknown)-1, "more object")+" could not be compared; see the report")
	}
	return len(unknown) > 0
}
