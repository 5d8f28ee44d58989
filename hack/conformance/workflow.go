package main

import (
	"context"
	"slices"

	"github.com/livediff/livediff/diff"
)

// deployer is the field manager of the workflows that have no name of their own.
const deployer = "deployer"

// deploy sends a history's manifest, and returns the object that the server stores.
type deploy func(h *history, ctx context.Context, dryRun bool) (object, error)

// workflow is how an object is first created, and how it is deployed afterwards.
type workflow struct {
	name        string
	first, then deploy
	// weight is the workflow's share of the histories, and steps the length of each.
	weight, steps int
	// options is what livediff is told. It must detect the rest.
	options diff.Options
	// createOptions is the same for the create. It is nil where another workflow judges that.
	createOptions *diff.Options
	traits        trait
}

type trait int

const (
	// dryRuns says that the deployer can be asked without changing the object.
	dryRuns trait = 1 << iota
	// serverSide says that the deployer leaves the merge to the server.
	serverSide
	// releases says that the deployer keeps its record in Secrets.
	releases
	// skipsDrift says that the deployer leaves some drift in place.
	skipsDrift
	// replaces says that the deployer writes its manifest over the whole object.
	replaces
	// sendsWhole says that the deployer sends its manifest by PUT, and merges nothing.
	sendsWhole
)

func (w *workflow) has(t trait) bool { return w.traits&t != 0 }

const (
	clientSideWorkflow = "client-side"
	serverSideWorkflow = "server-side"
	createdWorkflow    = "created"
)

// allWorkflows is a function because the deploy functions refer back to a history's workflow.
func allWorkflows() []*workflow {
	kubectl, kubectlServerSide := (*history).byKubectl, (*history).byKubectlServerSide
	forced, unforced, flux := applyServerSide(true), applyServerSide(false), (*history).byFlux
	helm3, helm4 := byHelm(3), byHelm(4)
	helm4ClientSide, helm4ServerSide := byHelm(4, "--server-side=false"), byHelm(4, "--server-side=true")
	var (
		toldNothing    = diff.Options{}
		toldClientSide = diff.Options{Mode: diff.ClientSide}
		toldServerSide = diff.Options{Mode: diff.ServerSide}
		toldForced     = diff.Options{Mode: diff.ServerSide, FieldManager: deployer}
		toldUnforced   = diff.Options{Mode: diff.ServerSide, FieldManager: deployer, Deployer: diff.Kubectl}
		toldUpdate     = diff.Options{Mode: diff.Update, FieldManager: deployer}
		toldPut        = diff.Options{Mode: diff.Put, FieldManager: deployer}
		toldFlux       = diff.Options{Deployer: diff.Flux}
	)
	return []*workflow{
		{clientSideWorkflow, kubectl, kubectl, 20, 7, toldClientSide, &toldClientSide, dryRuns},
		{serverSideWorkflow, forced, forced, 14, 7, toldForced, &toldForced, dryRuns | serverSide},
		{"unforced", unforced, unforced, 8, 7, toldUnforced, &toldUnforced, dryRuns | serverSide},
		{createdWorkflow, createAs("installer"), kubectl, 6, 7, toldClientSide, nil, dryRuns},
		{"adopted", createAs("installer"), forced, 4, 7, toldForced, nil, dryRuns | serverSide},
		{"client-then-server-side", kubectl, kubectlServerSide, 3, 4, toldServerSide, nil, serverSide},
		{"server-then-client-side", kubectlServerSide, kubectl, 3, 7, toldClientSide, &toldServerSide, dryRuns},
		{"update", createAs(deployer), (*history).byController, 10, 7, toldUpdate, &toldUpdate, replaces},
		{"put", createAs(deployer), (*history).byPut, 10, 7, toldPut, &toldPut, dryRuns | sendsWhole},
		{"flux", flux, flux, 14, 7, toldNothing, &toldFlux, serverSide | skipsDrift},
		{"helm3", helm3, helm3, 5, 4, toldNothing, &toldClientSide, releases | skipsDrift},
		{"helm4", helm4, helm4, 5, 4, toldNothing, &toldServerSide, releases | serverSide},
		{"helm4-client-side", helm4ClientSide, helm4ClientSide, 2, 4, toldNothing, &toldClientSide, releases | skipsDrift},
		{"helm3-then-4", helm3, helm4, 2, 4, toldNothing, nil, releases | skipsDrift},
		{"helm3-then-4-server-side", helm3, helm4ServerSide, 3, 4, toldServerSide, nil, releases | serverSide},
	}
}

func (c config) chosenWorkflows() []*workflow {
	return slices.DeleteFunc(allWorkflows(), func(w *workflow) bool { return !c.workflows.MatchString(w.name) })
}

// workflowNamed returns nil if there is none.
func workflowNamed(name string) *workflow {
	workflows := allWorkflows()
	if i := slices.IndexFunc(workflows, func(w *workflow) bool { return w.name == name }); i >= 0 {
		return workflows[i]
	}
	return nil
}

func (h *history) byKubectl(ctx context.Context, dryRun bool) (object, error) {
	return h.applyClientSide(ctx, h.desired, h.live, dryRun)
}

func applyServerSide(force bool) deploy {
	return func(h *history, ctx context.Context, dryRun bool) (object, error) {
		return h.applyServerSide(ctx, h.desired, write{manager: deployer, dryRun: dryRun, force: force, strict: true})
	}
}

func createAs(manager string) deploy {
	return func(h *history, ctx context.Context, dryRun bool) (object, error) {
		return h.create(ctx, h.desired, write{manager: manager, dryRun: dryRun})
	}
}
