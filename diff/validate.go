package diff

import (
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/base/parallel"
	"github.com/livediff/livediff/internal/deployer"
)

// Validate judges each manifest alone, as a create, on all cores. Its results are
// in the order given, with one for each manifest, repeated or malformed ones too;
// see [Result.Refusals] for why one would fail. A nil is passed over.
//
// The deployer is kubectl unless the Options name another, and none skips an
// object. CRDs among the manifests describe the kinds that Options.Schemas lacks.
func (d *Differ) Validate(manifests []*unstructured.Unstructured) *Report {
	inputs := d.readInputs(manifests, desiredRole)
	differ := *d
	differ.masks = d.masks.Among(differ.subjects(inputs))
	differ.validating = true
	if differ.options.Mode == Manifests {
		differ.options.Mode = Auto
	}
	warnings := differ.loadCRDs(slices.DeleteFunc(slices.Clone(inputs), func(in input) bool {
		_, known := d.schemas.ServedVersions(in.Group, in.Kind)
		return known
	}), nil)
	results := make([]*Result, len(inputs))
	parallel.Each(len(inputs), func(i int) {
		t := task{id: differ.place(inputs[i].ID, false), desired: inputs[i]}
		if t.desired.err != nil {
			t.err = t.desired.fault(t.desired.err)
		}
		results[i] = differ.run(&t, nil)
		results[i].Health = health.Result{Status: health.None}
		if isMisshapen(results[i].Err) {
			results[i].misshapen = differ.pastMisshapen(t, results[i].Err)
		}
		results[i].Refusals()
	})
	report := NewReport(results...)
	report.Results, report.Warnings = results, warnings
	return report
}

// planToValidate goes by what the caller said, and not by a manifest's annotations.
func planToValidate(evidence *deployer.Evidence) deployer.Plan {
	if evidence.Tool == nil && evidence.Manager == "" {
		evidence.Tool = deployer.Kubectl
	}
	plan := deployer.Detect(evidence)
	plan.Skip = ""
	return plan
}

// validateHook returns how to judge a hook that is not compared, or nil if a deploy
// would not create it.
func (d *Differ) validateHook(t *task, plan *deployer.Plan) func() *Result {
	runs := func(event string) bool {
		return slices.Contains([]string{"pre-upgrade", "post-upgrade", "PreSync", "Sync", "PostSync"}, strings.TrimSpace(event))
	}
	if !plan.Anew || plan.Tool == nil || !slices.ContainsFunc(strings.Split(deployer.HookEvents(&t.desired.Object), ","), runs) {
		return nil
	}
	differ, alone := *d, task{id: t.id, desired: t.desired}
	differ.validating, differ.options.Deployer, differ.options.Mode = true, Deployer(plan.Tool.Name), modeOf(plan.Way)
	return sync.OnceValue(func() *Result { return differ.run(&alone, nil) })
}
