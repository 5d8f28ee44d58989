package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
)

var (
	agreedInSync = agreement("in sync")
	agreedDrift  = agreement("drift, with the same object")
	agreedCreate = agreement("created, with the same object")

	panicked       = fault("livediff panics")
	failed         = fault("livediff returns an error")
	falseRefusal   = fault("a refusal, but the server accepts")
	falseImmutable = fault("NeedsReplace, but the server accepts")
	falseDrift     = fault("false drift")
	missedDrift    = fault("missed drift")
	wrongObject    = fault("Predicted gives another object")
	wrongPatch     = fault("Patch does not give Predicted")
	wrongApply     = fault("Apply gives another object")
	wrongRecord    = fault("Apply gives another last-applied or managedFields")
)

func (c *trial) judge(p prediction) verdict {
	switch {
	case p.err != nil && strings.Contains(p.err.Error(), "panic"):
		return verdict{{panicked, nil, p.err.Error()}}
	case c.Refusal != nil:
		return c.judgeRefusal(p)
	case p.refusals != nil && c.refusesOnlyNodePorts(p.refusals):
		return verdict{{dryRunNodePort, p.refusals[0].at, ""}}
	case p.refusals != nil:
		return verdict{{falseRefusal, p.refusals[0].at, fmt.Sprintf("%v: %s", p.refusals[0].at, p.refusals[0].message)}}
	case p.immutable != nil:
		return verdict{{falseImmutable, p.immutable[0], p.immutable[0].String()}}
	case p.err != nil:
		return verdict{{failed, nil, p.err.Error()}}
	}
	stored := c.content(c.Stored)
	findings := slices.Concat(c.judgeUpdate(p, stored), c.judgeApply(p, stored))
	if i := slices.IndexFunc(findings, func(f finding) bool { return f.class == disagreed }); i >= 0 {
		return findings[i : i+1]
	}
	switch {
	case findings != nil:
		slices.SortStableFunc(findings, func(a, b finding) int { return strings.Compare(a.name, b.name) })
		return slices.CompactFunc(findings, func(a, b finding) bool { return a.outcome == b.outcome })
	case c.Live == nil:
		return verdict{{outcome: agreedCreate}}
	case p.status == diff.InSync:
		return verdict{{outcome: agreedInSync}}
	}
	return verdict{{outcome: agreedDrift}}
}

// judgeUpdate holds the predicted object to the server's, and the status to the
// predicted object. So a cause that excuses a difference never excuses a status.
func (c *trial) judgeUpdate(p prediction, stored object) (findings []finding) {
	if c.Live == nil {
		return nil
	}
	live, predicted := c.content(c.Live), c.content(p.predicted)
	if found := differences(nil, predicted, c.content(p.patched)); found != nil {
		return []finding{{wrongPatch, found[0].at, found[0].describe("Predicted", "Patch")}}
	}
	mistake := wrongObject
	switch changed := differences(nil, live, stored) != nil; {
	case changed && p.status == diff.InSync:
		mistake = missedDrift
	case !changed && p.status != diff.InSync:
		mistake = falseDrift
	}
	for _, d := range differences(nil, stored, predicted) {
		why, known := c.explain(d, predicted)
		switch {
		case known:
		case c.leftInPlace(d, p.skipped):
			why = skippedByDeployer
		default:
			why = mistake
		}
		findings = append(findings, finding{why, d.at, d.describe("the server", "livediff")})
	}
	changes := differences(nil, live, predicted)
	i := slices.IndexFunc(changes, func(d difference) bool { return !c.respelled(d) })
	switch {
	case i < 0 && p.status != diff.InSync:
		findings = append(findings, finding{falseDrift, nil, string(p.status) + ", though Predicted is the live object"})
	case i >= 0 && p.status != diff.OutOfSync:
		findings = append(findings, finding{missedDrift, changes[i].at, changes[i].describe("live", "Predicted")})
	}
	return findings
}

func (c *trial) judgeApply(p prediction, stored object) (findings []finding) {
	applied := c.content(p.applied)
	if c.Live == nil {
		stored, applied = withoutIdentity(stored), withoutIdentity(applied)
		if c.Kind == "v1/Pod" && withoutTokenVolume(stored) {
			findings = append(findings, finding{tokenVolume, path{"spec", "volumes"}, ""})
		}
	}
	for _, d := range differences(nil, stored, applied) {
		why, known := c.explain(d, applied)
		if !known {
			why = wrongApply
		}
		findings = append(findings, finding{why, d.at, d.describe("the server", "Apply")})
	}
	return append(findings, c.judgeRecords(p.applied)...)
}

// withoutIdentity returns a copy of a new object without its time, and with zeros
// wherever it repeats its uid, as Apply gives it.
func withoutIdentity(obj object) object {
	obj = clone(obj)
	uid := get[string](obj, "metadata", "uid")
	remove(obj, path{"metadata", "uid"})
	remove(obj, path{"metadata", "creationTimestamp"})
	for _, at := range leaves(nil, obj) {
		if uid != "" && get[string](obj, at...) == uid {
			set(obj, at, "00000000-0000-0000-0000-000000000000")
		}
	}
	return obj
}

// withoutTokenVolume removes, in place, the volume that admission adds to a new
// Pod under a random name, and its mounts. It reports whether there was one.
func withoutTokenVolume(pod object) (found bool) {
	lists := []path{{"spec", "volumes"}}
	for _, containers := range []string{"containers", "initContainers"} {
		for i := range get[[]any](pod, "spec", containers) {
			lists = append(lists, path{"spec", containers, i, "volumeMounts"})
		}
	}
	for _, at := range lists {
		items := get[[]any](pod, at...)
		if len(items) == 0 || !strings.HasPrefix(get[string](items[len(items)-1], "name"), "kube-api-access-") {
			continue
		}
		found = true
		if set(pod, at, items[:len(items)-1]); len(items) == 1 {
			remove(pod, at)
		}
	}
	return found
}
