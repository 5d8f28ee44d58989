package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/apiserver/strategy"
	"github.com/livediff/livediff/internal/tree"
)

// A server keeps ten entries for updates, and each costs a walk.
const maxHandEdits = 32

// UndoHandEdits returns applied, which a deploy of the request leaves, as it would be
// had nobody edited the object by hand, and no failed Helm revision left anything in it.
func (p *Plan) UndoHandEdits(server *apiserver.Server, request apiserver.Request, applied tree.Map) Outcome {
	var edits, others []ownership.Node
	managers := request.Live.Managers
	for i := range managers {
		if p.isHandEdit(&managers[i]) {
			edits = append(edits, managers[i].Fields)
		}
	}
	if len(edits)+len(p.helm.failed) == 0 || p.Mode == Put { // a PUT leaves only what the server keeps
		return Outcome{Response: apiserver.Response{Object: applied}}
	}
	for i := range managers {
		// Our own entry is of the last manifest. What the new one holds is in wanted.
		if !p.isHandEdit(&managers[i]) && !p.Holds(&managers[i]) {
			others = append(others, managers[i].Fields)
		}
	}
	c := p.newClient(server, request)
	if len(edits) > maxHandEdits {
		c.note(BadRecord, managedFieldsPath, "managedFields has more hand edits than a server keeps; the rest are not used")
		edits = edits[:maxHandEdits]
	}
	released, wanted := c.withoutLeftovers(applied), withImplied(strategy.KeepActions(c.request.Body, applied), request.Kind)
	for _, held := range edits {
		released = merge.Release(released, wanted, request.Kind.Root, held, others)
	}
	if c.outcome.Object = applied; !tree.SameMap(released, applied) {
		c.outcome.Response = server.Write(apiserver.Request{Verb: apiserver.Put, Kind: request.Kind, Body: released, Live: request.Live, Like: applied})
	}
	return c.outcome
}

// isHandEdit is also true of a controller's own updates where it now applies. The
// server records the two apart, so the apply cannot remove what they set. So it is of
// kubectl apply where another tool deploys.
func (p *Plan) isHandEdit(entry *ownership.Entry) bool {
	isOwnUpdate := p.Tool == nil && entry.Manager == p.Manager && entry.Subresource == ""
	isHotfix := p.Tool != nil && p.Tool != Kubectl && entry.Subresource == "" && Kubectl.WritesAs(entry.Manager)
	return (isOwnUpdate || isHotfix || entry.IsHandEdit()) && !p.Holds(entry)
}
