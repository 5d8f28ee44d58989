// Package deployer knows the tools that deploy manifests. [Detect] recognises the tool
// and makes a plan for one object, and [Plan.Deploy] sends that plan's requests to a
// server. Each tool is a row of data and a few functions, in the files named after it.
package deployer

import (
	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Tool is one deployer.
type Tool struct {
	Name string
	// managers holds the field managers that it writes as. The first is the usual one.
	managers []string
	// isMarked reports whether a live object has the tool's label or annotation.
	isMarked func(live *object.Object) bool
	// plan completes p. Tool is set, and Manager and Mode may be.
	plan func(e Evidence, p Plan) Plan
	// prune, which may be nil, takes the place of keeps where the tool is known to be the one that prunes.
	prune func(e Evidence, p Plan) Plan
	// deploy, which may be nil, takes the place of Plan.deploy.
	deploy func(p *Plan, server *apiserver.Server, request apiserver.Request) Outcome
	// schedule returns when the tool deploys a manifest.
	schedule func(p *Plan, manifest *object.Object, index int) Schedule
	// prepare, which may be nil, sets a request's options and adds the tool's marks to its body.
	prepare func(p *Plan, r apiserver.Request) apiserver.Request
	// send, which may be nil, is for a tool that does more than send one request.
	send func(c *client)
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

// Mode is how a manifest gets merged into a live object.
type Mode uint8

// The modes. The zero value leaves the choice to Detect.
const (
	// ClientSide is a patch made from the last manifest.
	ClientSide Mode = iota + 1
	// ServerSide is server-side apply.
	ServerSide
	// Update is a plain write, of which managedFields is the only record.
	Update
	// Put sends the whole manifest in place of the object.
	Put
)

// Owner is the Helm release, Flux Kustomization or Argo CD Application that deploys an object.
type Owner struct {
	Namespace, Name string
}

// Plan is how one manifest will be applied.
type Plan struct {
	// Tool is nil for a client that adds nothing to an apply.
	Tool *Tool
	// Assumed says that no Tool was detected, so kubectl is the default.
	Assumed bool
	Mode    Mode
	Manager string
	Owner   Owner
	// Forces says that ownership conflicts do not fail the apply.
	Forces bool
	// AlwaysCreates says that the object is created on each deploy, and never updated.
	AlwaysCreates bool
	// Recreates says that the deploy deletes the live object and creates it anew, and that
	// users must be told. It implies AlwaysCreates, which alone suits a Job that is meant to run again.
	Recreates bool
	// LosesData says that what is recreated holds data, so that this is a change although no field changes.
	LosesData bool
	// RecreatesIfRefused says that the object is deleted and created if its update is refused.
	RecreatesIfRefused bool
	// DryRunsStage says that a refusal of any of the Owner's objects of the same turn keeps this one from being sent.
	DryRunsStage bool
	// Paused says why the deployer makes no change for now, if it makes none.
	Paused string
	// KeepsFinalizers says that Manager is also the object's controller, so the
	// finalizers that it holds are not the last manifest's.
	KeepsFinalizers bool
	// KeepsClusterFields says that a Put copies from live what Kubernetes itself has set.
	KeepsClusterFields bool
	// FollowsFailure says that a deploy after the recorded one failed, and may have written to the object.
	FollowsFailure bool
	// Deletes says that the deploy deletes the object although it has a manifest.
	Deletes bool
	// Skip says why the deployer leaves the object alone, if it does.
	Skip string
	// IsUnsent says that a skipped manifest is surely never sent, so the cluster keeps what it has, or lacks.
	IsUnsent bool
	// HookEvents holds the events at which this deploy runs the object as a hook, in the tool's words.
	// Such a hook is sent even if it has a Skip.
	HookEvents []string
	// Refusals says why the deployer itself would fail on the object.
	Refusals []apiserver.Refusal
	// UnsentRefusals says why it would fail on a manifest that it skips, or whose object it deletes.
	UnsentRefusals []apiserver.Refusal
	// Unchecked says where it cannot be told whether it would.
	Unchecked []apiserver.Unchecked
	// Notes holds what weakens the plan.
	Notes []Note

	// argo and flux are nil for another tool.
	argo *argoPlan
	flux *fluxPlan
	// pruned, unless zero, is the turn of the object's deletion.
	pruned Turn
	// modeIsOwn says that Mode tells nothing of how other objects are deployed.
	modeIsOwn bool

	isKnownClientSide bool // a client-side apply is more than a default
	helm              helmPlan
}

// Holds reports whether an entry of managedFields is part of our record.
func (p *Plan) Holds(entry *ownership.Entry) bool {
	if entry.Manager == p.Manager && entry.Subresource == "" && (entry.IsApply || p.Mode != ServerSide) {
		return true
	}
	return p.Tool != nil && p.Tool.adopts != nil && p.Tool.adopts(p, entry)
}

// WritesAs reports whether a field manager is one of the tool's.
func (t *Tool) WritesAs(manager string) bool { return toolOf(manager) == t }

// LastManifest returns the manifest of the last deploy, if a record has it. Parts equal
// to those of like are shared with it.
func (p *Plan) LastManifest(live *apiserver.Live, like tree.Map) tree.Map {
	last, _ := p.releasedAs(live) // the deploy notes a malformed record
	if last == nil && ((p.Mode == ClientSide && p.Tool != Helm) || (p.Mode == ServerSide && apiserver.MigratesLastApplied(p.Manager))) {
		last, _ = live.LastApplied(like)
	}
	return last
}

// SentLastManifest reports whether an entry of managedFields is that of the request which sent LastManifest.
func (p *Plan) SentLastManifest(entry *ownership.Entry) bool {
	return entry.Manager == p.Manager && entry.Subresource == "" && entry.IsApply == (p.Mode == ServerSide) &&
		(entry.IsApply || p.Tool == Helm || entry.WroteLastApplied())
}

func (p *Plan) refuse(reason apiserver.Reason, message string) {
	p.Refusals = append(p.Refusals, apiserver.Refusal{Reason: reason, Message: message})
}

func (p *Plan) refuseAt(path paths.Path, reason apiserver.Reason, message string) {
	p.Refusals = append(p.Refusals, apiserver.Refusal{Path: path, Reason: reason, Message: message})
}
