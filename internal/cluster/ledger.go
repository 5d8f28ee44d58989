package cluster

import (
	"sync"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/deployer"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/workloads"
)

// ledger follows one namespace's quotas through the deploy. What does not fit is not
// charged, so that one fault gives one alarm.
//
// It holds how much of a quota is in use when a request is sent. For a workload's
// children that is the most that is in use before any one of them is created.
type ledger map[charge]admit.Resources

// charge is a request under a quota: an object's own, or that for one sort of its children.
type charge struct {
	quota, object *Object
	children      string
}

func (s *State) ledger(namespace string) ledger {
	return s.ledgers.Get(namespace, func(string) func() ledger {
		return sync.OnceValue(func() ledger { return s.newLedger(namespace) })
	})()
}

func (s *State) newLedger(namespace string) ledger {
	l := ledger{}
	for _, quota := range s.ofKind("", "ResourceQuota", namespace) {
		a := account{state: s, ledger: l, quota: quota, spec: quota.after(), objects: s.inNamespace()[namespace]}
		if a.spec == nil {
			a.spec = quota.before()
		}
		a.open()
		a.chargeObjects()
		a.chargeChildren()
	}
	return l
}

// account is one quota, while the ledger is worked out.
type account struct {
	state      *State
	ledger     ledger
	quota      *Object
	spec       tree.Map
	objects    []*Object
	hard, used admit.Resources
}

// open starts from the quota's status. For a resource that the status lacks, as in a new
// quota, it adds up the objects at hand, which is the least that is in use.
func (a *account) open() {
	a.hard, a.used = admit.ResourcesAt(a.spec, "spec", "hard"), admit.ResourcesAt(a.quota.before(), "status", "used")
	var counted admit.Resources
	for name := range a.hard {
		if _, isKnown := a.used[name]; isKnown {
			continue
		}
		if counted == nil {
			counted = a.countObjects()
		}
		a.used[name] = counted[name]
	}
}

func (a *account) countObjects() admit.Resources {
	counted := admit.Resources{}
	for _, o := range a.objects {
		if live, err := object.Read(o.Live); err != nil || live.IsGenerated(func(object.ID) bool { return false }) {
			continue // its workload counts for it
		}
		counted = counted.Plus(1, a.usage(o.before(), deployer.Start))
		for _, children := range workloads.ChildrenOf(o.ID, o.before()) {
			if children.Kind == "Pod" && !children.Finishes {
				counted = counted.Plus(children.Count, a.usage(children.Manifest(), deployer.Start))
			}
		}
	}
	return counted
}

// usage returns what an object takes of the quota, with the defaults that it got at a turn.
func (a *account) usage(obj tree.Map, turn deployer.Turn) admit.Resources {
	name := tree.GetString(obj, "kind")
	kind := a.state.Server.KindOf(tree.GetString(obj, "apiVersion"), name)
	if name == "Pod" || name == "PersistentVolumeClaim" {
		status := obj["status"]
		obj = tree.With(a.state.create(obj, a.state.at(turn), apiserver.Predict, nil).Requested, status, "status")
	}
	return admit.QuotaUsage(a.spec, obj, kind.Resource(name))
}

func (a *account) chargeObjects() {
	for _, o := range a.objects {
		if !o.changes() || o.Unjudged {
			continue
		}
		var old, next admit.Resources
		if o.Live != nil {
			old = a.usage(o.before(), deployer.Start)
		}
		if o.Next != nil {
			next = a.usage(o.after(), o.Sees())
		}
		if a.ledger[charge{a.quota, o, ""}] = a.used; o.Recreated {
			a.ledger[charge{a.quota, o, ""}] = a.used.Plus(-1, old)
		}
		a.add(next.Plus(-1, old))
	}
}

func (a *account) add(change admit.Resources) {
	if len(admit.Exceeded(a.hard, a.used, change)) == 0 {
		a.used = a.used.Plus(1, change)
	}
}

// rollout is the change of one sort of children of one workload.
type rollout struct {
	charge    charge
	old, next workloads.Children
	// oldUsage and nextUsage are those of one child.
	oldUsage, nextUsage admit.Resources
}

// chargeChildren comes after all requests, since controllers keep trying. For the same
// reason, each rollout gets the room that any other one frees.
func (a *account) chargeChildren() {
	var rollouts []rollout
	for _, o := range a.objects {
		if a.state.changesPods(o) {
			rollouts = append(rollouts, a.rolloutsOf(o)...)
		}
	}
	base := a.used
	for _, r := range rollouts {
		a.used = a.used.Plus(1, r.freed())
	}
	for _, r := range rollouts {
		switch start := a.used.Plus(-1, r.freed()); {
		case r.charge.object.Sent.Phase == deployer.PreHooks:
			a.ledger[r.charge] = base
		case r.next.Finishes:
			a.ledger[r.charge] = start
		default:
			a.ledger[r.charge] = r.peak(start)
			a.add(r.change().Plus(-1, r.freed()))
		}
	}
}

func (a *account) rolloutsOf(o *Object) (rollouts []rollout) {
	before, after := workloads.ChildrenOf(o.ID, o.before()), workloads.ChildrenOf(o.ID, a.state.settled(o))
	if o.Deleted {
		after = before
	}
	for _, next := range after {
		r := rollout{charge: charge{a.quota, o, next.Sort()}, old: next.Predecessor(before), next: next, nextUsage: a.usage(next.Manifest(), o.Awaited)}
		if o.Deleted {
			r.next.Count = 0
		}
		if r.oldUsage = r.nextUsage; r.old.Manifest != nil && !next.Kept {
			r.oldUsage = a.usage(r.old.Manifest(), deployer.Start)
		}
		switch status := tree.GetMap(o.Live, "status"); {
		case next.Kind == "ReplicaSet": // old ones are kept as history
			r.old.Count = 0
		case !next.FollowsPods(): // a StatefulSet's claims outlive their Pods
			r.next.Count = max(r.next.Count, r.old.Count)
		case r.old.Manifest != nil && status["observedGeneration"] != nil && o.Kind != "DaemonSet" && o.Kind != "Pod":
			// Only the Pods that exist are in status.used, and those that are not available can go at once.
			r.old.Count, _ = status["replicas"].(int64)
			available, _ := status["availableReplicas"].(int64)
			r.next.Unavailable += max(r.old.Count-available, 0)
		}
		rollouts = append(rollouts, r)
	}
	return rollouts
}

func (r rollout) change() admit.Resources {
	if r.next.Finishes {
		return nil
	}
	return admit.Resources{}.Plus(r.next.Count, r.nextUsage).Plus(-r.old.Count, r.oldUsage)
}

// freed returns the negative part of the change.
func (r rollout) freed() admit.Resources {
	freed := admit.Resources{}
	for name, amount := range r.change() {
		if amount.Sign() < 0 {
			freed[name] = amount
		}
	}
	return freed
}

// peak returns the most that is in use just before a new child is created. Use changes
// evenly in a rollout, so that is before the first or the last.
func (r rollout) peak(start admit.Resources) admit.Resources {
	goFirst := min(r.old.Count, max(r.old.Count-r.next.Count, 0)+r.next.Unavailable)
	first := start.Plus(-goFirst, r.oldUsage)
	if added := r.next.Count - r.old.Count; r.next.ScalesFirst && added > 0 {
		first = start.Plus(added-1, r.nextUsage)
	}
	last := start.Plus(-r.old.Count, r.oldUsage).Plus(r.next.Count-1, r.nextUsage)
	// With none unavailable, the last old one waits for the last new one.
	if r.next.Unavailable == 0 && !r.next.Kept && r.old.Count >= r.next.Count && r.old.Count > 0 {
		last = last.Plus(1, r.oldUsage)
	}
	return first.Max(last)
}
