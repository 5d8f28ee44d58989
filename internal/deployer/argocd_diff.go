package deployer

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Argo CD compares each manifest with its live object before a sync, and again before each further step.

// isSent is false if the sync sends only what is out of sync, and Argo CD's own diff finds no change.
// That diff knows of no replace, and of no move to server-side apply.
func (p *Plan) isSent(server *apiserver.Server, request apiserver.Request) (bool, error) {
	if !p.argo.sendsOnlyChanges() || !request.Live.TakesMerge() {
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
	next := c.outcome.Requested
	if request.Kind.Custom != nil {
		next = c.outcome.Merged // it knows no CRD's defaults
	}
	config, err := p.argo.application.comparison(&request, next)
	return len(config.Compare(request.Live.Canonical, next).Changes) > 0, err
}

func (a *argoPlan) sendsOnlyChanges() bool {
	return a.diffMode != 0 && a.application.options.Has(optionOutOfSyncOnly)
}

// checkDiff finds the lists on which the diff gives an error. That ends the sync of the whole Application.
func (a *argoPlan) checkDiff(r *apiserver.Request, out *Outcome) {
	manifest, isReported := r.Manifest.Checked.Map(), false
	sides := [...]struct {
		name    string
		content tree.Map
	}{{"the manifest", manifest}, {"the live object", r.Live.Canonical}}
	for _, side := range sides {
		a.findBadItems(nil, side.content, r.Kind.Root, func(fault string, items ...paths.Path) {
			if isReported {
				return
			}
			config, err := a.application.comparison(r, manifest)
			isIgnored := func(item paths.Path) bool { _, ignored := config.Name(item, side.content); return ignored }
			if isReported = err == nil && !slices.ContainsFunc(items, isIgnored); !isReported {
				return // the comparison has reported any error
			}
			list, _ := r.Observer.Name(items[0][:len(items[0])-1], side.content)
			message := "Argo CD cannot compare the object, and then syncs nothing: in " + side.name + ", " + fault
			if a.isSurelyCompared {
				out.Stored, out.Refusals = nil, []apiserver.Refusal{{Path: list, Reason: apiserver.Invalid, Message: message}}
			} else {
				out.Unchecked = append(out.Unchecked, apiserver.Unchecked{Path: list, Message: "it may be that " + message})
			}
		})
	}
}

// findBadItems reports the items that lose their key in their Go type, which no diff can
// pair, and those that repeat one, which the structured diff refuses.
func (a *argoPlan) findBadItems(path paths.Path, v any, t *catalog.Type, report func(fault string, items ...paths.Path)) {
	for key, child := range tree.GetMap(v) {
		if childType, isDeclared := t.Child(key); isDeclared && tree.IsContainer(child) {
			a.findBadItems(append(path, paths.Field(key)), child, childType, report)
		}
	}
	items := tree.GetList(v)
	index := t.Index(items, t.Keys, nil)
	for i, item := range items {
		for _, key := range t.MergeKey {
			if keyType, _ := t.Item().Child(key); keyType.Blank == nil && tree.IsZero(tree.Get(item, key)) {
				report("an item of this list has no "+key, below(path, paths.Item(i)))
			}
		}
		if first := index.Find(t.Identify(item, t.Keys)); a.diffMode == ServerSide && t.IsAssociative() && first != i {
			report("this list has an item twice, which the diff for "+optionServerSide+" refuses", below(path, paths.Item(first)), below(path, paths.Item(i)))
		}
		a.findBadItems(append(path, paths.Item(i)), item, t.Item(), report)
	}
}
