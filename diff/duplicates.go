package diff

import (
	"fmt"
	"strconv"

	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/tree"
)

// choose sets t's two objects from all those that were given for it.
func (d *Differ) choose(t *task, g *group) error {
	if len(g.live) > 0 {
		t.live = *g.live[0]
	}
	if len(g.desired) > 0 {
		t.desired = *g.desired[0]
		for _, other := range g.desired[1:] {
			if err := d.requireEqual(&t.desired, other); err != nil {
				return err
			}
		}
	}
	for i := 1; i < len(g.live); i++ {
		if err := d.chooseLive(t, g.live[i]); err != nil {
			t.unseen = true
			return err
		}
	}
	return nil
}

// chooseLive keeps the better of t.live and other.
func (d *Differ) chooseLive(t *task, other *input) error {
	current, currentErr := strconv.ParseUint(t.live.ResourceVersion(), 10, 64)
	next, nextErr := strconv.ParseUint(other.ResourceVersion(), 10, 64)
	ordered := currentErr == nil && nextErr == nil
	switch {
	case ordered && current != next:
		if next > current {
			t.live = *other
		}
		t.warnings = []Warning{{Code: WarnSnapshots, Message: fmt.Sprintf(
			"the live object was given more than once; the newest snapshot is judged (resourceVersion %d, %s)", max(current, next), d.origin(&t.live))}}
	case ordered && other.APIVersion != t.live.APIVersion:
		// One state, read through two versions of the API.
		if other.APIVersion == t.desired.APIVersion {
			t.live = *other
		}
	default:
		if err := d.requireEqual(&t.live, other); err != nil {
			return err
		}
		if t.live.Metadata["managedFields"] == nil {
			t.live = *other
		}
	}
	return nil
}

func (d *Differ) requireEqual(first, second *input) error {
	var contents [2]any
	for i, in := range []*input{first, second} {
		checked, err := canon.Check(in.Content(in.APIVersion, ""), catalog.Unknown)
		if err != nil {
			return in.fault(err)
		}
		contents[i] = checked.Value
	}
	if tree.Equal(contents[0], contents[1]) {
		return nil
	}
	return errorOf(ErrAmbiguous, "two %s objects of this name conflict: %s and %s", first.role, d.origin(first), d.origin(second))
}
