package main

import (
	"cmp"
	"context"
	"reflect"
	"slices"
)

// The workflow "update" is a controller that owes nothing to livediff: it gets the
// object, puts its manifest in the place of the content, and updates. That is the
// right answer only while others add nothing to the content, so here they keep
// to a label of their own and to numbers that the manifest sets.

const foreignLabel = "example.org/team"

// byController writes only if the manifest or the object has changed since its
// last write. Any other write would be a hot loop.
func (h *history) byController(ctx context.Context, dryRun bool) (object, error) {
	// Admission adds to a new Node's taints, which are one atomic value.
	admitted := len(h.applied) == 1 && h.desired["kind"] == "Node" && !isEmpty(get[any](h.desired, "spec", "taints"))
	if !admitted && !h.touched && reflect.DeepEqual(h.desired, h.applied[len(h.applied)-1]) {
		return h.live, nil
	}
	return h.overwrite(ctx, h.replacement(), write{manager: deployer, dryRun: dryRun})
}

func (h *history) replacement() object {
	next := clone(h.desired)
	metadata := get[object](next, "metadata")
	metadata["resourceVersion"] = get[string](h.live, "metadata", "resourceVersion")
	if status, has := h.live["status"]; has {
		next["status"] = status
	}
	if team := get[any](h.live, "metadata", "labels", foreignLabel); team != nil {
		addLabel(next, foreignLabel, team)
	}
	last := h.applied[len(h.applied)-1]
	keepNodePorts(next, h.live, last)
	ours := get[[]any](last, "metadata", "finalizers")
	for _, finalizer := range get[[]any](h.live, "metadata", "finalizers") {
		if !slices.Contains(ours, finalizer) {
			metadata["finalizers"] = append(get[[]any](metadata, "finalizers"), finalizer)
		}
	}
	return next
}

// keepNodePorts copies the node ports that the server allocated, which it would
// lose for a port that is renamed.
func keepNodePorts(next, live, last object) {
	identity := func(port any) [2]any {
		return [2]any{get[int64](port, "port"), cmp.Or(get[string](port, "protocol"), "TCP")}
	}
	for _, port := range get[[]any](next, "spec", "ports") {
		for _, old := range get[[]any](live, "spec", "ports") {
			number := get[int64](old, "nodePort")
			if _, named := lookup(port, "nodePort"); !named && number != 0 && identity(port) == identity(old) && !holds(last, number) {
				set(get[object](port), path{"nodePort"}, number)
			}
		}
	}
}

func addLabel(obj object, key string, value any) {
	if get[any](obj, "metadata", "labels") == nil {
		set(obj, path{"metadata", "labels"}, object{})
	}
	set(obj, path{"metadata", "labels", key}, value)
}

// replaceable is false where the server adds on a create what an update must
// repeat, such as a Job's selector.
func (h *history) replaceable(ctx context.Context) (bool, error) {
	stored, err := h.overwrite(ctx, h.replacement(), write{manager: deployer, dryRun: true})
	if isRefusal(err) {
		return false, nil
	}
	return err == nil && differences(nil, h.content(h.live), h.content(stored)) == nil, err
}

var besideController = []edit{
	{"label", 1, func(g *generator, e editing) path {
		// Some kinds without labels take their template's, which the other would then share.
		if isEmpty(get[any](e.live, "metadata", "labels")) && get[any](e.obj, "metadata", "labels") != nil {
			return path{}
		}
		addLabel(e.obj, foreignLabel, pick(g, words))
		return path{"metadata", "labels", foreignLabel}
	}},
	{"change", 3, func(g *generator, e editing) path {
		return g.somewhere(e, func(s site) bool {
			_, inItem := s.at[max(0, len(s.at)-2)].(int) // and so perhaps its key
			return s.shape.typ == "integer" && !inItem && s.value != nil && get[any](e.live, s.at...) == s.value
		}, func(s site) { set(e.obj, s.at, g.value(s.field, s.shape)) })
	}},
}
