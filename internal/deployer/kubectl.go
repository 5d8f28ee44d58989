package deployer

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/livediff/livediff/internal/apiserver"
	"github.com/livediff/livediff/internal/apiserver/merge"
	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

const (
	kubectlManager = "kubectl"
	// ClientSideManager is kubectl apply's field manager.
	ClientSideManager = "kubectl-client-side-apply"
	// lastAppliedManager holds last-applied once kubectl has moved to server-side apply.
	lastAppliedManager = "kubectl-last-applied"
)

// Kubectl is kubectl apply, client-side or server-side.
var Kubectl = &Tool{
	Name:     "kubectl",
	managers: []string{ClientSideManager, kubectlManager},
	isMarked: hasLastApplied,
	plan:     planKubectl,
	schedule: scheduleKubectl,
	send:     sendKubectl,
	adopts:   adoptsClientSide,
}

func planKubectl(e Evidence, p Plan) Plan {
	if p.Mode == 0 {
		if p.Mode = ClientSide; e.leftNoRecord() {
			p.Mode = ServerSide
		}
	}
	usual := ClientSideManager
	switch p.Mode {
	case ServerSide:
		usual = kubectlManager
		if e.Desired.Metadata["managedFields"] != nil {
			p.refuse(apiserver.Invalid, "a server-side apply must not have metadata.managedFields: leave them out of the manifest")
		}
	case Put:
		usual = "kubectl-replace"
	}
	p.Manager = cmp.Or(e.Manager, usual)
	return p
}

// adoptsClientSide is kubectl's migration: a server-side apply takes over what
// client-side applies set, and so prunes it.
func adoptsClientSide(p *Plan, entry *ownership.Entry) bool {
	return p.Mode == ServerSide && !entry.IsApply && entry.Subresource == "" && entry.WroteLastApplied()
}

// scheduleKubectl keeps the order of the files. kubectl looks up all kinds first, and waits for nothing.
func scheduleKubectl(p *Plan, _ *object.Object, index int) Schedule {
	if p.Assumed {
		return Schedule{Sent: Turn{Index: index}, Resolved: End, Awaited: End}
	}
	return Schedule{Sent: Turn{Index: index}, Resolved: Start, Awaited: End}
}

// buildKubectlPatch patches as kubectl apply does, from last-applied.
func (c *client) buildKubectlPatch() {
	r := &c.request
	r.Verb, r.LastApplied = apiserver.StrategicMergePatch, apiserver.GuessLastApplied
	if c.plan.isKnownClientSide {
		r.LastApplied = apiserver.SetLastApplied
	}
	if c.plan.Assumed && isRenderedByHelm(r.Manifest.Object) {
		r.FieldValidation = apiserver.Warn // the chart may well be for Helm 3
	}
	if !r.Live.TakesMerge() {
		return
	}
	// With no annotations and no record, kubectl's own would only cost two copies.
	if _, annotated := tree.GetMap(r.Body, "metadata")["annotations"]; annotated || r.Live.LastAppliedText() != "" {
		r.Body = merge.AsKubectlSends(r.Body)
	}
	var err error
	if r.Original == nil { // the caller has it from an earlier Outcome, if at all
		r.Original, err = r.Live.LastApplied(r.Body)
	}
	if err != nil {
		c.note(BadRecord, paths.Of("metadata", "annotations", object.LastAppliedAnnotation), err.Error()+removalsUnseen)
		if c.plan.Tool == Kubectl && !json.Valid([]byte(r.Live.LastAppliedText())) {
			c.fails = "kubectl cannot read the live object's last-applied annotation: remove it, or run kubectl apply set-last-applied"
		}
	} else if r.Original == nil {
		c.note(NoRecord, nil, "the live object has no record of an earlier apply"+removalsUnseen)
	}
	if !r.Kind.Builtin {
		r.Verb = apiserver.MergePatch
	}
	if r.Kind.Inferred {
		r.OwnsList = heldOnlyBy(r.Live, (*ownership.Entry).WroteLastApplied)
	}
}

func isRenderedByHelm(manifest *object.Object) bool {
	return label(manifest, managedByLabel) == "Helm" || manifest.Labels()["helm.sh/chart"] != nil || label(manifest, "heritage") == "Helm"
}

// sendKubectl applies twice when it moves to server-side apply: it takes over its
// client-side fields only after a first apply has succeeded. Only that one can fail.
func sendKubectl(c *client) {
	r := &c.request
	if r.Verb == apiserver.Apply && apiserver.MigratesLastApplied(r.FieldManager) {
		r.LastAppliedManager = lastAppliedManager
	}
	if c.write(); r.Until == apiserver.Predict || r.Verb != apiserver.Apply ||
		!slices.ContainsFunc(r.Live.Managers, func(e ownership.Entry) bool { return !e.IsApply && c.plan.Holds(&e) }) {
		return
	}
	first := *r
	first.Adopts = nil
	answer := c.server.Write(first)
	if len(answer.Refusals) > 0 || len(c.outcome.Refusals) > 0 {
		c.outcome.Response = answer
	}
}
