package diff

import (
	"errors"
	"slices"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// maxMisshapen bounds how often one manifest is judged again.
const maxMisshapen = 10

// isMisshapen reports whether an error is for a map or list in the wrong place,
// or for a scalar in the place of one.
func isMisshapen(err error) bool { return errors.As(err, new(canon.Mismatch)) }

// pastMisshapen finds what else the server could not decode in a manifest that
// failed with err, by judging it without each misshapen value in turn. Other
// refusals are left out, since the gaps may cause them.
func (c *call) pastMisshapen(t task, err error) []Refusal {
	t.member = nil
	var refusals []Refusal
	for range maxMisshapen {
		refusal, _ := malformed(err)
		if slices.Contains(refusals, refusal) {
			break // a masked path leads nowhere
		}
		refusals = append(refusals, refusal)
		checked, checkErr := canon.Check(t.desired.Root, catalog.Unknown)
		if checkErr != nil {
			break
		}
		t.desired.Root = tree.GetMap(refusal.Path.steps().With(checked.Value, nil))
		t.desired.Metadata = tree.GetMap(t.desired.Root, "metadata")
		rest := c.withoutSet().run(&t, nil)
		if err = rest.Err; isMisshapen(err) {
			continue
		}
		for _, other := range rest.Refusals() {
			isGap := slices.ContainsFunc(refusals, func(known Refusal) bool { return known.Path.Pointer() == other.Path.Pointer() })
			if !isGap && (other.Reason == RefusedWrongType || other.Reason == RefusedUnknownField) {
				refusals = append(refusals, other)
			}
		}
		break
	}
	slices.SortStableFunc(refusals, func(a, b Refusal) int { return comparePointers(a.Path.Pointer(), b.Path.Pointer()) })
	return refusals
}
