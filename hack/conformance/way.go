package main

import (
	"context"
	"slices"

	"github.com/livediff/livediff/diff"
)

// deployer is the field manager of the ways that have no name of their own.
const deployer = "deployer"

// deploy sends a history's manifest, and returns the object that the server stores.
type deploy func(h *history, ctx context.Context, dryRun bool) (object, error)

// way is how an object is first created, and how it is deployed afterwards.
type way struct {
	name        string
	first, then deploy
	// weight is the way's share of the histories, and steps the length of each.
	weight, steps int
	// options is what livediff is told. It must detect the rest.
	options diff.Options
	// createsAs names the way that predicts the create. It is empty where the
	// deployer adds marks that only its own configuration knows.
	createsAs string
	traits    trait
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
)

func (w *way) has(t trait) bool { return w.traits&t != 0 }

const (
	clientSideWay = "client-side"
	serverSideWay = "server-side"
	createdWay    = "created"
	unforcedWay   = "unforced"
	updateWay     = "update"
)

// allWays is a function because the deploy functions refer back to a history's way.
func allWays() []*way {
	byKubectl, forced, unforced := (*history).byKubectl, applyServerSide(true), applyServerSide(false)
	helm3, helm4 := byHelm(3), byHelm(4)
	helm4ClientSide, helm4ServerSide := byHelm(4, "--server-side=false"), byHelm(4, "--server-side=true")
	clientSideOptions := diff.Options{Mode: diff.ClientSide}
	forcedOptions := diff.Options{Mode: diff.ServerSide, FieldManager: deployer} // FORCE
	return []*way{
		{clientSideWay, byKubectl, byKubectl, 20, 7, clientSideOptions, clientSideWay, dryRuns},
		{serverSideWay, forced, forced, 16, 7, forcedOptions, serverSideWay, dryRuns | serverSide},
		{unforcedWay, unforced, unforced, 8, 7, diff.Options{Mode: diff.ServerSide, FieldManager: deployer}, unforcedWay, dryRuns | serverSide},
		{createdWay, createAs("installer"), byKubectl, 8, 7, clientSideOptions, "", dryRuns},
		{"adopted", createAs("installer"), forced, 5, 7, forcedOptions, "", dryRuns | serverSide},
		{"client-then-server-side", byKubectl, (*history).byKubectlServerSide, 3, 4, diff.Options{Mode: diff.ServerSide}, "", serverSide},
		{"server-then-client-side", (*history).byKubectlServerSide, byKubectl, 3, 7, clientSideOptions, "", dryRuns},
		{updateWay, createAs(deployer), (*history).byController, 12, 7, diff.Options{Mode: "Update", FieldManager: deployer}, updateWay, replaces},
		{"flux", (*history).byFlux, (*history).byFlux, 14, 7, diff.Options{}, "", serverSide | skipsDrift},
		{"helm3", helm3, helm3, 5, 4, diff.Options{}, "", releases | skipsDrift},
		{"helm4", helm4, helm4, 5, 4, diff.Options{}, "", releases | serverSide},
		{"helm4-client-side", helm4ClientSide, helm4ClientSide, 2, 4, diff.Options{}, "", releases | skipsDrift},
		{"helm3-then-4", helm3, helm4, 2, 4, diff.Options{}, "", releases | skipsDrift},
		{"helm3-then-4-server-side", helm3, helm4ServerSide, 3, 4, diff.Options{Mode: diff.ServerSide}, "", releases | serverSide},
	}
}

func (c config) chosenWays() []*way {
	return slices.DeleteFunc(allWays(), func(w *way) bool { return !c.ways.MatchString(w.name) })
}

// wayNamed returns nil if there is none.
func wayNamed(name string) *way {
	ways := allWays()
	if i := slices.IndexFunc(ways, func(w *way) bool { return w.name == name }); i >= 0 {
		return ways[i]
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
