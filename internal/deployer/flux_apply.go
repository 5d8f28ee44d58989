package deployer

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// deployFlux deletes the live object under force, if the dry run is refused as Flux thinks an immutable field is.
func deployFlux(p *Plan, server *apiserver.Server, request apiserver.Request) Outcome {
	update := *p
	update.RecreatesIfRefused = false
	out := update.deploy(server, request)
	if len(out.Refusals) == 0 {
		return out
	}
	consequence := "Flux then applies nothing of this stage or a later one"
	if p.RecreatesIfRefused && len(p.Refusals) == 0 && request.Live.Root != nil && seemsImmutable(&out.Response, request.Kind.Custom != nil) {
		request.Live = &apiserver.Live{}
		out = update.deploy(server, request)
		out.Recreated, consequence = true, "under force, Flux deletes the live object first, and then applies nothing of this stage or a later one"
	}
	if request.Cluster != nil && !p.flux.isAlone && len(out.Refusals) > 0 {
		out.Refusals[0].Message += " (" + consequence + ")"
	}
	return out
}

// seemsImmutable is true of any answer Invalid or Conflict, and of a denial that speaks of immutability.
func seemsImmutable(answer *apiserver.Response, isCustom bool) bool {
	// Server-side apply fails on a custom resource's mistyped value before validation sees it.
	if isCustom && slices.ContainsFunc(answer.Refusals, func(r apiserver.Refusal) bool { return r.Reason == apiserver.WrongType }) {
		return false
	}
	message := answer.Refusals[0].Message
	return answer.IsInvalid || strings.Contains(message, "is immutable") || strings.Contains(message, "immutable field")
}

// sendFlux stops after the dry run if that shows no drift. Of metadata, Flux compares
// only labels and annotations.
func sendFlux(c *client) {
	c.write()
	live, out := c.request.Live, &c.outcome
	if len(out.Refusals) > 0 {
		out.leaveUnchecked(func(r apiserver.Refusal) bool {
			return r.Reason != apiserver.UnknownField && (c.plan.IsUndecided(r.Path, c.request.Body) || c.plan.IsUndecided(r.Path, out.Object))
		}, "the value depends on a variable that is not at hand")
	}
	if !live.TakesMerge() {
		return
	}
	if member := c.plan.flux.member; member != nil {
		c.keepIgnored(member.ignores)
	}
	if c.request.AsIntended || apiserver.ChangesSpec(live.Canonical, out.Object) {
		return
	}
	isSame := func(field string) bool {
		return tree.Equal(tree.Get(live.Canonical, "metadata", field), tree.Get(out.Object, "metadata", field))
	}
	takesOver := slices.ContainsFunc(live.Managers, func(entry ownership.Entry) bool { return c.takesOver(&entry) })
	if isSame("labels") && isSame("annotations") && !takesOver && (c.plan.flux.keepsEdits || live.LastAppliedText() == "") {
		c.leaveAsItIs()
	}
}

// takesOver reports whether an entry becomes Flux's only in this reconciliation.
func (c *client) takesOver(entry *ownership.Entry) bool {
	return c.plan.Holds(entry) && (!entry.IsApply || entry.Manager != c.plan.Manager)
}

// IsUndecided reports whether a verdict on a place in content hangs on a value that
// only the deploy will know: the place's own, or one directly below it.
func (p *Plan) IsUndecided(path paths.Path, content tree.Map) bool {
	if p.flux == nil || len(path) == 0 {
		return false
	}
	isOpen := func(v any) bool {
		return tree.WhyUnknown(v) != "" || (p.flux.isUnbuilt && hasExpression(tree.GetString(v)))
	}
	v := path.Get(content, paths.After)
	for key, child := range tree.GetMap(v) {
		if isOpen(key) || isOpen(child) {
			return true
		}
	}
	return isOpen(v) || isOpen(path[len(path)-1].Key) || slices.ContainsFunc(tree.GetList(v), isOpen)
}
