package diff

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
)

// task is one object to give a result for.
type task struct {
	id            object.ID
	desired, live input
	// err says why the object cannot be compared.
	err error
	// unseen says that the live object's state is not known.
	unseen   bool
	warnings []Warning
	// peers is nil for a pair that is compared alone.
	peers   *liveSet
	conceal concealer
}

// run returns the result for t. usage may be nil.
func (d *Differ) run(t *task, usage *rules.Usage) *Result {
	result := &Result{Key: Key(t.id), Health: health.Result{Status: health.None}, Warnings: t.warnings}
	subject := d.begin(t)
	err := guard.Run(func() error { return d.fill(result, t, subject, usage) })
	if err != nil {
		result.Status, result.Changes, result.state = Unknown, nil, nil
		result.Err = d.describe(err, result)
	}
	t.conceal.result(result)
	return result
}

// begin returns the task as rules see it, and finds what must stay masked in it.
func (d *Differ) begin(t *task) *rules.Subject {
	subject := &rules.Subject{ID: t.id, Desired: t.desired.Object, Live: t.live.Object, Manifests: d.options.Mode == Manifests}
	t.conceal = concealer{d.masks.For(subject)}
	return subject
}

// fill is the only writer of a result, and nothing that it calls reads one.
func (d *Differ) fill(result *Result, t *task, subject *rules.Subject, usage *rules.Usage) error {
	result.ResourceVersion = t.live.ResourceVersion()
	result.Position = d.locate(cmp.Or(t.desired.source, t.live.source), "")
	warn := (*warnings)(&result.Warnings)
	dep := deployment{policy: &noPolicy}
	if t.desired.err == nil && t.live.err == nil && (t.desired.exists() || t.live.exists()) {
		policy := d.policyFor(t)
		subject.Manifests = subject.Manifests || policy.Mode == Manifests
		reason := cmp.Or(d.exclusion(subject), policy.Exclude)
		if reason == "" {
			var err error
			if dep, err = d.deploymentOf(t, subject, policy, warn); err != nil {
				return err
			}
			result.Deployer, reason = deployerOf(&dep.plan), dep.plan.Skip
		}
		if reason != "" {
			result.Status, result.Warnings = Excluded, []Warning{{Code: WarnExcluded, Message: reason}}
			result.hook = d.validateHook(t, &dep.plan)
			return nil
		}
		result.omitStatus, result.omitHealth = policy.OmitStatus, policy.OmitHealth
	}
	if !subject.Manifests && t.live.role != inventoryRole {
		result.Health = d.assess(t)
		if t.peers != nil && t.live.exists() && t.live.err == nil && !t.unseen {
			result.Health, result.causes = t.peers.explain(t.live.ID, result.Health, t.conceal.secrets)
		}
	}
	if t.err != nil {
		return t.err
	}

	p, err := d.newPair(t, subject, dep, warn)
	if err != nil {
		return err
	}
	c, err := p.predict(warn)
	if err != nil {
		return err
	}
	result.Mode = c.mode()
	result.Status, result.Changes = c.verdict(warn)
	result.state = func() *comparison { return c }
	usage.Note(p.Subject, p.live.Managers, p.desired, p.live.Canonical, c.predicted)
	return nil
}

// noPolicy is shared, and never written to.
var noPolicy Policy

func (d *Differ) policyFor(t *task) *Policy {
	if d.options.Policy == nil {
		return &noPolicy
	}
	policy := d.options.Policy(t.desired.source, t.live.source)
	return &policy
}

func (d *Differ) assess(t *task) health.Result {
	if t.unseen || (t.err != nil && !t.live.exists()) {
		return health.Result{Status: health.Unknown, Reason: "NotObserved", Message: "the live object's state is not known"}
	}
	return health.Assess(t.live.source, d.options.Health...)
}

// exclusion returns why the options leave an object out, or "".
func (d *Differ) exclusion(subject *rules.Subject) string {
	matches := func(s rules.Selector) bool { return s.Matches(subject) }
	switch {
	case slices.ContainsFunc(d.exclude, matches):
		return "it matches an exclusion"
	case len(d.include) > 0 && !slices.ContainsFunc(d.include, matches):
		return "it matches no inclusion"
	}
	return ""
}
