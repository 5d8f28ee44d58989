package diff

import (
	"iter"

	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/tree/paths"
)

// concealer is the way out for all that a Result shows of its objects. It masks
// in place, so it must be given only what is not shared yet.
type concealer struct{ secrets *mask.Secrets }

// result leaves out the changes, which are masked as they are made.
func (c concealer) result(r *Result) {
	r.Health.Reason, r.Health.Message = c.secrets.Verdict(r.Health.Reason, r.Health.Message)
	c.warnings(r.Warnings)
	if failure, ok := r.Err.(*Error); ok { //nolint:errorlint // describe has just made it
		failure.Path, failure.Err = c.path(failure.Path), c.secrets.Error(failure.Err)
	}
}

func (c concealer) path(p Path) Path { return Path(c.secrets.Path(paths.Printed(p))) }

func (c concealer) change(d compare.Difference) Change {
	from, to, hid := c.secrets.Values(d.Path, d.From, d.To)
	return Change{Op: Op(d.Op), Path: c.path(pathOf(d.Path)), From: from, To: to, Masked: d.Masked || hid, Manager: d.Manager}
}

func (c concealer) warnings(warnings []Warning) {
	for i, w := range warnings {
		warnings[i].Path, warnings[i].Message = c.path(w.Path), c.secrets.Text(w.Message)
	}
}

func (c concealer) dismissals(dismissals []Dismissal) {
	for i := range dismissals {
		d := &dismissals[i]
		live, desired, hid := c.secrets.Values(d.Path.steps(), d.Live, d.Desired)
		d.Path, d.Live, d.Desired, d.Masked = c.path(d.Path), live, desired, d.Masked || hid
	}
}

func (c concealer) refusals(refusals []Refusal) {
	for i, r := range refusals {
		refusals[i].Path, refusals[i].Message = c.path(r.Path), c.secrets.Text(r.Message)
	}
}

// maskAmong hides the secrets of the inputs in one another. The call must have its CRDs.
func (c *call) maskAmong(sets ...[]input) {
	if c.masks != nil {
		c.masks = mask.NewSet(c.differ.rules, c.server.Schemas).Among(c.subjects(sets...))
	}
}

// subjects yields each input on its own, under the ID that it is compared by.
func (c *call) subjects(sets ...[]input) iter.Seq[rules.Subject] {
	return func(yield func(rules.Subject) bool) {
		for _, inputs := range sets {
			for i := range inputs {
				if !yield(rules.Subject{ID: c.place(inputs[i].ID, false), Live: inputs[i].Object}) {
					return
				}
			}
		}
	}
}
