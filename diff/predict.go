package diff

import (
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// request returns the pair as a deployer takes it.
func (p *pair) request(until apiserver.Stage) apiserver.Request {
	request := apiserver.Request{Until: until, Kind: p.kind, Manifest: &p.manifest, Live: &p.live, Observer: (*observer)(p)}
	if p.rewrites != nil {
		request.Webhook = p.rewrite
	}
	if p.call.set != nil { // a pair that is compared alone is seldom validated
		request.Memo = &p.memo
	}
	switch set := p.call.set; {
	case set == nil:
	case until != apiserver.Predict:
		request.Cluster = set.deploy().For(p.member)
	case set.observed != nil:
		// Predictions are what the deploy's state is made of, so they see the cluster as it was.
		request.Cluster = set.observed.Before()
	}
	return request
}

// predict works out what the deploy would leave.
func (p *pair) predict(warn *warnings) error {
	switch {
	case p.desiredSource == nil:
		return nil
	case p.liveSource == nil || p.Manifests:
		formed, findings, err := p.formDesired()
		_, dropped := p.call.server.DropDisabled(p.kind, formed, p.live.Canonical, apiserver.Strict)
		warn.addFindings(append(findings, dropped...), p.desired, &p.config)
		if p.predicted, p.stored = formed, formed; err != nil || p.liveSource == nil {
			return err
		}
	default:
		if err := p.predictUpdate(warn); err != nil {
			return err
		}
	}
	config, err := p.configFor(p.live.Canonical, p.predicted)
	p.foundRules = config.Rules.Root
	return err
}

// predictUpdate finds what the deploy would leave or, under Strict, what it would if it
// skipped nothing and undid hand edits. Each difference between the two is a warning.
func (p *pair) predictUpdate(warn *warnings) (err error) {
	server, request := p.call.server, p.request(apiserver.Predict)
	actual := p.plan.Deploy(server, request)
	if actual.Err != nil {
		return actual.Err
	}
	if p.original = actual.Original; actual.Unsent {
		p.plan.Recreates, p.plan.AlwaysCreates = false, false
	}
	warn.addNotes(actual.Notes)
	warn.addFindings(actual.Findings, actual.Decoded, &p.config)
	p.warnOfOverruled(&actual, warn)

	intended := actual
	if request.AsIntended = true; actual.MaySkip {
		if intended = p.plan.Deploy(server, request); intended.Err != nil {
			return intended.Err
		}
		if actual.LeavesDrift && len(actual.Findings) == 0 { // a field that is not sent again was dropped the last time
			warn.addFindings(intended.Findings, intended.Decoded, &p.config)
		}
		first := len(*warn)
		if err := p.warnOfEach(actual.Object, intended.Object, WarnSkippedChange, describeSkipped, warn); err != nil {
			return err
		}
		if !actual.LeavesDrift {
			p.skipped = slices.Clone((*warn)[first:])
		}
	}
	p.warnOfWithheld(&actual, warn)
	unedited := p.plan.UndoHandEdits(server, request, intended.Object)
	if unedited.Err != nil {
		return unedited.Err
	}
	warn.addNotes(unedited.Notes)
	switch p.stored, p.predicted = actual.Object, actual.Object; {
	case p.plan.AlwaysCreates:
		p.stored, p.predicted = unedited.Object, unedited.Object // the edits go with the old object
		return nil
	case p.options().Strict:
		p.predicted = unedited.Object
	case actual.LeavesDrift:
		p.predicted = intended.Object
	}
	if actual.Respected != nil {
		p.stored = actual.Respected
	}
	return p.warnOfEach(intended.Object, unedited.Object, WarnHandEdit, p.describeHandEdit, warn)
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
func (p *pair) warnOfOverruled(outcome *deployer.Outcome, warn *warnings) {
	for _, d := range p.config.Compare(outcome.Object, outcome.Requested).Changes {
		written := inManifest(d.Path, p.desired, p.kind.Root)
		if len(written) == len(d.Path) && !tree.IsZero(written.Get(p.desired, paths.After)) && d.Op != compare.Remove && d.Op != compare.Reorder {
			warn.add(WarnSkippedChange, d.Path, "the server ignores this value on an update")
		}
	}
}

// warnOfWithheld finds what keeps an accepted update from taking effect.
func (p *pair) warnOfWithheld(outcome *deployer.Outcome, warn *warnings) {
	if p.kind.Withholds == nil || p.plan.AlwaysCreates {
		return
	}
	if path, why := p.kind.Withholds(p.desired, outcome.Requested, outcome.Object, p.live.Canonical); why != "" {
		warn.add(WarnSkippedChange, path, why)
		p.skipped = append(p.skipped, Warning{Path: pathOf(path), Message: why})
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
		if p.plan.Tool == deployer.Helm {
			return "a failed revision of the release left this, and no upgrade removes it"
		}
		return d.Manager + " set this by an update or a patch, so its apply cannot remove it"
	}
	return "set by hand (" + d.Manager + "), and an apply leaves it in place"
}

// record is a pair as a compare.Record: what it knows of the author's doing.
type record pair

func (r *record) Written() (last, next tree.Map) {
	if r.Manifests {
		return manifestBehind(r.Live, r.live.AsRead), manifestBehind(r.Desired, r.desired)
	}
	return r.plan.LastManifest(&r.live, r.desired), r.desired
}

// manifestBehind returns content itself, unless it is a dump's.
func manifestBehind(obj object.Object, content tree.Map) tree.Map {
	if obj.FromCluster() {
		content, _ = obj.LastApplied(nil) // a bad one shows nothing
	}
	return content
}

func (r *record) Holds(manager string) bool {
	return slices.ContainsFunc(r.live.Managers, func(entry ownership.Entry) bool { return entry.Manager == manager && r.plan.Holds(&entry) })
}
