package deployer

import (
	"maps"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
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

// isIgnored reports whether ignoreDifferences covers a place in content. The comparison reports any error.
func (a *argoApplication) isIgnored(r *apiserver.Request, content tree.Map, path paths.Path) bool {
	config, err := a.comparison(r, maps.Clone(content)) // a copy, since no rule is looked up for the live object itself
	_, isIgnored := config.Name(path, content)
	return isIgnored || err != nil
}

// manifestRecord is a compare.Record that knows only the manifest.
type manifestRecord struct{ manifest tree.Map }

func (r manifestRecord) Written() (last, next tree.Map) { return nil, r.manifest }

func (manifestRecord) Holds(string) bool { return false }

// aroundIgnored deploys a request. ignoreDifferences hides a field from Argo CD's diff,
// but only RespectIgnoreDifferences keeps a sync from changing it.
func (p *Plan) aroundIgnored(server *apiserver.Server, request apiserver.Request) Outcome {
	app, until := p.argo.application, request.Until
	respects := app.options.Has(optionRespectIgnored)
	if app.ignores == nil || !request.Live.TakesMerge() || p.argo.hook.why != "" || (!respects && until != apiserver.Predict) {
		return p.deploy(server, request)
	}
	request.Until = apiserver.Predict
	out := p.deploy(server, request)
	if out.Err != nil {
		return out
	}
	config, err := app.comparison(&request, out.Object)
	if out.Err = err; err != nil {
		return out
	}
	kept := config.Target(request.Live.Canonical, request.Live.Canonical, out.Object)
	stored, advice := out.Object, "set the sync option "+optionRespectIgnored
	if respects {
		stored, advice = withStringData(kept, out.Object, request.Manifest.Checked.Map(), &config), "ignore it under /stringData too"
		out.Respected = stored
	}
	if until == apiserver.Predict {
		config.Rules = config.Rules.Neutral()
		for _, change := range config.Compare(kept, stored).Changes {
			message := "ignoreDifferences hides this, but a sync of the object still " + changeVerbs[change.Op] + " it: " + advice
			out.Notes = append(out.Notes, Note{IgnoredButSent, change.Path, message})
		}
		return out
	}
	manifest := *request.Manifest
	manifest.Checked.Value = compare.Amend(manifest.Checked.Map(), out.Object, stored, request.Kind.Root)
	request.Until, request.Manifest = until, &manifest
	return p.deploy(server, request)
}

// withStringData gives kept the values of a Secret that its manifest writes as stringData.
// Argo CD copies the live data beside them, and the server lets them win.
func withStringData(kept, next, manifest tree.Map, config *compare.Config) tree.Map {
	if !object.IsSecret(manifest) {
		return kept
	}
	for key := range tree.GetMap(manifest, "stringData") {
		if _, isIgnored := config.Name(paths.Of("stringData", key), manifest); !isIgnored {
			kept = tree.With(kept, tree.Get(next, "data", key), "data", key)
		}
	}
	return kept
}

var changeVerbs = map[compare.Op]string{compare.Add: "adds", compare.Remove: "removes", compare.Replace: "resets", compare.Reorder: "reorders"}
