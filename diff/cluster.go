package diff

import (
	"slices"
	"sync"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/cluster"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// begin makes the matched objects the call's, and the cluster that its requests are judged against.
func (c *call) begin(m *matching, view View) {
	c.set, m.live = m, c.newLiveSet(m.groups)
	m.usualPlan = sync.OnceValue(func() *deployer.Plan { return c.usualPlan(m.groups) })
	m.hasManagedFields = sync.OnceValue(func() bool {
		return slices.ContainsFunc(m.groups, func(g *group) bool { return len(g.live) > 0 && g.live[0].Metadata["managedFields"] != nil })
	})
	input := cluster.Input{Server: c.server, IsListed: view.lists, IsObserved: c.differ.options.Mode != Manifests && !c.validates && view.LiveErr == nil}
	m.deploy = sync.OnceValue(func() *cluster.State {
		deploy := input
		for _, g := range m.groups {
			if g.joinDeploy(); g.member.Live != nil || g.member.Next != nil || g.member.Deleted {
				deploy.Objects = append(deploy.Objects, &g.member)
			}
		}
		for _, name := range c.settings.CreatedNamespaces() {
			if id := (object.ID{Kind: "Namespace", Name: name}); m.byID[id] == nil {
				deploy.Objects = append(deploy.Objects, cluster.NewNamespace(name))
			}
		}
		return cluster.New(deploy)
	})
	isBinding := func(g *group) bool { return g.id.Kind == "MutatingAdmissionPolicyBinding" && len(g.live) > 0 }
	if c.server.Plugin != nil && slices.ContainsFunc(m.groups, isBinding) {
		m.observed = c.observe(input, m.groups, func(*group) bool { return true })
	}
	isWebhook := func(g *group) bool { return g.id.Kind == "MutatingWebhookConfiguration" && len(g.live) > 0 }
	if slices.ContainsFunc(m.groups, isWebhook) {
		m.webhooks = c.observe(input, m.groups, func(g *group) bool { return isWebhook(g) || g.id.Kind == "Namespace" })
	}
}

// observe returns some of the live objects as a cluster.
func (c *call) observe(input cluster.Input, groups []*group, isWanted func(*group) bool) *cluster.State {
	for _, g := range groups {
		if t := (task{}); g.err == nil && len(g.live) > 0 && isWanted(g) && c.differ.choose(&t, g) == nil {
			input.Objects = append(input.Objects, &cluster.Object{ID: g.id, Live: t.live.Root})
		}
	}
	return cluster.New(input)
}

// joinDeploy completes the member of an object whose manifest was not compared. It is
// taken to exist, so that leaving an object out raises no alarm about another.
func (g *group) joinDeploy() {
	member := &g.member
	if member.ID = g.id; len(g.desired) == 0 || member.Next != nil || member.Deleted {
		return
	}
	switch member.Unjudged, member.Sent = true, deployer.Start; {
	case member.Live != nil:
	case g.isUnsent && g.id.Kind == catalog.CRDKind:
		member.Next, member.Sent = tree.Map{}, deployer.End // it is absent whenever a kind is looked up
	case !g.isUnsent:
		member.Next = tree.Map{}
		if checked, err := canon.Check(g.desired[0].Root, catalog.Unknown); err == nil {
			member.Next = checked.Map()
		}
	}
}

// malformedGuard returns an Unknown result for a live quota or limit range that cannot be
// read, since requests are judged without it. For any other object it returns nil.
func (c *call) malformedGuard(t *task) *Result {
	if t.id.Group != "" || (t.id.Kind != "ResourceQuota" && t.id.Kind != "LimitRange") {
		return nil
	}
	checked, err := canon.Check(t.live.Root, c.server.KindOf(t.live.APIVersion, t.id.Kind).Root)
	if err == nil && len(checked.Invalid) > 0 {
		err = checked.Invalid[0]
	}
	if err == nil {
		return nil
	}
	t.err = t.live.fault(err)
	return c.run(t, nil)
}
