package diff

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/canon"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/compare"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// rewrites is what a mutating webhook made of the last deploy, and is taken to make of the next.
type rewrites struct {
	webhooks []string
	// places lead from the prediction to the live values that the webhook wrote.
	places []paths.Path
	// dismissed holds the differences at those places, unless Strict counts them.
	dismissed []compare.Difference
}

// withoutRewritten takes out of changes those that admission would undo, and undoes them in the prediction.
func (p *pair) withoutRewritten(changes []compare.Difference, warn *warnings) []compare.Difference {
	places, isRewritten := p.findRewritten(changes)
	if len(places) == 0 {
		return changes
	}
	var webhooks []string
	if set := p.call.set; set != nil && set.webhooks != nil {
		request := p.request(apiserver.Predict)
		request.Cluster = set.webhooks.Before()
		webhooks = p.call.server.MutatingWebhooks(request, p.stored)
	}
	const fact = "the last deploy sent the manifest's value, and the server stored another: "
	var message string
	switch {
	case p.plan.FollowsFailure:
		message = fact + "a failed revision of the release may have set it, or a mutating webhook rewritten it"
	case len(webhooks) == 0:
		message = fact + "a mutating webhook or policy may have rewritten it, but none in the dump is known to"
	default:
		p.rewrites = &rewrites{webhooks: webhooks, places: places}
		p.stored = p.formRewritten(p.stored)
		if !p.options().Strict {
			p.predicted = p.formRewritten(p.predicted)
			return p.rewrites.dismiss(changes, isRewritten)
		}
		message = fact + p.rewrites.message()
	}
	for _, place := range places {
		warn.add(WarnRewritten, place, message)
	}
	return changes
}

func (r *rewrites) dismiss(changes []compare.Difference, isRewritten []bool) (rest []compare.Difference) {
	for i, change := range changes {
		if isRewritten[i] {
			r.dismissed = append(r.dismissed, change)
		} else {
			rest = append(rest, change)
		}
	}
	return rest
}

func (r *rewrites) message() string {
	return "rewritten at admission, where the webhook " + strings.Join(r.webhooks, " or ") + " sees this object"
}

// findRewritten returns the places where the last deploy sent what the manifest has, and where
// only that request can have written the live value. It also tells which changes lie there.
func (p *pair) findRewritten(changes []compare.Difference) (places []paths.Path, isRewritten []bool) {
	sender := slices.IndexFunc(p.live.Managers, func(entry ownership.Entry) bool { return p.plan.SentLastManifest(&entry) })
	if sender < 0 || p.plan.AlwaysCreates {
		return nil, nil
	}
	var last tree.Map
	var previous paths.Path
	var wasRewritten bool
	for i, change := range changes {
		place := p.heldOnlyBy(sender, change.Path)
		if place == nil {
			continue
		}
		// The changes inside one atomic value follow each other.
		if len(place) != len(previous) || place.Pointer() != previous.Pointer() {
			// The merge's own starting point spares an ordinary change the reading of the record.
			if previous, wasRewritten = place, p.original == nil || p.agreesAt(place, p.original); wasRewritten && last == nil {
				if last = p.plan.LastManifest(&p.live, p.desired); last == nil {
					return nil, nil
				}
			}
			if wasRewritten = wasRewritten && p.agreesAt(place, last); wasRewritten {
				places = append(places, place)
			}
		}
		if wasRewritten {
			if isRewritten == nil {
				isRewritten = make([]bool, len(changes))
			}
			isRewritten[i] = true
		}
	}
	return places, isRewritten
}

// heldOnlyBy returns path as far as managedFields tells its steps apart, if the live
// object has a value there that one entry holds and no other. Otherwise it returns nil.
func (p *pair) heldOnlyBy(entry int, path paths.Path) paths.Path {
	depth, isLeaf := p.heldAlong(p.live.Managers[entry].Fields, path)
	if !isLeaf || path[:depth].Get(p.live.Canonical, paths.Before) == nil {
		return nil
	}
	for i, other := range p.live.Managers {
		if otherDepth, _ := p.heldAlong(other.Fields, path[:depth]); i != entry && otherDepth == depth {
			return nil
		}
	}
	return path[:depth]
}

// heldAlong counts the steps of path that a field set has, and reports whether they end in a leaf.
func (p *pair) heldAlong(node ownership.Node, path paths.Path) (depth int, isLeaf bool) {
	t, value := p.kind.Root, any(p.live.Canonical)
	for ; depth < len(path) && !node.IsLeaf(); depth++ {
		step := path[depth]
		if value = path[depth:depth+1].Get(value, paths.Before); step.IsItem {
			node = node.Item(t, value)
		} else {
			node = node.Field(step.Key)
		}
		if t = t.At(step); node == nil {
			break
		}
	}
	return depth, depth > 0 && node.IsLeaf()
}

// agreesAt reports whether the manifest sets a place, and an earlier one has the same value there.
func (p *pair) agreesAt(place paths.Path, earlier tree.Map) bool {
	found, wanted := compare.Follow(place, paths.After, p.desired, p.kind.Root)
	foundBefore, sent := compare.Follow(place, paths.After, earlier, p.kind.Root)
	return len(found) == len(place) && len(foundBefore) == len(place) && wanted != nil && tree.Equal(wanted, sent)
}

// rewrite does to a canonical object what the webhook did to the live one.
func (p *pair) rewrite(obj tree.Map) tree.Map {
	for _, place := range p.rewrites.places {
		if found, _ := compare.Follow(place, paths.After, obj, p.kind.Root); len(found) == len(place) {
			obj = tree.GetMap(found.With(obj, place.Get(p.live.Canonical, paths.Before)))
		}
	}
	return obj
}

// formRewritten is rewrite for a prediction, which shares with the live object what does not change.
func (p *pair) formRewritten(predicted tree.Map) tree.Map {
	canonicalizer := canon.Canonicalizer{Accepted: p.live.Accepted}
	formed, _ := canonicalizer.Object(p.rewrite(predicted), p.live.Canonical, p.kind.Root)
	if tree.Equal(formed, p.live.Canonical) {
		return p.live.Canonical
	}
	return formed
}
