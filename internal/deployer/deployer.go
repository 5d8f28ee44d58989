// Package deployer knows the tools that apply manifests: how to recognise each
// from a live object, and how it would apply the next one.
package deployer

import (
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/ownership"
	"github.com/livediff/livediff/internal/tree"
)

// Way is how a manifest gets merged into a live object.
type Way uint8

// The ways. The zero value leaves the choice to Detect.
const (
	ClientSide Way = iota + 1
	ServerSide
)

// Evidence is what a deployer is told from.
type Evidence struct {
	Desired  tree.Map
	Live     object.Object
	Managers []ownership.Entry
	// Way and Manager are what the caller said, if anything.
	Way     Way
	Manager string
}

// Plan is how one manifest will be applied.
type Plan struct {
	Way     Way
	Manager string
	// Entry is the index of our record in managedFields, or -1.
	Entry int
}

// Detect returns the plan for one object.
func Detect(e *Evidence) Plan {
	plan := Plan{Way: e.Way, Manager: e.Manager, Entry: ownership.Applier(e.Managers, e.Manager)}
	if plan.Way == 0 {
		if plan.Way = ClientSide; plan.Entry >= 0 || e.leftNoRecord() {
			plan.Way = ServerSide
		}
	}
	if plan.Way == ServerSide && plan.Entry >= 0 {
		plan.Manager = e.Managers[plan.Entry].Manager
	}
	return plan
}

// leftNoRecord reports whether live looks like the outcome of a server-side apply
// of a manifest that sets no value, such as a Secret for a controller to fill.
// The server keeps no entry for a manager that holds nothing, while a client-side
// apply always leaves last-applied.
func (e *Evidence) leftNoRecord() bool {
	if len(e.Managers) == 0 || e.Live.Annotations()[object.LastAppliedAnnotation] != nil {
		return false
	}
	hasNull := false
	for key, v := range e.Desired {
		if v != nil && key != "apiVersion" && key != "kind" && key != "metadata" {
			return false
		}
		hasNull = hasNull || v == nil
	}
	return hasNull && tree.IsZero(tree.Get(e.Desired, "metadata", "labels")) && tree.IsZero(tree.Get(e.Desired, "metadata", "annotations"))
}
