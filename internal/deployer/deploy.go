package deployer

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Outcome is the server's answer to the last request that a deployer sends for one object.
type Outcome struct {
	apiserver.Response
	Notes []Note
	// Original is the manifest that the request started from, as recorded or inferred, or nil.
	Original tree.Map
	// LeavesDrift says that what the deployer skips is drift in fields that the manifest
	// sets, which counts although no deploy undoes it.
	LeavesDrift bool
	// Recreated says that the update was refused, so the object was deleted and sent again.
	Recreated bool
	// Unsent says that the deployer finds no change, and sends nothing.
	Unsent bool
	// Respected, unless nil, is what is stored: Object, with the live values of the fields that the deployer ignores.
	Respected tree.Map
}

// Note is something that weakens the prediction. It holds no value of the object's.
type Note struct {
	Problem Problem
	Path    paths.Path
	Message string
}

// Problem is the sort of a note. The values are those of diff.WarningCode.
type Problem string

// The problems.
const (
	NoRecord         Problem = "no-record"         // nothing says what was applied last
	BadRecord        Problem = "bad-record"        // the record is malformed
	BadKeys          Problem = "invalid"           // the merge refuses a list of the manifest
	Skipped          Problem = "skipped-change"    // the deployer may not make this change
	SeveralDeployers Problem = "several-deployers" // another deployer may be the one that counts
	IgnoredButSent   Problem = "ignored-but-sent"  // the deployer changes a field that its settings ignore
)

const removalsUnseen = ", so a field removed from the manifest cannot be seen"

var managedFieldsPath = paths.Of("metadata", "managedFields")

// Deploy sends the requests that the tool would send for one manifest, in its order.
// The caller's request has the objects and says how far to go; the plan fills in the rest.
func (p *Plan) Deploy(server *apiserver.Server, request apiserver.Request) Outcome {
	if p.Tool != nil && p.Tool.deploy != nil {
		return p.Tool.deploy(p, server, request)
	}
	return p.deploy(server, request)
}

func (p *Plan) deploy(server *apiserver.Server, request apiserver.Request) Outcome {
	// A prediction shows a hook's changes against the object that it replaces.
	if p.AlwaysCreates && request.Until != apiserver.Predict {
		request.Live = &apiserver.Live{}
	}
	out := p.deployOnce(server, request)
	if p.RecreatesIfRefused && request.Live.Root != nil && len(out.Refusals) > 0 {
		request.Live = &apiserver.Live{}
		out = p.deployOnce(server, request)
		out.Recreated = true
	}
	out.Unchecked = append(out.Unchecked, p.Unchecked...)
	if len(p.Refusals) > 0 && request.Until != apiserver.Predict {
		out.Refusals, out.Stored = slices.Concat(p.Refusals, out.Refusals), nil
	}
	return out
}

// client builds and sends the requests of one deploy.
type client struct {
	plan    *Plan
	server  *apiserver.Server
	request apiserver.Request
	outcome Outcome
	// maySkip says that building the request has left out a change.
	maySkip bool
	// fails says why the tool cannot build its request, if it cannot.
	fails string
}

func (p *Plan) deployOnce(server *apiserver.Server, request apiserver.Request) Outcome {
	c := p.newClient(server, request)
	switch {
	case p.Mode == ServerSide:
		c.buildApply()
	case p.Mode == Update:
		c.buildUpdate()
	case p.Mode == Put:
		c.buildPut()
	case p.Tool == Helm:
		c.buildHelmPatch()
	default:
		c.buildKubectlPatch()
	}
	if p.Tool != nil && p.Tool.send != nil {
		p.Tool.send(&c)
	} else {
		c.write()
	}
	if c.fails != "" && request.Until != apiserver.Predict {
		c.outcome.Refusals, c.outcome.Stored = append(c.outcome.Refusals, apiserver.Refusal{Reason: apiserver.Invalid, Message: c.fails}), nil
	}
	if c.outcome.BadKeys {
		c.note(BadKeys, nil, "a list has items that lack their key or repeat it; the apply would refuse the manifest")
	}
	if c.outcome.BadRecord {
		c.note(BadRecord, nil, "part of the record of the last apply is malformed, so a field removed from the manifest may go unseen")
	}
	return c.outcome
}

// newClient fills in what all of a plan's requests share.
func (p *Plan) newClient(server *apiserver.Server, request apiserver.Request) client {
	request.FieldManager, request.Force = p.Manager, p.Forces
	request.Body = request.Manifest.Checked.Map()
	if p.Tool != nil && p.Tool.prepare != nil {
		request = p.Tool.prepare(p, request)
	}
	return client{plan: p, server: server, request: request}
}

func (c *client) write() {
	c.outcome.Response, c.outcome.Original = c.server.Write(c.request), c.request.Original
	c.outcome.MaySkip = c.outcome.MaySkip || c.maySkip
}

// leaveAsItIs is the outcome of sending nothing more.
func (c *client) leaveAsItIs() {
	live, out := c.request.Live, &c.outcome
	out.MaySkip = out.MaySkip || !tree.SameMap(out.Object, live.Canonical)
	out.Object, out.Requested, out.LeavesDrift = live.Canonical, live.Canonical, true
	if out.Stored != nil {
		whole, err := canon.Check(live.Root, catalog.Unknown)
		out.Stored, out.Err = whole.Map(), err
	}
}

func (c *client) note(problem Problem, path paths.Path, message string) {
	c.outcome.Notes = append(c.outcome.Notes, Note{problem, path, message})
}

// Body returns a request's manifest with what the tool adds to it.
func (p *Plan) Body(request apiserver.Request) tree.Map {
	return p.newClient(nil, request).request.Body
}
