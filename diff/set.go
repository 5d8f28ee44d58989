package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/livediff/livediff/internal/apiserver/admit"
	"github.com/livediff/livediff/internal/apiserver/catalog"
	"github.com/livediff/livediff/internal/base/guard"
	"github.com/livediff/livediff/internal/base/parallel"
	"github.com/livediff/livediff/internal/compare/rules"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/schema"
)

// CompareAll compares a whole application, on all cores. It never aborts: an
// object that is bad, or outside the view, is Unknown with an Err.
//
//   - Objects pair by group, kind, namespace and name.
//   - CRDs in either set describe their kinds: a desired CRD before a live one,
//     and either before Options.Schemas.
//   - Equal duplicates merge. Of two snapshots of a live object the newer is
//     judged. Other duplicates are an error that names both.
//   - A live object with no manifest has a result only if Options.Owns or
//     Options.Inventory claims it. It is Excluded if its deployer would keep it.
//   - A nil in either set is passed over.
func (d *Differ) CompareAll(desired []*unstructured.Unstructured, live View) *Report {
	report, _ := d.CompareAllContext(context.Background(), desired, live) // only the context can fail it
	return report
}

// CompareAllContext is [Differ.CompareAll] until ctx is done. It then starts on no
// further object, and returns no report and ctx's error.
func (d *Differ) CompareAllContext(ctx context.Context, desired []*unstructured.Unstructured, live View) (*Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	wanted, found := d.readInputs(desired, desiredRole), d.readInputs(live.Objects, liveRole)
	if d.options.Mode != Manifests {
		// kubectl get -f prints a manifest that has only a generateName back, as if it were live.
		found = slices.DeleteFunc(found, func(in input) bool { return in.HasGeneratedName() })
	}
	c, warnings := d.newSetCall(wanted, found, wanted)
	c.completeSettings(wanted, found, live)
	matched := c.match(c.withImplied(wanted), found)
	c.restoreLiveCRDs(matched.groups)
	c.begin(matched, live)
	usage := d.rules.Usage()
	results := make([]*Result, len(matched.groups))
	parallel.Each(len(results), func(i int) {
		if ctx.Err() == nil {
			results[i] = c.runGroup(matched.groups[i], live, usage)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	compared := slices.Clone(results)
	matched.refused = sync.OnceValue(func() []*pair { return refusedInStages(compared) })
	report := NewReport(c.withVerdicts(withoutUnseenImplied(results, matched.groups))...)
	report.Warnings = slices.Concat(warnings, d.unusedInclusions(matched.groups))
	for _, message := range usage.Unused() {
		report.Warnings = append(report.Warnings, Warning{Code: WarnUnusedRule, Message: message})
	}
	return report, nil
}

func (d *Differ) readInputs(objects []*unstructured.Unstructured, as role) []input {
	inputs := make([]input, len(objects))
	parallel.Each(len(objects), func(i int) {
		inputs[i] = readInput(objects[i], as)
		in := &inputs[i]
		if in.index = i; d.options.ChartSource != nil && in.exists() && in.err == nil {
			in.err = guard.Run(func() error { in.Chart = (*object.ChartSource)(d.options.ChartSource(in.source)); return nil })
		}
		// It may have no name, and then only its place tells which one it is.
		if in.err != nil && d.locate(in.source, "").File == "" {
			in.err = fmt.Errorf("%w (it is %s)", in.err, d.origin(in))
		}
	})
	return slices.DeleteFunc(inputs, func(in input) bool { return !in.exists() })
}

// newSetCall returns a call with the CRDs of described and found, which masks the Secrets of wanted and found.
func (d *Differ) newSetCall(described, found, wanted []input) (*call, []Warning) {
	server := d.server
	server.Plugin = (*admit.Factory)(d.options.Admission).Plugin()
	c := d.newCall()
	server.Seen = sync.OnceValue(func() map[string]bool { return servedIn(found) })
	c.server = &server
	warnings := c.loadCRDs(described, found)
	c.maskAmong(wanted, found)
	return c, warnings
}

// servedIn returns the API versions that a server has answered in.
func servedIn(found []input) map[string]bool {
	served := map[string]bool{}
	for i := range found {
		if in := &found[i]; in.err == nil && in.FromCluster() {
			served[in.APIVersion+"/"+in.Kind] = true
		}
	}
	return served
}

// loadCRDs adds to the server's schemas the CRDs of kinds that the sets use.
func (c *call) loadCRDs(wanted, found []input) []Warning {
	used := map[object.ID]bool{}
	var crds []*input
	for _, inputs := range [][]input{found, wanted} {
		for i := range inputs {
			in := &inputs[i]
			used[kindOf(in.ID)] = true
			if in.err == nil && in.Group == catalog.CRDGroup && in.Kind == catalog.CRDKind {
				crds = append(crds, in)
			}
		}
	}
	var warnings []Warning
	for _, crd := range crds {
		if group, kind := catalog.Defines(crd.Root); !used[object.ID{Group: group, Kind: kind}] {
			continue
		}
		if err := c.addCRD(crd); err != nil {
			warnings = append(warnings, Warning{Code: WarnNoSchema, Message: c.differ.origin(crd) + ": the CRD is not used: " + err.Error()})
		}
	}
	return warnings
}

func (c *call) addCRD(crd *input) error {
	extended, err := (*schema.Set)(c.server.Schemas).WithCRDs(crd.source)
	if err == nil {
		c.server.Schemas = (*catalog.Set)(extended)
	}
	return err
}

// runGroup returns the result for one object, or nil if it is none of ours.
func (c *call) runGroup(g *group, view View, usage *rules.Usage) *Result {
	t := task{id: g.id, err: g.err, member: &g.member}
	if err := guard.Run(func() error { return c.differ.choose(&t, g) }); t.err == nil {
		t.err = err
	}
	g.member.Live = t.live.Root
	defer func() { g.isUnsent = t.isUnsent }()
	switch {
	case t.live.err != nil || (len(g.desired) > 0 && (g.listed == nil || len(g.live) > 0 || !c.settings.LeavesInventory(&t.desired.Object))):
	case g.listed != nil && len(g.live) == 0 && len(g.desired) == 0 && slices.Contains(view.Absent, Key(g.id)):
		return nil // it is gone already
	case g.listed != nil && len(g.live) == 0:
		t.desired, t.live = input{}, *g.listed
		t.warnings = []Warning{{Code: WarnNotObserved, Message: "the last deploy made it, so it would be deleted if it still exists; the dump does not have it"}}
		t.err = cmp.Or(t.err, view.explainsAbsence(false, true))
		return c.run(&t, usage)
	case g.listed == nil:
		ours := false
		if err := guard.Run(func() error { ours = c.owns(&t.live); return nil }); err != nil {
			t.err = err
		} else if !ours || view.covers(Key(g.id), true, false) != nil {
			return c.malformedGuard(&t)
		}
	}
	if t.err == nil {
		namespaced, known := c.server.Schemas.Scope(g.id.Group, g.id.Kind)
		anywhere := g.id.Namespace == "" && !t.live.exists() && (namespaced || !known)
		if t.err = view.covers(Key(g.id), t.live.exists(), anywhere); t.err != nil {
			t.live, t.unseen = input{}, true
		}
	}
	if t.err == nil {
		t.err = view.explainsAbsence(t.desired.exists(), t.live.exists())
	}
	return c.run(&t, usage)
}

// owns reports whether a live object with no manifest is Extraneous.
func (c *call) owns(live *input) bool {
	options := &c.differ.options
	if options.Owns == nil && options.Mode == Manifests {
		return true
	}
	isOwned := func() bool {
		return c.settings.Owns(&live.Object) || (options.Owns != nil && options.Owns(live.source))
	}
	return !live.IsGenerated(c.set.isLive) && isOwned() && !live.IsMadeByControlPlane() && !c.settings.Spares(&live.Object)
}
