package outline

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Severity orders what a report says by how much it can hurt, most severe first.
type Severity int

// The severities.
const (
	DeletionWithContents Severity = iota // of a Namespace or a CRD
	Refusal
	Stall
	Failure // the object could not be compared
	Deletion
	Replacement
	Restart
	Image
	Unhealthy
	Spec
	Data
	Creation
	LongChange // data or spec, too long to read at a glance
	AnnotationChange
	SchemaChange
	LabelChange  // and prose
	ByController // what a controller made or removed between two dumps
	Remark
	Nothing
)

// topicOf says what a change is about, as the severity that it has unless it
// restarts or replaces something.
func topicOf(key diff.Key, c diff.Change, steps paths.Path) Severity {
	field := func(fromEnd int) string {
		if fromEnd >= len(steps) {
			return ""
		}
		return steps[len(steps)-1-fromEnd].Key
	}
	last, parent := field(0), field(1)
	switch {
	case len(steps) == 0:
		return Spec
	case schemaSteps(key, steps) != nil:
		return SchemaChange
	case steps[0].Key == "data" || steps[0].Key == "binaryData":
		return Data
	case parent == "labels" && field(2) == "metadata", parent == "annotations" && isRemark(last), isProse(last, c):
		return LabelChange
	case parent == "annotations" && steps[0].Key == "metadata":
		return AnnotationChange
	case slices.Contains(versionFields, last), parent == "image", parent == "spec" && last == "version":
		return Image
	}
	return Spec
}

// versionFields are where workloads, operators and deployers name what they run.
var versionFields = []string{"image", "imageName", "imageTag", "newTag", "targetRevision"}

// isRemark tells an annotation that only records something from one that a controller may obey.
func isRemark(annotation string) bool {
	name := strings.ToLower(annotation[strings.LastIndexByte(annotation, '/')+1:])
	return strings.HasPrefix(annotation, "checksum/") ||
		slices.Contains([]string{"chart", "change-cause", "description", "message", "revision", "runbook_url", "summary", "version"}, name)
}

func isProse(field string, c diff.Change) bool {
	_, fromText := c.From.(string)
	_, toText := c.To.(string)
	return field == "description" && (fromText || toText)
}

// section holds the severities after the previous section's, up to last.
type section struct {
	last Severity
	name string
}

var sections = []section{
	{DeletionWithContents, "Deletions with contents"},
	{Failure, "Refusals, stalls and errors"},
	{Replacement, "Deletions and replacements"},
	{Image, "Restarts and images"},
	{Unhealthy, "Health"},
	{Data, "Spec and data"},
	{Creation, "New objects"},
	{LongChange, "Long changes to spec and data"},
	{AnnotationChange, "Annotations"},
	{SchemaChange, "CRD schemas"},
	{LabelChange, "Labels and prose"},
	{ByController, "What controllers did"},
	{Nothing, "Remarks"},
}

// Section names the blocks that are about as severe as this one.
func (b *Block) Section() string {
	if b.Findings != nil {
		return "Findings"
	}
	return sections[slices.IndexFunc(sections, func(s section) bool { return b.Severity <= s.last })].name
}

// IsNotable reports whether even a short overview should have the block.
func (b *Block) IsNotable() bool {
	return b.Severity < Restart || b.Severity == Unhealthy || b.Findings != nil || (len(b.changes) > 0 && b.changes[0].topic == Image)
}
