package diff

import (
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/apply"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// predict works out what the deploy would leave.
func (p *pair) predict(warn *warnings) (c *comparison, err error) {
	c = &comparison{pair: p, fullConfig: p.config}
	switch {
	case p.desiredSource == nil:
		return c, nil
	case p.liveSource == nil || p.Manifests:
		formed, findings, err := p.formDesired()
		warn.addFindings(findings, p.desired, &p.config)
		if c.predicted = formed; err != nil || p.liveSource == nil {
			return c, err
		}
	default:
		c.request = p.newRequest(warn)
		if c.outcome, err = apply.Run(&c.request); err != nil {
			return nil, err
		}
		if c.predicted, err = p.interpret(&c.request, c.outcome, warn); err != nil {
			return nil, err
		}
	}
	c.fullConfig, err = p.configFor(p.live.Canonical, c.predicted)
	c.fullConfig.Record = (*record)(c)
	return c, err
}

func (p *pair) newRequest(warn *warnings) apply.Request {
	request := apply.Request{Manifest: &p.Desired, Desired: p.desired, Live: &p.live, Kind: p.kind, Plan: p.plan}
	if p.policy.Released == nil || p.plan.Tool != deployer.Helm || p.plan.Anew {
		return request
	}
	// The record is the server's input no longer, so its types are not checked.
	released, err := object.Read(p.policy.Released.Object)
	if err == nil {
		var checked canon.Checked
		checked, err = canon.Check(released.Content(p.Live.APIVersion, p.Namespace), catalog.Unknown)
		request.Released = checked.Map()
	}
	if err != nil {
		warn.add(WarnBadRecord, nil, "this object's manifest in Helm's release record is malformed, and is not used")
	}
	return request
}

// interpret returns what the apply would leave or, under Strict, what it would if
// it skipped nothing and undid hand edits. Each difference between the two is a warning.
func (p *pair) interpret(request *apply.Request, outcome apply.Outcome, warn *warnings) (_ tree.Map, err error) {
	warn.addNotes(outcome.Notes)
	warn.addFindings(outcome.Findings, outcome.Requested, &p.config)
	p.warnOfOverruled(&outcome, warn)

	meant := outcome
	if outcome.MaySkip {
		again := *request
		again.AsMeant = true
		if meant, err = apply.Run(&again); err != nil {
			return nil, err
		}
		if err := p.warnOfEach(outcome.Object, meant.Object, WarnSkippedChange, describeSkipped, warn); err != nil {
			return nil, err
		}
	}
	unedited, err := apply.UndoHandEdits(request, meant.Object)
	if err != nil {
		return nil, err
	}
	warn.addNotes(unedited.Notes)
	if p.plan.Anew {
		return unedited.Object, nil // the edits go with the old object
	}
	if err := p.warnOfEach(meant.Object, unedited.Object, WarnHandEdit, p.describeHandEdit, warn); err != nil {
		return nil, err
	}
	switch {
	case p.differ.options.Strict:
		return unedited.Object, nil
	case outcome.LeavesDrift:
		return meant.Object, nil
	}
	return outcome.Object, nil
}

// warnOfEach warns of each difference that counts between two predictions.
func (p *pair) warnOfEach(before, after tree.Map, code WarningCode, describe func(compare.Difference) string, warn *warnings) error {
	if tree.SameMap(before, after) {
		return nil
	}
	config, err := p.configFor(before, after)
	if err != nil {
		return err
	}
	config.PathsOnly = true
	for _, difference := range config.Compare(before, after).Changes {
		warn.add(code, difference.Path, describe(difference))
	}
	return nil
}

// warnOfOverruled warns of values that the manifest sets and the server's update
// undoes. No apply can set them, so they are no drift even under Strict.
func (p *pair) warnOfOverruled(outcome *apply.Outcome, warn *warnings) {
	for _, d := range p.config.Compare(outcome.Object, outcome.Requested).Changes {
		written := inManifest(d.Path, p.desired, p.kind.Root)
		if len(written) == len(d.Path) && !tree.IsZero(written.Get(p.desired, paths.After)) && d.Op != compare.Remove && d.Op != compare.Reorder {
			warn.add(WarnSkippedChange, d.Path, "the server ignores this value on an update")
		}
	}
}

func describeSkipped(d compare.Difference) string {
	return "the manifest asks to " + string(d.Op) + " this, but an apply silently skips that"
}

func (p *pair) describeHandEdit(d compare.Difference) string {
	switch d.Manager {
	case "":
		return "this follows from a hand edit, which an apply leaves in place"
	case p.plan.Manager:
		return d.Manager + " set this by an update or a patch, so its apply cannot remove it"
	}
	return "set by hand (" + d.Manager + "), and an apply leaves it in place"
}
