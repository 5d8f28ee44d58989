package admit

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// limitsFor yields each of the namespace's limits of one type, with the name of its LimitRange.
func limitsFor(r *Request, limitType string) iter.Seq2[string, tree.Map] {
	return func(yield func(string, tree.Map) bool) {
		for _, limitRange := range r.Cluster.List("", "LimitRange", r.ID.Namespace) {
			for _, limit := range tree.GetList(limitRange, "spec", "limits") {
				if tree.GetString(limit, "type") == limitType && !yield(nameOf(limitRange), tree.GetMap(limit)) {
					return
				}
			}
		}
	}
}

// fillLimitRangeDefaults gives a new Pod's containers the requests and limits that they lack.
func fillLimitRangeDefaults(r *Request, v *Verdict) {
	if !r.creates("Pod") {
		return
	}
	for name, limit := range limitsFor(r, "Container") {
		before := r.Object
		r.Object = withContainers(before, func(c tree.Map) tree.Map {
			for field, defaults := range map[string]string{"limits": "default", "requests": "defaultRequest"} {
				amounts := tree.Edit{Map: tree.GetMap(c, "resources", field)}
				for resourceName, amount := range ResourcesAt(limit, defaults) {
					if amounts.Map[resourceName] == nil {
						amounts.Set(resourceName, show(amount))
					}
				}
				if amounts.Owned {
					c = tree.With(c, amounts.Map, "resources", field)
				}
			}
			return c
		})
		if !tree.SameMap(r.Object, before) && r.hasPolicies() {
			// The server's text goes on to list the defaults.
			r.Object = tree.With(r.Object, "LimitRanger plugin set:", "metadata", "annotations", "kubernetes.io/limit-ranger")
		}
		// Validation refuses this too, but cannot tell where the limit came from.
		for c := range ContainersOf(before) {
			requests, defaults := ResourcesAt(c.Map, "resources", "requests"), ResourcesAt(limit, "default")
			for _, resourceName := range slices.Sorted(maps.Keys(defaults)) {
				if tree.Get(c.Map, "resources", "limits", resourceName) == nil && compare(requests[resourceName], defaults[resourceName]) > 0 {
					v.deny(LimitRange, c.Path("resources", "requests", resourceName), "container %s requests more %s than the limit of %s that the LimitRange %s gives it: set its own limit",
						c.Name(), resourceName, show(defaults[resourceName]), name)
				}
			}
		}
	}
}

// checkLimitRanges holds a new Pod, or a claim, to the namespace's minimums and maximums.
func checkLimitRanges(r *Request, v *Verdict) {
	switch {
	case r.creates("Pod"):
		for name, limit := range limitsFor(r, "Container") {
			for c := range ContainersOf(r.Object) {
				limited{"container " + c.Name(), c.Path("resources"), ResourcesAt(c.Map, "resources", "requests"), ResourcesAt(c.Map, "resources", "limits")}.check(name, limit, v)
			}
		}
		for name, limit := range limitsFor(r, "Pod") {
			limited{"the Pod", paths.Of("spec", "containers"), podResources(r.Object, "requests"), podResources(r.Object, "limits")}.check(name, limit, v)
		}
	case r.Operation != Delete && r.is(claimKind):
		for name, limit := range limitsFor(r, claimKind) {
			requests := ResourcesAt(r.Object, "spec", "resources", "requests")
			limited{"the claim", claimSize, requests, requests}.check(name, limit, v)
		}
	}
}

// limited is what one limit of a LimitRange applies to.
type limited struct {
	subject          string
	path             paths.Path
	requests, limits Resources
}

func (l limited) check(limitRange string, limit tree.Map, v *Verdict) {
	for _, bound := range [...]string{"min", "max", "maxLimitRequestRatio"} {
		amounts := ResourcesAt(limit, bound)
		for _, name := range slices.Sorted(maps.Keys(amounts)) {
			if fault := l.fault(bound, name, amounts); fault != "" {
				v.deny(LimitRange, l.path, "%s %s, and the LimitRange %s has a %s of %s", l.subject, fault, limitRange, bound, show(amounts[name]))
			}
		}
	}
}

// fault says how one resource breaks a bound, or returns "".
func (l limited) fault(bound, name string, amounts Resources) string {
	request, hasRequest := l.requests[name]
	limit, hasLimit := l.limits[name]
	allowed, sign := amounts[name], 1
	if bound == "min" {
		sign = -1
	}
	switch isRatio := bound == "maxLimitRequestRatio"; {
	case (bound == "min" && !hasRequest) || (isRatio && request.IsZero()):
		return "needs a request for " + name
	case (bound == "max" && !hasLimit) || (isRatio && limit.IsZero()):
		return "needs a limit for " + name
	case isRatio:
		if ratio := float64(limit.MilliValue()) / float64(request.MilliValue()); ratio*1000 > float64(allowed.MilliValue()) {
			return fmt.Sprintf("has a limit for %s of %.3g times its request", name, ratio)
		}
	case hasRequest && compare(request, allowed) == sign:
		return "requests " + show(request) + " of " + name
	case hasLimit && compare(limit, allowed) == sign:
		return "has a limit of " + show(limit) + " for " + name
	}
	return ""
}
