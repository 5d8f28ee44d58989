package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/display"
)

// headline is a report's first line: the verdict, the counts and the refusals.
func (d *document) headline() []span {
	var spans []span
	sentence := func(parts ...span) {
		if spans != nil {
			spans = append(spans, span{display.Plain, " "})
		}
		spans = append(append(spans, parts...), span{display.Plain, "."})
	}
	refused := d.count(func(e *entry) bool { return len(e.refusals) > 0 })
	isOwn := d.tool != ownName || len(d.findings) > 0
	switch {
	case isOwn && len(d.results) == 0 && len(d.inputErrors) == 0:
	case d.wording == Validation:
		sentence(d.validity(refused)...)
	default:
		if sentence(d.verdict(), span{display.Plain, ": " + d.tally()}); refused > 0 {
			sentence(span{display.Alarm, display.Count(refused, "object") + " would be refused"})
		}
		if d.health != health.None {
			sentence(span{display.Plain, "Health: "}, span{display.OfHealth(d.health), string(d.health)})
		}
		if deployers := d.deployers(); deployers != "" {
			sentence(span{display.Plain, "Deployer: " + deployers})
		}
	}
	if isOwn {
		sentence(span{display.Bold, "Findings of " + d.tool}, span{display.Plain, ": " + countFindings(d.findings)})
	}
	return spans
}

func (d *document) count(counts func(*entry) bool) (n int) {
	for _, e := range d.entries {
		if counts(e) {
			n++
		}
	}
	return n
}

func (d *document) validity(refused int) []span {
	unjudged := d.count(func(e *entry) bool { return e.standing == ofFailure })
	total := display.Count(len(d.entries)-d.count(func(e *entry) bool { return e.Status == diff.Excluded }), "manifest")
	var rest string
	if unjudged > 0 {
		rest = fmt.Sprintf(", and %d could not be checked", unjudged)
	}
	switch {
	case refused > 0:
		return []span{{display.Alarm, "Invalid"}, {display.Plain, fmt.Sprintf(": %d of %s would be refused%s", refused, total, rest)}}
	case unjudged > 0 || len(d.inputErrors) > 0:
		return []span{{display.Alarm, "Incomplete"}, {display.Plain, ": " + total + ", none refused" + rest}}
	}
	return []span{{display.Green, "Valid"}, {display.Plain, ": " + total + ", none refused"}}
}

var deployerNames = map[diff.Deployer]string{diff.Helm: "Helm", diff.Flux: "Flux", diff.ArgoCD: "Argo CD"}

// deployers names whose applies were predicted, unless all were kubectl's, which readers assume.
func (d *document) deployers() string {
	counts := map[diff.Deployer]int{}
	for _, result := range d.results {
		if result.Deployer != "" && result.Mode != diff.Auto && result.Mode != diff.Manifests {
			counts[result.Deployer]++
		}
	}
	if len(counts) == 1 && counts[diff.Kubectl] > 0 {
		return ""
	}
	var names []string
	for _, deployer := range slices.Sorted(maps.Keys(counts)) {
		name := cmp.Or(deployerNames[deployer], string(deployer))
		if len(counts) > 1 {
			name += fmt.Sprintf(" for %d", counts[deployer])
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

// verdict is the total in words.
func (d *document) verdict() span {
	switch d.status {
	case diff.InSync:
		return span{display.Green, d.say("In sync", "Unchanged")}
	case diff.OutOfSync:
		return span{display.Notice, d.say("Out of sync", "Changed")}
	default:
		return span{display.Alarm, "Incomplete"}
	}
}

// tally counts the objects, in words that suit two renders as well as a cluster.
func (d *document) tally() string {
	const renamed diff.Status = "renamed"
	counts := map[diff.Status]int{}
	for _, e := range d.entries {
		if e.renamedFrom != nil {
			counts[renamed]++
		} else {
			counts[e.Status]++
		}
	}
	switch len(d.entries) {
	case 0:
		return "no objects"
	case counts[diff.InSync]:
		return display.Count(len(d.entries), "object")
	}
	var parts []string
	for _, row := range []struct {
		status diff.Status
		label  string
	}{
		{diff.OutOfSync, d.say("to change", "changed")}, {renamed, d.say("to rename", "renamed")},
		{diff.Missing, d.say("to create", "created")}, {diff.Extraneous, d.say("to delete", "deleted")},
		{diff.Unknown, "unknown"}, {diff.InSync, d.say("in sync", "unchanged")}, {diff.Excluded, "excluded"},
	} {
		if n := counts[row.status]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, row.label))
		}
	}
	if quiet := counts[diff.Unknown] + counts[diff.InSync] + counts[diff.Excluded]; quiet < len(d.entries) && d.status != diff.OutOfSync {
		return strings.Join(parts, ", ") + " (a policy keeps the differences out of the total)"
	}
	return strings.Join(parts, ", ")
}

// cautions counts what a reviewer must not miss.
func (d *document) cautions() string {
	var parts []string
	add := func(n int, noun, rest string) {
		if n > 0 {
			parts = append(parts, display.Count(n, noun)+rest)
		}
	}
	add(len(d.inputErrors), "input error", "")
	add(d.count(func(e *entry) bool { return e.Status == diff.Extraneous && e.standing != ofChild }), "deletion", "")
	add(d.count(func(e *entry) bool { return e.renamedFrom != nil && !holdsOnlyData(e.Key) }), "rename", " by deletion")
	add(d.count(func(e *entry) bool { return e.NeedsReplace() && e.standing != ofChild }), "object", " with an immutable change")
	add(d.count(func(e *entry) bool { return restartsPods(e.Result) && e.standing != ofChild }), "workload", d.say(" would restart", " restarted"))
	return strings.Join(parts, "; ")
}
