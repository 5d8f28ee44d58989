package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// player grows the manifests of one kind and plays histories with them.
type player struct {
	kind
	*generator
	suite *suite
	seeds []seed
	// grown is the last history's manifest. Growing it further reaches deep fields.
	grown     seed
	serial    *int // shared by a lane, whose kinds may share names
	histories int
	tally     tally
}

type seed struct {
	template object
	status   any
}

// chooseSeeds keeps the seeds of the kind that this server accepts.
func (p *player) chooseSeeds(ctx context.Context) error {
	gvk := p.mapping.GroupVersionKind
	refusals := []error{errors.New("cannot be created: data/seeds.yaml has no seed that the server accepts")}
	for _, candidate := range p.suite.data.seeds {
		if get[string](candidate, "kind") != gvk.Kind {
			continue
		}
		template := clone(get[object](candidate))
		status := template["status"]
		delete(template, "status")
		template["apiVersion"] = gvk.GroupVersion().String()
		if template["metadata"] == nil {
			template["metadata"] = object{}
		}
		if nameOf(template) == "" {
			set(template, path{"metadata", "name"}, "@name@")
		}
		if p.namespaced() {
			set(template, path{"metadata", "namespace"}, namespace)
		}
		p.root.prune(template)
		if _, err := p.validate(ctx, template, "a seed"); err != nil {
			refusals = append(refusals, err)
			continue
		}
		p.seeds = append(p.seeds, seed{template, status})
	}
	if p.seeds == nil {
		return errors.Join(refusals...)
	}
	return nil
}

// hear judges livediff by one of the server's answers.
func (p *player) hear(e exchange) {
	c := &trial{exchange: e, subject: p.subject, workflow: workflowNamed(e.Workflow)}
	predicted := c.predict(p.suite.schemas)
	planted, v := c.tryJudge(predicted, c.judge(predicted), p.tally.cases())
	p.tally.planted += planted
	p.tally.add(c, v)
	if e.Live != nil {
		for _, s := range sites(p.root, e.Stored) {
			p.reached[s.field] = true
		}
	}
	if p.suite.saveFile != "" {
		p.tally.kept = append(p.tally.kept, e)
	}
	if p.suite.record != "" && c.recordable(v) {
		p.tally.recordable = append(p.tally.recordable, c)
	}
}

func (p *player) hearCreate(workflow, story string, desired, stored object, refusal error) {
	p.hear(exchange{
		ID:       fmt.Sprintf("%s/%s/create/%d", workflow, p.id, p.tally.cases()),
		Workflow: workflow, Kind: p.id, Story: story, Desired: desired, Stored: stored, Refusal: causesOf(refusal),
	})
}

// validate returns what kubectl's create would store, or why it would fail, and
// judges livediff by that. If the object already exists, a valid one stands for
// what is stored.
func (p *player) validate(ctx context.Context, template object, story string) (object, error) {
	confine(template)
	obj, err := named(template, 0)
	if err != nil {
		return nil, err
	}
	stored, err := p.applyClientSide(ctx, obj, nil, true)
	// These two come after validation, from the object's own earlier self.
	if apierrors.IsAlreadyExists(err) || err != nil && strings.Contains(err.Error(), "already allocated") {
		return obj, nil
	}
	if err == nil || isRefusal(err) {
		p.hearCreate(clientSideWorkflow, story, obj, stored, err)
	}
	return stored, err
}

// makeValid repairs obj in place, and reports whether the server then takes all of
// it. It lets undeclared fields pass, as some deployers do.
func (p *player) makeValid(ctx context.Context, obj object, edit string, edited path) (bool, error) {
	for repairs := 0; ; repairs++ {
		confine(obj)
		declared := clone(obj)
		p.root.prune(declared)
		stored, err := p.validate(ctx, declared, fmt.Sprint(edit, " ", edited))
		if !isRefusal(err) {
			return err == nil && len(gatedAway(p.root, obj, stored)) == 0, err
		}
		if repairs == 2 || !p.repair(obj, err, edited) {
			return false, nil
		}
	}
}

const mistakesPerHistory = 6

// tryMistakesOnCreates tries the grown manifest with one mistake at a time.
func (p *player) tryMistakesOnCreates(ctx context.Context) error {
	for range mistakesPerHistory {
		edited, name, at := p.edit(mistakesOfCreate, p.grown.template, nil)
		if _, err := p.validate(ctx, edited, fmt.Sprint(name, " ", at)); err != nil && !isRefusal(err) {
			return err
		}
	}
	return nil
}

// grow adds to the last manifest or, now and then, starts again from a seed.
func (p *player) grow(ctx context.Context) error {
	if p.histories < len(p.seeds) {
		p.grown = p.seeds[p.histories]
		return nil
	}
	if p.chance(25) || len(encode(p.grown.template)) > 4000 {
		p.grown = pick(p.generator, p.seeds)
	}
	for range 6 + min(6, len(p.routes)/60) {
		edited, name, at := p.edit(growth, p.grown.template, nil)
		valid, err := p.makeValid(ctx, edited, name, at)
		if err != nil {
			return err
		}
		if valid {
			p.grown.template = edited
		}
	}
	return nil
}

// playRound plays more histories of a kind that has more to cover.
func (p *player) playRound(ctx context.Context) error {
	histories := max(len(p.seeds), min(4, 1+len(p.routes)/60))
	if p.custom {
		histories = 4
	}
	for range histories {
		if err := p.grow(ctx); err != nil {
			return err
		}
		if err := p.tryMistakesOnCreates(ctx); err != nil {
			return err
		}
		*p.serial++
		desired, err := named(p.grown.template, *p.serial)
		if err != nil {
			return err
		}
		h := &history{player: p, workflow: weighted(p.generator, p.suite.chosenWorkflows(), func(w *workflow) float64 { return float64(w.weight) }), number: *p.serial, desired: desired}
		p.histories++
		if err := h.play(ctx); err != nil {
			return fmt.Errorf("%s: %s: %w", h.workflow.name, strings.Join(h.story, "; "), err)
		}
	}
	return nil
}
