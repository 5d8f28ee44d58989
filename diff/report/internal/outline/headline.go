package outline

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

// Headline is a report's first line: the verdict, the counts, the refusals and the stalls.
func (d *Outline) Headline() []display.Span {
	var spans []display.Span
	sentence := func(parts ...display.Span) {
		if spans != nil {
			spans = append(spans, display.Plain.Span(" "))
		}
		spans = append(append(spans, parts...), display.Plain.Span("."))
	}
	refusals := d.count(func(e *entry) bool { return e.isRefused })
	stalls := d.count(func(e *entry) bool { return e.isStalled })
	isOwn := d.Tool != OwnName || len(d.Findings) > 0
	switch {
	case isOwn && len(d.Results) == 0 && len(d.InputErrors) == 0:
	case d.Validation:
		sentence(d.validity(refusals, stalls)...)
	default:
		if sentence(d.verdict(), display.Plain.Span(": "+d.tally())); refusals > 0 {
			sentence(display.Alarm.Span(display.Count(refusals, "object") + " would be refused"))
		}
		if stalls > 0 {
			sentence(display.Alarm.Span(display.Count(stalls, "object") + " would stall"))
		}
		if d.Health != health.None {
			sentence(display.Plain.Span("Health: "), display.OfHealth(d.Health).Span(string(d.Health)))
		}
		if deployers := d.deployers(); deployers != "" {
			sentence(display.Plain.Span("Deployer: " + deployers))
		}
	}
	if isOwn {
		sentence(display.Bold.Span("Findings of "+d.Tool), display.Plain.Span(": "+countFindings(d.Findings)))
	}
	return spans
}

func (d *Outline) count(counts func(*entry) bool) (n int) {
	for _, e := range d.entries {
		if counts(e) {
			n++
		}
	}
	return n
}

func (d *Outline) validity(refusals, stalls int) []display.Span {
	unjudged := d.count(func(e *entry) bool { return e.ownSeverity == Failure && !e.isRefused })
	total := display.Count(len(d.entries)-d.count(func(e *entry) bool { return e.Status == diff.Excluded }), "manifest")
	var rest string
	if unjudged > 0 {
		rest = fmt.Sprintf(", and %d could not be checked", unjudged)
	}
	switch {
	case refusals == 0 && stalls > 0:
		return []display.Span{display.Alarm.Span("Invalid"), display.Plain.Span(fmt.Sprintf(": %d of %s would stall%s", stalls, total, rest))}
	case refusals > 0:
		if stalls > 0 {
			rest = fmt.Sprintf(", %d would stall%s", stalls, rest)
		}
		return []display.Span{display.Alarm.Span("Invalid"), display.Plain.Span(fmt.Sprintf(": %d of %s would be refused%s", refusals, total, rest))}
	case unjudged > 0 || len(d.InputErrors) > 0:
		return []display.Span{display.Alarm.Span("Incomplete"), display.Plain.Span(": " + total + ", none refused" + rest)}
	}
	return []display.Span{display.Green.Span("Valid"), display.Plain.Span(": " + total + ", none refused")}
}

var deployerNames = map[diff.Deployer]string{diff.Helm: "Helm", diff.Flux: "Flux", diff.ArgoCD: "Argo CD"}

// deployers names whose applies were predicted, unless all were kubectl's, which readers assume.
func (d *Outline) deployers() string {
	counts := map[diff.Deployer]int{}
	for _, result := range d.Results {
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
func (d *Outline) verdict() display.Span {
	switch d.Status {
	case diff.InSync:
		return display.Green.Span(d.say("In sync", "Unchanged"))
	case diff.OutOfSync:
		return display.Notice.Span(d.say("Out of sync", "Changed"))
	default:
		return display.Alarm.Span("Incomplete")
	}
}

// tally counts the objects, in words that suit two renders as well as a cluster.
func (d *Outline) tally() string {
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
	if quiet := counts[diff.Unknown] + counts[diff.InSync] + counts[diff.Excluded]; quiet < len(d.entries) && d.Status != diff.OutOfSync {
		return strings.Join(parts, ", ") + " (a policy keeps the differences out of the total)"
	}
	return strings.Join(parts, ", ")
}

// Cautions counts what a reviewer must not miss.
func (d *Outline) Cautions() string {
	var parts []string
	add := func(n int, noun, rest string) {
		if n > 0 {
			parts = append(parts, display.Count(n, noun)+rest)
		}
	}
	add(len(d.InputErrors), "input error", "")
	add(d.count(func(e *entry) bool { return e.Status == diff.Extraneous && e.ownSeverity != ByController }), "deletion", "")
	add(d.countContents(), "object", " deleted with a Namespace or CRD")
	add(d.count(func(e *entry) bool { return e.renamedFrom != nil && !holdsOnlyData(e.Key) }), "rename", " by deletion")
	add(d.count(func(e *entry) bool { return e.Recreates() }), "object", " deleted and created anew")
	add(d.count(func(e *entry) bool { return e.NeedsReplace() && !e.Recreates() && e.ownSeverity != ByController }), "object", " with an immutable change")
	add(d.count(func(e *entry) bool { return restartsPods(e.Result) && e.ownSeverity != ByController }), "workload", d.say(" would restart", " restarted"))
	return strings.Join(parts, "; ")
}

func (d *Outline) countContents() int {
	contents := map[diff.Key]bool{}
	for _, e := range d.entries {
		for _, key := range e.contents {
			contents[key] = true
		}
	}
	return len(contents)
}
