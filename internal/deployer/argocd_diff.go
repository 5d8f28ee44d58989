package deployer

import (
	"slices"
	"sync"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apiserver/validate"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Argo CD compares each manifest with its live object before a sync, and again before each further step.

// isSent is false if the sync sends only what is out of sync, and Argo CD's own diff finds no change.
func (p *Plan) isSent(server *apiserver.Server, request apiserver.Request) (bool, error) {
	if !p.argo.sendsOnlyChanges() || !request.Live.TakesMerge() {
		return true, nil
	}
	return p.differs(server, request, true)
}

// differs runs that diff, which knows of no replace, and of no move to server-side apply. Its last step
// fills in the defaults of built-in kinds, and withDefaults says to take that too.
func (p *Plan) differs(server *apiserver.Server, request apiserver.Request, withDefaults bool) (bool, error) {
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
	isIgnored := func(path paths.Path) bool { return p.argo.application.isIgnored(&request, next, path) }
	counts := func(path paths.Path, field *catalog.Type) bool {
		isWritten := field.Blank != nil || field.BlankIsNull
		if field.Default != nil {
			isWritten = !withDefaults
		}
		return isWritten && !isIgnored(path)
	}
	manifest := request.Manifest.Checked.Map()
	return len(config.Compare(request.Live.Canonical, next).Changes) > 0 ||
		(request.Kind.Builtin && (p.argo.lacksBlank(nil, manifest, request.Kind.Root, false, counts) || mislabelsClaim(manifest, isIgnored))), err
}

// mislabelsClaim finds a claim template whose kind or apiVersion the server overwrites. That diff does not, so it
// always finds a change.
func mislabelsClaim(manifest tree.Map, isIgnored func(paths.Path) bool) bool {
	for i, claim := range tree.GetList(manifest, "spec", "volumeClaimTemplates") {
		for key, stored := range map[string]string{"apiVersion": "v1", "kind": "PersistentVolumeClaim"} {
			written := tree.GetString(claim, key)
			if written != "" && written != stored && !isIgnored(append(paths.Of("spec", "volumeClaimTemplates"), paths.Item(i), paths.Field(key))) {
				return true
			}
		}
	}
	return false
}

// lacksBlank finds what is out of sync for ever to that diff: a value that it replaces as a whole, and that lacks
// a field which the server writes even when it is unset, such as a resourceFieldRef's divisor.
func (a *argoPlan) lacksBlank(path paths.Path, v any, t *catalog.Type, isWhole bool, counts func(paths.Path, *catalog.Type) bool) bool {
	if a.diffMode == ServerSide {
		isWhole = isWhole || t.Atomic || (t.Form == catalog.List && !t.IsAssociative())
	} else if t.Name != "volumeClaimTemplates" { // of which it compares only what the manifest has
		isWhole = isWhole || t.PatchReplace || (t.Form == catalog.List && !t.PatchMerge)
	}
	for i, item := range tree.GetList(v) {
		if a.lacksBlank(append(path, paths.Item(i)), item, t.Item(), isWhole, counts) {
			return true
		}
	}
	fields := tree.GetMap(v)
	return fields != nil && t.Form == catalog.Struct && slices.ContainsFunc(t.Def.All, func(field *catalog.Type) bool {
		if child, isSet := fields[field.Name]; isSet {
			return a.lacksBlank(append(path, paths.Field(field.Name)), child, field, isWhole, counts)
		}
		return isWhole && counts(append(path, paths.Field(field.Name)), field)
	})
}

func (a *argoPlan) sendsOnlyChanges() bool {
	return a.diffMode != 0 && a.application.options.Has(optionOutOfSyncOnly)
}

// diffCheck finds a place on which the diff gives an error. That ends the sync of the whole Application.
type diffCheck struct {
	*argoPlan
	differs func() bool
	request *apiserver.Request
	out     *Outcome
	// content is the manifest or the live object, as side says.
	side    string
	content tree.Map
}

func (p *Plan) checkDiff(server *apiserver.Server, r *apiserver.Request, out *Outcome) {
	c := diffCheck{argoPlan: p.argo, request: r, out: out, side: "the manifest", content: r.Manifest.Checked.Map()}
	c.differs = sync.OnceValue(func() bool {
		differs, err := p.differs(server, *r, false) // the comparison reports an error
		return differs && err == nil && r.Live.TakesMerge()
	})
	c.walk(nil, c.content, r.Kind.Root)
	c.side, c.content = "the live object", r.Live.Canonical
	c.walk(nil, c.content, r.Kind.Root)
}

func (c *diffCheck) walk(path paths.Path, v any, t *catalog.Type) {
	isStructured := c.diffMode == ServerSide
	for _, key := range tree.SortedKeys(tree.GetMap(v)) {
		child := tree.Get(v, key)
		childType, isDeclared := t.Child(key)
		if isDeclared && isStructured && validate.IsTooNew(t, key, c.schema) {
			// With server-side diff, which the controller's flags may turn on, the schema is the cluster's.
			c.report(false, append(path, paths.Field(key)), "this field is newer than the schema of its diff for "+optionServerSide)
		} else if isDeclared && tree.IsContainer(child) {
			c.walk(append(path, paths.Field(key)), child, childType)
		}
	}
	items := tree.GetList(v)
	index := t.Index(items, t.Keys, nil)
	for i, item := range items {
		for _, key := range t.MergeKey {
			// Its Go type leaves out an empty key.
			if keyType, _ := t.Item().Child(key); keyType.Blank == nil && tree.IsZero(tree.Get(item, key)) {
				// The structured diff has a default for this one key, and trips only as it fills in the defaults of a changed object.
				passes := isStructured && t.Item().Def.GoType == "core/v1.LocalObjectReference" && !c.differs()
				c.report(c.isSurelyCompared && !passes, path, "an item of this list has no "+key, i)
			}
		}
		if first := index.Find(index.IDs[i]); isStructured && t.IsAssociative() && first != i {
			c.report(c.isSurelyCompared, path, "this list has an item twice, which its diff for "+optionServerSide+" refuses", first, i)
		}
		c.walk(append(path, paths.Item(i)), item, t.Item())
	}
}

// report passes over a fault that ignoreDifferences hides. items are those at fault in the list at path.
func (c *diffCheck) report(isSure bool, path paths.Path, fault string, items ...int) {
	isIgnored := func(at paths.Path) bool { return c.application.isIgnored(c.request, c.content, at) }
	if len(c.out.Refusals) > 0 || isIgnored(path) || slices.ContainsFunc(items, func(i int) bool { return isIgnored(below(path, paths.Item(i))) }) {
		return
	}
	named, _ := c.request.Observer.Name(path, c.content)
	message := "Argo CD cannot compare the object, and then syncs nothing: in " + c.side + ", " + fault
	if isSure {
		c.out.Stored, c.out.Refusals = nil, []apiserver.Refusal{{Path: named, Reason: apiserver.Invalid, Message: message}}
	} else if !slices.ContainsFunc(c.out.Unchecked, func(u apiserver.Unchecked) bool { return u.Path.String() == named.String() }) {
		c.out.Unchecked = append(c.out.Unchecked, apiserver.Unchecked{Path: named, Message: "it may be that " + message})
	}
}
