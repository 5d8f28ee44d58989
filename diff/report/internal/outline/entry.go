package outline

import (
	"cmp"
	"slices"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/diff/report/internal/layout"
	"github.com/livediff/livediff/health"
	"github.com/livediff/livediff/internal/object"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// entry is one object as people read of it. A rename's two results are one entry.
type entry struct {
	*diff.Result
	// renamedFrom is nil unless the object takes over from another.
	renamedFrom *diff.Result
	changes     []change // most severe first
	problems    []problem
	// whyImmutable is the message of the refusals that changes show, which are not among the problems.
	whyImmutable         string
	isRefused, isStalled bool
	// contents holds what a deletion takes along.
	contents []diff.Key
	// remarks holds its health, warnings and explanation.
	remarks []layout.Line
	// ownSeverity is the entry's severity apart from its changes and problems.
	ownSeverity Severity
}

// change is a change as it is shown.
type change struct {
	diff.Change
	// label is the path, which within a string is not one of the object's.
	label string
	// item tells which item an index in the path means, if anything does.
	item  string
	topic Severity
	// isDecoded says that the values were base64.
	isDecoded bool
	// nesting counts the strings that the change lies within.
	nesting int
	// repeats counts the items of lists that change alike, if the label stands for several.
	repeats int
	// followsRename says that the values are the two names of a renamed object.
	followsRename bool
	// follows holds the objects that the value is a checksum of.
	follows []*entry
}

func (c change) severity() Severity {
	switch {
	case c.Immutable:
		return Replacement
	case c.RestartsPods:
		return Restart
	}
	return c.topic
}

// bySeverity orders changes. Among those that restart pods, an image comes before a label.
func bySeverity(a, b change) int {
	return cmp.Or(cmp.Compare(a.severity(), b.severity()), cmp.Compare(a.topic, b.topic))
}

// newEntries returns the objects in the report's order.
func (d *Outline) newEntries() []*entry {
	renameTo, renamed := map[*diff.Result]diff.Rename{}, map[*diff.Result]bool{}
	for _, rename := range d.Renames() {
		renameTo[rename.To], renamed[rename.From] = rename, true
	}
	entries := make([]*entry, 0, len(d.Results))
	for _, result := range d.Results {
		if !renamed[result] {
			entries = append(entries, d.newEntry(result, renameTo[result]))
		}
	}
	if len(renamed) > 0 {
		followRenames(entries)
	}
	followChecksums(entries)
	return entries
}

// followRenames finds the references to renamed objects. Such a change is only a
// hash, so it goes after its object's others, and a renamed ConfigMap goes beside
// the workloads that restart for it.
func followRenames(entries []*entry) {
	type names struct{ namespace, from, to string }
	renamed := map[names][]*entry{}
	for _, e := range entries {
		if e.renamedFrom != nil {
			key := names{e.Key.Namespace, e.renamedFrom.Key.Name, e.Key.Name}
			renamed[key] = append(renamed[key], e)
		}
	}
	for _, e := range entries {
		for i := range e.changes {
			c := &e.changes[i]
			for _, target := range renamed[names{e.Key.Namespace, tree.GetString(c.From), tree.GetString(c.To)}] {
				if c.RestartsPods {
					target.ownSeverity = min(target.ownSeverity, Restart)
				}
				if holdsOnlyData(target.Key) && c.topic == Spec {
					c.followsRename, c.topic = true, Data
				}
			}
		}
		slices.SortStableFunc(e.changes, bySeverity)
	}
}

// newEntry takes the zero Rename for an object that has none.
func (d *Outline) newEntry(result *diff.Result, rename diff.Rename) *entry {
	e := &entry{Result: result, renamedFrom: rename.From, contents: result.Contents(), remarks: d.remarks(result)}
	d.findProblems(e)
	before := func(path paths.Path) any { return cmp.Or(rename.From, result).Before(diff.Path(path.Print())) }
	for _, c := range slices.Concat(result.Changes, rename.Changes) {
		steps := stepsOf(c.Path)
		shown := change{Change: c, label: c.Path.String(), topic: topicOf(result.Key, c, steps)}
		if isDeployer(c.Manager, result) {
			shown.Manager = ""
		}
		if shown.topic != SchemaChange {
			shown.item = itemOf(steps, before)
		}
		e.changes = append(e.changes, decoded(result.Key, shown))
	}
	slices.SortStableFunc(e.changes, bySeverity)
	e.ownSeverity = d.ownSeverityOf(e)
	return e
}

func (d *Outline) ownSeverityOf(e *entry) Severity {
	switch {
	case len(e.contents) > 0:
		return DeletionWithContents
	case e.Status == diff.Unknown:
		return Failure
	case d.History && !isQuiet(e.Result) && isChild(e.Result):
		return ByController
	case e.Status == diff.Extraneous:
		return Deletion
	case e.Recreates():
		return Replacement
	case e.renamedFrom != nil && holdsOnlyData(e.Key):
		return Data
	case e.renamedFrom != nil:
		return Replacement
	case e.Status == diff.Missing && !d.Validation:
		return Creation
	case needsAttention(e.Result) && health.Compare(e.Health.Status, health.Degraded) >= 0:
		return Unhealthy
	case len(e.remarks) > 0:
		return Remark
	}
	return Nothing
}

// holdsOnlyData reports whether nothing stops when an object gives way to another.
func holdsOnlyData(key diff.Key) bool {
	return key.Group == "" && key.Kind == "ConfigMap" || object.ID(key).IsSecret()
}

// isChild reports whether the cluster made an object, as it does Pods and Events.
func isChild(result *diff.Result) bool {
	before, after := result.BeforeAfter()
	if after == nil {
		after = before
	}
	read, _ := object.Read(after) // it was compared, or is nil
	return read.Kind == "Event" || read.IsGenerated(func(object.ID) bool { return true })
}

// isQuiet reports whether a result's status needs no mention.
func isQuiet(result *diff.Result) bool {
	return result.Status == diff.InSync || result.Status == diff.Excluded
}

// needsAttention reports whether a live object that is compared is anything but well.
func needsAttention(result *diff.Result) bool {
	if result.Status == diff.Unknown && result.Health.Status == health.Unknown {
		return false // its error says why
	}
	return result.Status != diff.Excluded && result.Health.Status != health.Missing &&
		health.Compare(result.Health.Status, health.Healthy) > 0
}

func restartsPods(result *diff.Result) bool {
	return slices.ContainsFunc(result.Changes, func(c diff.Change) bool { return c.RestartsPods })
}

func keysOf(entries []*entry) []diff.Key {
	keys := make([]diff.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return keys
}
