package diff

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/tree"
)

// heldBack returns the stall of a change that the server would accept and the deployer does not make.
func (p *pair) heldBack(isRecreated bool) []Stall {
	message := ""
	switch {
	case p.plan.Paused != "" && !tree.Equal(p.live.Canonical, p.stored):
		message = p.plan.Paused
	case isRecreated && p.plan.DryRunsStage && p.member != nil:
		for _, other := range p.call.set.refused() {
			if other.plan.Owner == p.plan.Owner && other.member.Sent == p.member.Sent {
				message = "the deploy deletes it to create it anew, and stops before that, as " + other.String() + " of the same stage is refused"
				break
			}
		}
	}
	if message == "" {
		return nil
	}
	return []Stall{{Reason: StalledSkipped, Message: message, Position: p.position(nil)}}
}

// refusedInStages sends each request again, since a judgement that waited for the others' would wait for itself.
func refusedInStages(results []*Result) (refused []*pair) {
	for _, result := range results {
		if result == nil {
			continue
		}
		if p := result.pair(); p != nil && p.plan.DryRunsStage && len(p.plan.Deploy(p.call.server, p.request(apiserver.Validate)).Refusals) > 0 {
			refused = append(refused, p)
		}
	}
	return refused
}
