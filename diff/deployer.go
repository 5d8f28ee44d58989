package diff

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Deployer is a tool that applies manifests. Each merges in its own way, adds
// marks of its own, and leaves some objects alone; docs/deployers.md has the table.
// Later releases may add deployers.
type Deployer string

// The deployers.
const (
	Kubectl Deployer = "kubectl"
	// Helm is Helm 3 or 4, and programs that embed it, such as Flux's helm-controller.
	Helm Deployer = "helm"
	// Flux is Flux's kustomize-controller.
	Flux   Deployer = "flux"
	ArgoCD Deployer = "argocd"
)

func (d Deployer) validate() error {
	if d != "" && deployer.Named(string(d)) == nil {
		return fmt.Errorf("unknown deployer %q: use kubectl, helm, flux or argocd", string(d))
	}
	return nil
}

func deployerOf(plan *deployer.Plan) Deployer {
	if plan.Tool == nil || plan.Assumed {
		return ""
	}
	return Deployer(plan.Tool.Name)
}

// deployment is how one object gets deployed, and the records that tell so.
type deployment struct {
	policy   *Policy
	plan     deployer.Plan
	managers []ownership.Entry
}

// deploymentOf works out who deploys a task's object. The task's inputs are sound. It
// drops a manifest that does not save the object from deletion.
func (d *Differ) deploymentOf(t *task, subject *rules.Subject, policy *Policy, warn *warnings) (deployment, error) {
	dep := deployment{policy: policy}
	if err := errors.Join(policy.Mode.validate(), policy.Deployer.validate()); err != nil {
		return dep, fmt.Errorf("policy: %w", err)
	}
	desired, live := &subject.Desired, &subject.Live
	switch {
	case deployer.IsReleaseRecord(live) || deployer.IsReleaseRecord(desired):
		dep.plan.Skip = "a record of Helm's, which no manifest declares"
		return dep, nil
	case subject.Manifests && (live.FromCluster() || desired.FromCluster()):
		return dep, nil // what happened between two dumps is no deployer's plan
	case !subject.Manifests && !t.desired.exists() && live.IsEvent():
		dep.plan.Skip = "an Event, which has no manifest"
		return dep, nil
	case !subject.Manifests && t.live.exists():
		var err error
		if dep.managers, err = ownership.Read(live.Metadata["managedFields"]); err != nil {
			warn.add(WarnBadRecord, paths.Of("metadata", "managedFields"), err.Error()+"; that part is not used")
		}
	}
	evidence := d.evidence(desired, live, dep.managers, policy)
	if evidence.Renders = subject.Manifests; !evidence.Renders && !t.live.exists() && d.atHand != nil {
		evidence.Usual = d.atHand.usualPlan()
	}
	if evidence.Way == deployer.Update && evidence.Tool == nil && evidence.Manager == "" {
		return dep, errUpdaterUnnamed
	}
	dep.plan = deployer.Detect(&evidence)
	if d.validating {
		dep.plan = planToValidate(&evidence)
	}
	if dep.plan.Doubt != "" {
		warn.add(WarnSeveralDeployers, nil, dep.plan.Doubt)
	}
	if dep.plan.Deletes {
		t.desired, subject.Desired = input{}, object.Object{}
		warn.add(WarnSkippedChange, nil, "its manifest has become a hook, which is no part of the release, so the upgrade deletes the object")
	}
	*warn = append(*warn, policy.Warnings...)
	return dep, nil
}

var errUpdaterUnnamed = errors.New("the mode Update needs a field manager: the name under which the controller writes")

func (d *Differ) evidence(desired, live *object.Object, managers []ownership.Entry, policy *Policy) deployer.Evidence {
	return deployer.Evidence{
		Desired: desired, Live: live, Managers: managers, InRelease: policy.Released != nil,
		Tool: deployer.Named(string(cmp.Or(policy.Deployer, d.options.Deployer))), Way: cmp.Or(policy.Mode, d.options.Mode).way(),
		Manager: cmp.Or(policy.FieldManager, d.options.FieldManager), Owner: deployer.Owner(policy.Owner), Force: d.options.ForceConflicts,
	}
}

// usualPlan returns the plan that all the deployed objects of a set share, or nil.
// A new object has no record, and is most likely deployed as they are.
func (d *Differ) usualPlan(groups []*group) *deployer.Plan {
	var usual *deployer.Plan
	for _, g := range groups {
		if g.err != nil || len(g.desired) == 0 || len(g.live) == 0 {
			continue
		}
		managers, _ := ownership.Read(g.live[0].Metadata["managedFields"]) // the object's own result warns of a fault
		evidence := d.evidence(&g.desired[0].Object, &g.live[0].Object, managers, &noPolicy)
		switch plan := deployer.Detect(&evidence); {
		case plan.Tool == nil || plan.Assumed || plan.Anew || plan.Way == deployer.Update:
		case usual == nil:
			usual = &plan
		case usual.Tool != plan.Tool:
			return nil
		case usual.Way != plan.Way:
			usual.Way, usual.Manager = deployer.ServerSide, "" // so that last-applied is not refused for its size
		}
	}
	return usual
}
