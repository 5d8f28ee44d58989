package main

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/helm"
	"github.com/livediff/livediff/diff/manifest"
)

func reportHelmReleases(runs []*releaseRun, c config) error {
	var failed, disagreed int
	for _, run := range runs {
		faults, err := run.judge()
		if err != nil {
			return fmt.Errorf("%s: %w", run.helmStory, err)
		}
		if run.failure != "" {
			failed++
		}
		if len(faults) > 0 {
			disagreed++
			fmt.Printf("DISAGREED: %s\n  %s\n", run.helmStory, strings.Join(faults, "\n  "))
		} else if c.verbose {
			fmt.Printf("agreed: %s %s\n", run.helmStory, run.failure)
		}
	}
	fmt.Printf("Helm releases, -seed %d -count %d: %d deploys, of which Helm failed %d; %d disagreed\n", c.seed, c.count, len(runs), failed, disagreed)
	if disagreed > 0 {
		return errDisagreed
	}
	return nil
}

// predict tells livediff what a user would: the release, Helm's flags and, where no record tells it, the mode.
func (r *releaseRun) predict() (*diff.Report, error) {
	render, err := manifest.Read("render", strings.NewReader(r.render), manifest.Options{})
	if err != nil {
		return nil, err
	}
	opts := diff.Options{
		Namespace: r.namespace, KubeVersion: r.version, ChartSource: render.ChartSource, NoHooks: slices.Contains(r.flags, "--no-hooks"),
		TakeOwnership: slices.Contains(r.flags, "--take-ownership"), ForceReplace: slices.Contains(r.flags, "--force-replace"),
	}
	if len(r.history) == 0 {
		opts.Mode = map[bool]diff.Mode{false: diff.ClientSide, true: diff.ServerSide}[r.helm.serverSide]
	}
	if opts, err = helm.Load(r.before...).Upgrade(releaseName, opts); err != nil {
		return nil, err
	}
	differ, err := diff.New(opts)
	if err != nil {
		return nil, err
	}
	return differ.CompareAll(render.Objects, diff.View{Objects: r.before}), nil
}

// judge returns where the prediction and Helm disagree.
func (r *releaseRun) judge() (faults []string, err error) {
	report, err := r.predict()
	if err != nil {
		return nil, err
	}
	var refusals []string
	results, runsHook := map[string][]*diff.Result{}, false
	for _, result := range report.Results {
		if result.Err != nil {
			faults = append(faults, result.Err.Error())
		}
		for _, refusal := range result.Refusals() {
			refusals = append(refusals, refusal.Message)
		}
		name := result.Key.Kind + " " + result.Key.Name
		results[name], runsHook = append(results[name], result), runsHook || result.HookEvents != nil
	}
	switch {
	case faults != nil:
		return faults, nil
	case r.failure != "" && refusals == nil:
		return []string{"Helm failed, with no refusal: " + r.failure}, nil
	case r.failure != "":
		return nil, nil
	case refusals != nil:
		return []string{"Helm succeeded, and livediff refused: " + refusals[0]}, nil
	}
	hasRun := func(hook any) bool { return get[string](hook, "last_run", "phase") != "" }
	if ran := slices.ContainsFunc(get[[]any](r.output, "hooks"), hasRun); ran != runsHook {
		faults = append(faults, fmt.Sprintf("a hook ran: %t; livediff said %t", ran, runsHook))
	}
	before, after := byKindAndName(r.before), byKindAndName(r.after)
	for _, name := range sortedKeys(byKindAndName(slices.Concat(r.before, r.after))) {
		if fault := judgeFate(before[name], after[name], results[name]); fault != "" {
			faults = append(faults, name+": "+fault)
		}
		delete(results, name)
	}
	for _, name := range sortedKeys(results) {
		if fault := judgeFate(nil, nil, results[name]); fault != "" {
			faults = append(faults, name+": "+fault)
		}
	}
	return faults, nil
}

// byKindAndName leaves out Helm's records, and names an object as its manifest does.
func byKindAndName(objects []*unstructured.Unstructured) map[string]*unstructured.Unstructured {
	named := map[string]*unstructured.Unstructured{}
	for _, obj := range objects {
		if obj.GetGenerateName() != "" {
			named[obj.GetKind()+" "+obj.GetGenerateName()+"*"] = obj
		} else if obj.GetKind() != "Secret" {
			named[obj.GetKind()+" "+obj.GetName()] = obj
		}
	}
	return named
}

// judgeFate compares what became of one object with the results for its name.
func judgeFate(before, after *unstructured.Unstructured, results []*diff.Result) string {
	has := func(status diff.Status) bool {
		return slices.ContainsFunc(results, func(r *diff.Result) bool { return r.Status == status })
	}
	runs := slices.ContainsFunc(results, func(r *diff.Result) bool { return r.HookEvents != nil })
	recreates := slices.ContainsFunc(results, (*diff.Result).Recreates)
	// What an earlier run of a hook left is meant to go, unless it may hold state.
	isRerun := runs && before != nil && before.GetKind() == "ConfigMap" && before.GetAnnotations()[releaseNameKey] == "" &&
		before.GetManagedFields()[0].Manager == "helm"
	switch {
	case before == nil && after == nil:
		isSkipped := func(r *diff.Result) bool {
			return slices.ContainsFunc(r.Warnings, func(w diff.Warning) bool { return w.Code == diff.WarnSkippedChange })
		}
		return faultIf(has(diff.Missing) && !slices.ContainsFunc(results, isSkipped), "it is Missing, and was not created")
	case before == nil:
		return faultIf(!has(diff.Missing) && !runs, "it was created, unforeseen")
	case after == nil:
		return faultIf(!has(diff.Extraneous) && !isRerun, "it was deleted, unforeseen")
	case has(diff.Extraneous):
		return "it is Extraneous, and was not deleted"
	case before.GetUID() != after.GetUID() && !recreates && !isRerun:
		return "it was created anew, unforeseen"
	case before.GetUID() == after.GetUID() && recreates:
		return "it was not created anew"
	case runs && len(results) > 1:
		return "" // a hook and a template both write it, and livediff predicts each alone
	}
	predicted := before
	for _, result := range results {
		if result.Status == diff.OutOfSync {
			var err error
			if predicted, err = result.Predicted(); err != nil {
				return err.Error()
			}
		}
	}
	for _, at := range []path{{"data"}, {"spec"}, {"metadata", "labels"}, {"metadata", "annotations"}} {
		ours, theirs := get[object](predicted.Object, at...), get[object](after.Object, at...)
		if found := differences(at, theirs, ours); found != nil && len(ours)+len(theirs) > 0 {
			return found[0].describe("Helm", "livediff")
		}
	}
	return ""
}

func faultIf(isWrong bool, fault string) string {
	if isWrong {
		return fault
	}
	return ""
}
