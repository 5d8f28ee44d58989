package deployer

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// syncArgoCD refuses only what the release does or, if that is not known, what all of them do.
func syncArgoCD(p *Plan, server *apiserver.Server, request apiserver.Request) Outcome {
	out := p.sync(server, request)
	if request.Until == apiserver.Predict {
		return out
	}
	for i := range p.argo.others {
		other := &p.argo.others[i]
		answer, failing := other.sync(server, request), other.argo.release
		if (len(answer.Refusals) == 0) == (len(out.Refusals) == 0) {
			continue
		}
		if len(out.Refusals) > 0 {
			out.Response, answer.Response, failing = answer.Response, out.Response, p.argo.release
		}
		first := answer.Refusals[0]
		out.Unchecked = append(slices.DeleteFunc(out.Unchecked, func(u apiserver.Unchecked) bool { return strings.HasSuffix(u.Message, first.Message) }),
			apiserver.Unchecked{Path: first.Path, Message: "nothing tells Argo CD's release, and some fail here, as " + failing.String() + " does: " + first.Message})
		break
	}
	return out
}

func (p *Plan) sync(server *apiserver.Server, request apiserver.Request) Outcome {
	out := p.syncIfChanged(server, request)
	if request.Until != apiserver.Predict && len(out.Refusals) == 0 && p.argo.diffMode != 0 && request.Kind.Builtin {
		p.checkDiff(server, &request, &out)
	}
	return out
}

func (p *Plan) syncIfChanged(server *apiserver.Server, request apiserver.Request) Outcome {
	sent := *p
	switch isSent, err := p.isSent(server, request); {
	case err != nil:
		return Outcome{Response: apiserver.Response{Err: err}}
	case !isSent && !request.AsIntended:
		return unsent(request)
	// A PUT would show all that the server and others have added as changes, though none is made, or a new object gets it again.
	case p.Mode == Put && request.Until == apiserver.Predict && (!isSent || p.AlwaysCreates):
		argo := *p.argo
		sent.Mode, sent.argo, argo.isUnsent = Update, &argo, !isSent
	}
	out := sent.aroundIgnored(server, request)
	// auth reconcile has dealt with all that a role or a binding could be refused for.
	if request.Until != apiserver.Predict && len(out.Refusals) == 0 && p.argo.appliesFirst() && !p.argo.reconciles {
		first := Plan{Tool: p.Tool, Mode: ClientSide, Manager: p.argo.migrated, argo: p.argo, isKnownClientSide: true}
		for _, refusal := range first.aroundIgnored(server, request).Refusals {
			refusal.Message += " (Argo CD first applies client-side as " + first.Manager + ", unless the Application has " + optionNoMigration + ")"
			out.Stored, out.Refusals = nil, append(out.Refusals, refusal)
		}
	}
	if out.Recreated && len(tree.GetList(request.Live.Metadata, "finalizers")) > 0 {
		out.Stored, out.Refusals = nil, append(out.Refusals, apiserver.Refusal{Path: paths.Of("metadata", "finalizers"), Reason: apiserver.Conflict,
			Message: optionForce + " deletes the object and does not wait for its finalizers, so the sync fails before it creates the new one"})
	}
	if p.argo.mayLackKind {
		out.leaveUnchecked(func(r apiserver.Refusal) bool { return r.Reason == apiserver.NotFound && r.Path.String() == ".kind" },
			"the sync fails unless an earlier wave installs the kind's CRD")
	}
	if app := p.argo.application; app.hasUnreadIgnores && app.options.Has(optionRespectIgnored) {
		out.leaveUnchecked(func(r apiserver.Refusal) bool { return r.Reason == apiserver.Immutable },
			"the field is immutable, and the Application's ignoreDifferences, which may keep it as it is, were not read")
	}
	return out
}

// leaveUnchecked turns the chosen refusals into doubts.
func (o *Outcome) leaveUnchecked(chosen func(apiserver.Refusal) bool, message string) {
	o.Refusals = slices.DeleteFunc(o.Refusals, func(r apiserver.Refusal) bool {
		if chosen(r) {
			o.Unchecked = append(o.Unchecked, apiserver.Unchecked{Path: r.Path, Message: message})
		}
		return chosen(r)
	})
}

// unsent is the outcome for an object that the sync leaves out.
func unsent(request apiserver.Request) Outcome {
	c := client{request: request}
	if request.Until != apiserver.Predict && request.Until.Stores() {
		c.outcome.Stored = request.Live.Root
	}
	c.leaveAsItIs()
	c.outcome.LeavesDrift, c.outcome.Unsent = false, true
	return c.outcome
}

func prepareForArgoCD(p *Plan, r apiserver.Request) apiserver.Request {
	// It runs kubectl's code, but does not ask for strict decoding. Its structured diff is strict.
	if p.Mode != ServerSide && (p.argo.diffMode != ServerSide || !p.argo.isSurelyCompared || r.Until == apiserver.Predict) {
		r.FieldValidation = apiserver.Ignore
	}
	if r.Body = p.argo.mark(&r); p.argo.namesHook(&r) {
		r.Body = tree.With(r.Body, tree.GetString(r.Body, "metadata", "generateName")+p.argo.nameSuffix(), "metadata", "name")
	}
	return r
}

func (a *argoPlan) namesHook(r *apiserver.Request) bool {
	return a.hook.phases != nil && r.Until != apiserver.Predict && r.Manifest.HasGeneratedName()
}

func sendArgoCD(c *client) {
	r, plan := &c.request, c.plan
	if r.Live.TakesMerge() {
		c.buildArgoUpdate()
	}
	c.write()
	if r.Verb == apiserver.Apply && r.Live.TakesMerge() {
		c.tryFirstApply()
	}
	for i, refusal := range c.outcome.Refusals {
		if plan.argo.namesHook(r) && refusal.Path.String() == ".metadata.name" {
			c.outcome.Refusals[i].Path = paths.Of("metadata", "generateName")
			c.outcome.Refusals[i].Message = "Argo CD adds the revision, the phase and the time, as in " + plan.argo.nameSuffix() + ", and the name " + refusal.Message
		}
	}
}

// buildArgoUpdate adds to a request what happens before and after it.
func (c *client) buildArgoUpdate() {
	r := &c.request
	switch {
	case r.Verb == apiserver.Put && r.Until == apiserver.Predict:
		r.Body = withControlPlaneFields(r.Body, r.Live)
	case r.Verb == apiserver.Apply && c.plan.argo.appliesFirst():
		c.followClientSideApply()
	case r.Verb == apiserver.Apply && slices.ContainsFunc(r.Live.Managers, func(e ownership.Entry) bool { return adoptsClientSide(c.plan, &e) }):
		r.LastApplied = apiserver.RemoveLastApplied // it goes with its writer's other fields
	}
	if c.plan.argo.reconciles && r.Body["aggregationRule"] == nil {
		r.Removals = func(merged tree.Map) tree.Map { return tree.Without(merged, "aggregationRule") }
	}
}

// followClientSideApply puts a client-side apply by the migrated manager before the request. That manager's
// fields are then taken over only if it has come to hold last-applied, which takes a new text.
func (c *client) followClientSideApply() {
	r := &c.request
	first := client{plan: &Plan{Mode: ClientSide}, server: c.server, request: *r}
	first.request.Until, first.request.Original, first.request.Memo = apiserver.Predict, nil, nil
	first.buildKubectlPatch()
	first.write()
	r.Patched, r.LastApplied = first.outcome.Object, apiserver.RemoveLastApplied
	if r.Adopts = c.plan.argo.migrates; isSameManifest(first.request.Original, first.request.Body) {
		r.Adopts = func(entry *ownership.Entry) bool { return adoptsClientSide(c.plan, entry) }
	}
}

// isSameManifest leaves out the namespace, which kubectl adds or removes before it writes last-applied.
func isSameManifest(last, next tree.Map) bool {
	return tree.Equal(tree.Without(last, "metadata", "namespace"), tree.Without(next, "metadata", "namespace"))
}

// tryFirstApply lets the first of two applies decide. kubectl's code takes over the
// writer of last-applied only after one has succeeded, and only warns if the second fails.
// The migrated manager's fields are Argo CD's before either, unless it moves them by applying.
func (c *client) tryFirstApply() {
	argo, first := c.plan.argo, c.request
	if first.LastApplied, first.Adopts = apiserver.KeepLastApplied, argo.migrates; argo.appliesFirst() {
		first.Adopts = nil
	} else if !slices.ContainsFunc(first.Live.Managers, func(e ownership.Entry) bool { return adoptsClientSide(c.plan, &e) && !argo.migrates(&e) }) {
		return
	}
	answer, second := c.server.Write(first), c.outcome.Refusals
	if len(answer.Refusals) > 0 || len(second) > 0 || (first.Until == apiserver.Predict && c.failsAfter(answer.Object)) {
		c.outcome.Response = answer
	}
	if len(answer.Refusals) == 0 && len(second) > 0 {
		c.outcome.Unchecked = append(c.outcome.Unchecked, apiserver.Unchecked{Path: second[0].Path,
			Message: "the move to server-side apply may leave this as it is, and a later sync then fails: " + second[0].Message})
	}
}

// failsAfter is for a prediction, which is not validated. It tells whether the apply's removals
// leave a null in a custom resource, or change an immutable field of what is stored by then.
func (c *client) failsAfter(stored tree.Map) bool {
	kind, out, live := c.request.Kind, &c.outcome, *c.request.Live
	live.Canonical = stored
	config := compare.Config{Type: kind.Root, BeforeIsStored: true, PathsOnly: true}
	return (kind.Custom != nil && len(apiserver.RefusedNulls(out.Merged, kind.Root)) > 0) ||
		slices.ContainsFunc(config.Compare(stored, out.Object).Changes, func(d compare.Difference) bool {
			return c.server.IsImmutable(kind, apiserver.Change{Path: d.Path, Frozen: d.Immutable}, out.Object, &live)
		})
}

// withControlPlaneFields adds what Kubernetes' controllers put back straight after a
// replace. Without it, each sync would leave drift.
func withControlPlaneFields(body tree.Map, live *apiserver.Live) tree.Map {
	for _, entry := range live.Managers {
		if entry.Subresource == "" && slices.Contains(controlPlane, entry.Manager) {
			body = withHeld(body, live.Canonical, entry.Fields)
		}
	}
	return withClusterFields(body, live.ID, live.Canonical) // no manager holds what admission adds
}

// withHeld copies the fields that a manager holds in live, where body lacks them.
func withHeld(body, live tree.Map, held ownership.Node) tree.Map {
	edit := tree.Edit{Map: body}
	for key, value := range live {
		switch inner, fields := held.Field(key), tree.GetMap(value); {
		case inner == nil:
		case fields != nil && !inner.IsLeaf():
			if filled := withHeld(tree.GetMap(body, key), fields, inner); len(filled) > 0 {
				edit.Set(key, filled)
			}
		case body[key] == nil:
			edit.Set(key, value)
		}
	}
	return edit.Map
}
