package deployer

import (
	"cmp"
	"math"
	"slices"

	"github.com/livediff/livediff/internal/object"
)

// Turn is a request's place in a deploy. It sees what the requests of earlier turns left.
type Turn struct {
	Phase Phase
	// Wave is a Helm hook's weight, an Argo CD sync wave, or a stage of Flux.
	Wave int
	// Kind is the rank of the object's kind, for a tool that sorts by it.
	Kind int
	// Name orders what the rest leaves equal, for a tool that sorts by it.
	Name string
	// Index is the manifest's place in the input, for a tool that keeps that order.
	Index int
}

// Phase is a part of a deploy.
type Phase int8

// The phases.
const (
	// Prepare is what a tool does before any manifest's turn, such as installing Helm's crds folder.
	Prepare Phase = iota - 2
	PreHooks
	Main
	Prune
	PostHooks
)

// Start comes before every request, and End after.
var (
	Start = Turn{Phase: math.MinInt8}
	End   = Turn{Phase: math.MaxInt8}
)

// Compare orders two turns.
func (t Turn) Compare(other Turn) int {
	return cmp.Or(cmp.Compare(t.Phase, other.Phase), cmp.Compare(t.Wave, other.Wave), cmp.Compare(t.Kind, other.Kind),
		cmp.Compare(t.Name, other.Name), cmp.Compare(t.Index, other.Index))
}

// Schedule says when one object is deployed.
type Schedule struct {
	// Sent is the turn of its request.
	Sent Turn
	// Resolved is the turn at which the tool looks up its kind.
	Resolved Turn
	// Awaited is the first turn that waits for its Pods. Their controllers keep
	// trying, so the Pods get whatever comes before that.
	Awaited Turn
	// Removed, unless it is zero, is the turn at which the tool deletes the object again, as it does some hooks.
	Removed Turn

	isUnordered bool
}

// Unordered is the schedule of a request that may come after any other.
var Unordered = Schedule{Resolved: End, Awaited: End, isUnordered: true}

// Sees returns the turn whose state the request is judged by.
func (s Schedule) Sees() Turn {
	if s.isUnordered {
		return End
	}
	return s.Sent
}

// Schedule returns when the tool deploys a manifest, which stands at index in the input.
func (p *Plan) Schedule(manifest *object.Object, index int) Schedule {
	switch {
	case manifest.Root == nil:
		return Schedule{Sent: cmp.Or(p.pruned, Turn{Phase: Prune})}
	case p.Tool == nil:
		return Unordered // a controller tries again until all is there
	}
	return p.Tool.schedule(p, manifest, index)
}

// rankOf returns a kind's place in a tool's order. Other kinds come last.
func rankOf(kind string, order []string) int {
	if rank := slices.Index(order, kind); rank >= 0 {
		return rank
	}
	return len(order)
}
