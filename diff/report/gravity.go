package report

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
)

// gravity orders what a report says by how much it can hurt, gravest first.
type gravity int

const (
	ofRefusal gravity = iota
	ofFailure         // the object could not be compared
	ofDeletion
	ofReplacement
	ofRestart
	ofImage
	ofIllHealth
	ofSpec
	ofData
	ofCreation
	ofBulk // data or spec, too long to read at a glance
	ofAnnotation
	ofSchema
	ofLabel // and prose
	ofChild // what a controller made or removed between two dumps
	ofRemark
	ofNothing
)

// topicOf says what a change is about, as the gravity that it has unless it
// restarts or replaces something.
func topicOf(key diff.Key, c diff.Change, steps []diff.Step) gravity {
	field := func(fromEnd int) string {
		if fromEnd >= len(steps) {
			return ""
		}
		return steps[len(steps)-1-fromEnd].Field
	}
	last, parent := field(0), field(1)
	switch {
	case len(steps) == 0:
		return ofSpec
	case schemaSteps(key, steps) != nil:
		return ofSchema
	case steps[0].Field == "data" || steps[0].Field == "binaryData":
		return ofData
	case parent == "labels" && field(2) == "metadata", parent == "annotations" && isRemark(last), isProse(last, c):
		return ofLabel
	case parent == "annotations" && steps[0].Field == "metadata":
		return ofAnnotation
	case slices.Contains(versionFields, last), parent == "image", parent == "spec" && last == "version":
		return ofImage
	}
	return ofSpec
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
