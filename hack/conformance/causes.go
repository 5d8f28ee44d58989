package main

import (
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// The causes of differences that are not faults. docs/conformance.md describes each.
var (
	newlyAllocated    = cause(40, "a newly allocated value")
	clock             = cause(60, "a value from the clock")
	droppedByGate     = cause(10, "a field that a feature gate drops")
	respelled         = cause(3, "the same quantity, spelled otherwise")
	tokenVolume       = cause(60, "a new Pod's token volume")
	classPriority     = cause(30, "a new Pod's priority, from a class that livediff is not given")
	dryRunNodePort    = cause(1, "a dry run takes a node port that is no port")
	requester         = cause(70, "who asks for a certificate")
	untracked         = cause(3, "a controller's removal from an object with no managedFields")
	noOpinion         = cause(3, "a controller's null, which counts as no opinion")
	skippedByDeployer = cause(3, "drift that the deployer leaves, with a warning")
)

// explain returns the cause of a difference from the server's object to ours.
func (c *trial) explain(d difference, ours object) (outcome, bool) {
	switch {
	case c.allocated(d):
		return newlyAllocated, true
	case c.fromClock(d):
		return clock, true
	case c.namesRequester(d):
		return requester, true
	case c.fromPriorityClass(d):
		return classPriority, true
	case c.respelled(d):
		return respelled, true
	case c.dropped(d):
		return droppedByGate, true
	case c.workflow.has(replaces) && c.Live != nil && d.from == nil && d.to == nil:
		return noOpinion, true
	case c.workflow.has(replaces) && c.keptForLackOfRecord(d):
		return untracked, true
	}
	return c.changedSince(d, ours)
}

// keptForLackOfRecord holds where livediff keeps a live value, and the server has
// stopped tracking the object, as it does once no manager holds anything.
func (c *trial) keptForLackOfRecord(d difference) bool {
	return c.Live != nil && get[any](c.Live, "metadata", "managedFields") == nil && d.from == nil && reflect.DeepEqual(d.to, get[any](c.Live, d.at...))
}

var requesterFields = regexp.MustCompile(`^/spec/(username|uid|groups|extra)(/|$)`)

// namesRequester holds for the fields that the server fills from the request's credentials.
func (c *trial) namesRequester(d difference) bool {
	return c.Live == nil && c.Desired["kind"] == "CertificateSigningRequest" && requesterFields.MatchString(d.at.String()) &&
		(reflect.DeepEqual(d.to, get[any](c.Desired, d.at...)) || d.to == nil && (get[any](c.Desired, d.at...) == "" || isEmpty(get[any](c.Desired, d.at...))))
}

// fromPriorityClass holds where livediff leaves out what admission copies from a new Pod's class.
func (c *trial) fromPriorityClass(d difference) bool {
	return c.Live == nil && c.Kind == "v1/Pod" && get[string](c.Desired, "spec", "priorityClassName") != "" &&
		(d.at.String() == "/spec/priority" || d.at.String() == "/spec/preemptionPolicy") && d.to == nil && get[any](c.Desired, d.at...) == nil
}

// refusesOnlyNodePorts holds if each refusal is of a node port that only a dry run can have
// stored. The allocator checks the range, and a dry run asks it only whether a port is taken.
func (c *trial) refusesOnlyNodePorts(refusals []foreseen) bool {
	takesPorts := get[string](c.Stored, "spec", "type") == "NodePort" || get[string](c.Stored, "spec", "type") == "LoadBalancer"
	return takesPorts && !slices.ContainsFunc(refusals, func(r foreseen) bool {
		port := get[int64](c.Stored, r.at...)
		return r.at.general() != "/spec/ports/*/nodePort" || port >= 0 && port <= math.MaxUint16
	})
}

var allocatedFields = regexp.MustCompile(`^/spec/(clusterIP|clusterIPs(/\*)?|healthCheckNodePort|ports/\*/nodePort)$`)

// allocated holds where livediff leaves out an address or port that neither side had.
func (c *trial) allocated(d difference) bool {
	if c.Desired["kind"] != "Service" || d.from == nil || d.to != nil {
		return false
	}
	if d.at.String() == "/spec/ipFamilies" {
		// The families of a first address depend on how the cluster is set up.
		return get[any](c.Live, "spec", "clusterIP") == nil && isEmpty(get[any](c.Desired, d.at...))
	}
	value := d.from
	if items := get[[]any](value); len(items) > 0 {
		value = items[0]
	}
	if !allocatedFields.MatchString(d.at.general()) || value == "None" {
		return false
	}
	return !holds(c.Live["spec"], value) && !holds(c.Desired["spec"], value)
}

// holds reports whether a scalar is anywhere in a tree.
func holds(tree, scalar any) bool {
	return slices.ContainsFunc(leaves(nil, tree), func(at path) bool { return get[any](tree, at...) == scalar })
}

func isStamp(at path) bool { return at[len(at)-1] == "timeAdded" }

// fromClock holds where the server stamps a device's taint anew, and livediff
// has no time or the old one.
func (c *trial) fromClock(d difference) bool {
	return isStamp(d.at) && strings.HasPrefix(c.Kind, "resource.k8s.io/") && d.from != nil && !holds(c.Desired, d.from) &&
		(d.to == nil || holds(c.Live, get[string](d.to)))
}

func (c *trial) respelled(d difference) bool {
	s, _ := c.shapeAt(d.at)
	from, fromOK := quantityOf(d.from)
	to, toOK := quantityOf(d.to)
	return !c.custom && s != nil && s.typ == "quantity" && fromOK && toOK && from.Cmp(to) == 0
}

// leftInPlace holds where the server keeps the live value, and livediff warns
// that the deployer would not change it.
func (c *trial) leftInPlace(d difference, skipped []path) bool {
	return c.workflow.has(skipsDrift) && slices.ContainsFunc(skipped, func(at path) bool {
		shared := min(len(at), len(d.at))
		return len(at) > 0 && slices.Equal(keysOf(at[:shared]), keysOf(d.at[:shared]))
	})
}

// dropped holds where livediff differs only by keeping gated fields that the
// manifest sets, and that this server has never stored in the object.
func (c *trial) dropped(d difference) bool {
	if c.custom {
		return false
	}
	away := gatedAway(c.root, c.Desired, c.Stored)
	for _, s := range sites(c.root, c.Live) {
		delete(away, s.field)
	}
	if c.losesDataSource(away, d.at) {
		return true
	}
	s, f := c.shapeAt(d.at)
	if len(away) == 0 || s == nil || d.to == nil {
		return false
	}
	if away[f] {
		return d.from == nil
	}
	rest := without(away, s, c.withoutImageVolumes(away, d))
	if s.name == "Lifecycle" && isEmpty(rest) && !isEmpty(d.to) {
		rest = nil // the server drops one that it has emptied
	}
	return reflect.DeepEqual(d.from, rest)
}

// losesDataSource holds inside the dataSourceRef of a claim whose manifest names a
// source in another namespace. The server drops the whole reference.
func (c *trial) losesDataSource(away map[*field]bool, at path) bool {
	end := slices.Index(at, any("dataSourceRef")) + 1
	if end == 0 {
		return false
	}
	_, f := c.shapeAt(at[:end].with("namespace"))
	return away[f]
}

// withoutImageVolumes returns our side of a difference. If the server drops a
// volume's image, it drops the whole volume and its mounts.
func (c *trial) withoutImageVolumes(away map[*field]bool, d difference) any {
	var names []any
	for _, s := range sites(c.root, c.Desired) {
		if away[s.field] && s.field.owner == "Volume" && s.at[len(s.at)-1] == "image" {
			names = append(names, get[string](c.Desired, s.at[:len(s.at)-1].with("name")...))
		}
	}
	list := d.at[len(d.at)-1]
	if names == nil || list != "volumes" && list != "volumeMounts" {
		return d.to
	}
	kept := slices.DeleteFunc(slices.Clone(get[[]any](d.to)), func(item any) bool {
		return slices.Contains(names, any(get[string](item, "name"))) && (list == "volumeMounts" || get[any](item, "image") != nil)
	})
	if len(kept) == 0 {
		return nil
	}
	return kept
}

// gatedAway returns the gated fields that the server was sent, and stored nowhere.
func gatedAway(root *shape, sent, stored object) map[*field]bool {
	away := map[*field]bool{}
	for _, s := range sites(root, sent) {
		if s.field.gated && s.value != nil && (!isEmpty(s.value) || s.shape.items == nil && s.shape.values == nil) {
			away[s.field] = true
		}
	}
	if len(away) > 0 {
		for _, s := range sites(root, stored) {
			delete(away, s.field)
		}
	}
	return away
}

// without returns a copy of a value that lacks some fields.
func without(fields map[*field]bool, s *shape, value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		for key, member := range value {
			if child := s.child(key); child == nil {
				kept[key] = member
			} else if !fields[s.fields[key]] {
				kept[key] = without(fields, child, member)
			}
		}
		return kept
	case []any:
		kept := slices.Clone(value)
		for i, item := range kept {
			if s.items != nil {
				kept[i] = without(fields, s.items, item)
			}
		}
		return kept
	}
	return value
}
