package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// comparison returns how Argo CD compares a request's live object with next: by its own
// ignoreDifferences, and by none of the caller's rules.
func (a *argoApplication) comparison(r *apiserver.Request, next tree.Map) (config compare.Config, err error) {
	live := r.Live
	config = compare.Config{
		Type: r.Kind.Root, Managers: live.Managers, NullIsAbsent: r.Kind.Inferred, BeforeIsStored: true, PathsOnly: true,
		Encrypted: r.Manifest.IsEncrypted(), Record: manifestRecord{r.Manifest.Checked.Map()},
	}
	if a.ignores == nil || tree.SameMap(live.Canonical, next) {
		return config, nil
	}
	if config.Rules, err = a.ignores.For(&rules.Subject{ID: live.ID, Live: live.Object}); err == nil {
		err = config.CallFuncs(live.Canonical, paths.Before)
	}
	if err == nil {
		err = config.CallFuncs(next, paths.After)
	}
	return config, err
}

// manifestRecord is a compare.Record that knows only the manifest.
type manifestRecord struct{ manifest tree.Map }

func (r manifestRecord) Written() (last, next tree.Map) { return nil, r.manifest }

func (manifestRecord) Holds(string) bool { return false }

// isSent is false if the sync sends only what is out of sync, and Argo CD's own diff finds no change.
// That diff knows of no replace, and of no move to server-side apply.
func (p *Plan) isSent(server *apiserver.Server, request apiserver.Request) (bool, error) {
	if p.argo.diffMode == 0 || !request.Live.TakesMerge() {
		return true, nil
	}
	request.Until, request.AsIntended, request.Cluster = apiserver.Predict, false, nil
	request.Body = request.Manifest.Checked.Map()
	c := client{plan: &Plan{Mode: p.argo.diffMode, Manager: argoManager}, server: server, request: request}
	if c.request.Body, c.request.FieldManager = p.argo.mark(&request), argoManager; p.argo.diffMode == ServerSide {
		c.buildApply()
	} else {
		c.buildKubectlPatch()
	}
	if c.write(); c.outcome.Err != nil {
		return false, c.outcome.Err
	}
	config, err := p.argo.application.comparison(&request, c.outcome.Requested)
	return len(config.Compare(request.Live.Canonical, c.outcome.Requested).Changes) > 0, err
}

// writeAroundIgnored sends the request. ignoreDifferences hides a field from Argo CD's
// diff, but only RespectIgnoreDifferences keeps a sync from changing it.
func (c *client) writeAroundIgnored() {
	r, app := &c.request, c.plan.argo.application
	respects := app.options.Has(optionRespectIgnored)
	if app.ignores == nil || !r.Live.TakesMerge() || c.plan.argo.hook.why != "" || (!respects && r.Until != apiserver.Predict) {
		c.write()
		return
	}
	until := r.Until
	r.Until = apiserver.Predict
	c.write()
	if r.Until = until; c.outcome.Err != nil {
		return
	}
	next := c.outcome.Object
	config, err := app.comparison(r, next)
	if c.outcome.Err = err; err != nil {
		return
	}
	kept := config.Target(r.Live.Canonical, r.Live.Canonical, next)
	config.Rules = config.Rules.Neutral()
	ignored := config.Compare(kept, next).Changes
	switch {
	case !respects:
		for _, change := range ignored {
			c.note(IgnoredButSent, change.Path, "ignoreDifferences hides this, but a sync of the object still "+changeVerbs[change.Op]+
				" it: set the sync option "+optionRespectIgnored)
		}
	case until == apiserver.Predict:
		c.outcome.Respected = kept
	default:
		if len(ignored) > 0 {
			r.Removals = func(tree.Map) tree.Map { return kept }
		}
		c.write()
	}
}

var changeVerbs = map[compare.Op]string{compare.Add: "adds", compare.Remove: "removes", compare.Replace: "resets", compare.Reorder: "reorders"}
