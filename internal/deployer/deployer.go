// Package deployer knows the tools that apply manifests: how to recognise each
// from a live object, and how it would apply the next one. Each tool is a row of
// data and a few functions, in a file of its own.
package deployer

import (
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Tool is one deployer.
type Tool struct {
	Name string
	// managers holds the field managers that it writes as. The first is the usual one.
	managers []string
	// isMarked reports whether a live object has the tool's label or annotation.
	isMarked func(live *object.Object) bool
	// plan completes p. Tool is set, and Manager and Way may be.
	plan func(e Evidence, p Plan) Plan
	// send returns the manifest as the tool sends it.
	send func(p *Plan, manifest tree.Map, live *object.Object) tree.Map
	// adopts reports whether the tool takes over another manager's entry before it applies.
	adopts func(p *Plan, entry *ownership.Entry) bool
	// keeps returns why the tool would not delete an object that has lost its manifest, or "".
	keeps func(obj *object.Object) string
}

// The order of tools breaks ties between records of one age. kubectl is last, since
// people also use it on objects that another tool deploys.
var tools = [...]*Tool{ArgoCD, Flux, Helm, Kubectl}

// Named returns the tool with this name, or nil.
func Named(name string) *Tool {
	for _, tool := range tools {
		if tool.Name == name {
			return tool
		}
	}
	return nil
}

// Way is how a manifest gets merged into a live object.
type Way uint8

// The ways. The zero value leaves the choice to Detect.
const (
	// ClientSide is a patch made from the last manifest.
	ClientSide Way = iota + 1
	// ServerSide is server-side apply.
	ServerSide
	// Update is a plain write, of which managedFields is the only record.
	Update
)

// Owner is the Helm release or Argo CD Application that deploys an object.
type Owner struct {
	Namespace, Name string
}

// Plan is how one manifest will be applied.
type Plan struct {
	// Tool is nil for a client that adds nothing to an apply.
	Tool *Tool
	// Assumed says that no Tool was detected, so kubectl is the default.
	Assumed bool
	Way     Way
	Manager string
	Owner   Owner
	// Forces says that ownership conflicts do not fail the apply.
	Forces bool
	// Anew says that the object is created on each deploy, and never updated.
	Anew bool
	// Recreates says that the object is deleted and created if its update is refused.
	Recreates bool
	// KeepsFinalizers says that Manager is also the object's controller, so the
	// finalizers that it holds are not the last manifest's.
	KeepsFinalizers bool
	// Deletes says that the deploy deletes the object although it has a manifest.
	Deletes bool
	// Skip says why the deployer leaves the object alone, if it does.
	Skip string
	// Refusal says why the deployer itself would fail on the object, if it would.
	Refusal string
	// Doubt is a warning that another deployer may be the right one, or "".
	Doubt string

	keepsEdits bool // Flux leaves what kubectl set
	isHook     bool // Helm adds no marks
}

// Holds reports whether an entry of managedFields is part of our record.
func (p *Plan) Holds(entry *ownership.Entry) bool {
	if entry.Manager == p.Manager && entry.Subresource == "" && (entry.IsApply || p.Way != ServerSide) {
		return true
	}
	return p.Tool != nil && p.Tool.adopts != nil && p.Tool.adopts(p, entry)
}

// Send returns the manifest with what the deployer adds to it. live may be absent.
func (p *Plan) Send(manifest tree.Map, live *object.Object) tree.Map {
	if p.Tool == nil || p.Tool.send == nil {
		return manifest
	}
	return p.Tool.send(p, manifest, live)
}

// WritesLastApplied reports whether the apply records the manifest in the object.
func (p *Plan) WritesLastApplied() bool { return p.Way == ClientSide && p.Tool != Helm }

// MigratesLastApplied reports whether the server keeps an existing last-applied up
// to date through the apply, as it does for kubectl alone.
func (p *Plan) MigratesLastApplied() bool { return p.Way == ServerSide && p.Manager == kubectlManager }

// DropsUnknownFields reports whether a field that a built-in kind lacks is dropped
// in silence. Any other apply is refused for it.
func (p *Plan) DropsUnknownFields() bool {
	return p.Tool == Flux || p.Way == Update || (p.Tool == Helm && p.Way == ClientSide)
}

// WritesAs reports whether a field manager is one of the tool's.
func (t *Tool) WritesAs(manager string) bool { return toolOf(manager) == t }
