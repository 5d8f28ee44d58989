package diff

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Deployer is a tool that applies manifests. Each merges differently, adds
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

// DeployerSettings is what a deployer's own records and configuration say. Packages
// diff/helm and diff/argocd fill it in.
type DeployerSettings deployer.Settings

var errUpdaterUnnamed = errors.New("the mode Update needs a field manager: the name under which the controller writes")

// detectDeployer works out who deploys the pair, whose inputs are sound. It drops a
// manifest that does not save the object from deletion.
func (p *pair) detectDeployer(warn *warnings) (err error) {
	if err := errors.Join(p.policy.Mode.validate(), p.policy.Deployer.validate()); err != nil {
		return fmt.Errorf("policy: %w", err)
	}
	if !p.Manifests && p.liveSource != nil {
		if p.live.Managers, err = ownership.Read(p.Live.Metadata["managedFields"]); err != nil {
			warn.add(WarnBadRecord, paths.Of("metadata", "managedFields"), err.Error()+"; that part is not used")
		}
	}
	evidence := p.call.evidence(&p.Desired, &p.Live, p.live.Managers, p.policy)
	if evidence.Renders = p.Manifests; !p.Manifests && p.liveSource == nil && p.call.set != nil {
		evidence.Usual = p.call.set.usualPlan()
	}
	if evidence.Mode == deployer.Update && evidence.Tool == nil && evidence.Manager == "" {
		return errUpdaterUnnamed
	}
	if p.Manifests && (p.Live.FromCluster() || p.Desired.FromCluster()) {
		p.plan = deployer.Observed(&evidence)
	} else {
		p.plan = deployer.Detect(&evidence)
	}
	p.plan.KeepsClusterFields = p.call.writes
	p.sendsIgnored = p.plan.Tool != nil && (!p.plan.Assumed || p.Manifests)
	if warn.addNotes(p.plan.Notes); p.plan.Deletes {
		p.desiredSource, p.Desired = nil, object.Object{}
	}
	return nil
}

func (c *call) evidence(desired, live *object.Object, managers []ownership.Entry, policy *Policy) deployer.Evidence {
	options := &c.differ.options
	return deployer.Evidence{
		Desired: desired, Live: live, Managers: managers, Alone: c.validates, Settings: c.settings,
		Tool: deployer.Named(string(cmp.Or(policy.Deployer, options.Deployer))), Mode: cmp.Or(policy.Mode, options.Mode).merge(),
		Manager: cmp.Or(policy.FieldManager, options.FieldManager), Force: options.ForceConflicts,
	}
}

// evidenceOf is for a group that has both sides.
func (c *call) evidenceOf(g *group) deployer.Evidence {
	managers, _ := ownership.Read(g.live[0].Metadata["managedFields"]) // the object's own result warns of a fault
	return c.evidence(&g.desired[0].Object, &g.live[0].Object, managers, &noPolicy)
}

// completeSettings lets each deployer find its own records among the call's objects.
func (c *call) completeSettings(wanted, found []input, view View) {
	sound := func(inputs []input) []*object.Object {
		objects := make([]*object.Object, 0, len(inputs))
		for i := range inputs {
			if inputs[i].err == nil {
				objects = append(objects, &inputs[i].Object)
			}
		}
		return objects
	}
	options := &c.differ.options
	c.settings = c.settings.Complete(&deployer.Inputs{
		Desired: sound(wanted), Live: sound(found), Server: c.server, IsListed: view.lists, Renders: options.Mode == Manifests,
		Tool: deployer.Named(string(options.Deployer)), Namespace: options.Namespace,
		Mode: options.Mode.merge(), Manager: options.FieldManager, Strict: options.Strict,
	})
}

// usualPlan returns the plan that all the deployed objects of a set share, or nil.
func (c *call) usualPlan(groups []*group) *deployer.Plan {
	return deployer.Usual(func(yield func(deployer.Plan) bool) {
		for _, g := range groups {
			if g.err != nil || len(g.desired) == 0 || len(g.live) == 0 {
				continue
			}
			if evidence := c.evidenceOf(g); !yield(deployer.Detect(&evidence)) {
				return
			}
		}
	})
}

// joinDeploy tells the other objects of a set what the deploy does to this one.
func (p *pair) joinDeploy() {
	if p.member != nil {
		p.describeTo(p.member)
	}
}

func (p *pair) describeTo(member *cluster.Object) {
	member.Canonical, member.Next, member.Unjudged = p.live.Canonical, p.stored, false
	member.Deleted, member.Recreated = p.desiredSource == nil, p.plan.AlwaysCreates
	if p.Manifests && tree.Equal(member.Canonical, member.Next) {
		member.Next = member.Canonical
	}
	// Manifests alone do not tell in which order they are sent, nor what exists already.
	if member.Schedule = p.plan.Schedule(&p.Desired, p.index); p.call.validates || (p.Manifests && !p.plan.AlwaysCreates) {
		member.Schedule = deployer.Unordered
	}
}
