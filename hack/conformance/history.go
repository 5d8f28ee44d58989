package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// history is the life of one object: created, edited on either side, deleted.
type history struct {
	*player
	workflow      *workflow
	number        int // unique in the player's lane
	desired, live object
	applied       []object // the manifests that were really deployed
	touched       bool     // by another manager, since the last of those
	story         []string
	cases         int
}

func (h *history) play(ctx context.Context) error {
	alive, err := h.begin(ctx)
	for step := 0; alive && err == nil && step < h.workflow.steps; step++ {
		alive, err = h.step(ctx)
	}
	if err == nil && h.workflow.has(releases) {
		err = h.forgetRelease(ctx)
	}
	if err != nil || h.live == nil {
		return err
	}
	return h.delete(ctx, nameOf(h.live))
}

func (h *history) begin(ctx context.Context) (alive bool, err error) {
	stored, refusal := h.workflow.first(h, ctx, false)
	if refusal != nil && !isRefusal(refusal) {
		return false, refusal
	}
	if h.workflow.createOptions != nil {
		h.hearCreate(h.workflow.name, "created", h.desired, stored, refusal)
	}
	if isRefusal(refusal) {
		// Server-side apply refuses some manifests that a create accepts.
		h.grown = pick(h.generator, h.seeds)
		return false, nil
	}
	h.applied = []object{h.desired}
	if h.grown.status != nil && h.chance(70) {
		if _, err := h.setStatus(ctx, nameOf(stored), h.grown.status); err != nil && !isRefusal(err) {
			return false, err
		}
	}
	if err := h.settle(ctx); err != nil {
		return false, err
	}
	// A change of deployer is often made along with a change of the manifest.
	if !h.previews() && !h.workflow.has(replaces) && h.chance(40) {
		return true, nil
	}
	if alive, err = h.check(ctx); alive && h.workflow.has(replaces) {
		return h.replaceable(ctx)
	}
	return alive, err
}

// previews is false where each question to the server must be a real deploy.
// Before 1.27 an autoscaler's dry run is decoded over the stored object, and so
// keeps a behavior or a metric that the real update removes.
func (h *history) previews() bool {
	return h.workflow.has(dryRuns) && (h.suite.minor >= 27 || h.desired["kind"] != "HorizontalPodAutoscaler")
}

func (h *history) tell(format string, args ...any) {
	h.story = append(h.story, fmt.Sprintf(format, args...))
}

// step reports whether the manifest can still be applied. If not, each further
// case would repeat the same refusal.
func (h *history) step(ctx context.Context) (alive bool, err error) {
	change, ofManifest := h.editManifest, true
	switch roll := h.random.IntN(100); {
	case roll < 18:
		change, ofManifest = h.updateLive, false
	case roll < 32 && !h.workflow.has(replaces):
		change, ofManifest = h.applyAsOther, false
	case roll < 42 && len(h.applied) > 1:
		change = h.rollBack
	case roll >= 88:
		change = h.makeMistake
	}
	before := h.desired
	for changed, tries := false, 0; !changed; tries++ {
		if tries == 3 {
			return true, nil
		}
		if changed, err = change(ctx); err != nil {
			return false, err
		}
	}
	h.touched = h.touched || !ofManifest
	if !h.previews() && !h.workflow.has(replaces) && h.chance(25) {
		// With no dry run, this is how changes come to meet in one deploy.
		return true, nil
	}
	accepted, err := h.check(ctx)
	switch {
	case err != nil:
		return false, err
	case !accepted && h.previews():
		h.desired, h.story = before, h.story[:len(h.story)-1]
		return ofManifest, nil
	case !accepted:
		h.desired = h.applied[len(h.applied)-1]
		h.tell("desired: back to the last that was deployed")
		return ofManifest, nil
	case h.chance(35):
		return h.checkAfterDeploy(ctx)
	}
	return true, nil
}

// checkAfterDeploy looks for drift straight after a deploy, which is the fault
// that users mind most.
func (h *history) checkAfterDeploy(ctx context.Context) (alive bool, err error) {
	if h.previews() {
		if wrote, err := h.wrote(ctx)(h.workflow.then(h, ctx, false)); !wrote {
			return false, err
		}
		h.deployed()
	}
	return h.check(ctx)
}

func (h *history) deployed() {
	h.applied, h.touched = append(h.applied, h.desired), false
	h.tell("applied")
}

// wrote returns a function that takes the answer to a write, and reports
// whether the write took place.
func (h *history) wrote(ctx context.Context) func(object, error) (bool, error) {
	return func(_ object, err error) (bool, error) {
		if isRefusal(err) && !apierrors.IsNotFound(err) {
			return false, nil
		}
		if err == nil {
			err = h.settle(ctx)
		}
		return err == nil, err
	}
}

func (h *history) editManifest(ctx context.Context) (bool, error) {
	if h.chance(15) {
		// Some manifests are valid only as an update, so a few go unrepaired.
		return h.editUnrepaired(ctx, allEdits)
	}
	edited, name, at := h.edit(allEdits, h.desired, h.live)
	if valid, err := h.makeValid(ctx, edited, name, at); !valid {
		return false, err
	}
	h.desired = edited
	h.tell("desired: %s %v", name, at)
	return true, nil
}

func (h *history) makeMistake(ctx context.Context) (bool, error) {
	return h.editUnrepaired(ctx, mistakes)
}

func (h *history) editUnrepaired(ctx context.Context, edits []edit) (bool, error) {
	edited, name, at := h.edit(edits, h.desired, h.live)
	_, err := h.validate(ctx, edited, fmt.Sprint(name, " ", at))
	if err != nil && !isRefusal(err) {
		return false, err
	}
	// Two items of one name merge into a valid object only by accident.
	if slices.ContainsFunc(causesOf(err), func(c metav1.StatusCause) bool { return c.Type == metav1.CauseTypeFieldValueDuplicate }) {
		return false, nil
	}
	h.desired = edited
	h.tell("desired: %s %v", name, at)
	return true, nil
}

func (h *history) rollBack(context.Context) (bool, error) {
	i := h.random.IntN(len(h.applied) - 1)
	h.desired = h.applied[i]
	h.tell("desired: roll back to version %d", i+1)
	return true, nil
}

// marks are how Helm and Flux name the release or the Kustomization. Nothing
// else that livediff is given tells their values.
var marks = []path{
	{"metadata", "annotations", releaseNameKey}, {"metadata", "annotations", "meta.helm.sh/release-namespace"},
	{"metadata", "labels", fluxGroup + "/name"}, {"metadata", "labels", fluxGroup + "/namespace"},
}

func (h *history) updateLive(ctx context.Context) (bool, error) {
	edits, beside := allEdits, object(nil)
	if h.workflow.has(replaces) {
		edits, beside = besideController, h.desired
	}
	edited, name, at := h.edit(edits, h.live, beside)
	changed := func(at path) bool { return get[string](h.live, at...) != get[string](edited, at...) }
	// A person who edits an object leaves the deployer's record alone.
	if changed(lastApplied) && !h.chance(20) || slices.ContainsFunc(marks, changed) {
		return false, nil
	}
	manager := pick(h.generator, []string{"kubectl-edit", "controller"})
	wrote, err := h.wrote(ctx)(h.overwrite(ctx, edited, write{manager: manager}))
	if wrote {
		h.tell("live: %s updates: %s %v", manager, name, at)
	}
	return wrote, err
}

func (h *history) applyAsOther(ctx context.Context) (bool, error) {
	edited, name, at := h.edit(growth, h.desired, nil)
	extent := "all"
	if h.chance(70) {
		part := get[object](excerpt(h.root, nil, edited, at))
		if part["metadata"] == nil {
			part["metadata"] = object{}
		}
		part["apiVersion"], part["kind"] = edited["apiVersion"], edited["kind"]
		set(part, path{"metadata", "name"}, nameOf(edited))
		edited, extent = part, "a part"
	}
	wrote, err := h.wrote(ctx)(h.applyServerSide(ctx, edited, write{manager: "operator", force: true}))
	if wrote {
		h.tell("live: operator applies %s: %s %v", extent, name, at)
	}
	return wrote, err
}

// check asks the deployer, judges livediff by its answer, and reports whether the
// server took the whole manifest. A field that it drops would stand in the way
// of each later case, as a refusal would.
func (h *history) check(ctx context.Context) (accepted bool, err error) {
	e := exchange{
		ID:       fmt.Sprintf("%s/%s/%d/%d", h.workflow.name, h.id, h.histories, h.cases),
		Workflow: h.workflow.name, Kind: h.id, Story: strings.Join(h.story, "; "), Desired: h.desired, Live: h.live,
	}
	h.cases++
	if e.Story == "" {
		e.Story = "untouched"
	}
	if h.workflow.has(releases) {
		if e.Releases, err = h.releaseRecords(ctx); err != nil {
			return false, err
		}
	}
	stored, refusal := h.workflow.then(h, ctx, h.previews())
	if refusal != nil && !isRefusal(refusal) {
		return false, refusal
	}
	e.Stored, e.Refusal = stored, causesOf(refusal)
	h.hear(e)
	accepted = refusal == nil && len(gatedAway(h.root, h.desired, stored)) == 0
	switch {
	case h.previews():
		return accepted, h.crossCheck(ctx, e)
	case refusal == nil:
		h.deployed()
		accepted = true // and stored, so there is no going back
	default:
		h.tell("refused")
	}
	return accepted, h.settle(ctx)
}

// crossCheck now and then holds the suite's client-side apply to the kubectl program's.
func (h *history) crossCheck(ctx context.Context, e exchange) error {
	// The draw is made in any case, so that the flag does not change the edits.
	if draw, every := h.random.Int(), h.suite.kubectlEvery; h.workflow.has(serverSide|sendsWhole) || every == 0 || draw%every != 0 {
		return nil
	}
	byProgram, err := h.applyWithProgram(ctx, "--dry-run=server")
	if err != nil && !isRefusal(err) {
		return err
	}
	h.tally.crossChecks++
	if (byProgram == nil) != (e.Stored == nil) {
		return fmt.Errorf("of the kubectl program and the suite's apply, only one is refused; the suite's refusal: %v", e.Refusal)
	}
	if byProgram == nil {
		return nil
	}
	for _, d := range differences(nil, h.content(byProgram), h.content(e.Stored)) {
		if !allocatedFields.MatchString(d.at.general()) && !isStamp(d.at) {
			return fmt.Errorf("the suite's apply is not the kubectl program's: %s", d.describe("kubectl", "the suite"))
		}
	}
	return nil
}
