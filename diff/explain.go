package diff

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// explainer finds the reasons for the differences that the merge and the
// canonical form made vanish before any rule saw them. It compares the two
// objects as written, and asks of each difference where it went.
type explainer struct {
	pair      *pair
	formed    tree.Map          // desired alone, in canonical form
	updated   tree.Map          // formed, with what the server keeps from live
	pruned    map[string]string // why the server drops a field
	settled   map[string]bool   // locations that a change or a dismissal covers
	reordered map[string]bool
	retyped   map[string]*rules.Rule
}

func newExplainer(p *pair) *explainer {
	e := &explainer{pair: p, pruned: map[string]string{}, settled: map[string]bool{}, reordered: map[string]bool{}, retyped: map[string]*rules.Rule{}}
	var findings []canon.Finding
	// A manifest that its defaults make too large is explained as far as they got.
	e.formed, findings, _ = p.formDesired()
	if e.updated = e.formed; !p.Manifests {
		e.updated = p.call.server.Write(apiserver.Request{Verb: apiserver.Put, Kind: p.kind, Body: e.formed, Live: &p.live, Like: e.formed}).Object
	}
	_, dropped := p.call.server.DropDisabled(p.kind, e.formed, p.live.Canonical, apiserver.Ignore)
	for _, finding := range append(findings, dropped...) {
		if finding.Problem == canon.Pruned {
			e.pruned[finding.Path.Pointer()] = finding.Cause.Error()
		}
	}
	return e
}

// location is a path's pointer into the live object. A new item has no index
// there, and goes by its keys.
func location(path paths.Path) string {
	if last := len(path) - 1; path[last].IsItem && path[last].Index[paths.Before] == paths.Absent {
		if path[last].Filter == nil {
			return path[:last].Pointer() + "/-"
		}
		return path[:last].Pointer() + "/" + path[last:].String()
	}
	return path.Pointer()
}

func (e *explainer) settle(d compare.Difference) {
	if d.Op == compare.Reorder {
		e.reordered[location(d.Path)] = true
	} else {
		e.settled[location(d.Path)] = true
	}
}

// above returns the entry for path or its nearest ancestor that has one.
func above[T comparable](entries map[string]T, path paths.Path, key func(paths.Path) string) (found T) {
	var none T
	for ; len(path) > 0 && len(entries) > 0 && found == none; path = path[:len(path)-1] {
		found = entries[key(path)]
	}
	return found
}

func (e *explainer) explainRest() []Dismissal {
	config := e.pair.fullConfig()
	config.Rules, config.Literal, config.Explain = config.Rules.Neutral(), true, true
	outcome := config.Compare(e.pair.live.AsRead, e.pair.desired)
	var dismissals []Dismissal
	for _, d := range slices.Concat(outcome.Dismissed, outcome.Changes) {
		switch {
		case above(e.settled, d.Path, location) || (d.Op == compare.Reorder && e.reordered[location(d.Path)]):
		case above(e.settled, e.otherName(d.Path), location):
		case d.Excuse != compare.Counts:
			dismissals = append(dismissals, excused(d))
		default:
			dismissals = append(dismissals, e.explain(d))
		}
	}
	return dismissals
}

func (e *explainer) explain(d compare.Difference) Dismissal {
	if d.Op == compare.Reorder {
		return dismissalOf(d, ReasonUntouched, "an apply keeps the live order")
	}
	written, meant, live := d.Path.Get(e.pair.desired, paths.After), d.Path.Get(e.formed, paths.After), d.Path.Get(e.pair.live.Canonical, paths.Before)
	switch {
	case above(e.pruned, d.Path, pointerInDesired) != "":
		return dismissalOf(d, ReasonPruned, above(e.pruned, d.Path, pointerInDesired))
	case tree.Equal(meant, live):
		reason, message := e.explainForm(d, written, meant)
		return dismissalOf(d, reason, message)
	case tree.Equal(d.Path.Get(e.updated, paths.After), live) && !e.heldByAnother(d.Manager):
		if !tree.IsZero(written) {
			return dismissalOf(d, ReasonServer, "the server ignores this value on an update")
		}
		return dismissalOf(d, ReasonServer, "set by the server, which keeps it")
	}
	if d.Rule = above(e.retyped, d.Path, location); d.Rule != nil && !tree.Equal(e.predictedAt(d.Path), live) {
		d.Excuse = compare.Retyped
		return excused(d)
	}
	d.Rule = nil
	switch {
	case !tree.IsZero(written):
		return dismissalOf(d, ReasonUntouched, "an apply does not change this")
	case d.Path.Under("metadata") && !e.pair.Manifests && d.Path.Get(e.pair.plan.Body(e.pair.request(apiserver.Predict)), paths.After) != nil && written == nil:
		return dismissalOf(d, ReasonUntouched, "the deployer adds this to the manifest")
	case e.heldByAnother(d.Manager):
		return dismissalOf(d, ReasonManager, "owned by "+d.Manager+"; the manifest does not set it")
	case d.Manager == "" && len(e.pair.config.Managers) > 0:
		return dismissalOf(d, ReasonServer, "set by the server")
	}
	return dismissalOf(d, ReasonUntouched, "the manifest does not set it, and an apply leaves it")
}

// predictedAt follows the live object's indexes, which hold wherever no item came or went.
func (e *explainer) predictedAt(path paths.Path) any { return path.Get(e.pair.predicted, paths.Before) }

func pointerInDesired(path paths.Path) string {
	own := slices.Clone(path)
	for i := range own {
		own[i].Index[paths.Before] = own[i].Index[paths.After]
	}
	return own.Pointer()
}

// explainForm explains a difference that the canonical form removes.
func (e *explainer) explainForm(d compare.Difference, written, meant any) (Reason, string) {
	switch {
	case e.otherName(d.Path) != nil:
		return ReasonSpelling, "the same value, under the field's other name"
	case !tree.IsZero(written) && !tree.IsContainer(written) && d.From != nil && d.From != "":
		return ReasonSpelling, sameValueMessage
	case meant == nil:
		return ReasonEmpty, emptyMessage
	}
	return ReasonDefault, "the server's default"
}

// otherName returns the other path to a value that has two names, such as a key
// of stringData and of data, or nil.
func (e *explainer) otherName(path paths.Path) paths.Path {
	t := e.pair.kind.Root
	for i, step := range path {
		if other := t.OtherName(step.Key); other != "" && !step.IsItem {
			return slices.Concat(path[:i], paths.Of(other), path[i+1:])
		}
		t = t.At(step)
	}
	return nil
}

// heldByAnother reports whether managers names someone other than who applies.
func (e *explainer) heldByAnother(managers string) bool {
	return managers != "" && slices.ContainsFunc(strings.Split(managers, ", "), func(name string) bool {
		return name != e.pair.plan.Manager && !slices.ContainsFunc(e.pair.config.Managers, func(entry ownership.Entry) bool {
			return entry.Manager == name && entry.WroteLastApplied()
		})
	})
}
