package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Dismissal is a difference between desired and live that is not a Change.
type Dismissal struct {
	Path   Path
	Reason Reason
	// Message is the reason in words.
	Message string
	// Desired and Live are the values, nil where a side has none. Both are nil for
	// status and bookkeeping. Where a rule dismisses a change, Desired is what
	// the apply would have left.
	Desired, Live any
	// Masked says that the values have "***" in place of secrets.
	Masked bool
	// Manager holds the field, if managedFields says so.
	Manager string
	// Rule is the name of the rule that dismissed the difference, if one did.
	Rule string
}

// Reason is why a difference does not count. Later releases may add reasons.
type Reason string

// The reasons.
const (
	ReasonDefault   Reason = "default"   // the server fills in this value
	ReasonSpelling  Reason = "spelling"  // the same value, spelled otherwise
	ReasonEmpty     Reason = "empty"     // a null or empty value that the server drops
	ReasonOrder     Reason = "order"     // only the order of a set differs
	ReasonServer    Reason = "server"    // set or kept by the server
	ReasonManager   Reason = "manager"   // another manager's field, which an apply leaves
	ReasonUntouched Reason = "untouched" // an apply leaves this as it is
	ReasonPruned    Reason = "pruned"    // the server drops the field, by a CRD or a feature gate
	ReasonEncrypted Reason = "encrypted" // a SOPS value, or another that is unknown
	ReasonAdmission Reason = "admission" // a mutating webhook rewrote the value, and would again
	ReasonRule      Reason = "rule"      // a rule dismisses it
)

// Dismissed returns each difference between desired and live that is not a
// Change, and why, sorted by path. It is computed on each call, and is empty
// unless two objects were compared.
func (r *Result) Dismissed() []Dismissal {
	if r.stored != nil {
		return r.stored.dismissed
	}
	p := r.pair()
	if p == nil || p.desiredSource == nil || p.liveSource == nil {
		return nil
	}
	config := p.fullConfig()
	config.Explain = true
	outcome := config.Compare(p.live.Canonical, p.predicted)

	e := newExplainer(p)
	var dismissals []Dismissal
	for _, change := range outcome.Changes {
		e.settle(change)
	}
	if p.rewrites != nil {
		for _, d := range p.rewrites.dismissed {
			e.settle(d)
			dismissals = append(dismissals, dismissalOf(d, ReasonAdmission, p.rewrites.message()))
		}
	}
	for _, d := range outcome.Dismissed {
		if d.Excuse == compare.Retyped {
			e.retyped[location(d.Path)] = d.Rule
			continue
		}
		e.settle(d)
		dismissals = append(dismissals, excused(d))
	}
	dismissals = slices.Concat(dismissals, e.explainRest(), p.explainEnvelope())
	p.conceal.dismissals(dismissals)
	slices.SortStableFunc(dismissals, func(a, b Dismissal) int { return strings.Compare(a.Path.String(), b.Path.String()) })
	return dismissals
}

func dismissalOf(d compare.Difference, reason Reason, message string) Dismissal {
	dismissal := Dismissal{Path: pathOf(d.Path), Reason: reason, Message: message, Desired: d.To, Live: d.From, Masked: d.Masked, Manager: d.Manager}
	if d.Rule != nil {
		dismissal.Rule = d.Rule.Label
	}
	return dismissal
}

const (
	sameValueMessage = "the same value, spelled otherwise"
	emptyMessage     = "the server does not store this empty value"
)

// excused explains a difference that the comparison itself set aside.
func excused(d compare.Difference) Dismissal {
	switch d.Excuse {
	case compare.Order:
		return dismissalOf(d, ReasonOrder, "only the order differs, and this list is a set")
	case compare.Spelling:
		return dismissalOf(d, ReasonSpelling, sameValueMessage)
	case compare.Null:
		return dismissalOf(d, ReasonEmpty, "null is taken to mean absent")
	case compare.Unknown:
		return dismissalOf(d, ReasonEncrypted, "the value is encrypted, or not known before the deploy")
	case compare.IgnoredManager:
		return dismissalOf(d, ReasonRule, "held by "+cmp.Or(d.Manager, "a manager")+", whose fields rule "+d.Rule.Label+" ignores")
	case compare.RuleDefault:
		return dismissalOf(d, ReasonRule, "rule "+d.Rule.Label+" says that absence means this value")
	case compare.Retyped:
		return dismissalOf(d, ReasonRule, "the same, as the type that rule "+d.Rule.Label+" gives it")
	}
	return dismissalOf(d, ReasonRule, "ignored by rule "+d.Rule.Label)
}

// explainEnvelope explains the parts of the objects that are never compared.
func (p *pair) explainEnvelope() []Dismissal {
	var dismissals []Dismissal
	if wanted, found := p.Desired.APIVersion, p.Live.APIVersion; wanted != found && !p.Manifests {
		dismissals = append(dismissals, Dismissal{
			Path: pathOf(paths.Of("apiVersion")), Reason: ReasonSpelling, Message: "the two versions have the same shape", Desired: wanted, Live: found,
		})
	}
	if wanted, found := p.Desired.Namespace, p.Live.Namespace; wanted != found {
		dismissal := Dismissal{Path: pathOf(paths.Of("metadata", "namespace")), Reason: ReasonDefault, Message: "the default namespace"}
		if p.Namespace == "" {
			dismissal.Reason, dismissal.Message = ReasonServer, "this kind has no namespace"
		}
		if wanted != "" {
			dismissal.Desired = wanted
		}
		if found != "" {
			dismissal.Live = found
		}
		dismissals = append(dismissals, dismissal)
	}
	for _, keys := range slices.Concat(p.Live.Bookkeeping(), p.Desired.Bookkeeping()) {
		path := pathOf(paths.Of(keys...))
		if !slices.ContainsFunc(dismissals, func(d Dismissal) bool { return d.Path == path }) {
			dismissals = append(dismissals, Dismissal{Path: path, Reason: ReasonServer, Message: "status and bookkeeping never count"})
		}
	}
	return dismissals
}
