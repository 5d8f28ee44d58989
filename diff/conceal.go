package diff

import (
	"iter"

	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/mask"
	"github.com/livediff/livediff/internal/tree/paths"
)

// concealer is the way out for all that a Result shows of its objects. It masks
// in place, so it must be given only what is not shared yet.
type concealer struct{ secrets *mask.Secrets }

func (c concealer) result(r *Result) {
	r.Health.Reason, r.Health.Message = c.secrets.Verdict(r.Health.Reason, r.Health.Message)
	for i := range r.Changes {
		change := &r.Changes[i]
		c.difference(&change.Path, &change.From, &change.To, &change.Masked)
	}
	c.warnings(r.Warnings)
	if failure, ok := r.Err.(*Error); ok { //nolint:errorlint // describe has just made it
		failure.Path, failure.Err = c.path(failure.Path), c.secrets.Error(failure.Err)
	}
}

func (c concealer) path(p Path) Path { return Path(c.secrets.Path(paths.Printed(p))) }

func (c concealer) difference(path *Path, before, after *any, masked *bool) {
	var hid bool
	*before, *after, hid = c.secrets.Values(paths.Printed(*path), *before, *after)
	*path, *masked = c.path(*path), *masked || hid
}

func (c concealer) warnings(warnings []Warning) {
	for i, w := range warnings {
		warnings[i].Path, warnings[i].Message = c.path(w.Path), c.secrets.Text(w.Message)
	}
}

func (c concealer) dismissals(dismissals []Dismissal) {
	for i := range dismissals {
		d := &dismissals[i]
		c.difference(&d.Path, &d.Live, &d.Desired, &d.Masked)
	}
}

func (c concealer) refusals(refusals []Refusal) {
	for i, r := range refusals {
		refusals[i].Path, refusals[i].Message = c.path(r.Path), c.secrets.Text(r.Message)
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
