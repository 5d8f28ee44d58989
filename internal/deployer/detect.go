package deployer

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
)

// Evidence is the input of Detect. An absent object has no Root.
type Evidence struct {
	Desired, Live *object.Object
	Managers      []ownership.Entry
	// Renders says that Live is an earlier manifest.
	Renders bool
	// Alone says that the manifest is judged as a create, by what the caller said and
	// not by its annotations.
	Alone    bool
	Settings Settings
	// Usual is, for a new object, the plan that the deployed ones share. It may be nil.
	Usual *Plan

	// The rest is what the caller said, if anything.
	Tool    *Tool
	Mode    Mode
	Manager string
	Force   bool

	// upgrade is the Helm upgrade that deploys the object, and released the object's manifest in its record.
	upgrade  *helmUpgrade
	released tree.Map
	// isInRelease says that the record is at hand, and has the live object or would adopt it.
	isInRelease bool
}

// Detect returns the plan for one object.
func Detect(e *Evidence) Plan {
	if skip := e.whyNoToolDeploys(); skip != "" {
		return Plan{Skip: skip}
	}
	e.Settings.argoCD.inform(e)
	e.Settings.flux.inform(e)
	e.Settings.helm.inform(e)
	p := Plan{Tool: e.Tool, Mode: e.Mode, Manager: e.Manager}
	switch {
	case p.Tool == nil && p.Manager == "" && e.Alone:
		p.Tool = Kubectl
	case p.Tool == nil && p.Mode == Put:
		p.Manager = cmp.Or(p.Manager, unnamedManager)
	case p.Tool == nil && p.Mode != Update:
		p.Tool = toolOf(p.Manager)
	}
	switch {
	case p.Tool == nil && p.Manager != "":
		// Controllers force, as Kubernetes advises them to.
		if p.Forces = true; p.Mode == 0 {
			p.Mode = e.modeOf(p.Manager)
		}
	case e.Desired.Root == nil:
		if pruner := cmp.Or(p.Tool, e.pruner()); pruner != nil && pruner.prune != nil {
			p = pruner.prune(*e, p)
		} else {
			p.Skip = whyKept(e.Live, pruner)
		}
		e.Settings.helm.planLeftover(e.Live, &p)
	default:
		e.identify(&p)
		p = p.Tool.plan(*e, p)
	}
	if e.Alone {
		p.Skip = ""
	}
	p.Forces, p.isKnownClientSide = p.Forces || (e.Force && p.helm.hook == nil), p.isKnownClientSide || e.showsClientSide()
	p.AlwaysCreates = p.AlwaysCreates || p.Recreates || e.Desired.HasGeneratedName()
	return p
}

// Observed returns the plan for two dumps of an object. What happened between them is no tool's plan.
func Observed(e *Evidence) Plan { return Plan{Skip: e.whyNoToolDeploys()} }

func (e *Evidence) whyNoToolDeploys() string {
	switch {
	case isReleaseRecord(e.Live) || isReleaseRecord(e.Desired):
		return "a record of Helm's, which no manifest declares"
	case !e.Renders && e.Desired.Root == nil && e.Live.IsEvent():
		return "an Event, which has no manifest"
	}
	return ""
}

// showsClientSide reports whether a client-side apply by kubectl's code is more than a default.
func (e *Evidence) showsClientSide() bool {
	switch {
	case e.Mode == ClientSide || e.Tool == Kubectl:
		return true
	case e.Renders:
		return false
	case e.Live.Root != nil:
		return hasLastApplied(e.Live)
	}
	return e.Usual != nil && e.Usual.Mode == ClientSide
}

// identify sets p's Tool, and its Mode and Manager where a record tells them.
func (e *Evidence) identify(p *Plan) {
	latest, rival := e.latestRecord(p.Tool)
	switch {
	case latest.tool == Kubectl && p.Tool == nil && e.outlastsKubectl(Helm):
		p.Tool = Helm // it has adopted the object, and has had nothing to change yet
	case latest.tool != nil:
		p.Tool, p.Manager = latest.tool, cmp.Or(p.Manager, latest.Manager)
		if p.Mode == 0 && latest.IsApply {
			p.Mode = ServerSide
		}
		if rival.tool != nil {
			p.Notes = append(p.Notes, Note{Problem: SeveralDeployers,
				Message: "both " + latest.Manager + " and " + rival.Manager + " have deployed this object; an apply by " + latest.Manager + " is predicted"})
		}
	case p.Tool == nil:
		p.Tool = e.toolWithoutRecord()
		p.Tool, p.Assumed = cmp.Or(p.Tool, Kubectl), p.Tool == nil
	}
	if p.Mode == 0 && e.hasApplied(e.Manager) {
		p.Mode = ServerSide
	}
	if usual := e.Usual; usual != nil && usual.Tool == p.Tool {
		p.Mode, p.Manager = cmp.Or(p.Mode, usual.Mode), cmp.Or(p.Manager, usual.Manager)
	}
}

// toolWithoutRecord goes by labels and annotations, since the dump may lack
// managedFields, and an object loses an entry when others have taken all its fields. It
// may return nil.
func (e *Evidence) toolWithoutRecord() *Tool {
	if e.Live.Root != nil && !e.Renders {
		for _, tool := range tools {
			if tool.isMarked(e.Live) {
				return tool
			}
		}
		if len(e.Managers) > 0 {
			return nil
		}
	}
	switch {
	case e.Usual != nil:
		return e.Usual.Tool
	case annotation(e.Desired, argoHookAnnotation) != "" || annotation(e.Desired, argoSyncOptionsAnnotation) != "":
		return ArgoCD
	case hookOf(e.Desired).isHook:
		return Helm
	case hasFluxSetting(e.Desired):
		return Flux
	}
	return nil
}

// record is an entry of managedFields that a deployer wrote.
type record struct {
	*ownership.Entry
	tool *Tool
}

// latestRecord returns the record of the latest deploy, by the tool only if that is not
// nil. rival is another tool's record that may be the right one instead.
func (e *Evidence) latestRecord(only *Tool) (latest, rival record) {
	for i := range e.Managers {
		r := record{&e.Managers[i], e.writerOf(&e.Managers[i])}
		if r.tool == nil || (only != nil && r.tool != only) || (e.Manager != "" && r.Manager != e.Manager) {
			continue
		}
		if latest.tool == nil {
			latest = r
			continue
		}
		order, certain := e.compareRecords(r, latest)
		if order > 0 {
			latest, r = r, latest
		}
		if !certain {
			rival = r
		} else if order > 0 {
			rival = record{}
		}
	}
	return latest, rival
}

// compareRecords is positive if a takes precedence over b.
func (e *Evidence) compareRecords(a, b record) (order int, certain bool) {
	later := ownership.CompareTimes(a.Time, b.Time)
	switch {
	case a.tool == b.tool:
		// A server-side apply takes over the tool's client-side record, so one that is left came after it.
		return cmp.Or(later, rank(b.IsApply)-rank(a.IsApply)), true
	case a.tool == Kubectl && e.outlastsKubectl(b.tool):
		return -1, true
	case b.tool == Kubectl && e.outlastsKubectl(a.tool):
		return 1, true
	}
	order = cmp.Or(later, slices.Index(tools[:], b.tool)-slices.Index(tools[:], a.tool))
	// A later kubectl apply may be a hotfix or a move away from Helm.
	isHotfix := (order > 0 && a.tool == Kubectl && b.tool.isMarked(e.Live)) || (order < 0 && b.tool == Kubectl && a.tool.isMarked(e.Live))
	return order, later != 0 && !isHotfix
}

// outlastsKubectl reports whether the tool will deploy the object again, whatever
// kubectl has applied since: Flux and Argo CD reconcile what they track.
func (e *Evidence) outlastsKubectl(tool *Tool) bool {
	return tool.isMarked(e.Live) && (tool != Helm || e.isInRelease)
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

// writerOf returns the tool whose deploy an entry records, or nil.
func (e *Evidence) writerOf(entry *ownership.Entry) *Tool {
	if entry.Subresource != "" {
		return nil
	}
	switch tool := toolOf(entry.Manager); {
	case tool == Kubectl && !entry.IsApply && entry.Manager == kubectlManager && !entry.WroteLastApplied():
		return nil // kubectl rollout undo, and other edits
	case tool == Flux && !entry.IsApply:
		return nil // flux reconcile, suspend and the like
	case e.isReconciledBy(entry.Manager) && !entry.IsApply && !entry.WroteLastApplied() && !holdsReleaseMark(entry):
		return nil // a finalizer, or status
	case tool == Helm && !entry.IsApply && e.Tool != Helm && !Helm.isMarked(e.Live) && !IsHelmHook(e.Live) && !isUnmarkedCRD(e.Live):
		return nil // the object has been taken out of its release
	case tool == nil && e.isHelmUnderAnotherName(entry):
		return Helm
	default:
		return tool
	}
}

// isReconciledBy reports whether the object is of a deployer's own API, such as an
// Application, to which its controller writes whoever deploys it.
func (e *Evidence) isReconciledBy(manager string) bool {
	return (manager == argoController && e.Live.Group == "argoproj.io") || (manager == helmController && e.Live.Group == helmReleaseGroup)
}

// toolOf returns the tool that writes as manager, or nil.
func toolOf(manager string) *Tool {
	for _, tool := range tools {
		if slices.Contains(tool.managers, manager) {
			return tool
		}
	}
	return nil
}

// modeOf picks the mode for a manager that is no known tool's.
func (e *Evidence) modeOf(manager string) Mode {
	if e.hasApplied(manager) || e.leftNoRecord() {
		return ServerSide
	}
	return ClientSide
}

func (e *Evidence) hasApplied(manager string) bool {
	return manager != "" && slices.ContainsFunc(e.Managers, func(entry ownership.Entry) bool {
		return entry.IsApply && entry.Subresource == "" && entry.Manager == manager
	})
}

// leftNoRecord reports whether live looks like the outcome of a server-side apply
// of a manifest that sets no value, such as a Secret for a controller to fill.
// The server keeps no entry for a manager that holds nothing, while a client-side
// apply always leaves last-applied.
func (e *Evidence) leftNoRecord() bool {
	hasNull := false
	for key, v := range e.Desired.Root {
		if v != nil && key != "apiVersion" && key != "kind" && key != "metadata" && key != "status" {
			return false
		}
		hasNull = hasNull || (v == nil && key != "status")
	}
	return hasNull && len(e.Managers) > 0 && !hasLastApplied(e.Live) && len(e.Desired.Labels()) == 0 && len(e.Desired.Annotations()) == 0
}

// pruner returns the tool that would delete a live object which has no manifest, or nil
// if that is in doubt. kubectl counts as doubt, since it also applies what others render.
func (e *Evidence) pruner() *Tool {
	if e.Renders {
		return nil
	}
	var p Plan
	if e.identify(&p); p.Tool == Kubectl || len(p.Notes) > 0 {
		return nil
	}
	return p.Tool
}

// whyKept returns why no deploy would delete an object that has no manifest, or "".
// Unless the tool is known, any tool's annotation to keep it counts.
func whyKept(obj *object.Object, known *Tool) string {
	for _, tool := range [...]*Tool{Helm, ArgoCD, Flux} { // Helm's hooks are named as its own
		if known == nil || known == tool {
			if reason := tool.keeps(obj); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func annotation(obj *object.Object, key string) string { return tree.GetString(obj.Annotations(), key) }

func label(obj *object.Object, key string) string { return tree.GetString(obj.Labels(), key) }

func hasLastApplied(obj *object.Object) bool {
	return obj.Annotations()[object.LastAppliedAnnotation] != nil
}

// lists reports whether a comma-separated annotation has this item.
func lists(text, item string) bool {
	for part := range strings.SplitSeq(text, ",") {
		if strings.EqualFold(strings.TrimSpace(part), item) {
			return true
		}
	}
	return false
}

// Usual returns the plan that all of some deployed objects' plans share, or nil. A new
// object has no record, and is most likely deployed as they are.
func Usual(plans iter.Seq[Plan]) *Plan {
	var usual *Plan
	for plan := range plans {
		if plan.modeIsOwn {
			plan.Mode, plan.Manager = 0, ""
		}
		switch {
		case plan.Tool == nil || plan.Assumed || plan.AlwaysCreates || plan.Mode == Update || (plan.Mode == Put && plan.argo == nil):
		case usual == nil || (usual.Tool == plan.Tool && usual.Mode == 0):
			usual = &plan
		case usual.Tool != plan.Tool:
			return nil
		case usual.Mode != plan.Mode && plan.Mode != 0:
			usual.Mode, usual.Manager = ServerSide, "" // so that last-applied is not refused for its size
		}
	}
	return usual
}
