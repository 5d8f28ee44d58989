package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/object"
)

// call is the state of one call of a Differ's method.
type call struct {
	differ *Differ
	// server knows the CRDs among the call's objects, and masks their Secrets.
	server   *apiserver.Server
	masks    *mask.Set
	settings deployer.Settings
	// set is nil for a pair that is compared alone.
	set *matching
	// validates says that each manifest is judged as a create.
	validates bool
	// writes says that the caller sends what NextWrite gives.
	writes bool
}

func (d *Differ) newCall() *call {
	flags := deployer.HelmFlags{TakeOwnership: d.options.TakeOwnership, ForceReplace: d.options.ForceReplace, NoHooks: d.options.NoHooks,
		CreateNamespace: d.options.CreateNamespace}
	return &call{differ: d, server: &d.server, masks: d.masks, settings: (*deployer.Settings)(d.options.DeployerSettings).OrNone().WithHelmFlags(flags)}
}

// task is one object to give a result for.
type task struct {
	id            object.ID
	desired, live input
	// err says why the object cannot be compared.
	err error
	// unseen says that the live object's state is not known.
	unseen bool
	// isUnsent is set once the deployer is known never to send the manifest.
	isUnsent bool
	warnings []Warning
	// member is the object's part in the deploy. It is nil for a pair that is compared alone.
	member *cluster.Object
}

// run returns the result for t. usage may be nil.
func (c *call) run(t *task, usage *rules.Usage) *Result {
	result := &Result{Key: Key(t.id), Health: health.Result{Status: health.None}, Warnings: t.warnings}
	p := c.newPair(t)
	if err := guard.Run(func() error { return c.fill(result, t, p, usage) }); err != nil {
		result.Status, result.Changes, result.compared = Unknown, nil, nil
		result.Err = c.differ.describe(err, result)
	}
	p.conceal.result(result)
	return result
}

// fill goes through the steps of a comparison, and writes what each finds to result.
func (c *call) fill(result *Result, t *task, p *pair, usage *rules.Usage) error {
	result.ResourceVersion = t.live.ResourceVersion()
	result.Position = c.differ.locate(cmp.Or(t.desired.source, t.live.source), "")
	warn := (*warnings)(&result.Warnings)
	if t.desired.err == nil && t.live.err == nil && (t.desired.exists() || t.live.exists()) {
		p.askPolicy()
		reason := cmp.Or(c.differ.exclusion(&p.Subject), p.policy.Exclude)
		if reason == "" {
			if err := p.detectDeployer(warn); err != nil {
				return err
			}
			result.Deployer, result.HookEvents, reason = deployerOf(&p.plan), p.plan.HookEvents, p.plan.Skip
			if p.plan.UnsentRefusals != nil && (reason != "" || p.plan.Deletes) {
				result.judged = p.judgeUnsent(t.desired.source)
			}
		}
		if reason != "" {
			result.Status, result.Warnings = Excluded, []Warning{{Code: WarnExcluded, Message: reason}}
			if t.isUnsent = p.plan.IsUnsent; p.plan.HookEvents != nil {
				c.noteHook(p, warn)
				hook := c.runHook(t, p)
				result.hook = func() *Result { return hook }
			}
			return nil
		}
		if c.noteHook(p, warn); p.plan.Deletes && p.plan.HookEvents != nil && t.member != nil {
			// The object is deleted in the end, but the hook's request comes first, and may fail.
			first := *t
			first.member = &cluster.Object{ID: t.id, Live: t.live.Root}
			hook := c.runHook(&first, p)
			result.hook = func() *Result { return hook }
		}
		result.omitStatus, result.omitHealth = p.policy.OmitStatus, p.policy.OmitHealth
	}
	if !p.Manifests && !c.validates && t.live.role != inventoryRole {
		result.Health = c.differ.assess(t)
		if c.set != nil && t.live.exists() && t.live.err == nil && !t.unseen {
			result.Health, result.causes = c.set.live.explain(t.live.ID, result.Health, p.conceal.secrets)
		}
	}
	if t.err != nil {
		return t.err
	}
	if err := p.compare(result); err != nil {
		return err
	}
	usage.Note(&p.Subject, p.live.Managers, p.desired, p.live.Canonical, p.predicted)
	return nil
}

// noteHook says so if the deploy runs the manifest as a hook.
func (c *call) noteHook(p *pair, warn *warnings) {
	if p.plan.HookEvents != nil && !c.validates && !p.Desired.FromCluster() {
		warn.add(WarnHook, nil, "would run as a hook ("+strings.Join(p.plan.HookEvents, ",")+")")
	}
}

// runHook judges a hook that is not compared as the create that it is, or as an update of one that was left behind.
func (c *call) runHook(t *task, skipped *pair) *Result {
	result := &Result{Key: Key(t.id)}
	hook := task{id: t.id, desired: t.desired, member: t.member}
	if !skipped.plan.AlwaysCreates {
		hook.live = t.live
	}
	p := c.newPair(&hook)
	p.plan, p.sendsIgnored = skipped.plan, true
	if hook.live.exists() {
		p.live.Managers = skipped.live.Managers
	}
	if err := guard.Run(func() error { return p.compare(result) }); err != nil {
		result.Err = c.differ.describe(err, result)
	}
	p.conceal.result(result)
	return result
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
