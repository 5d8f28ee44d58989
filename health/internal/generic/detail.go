package generic

import (
	"slices"
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/generic/words"
	"github.com/livediff/livediff/health/internal/verdict"
)

// WithDetail adds the most specific error in the status to a failure whose message is blander:
// a state's bare name, "2 components are not ready", or Stalled's "gave up after 3 attempts".
func WithDetail(o *fields.Object, result verdict.Result) verdict.Result {
	if result.Status != verdict.Degraded {
		return result
	}
	status := o.Root.Lenient("status")
	conditions := slices.DeleteFunc(status.Conditions(), func(c fields.Condition) bool { return c.OlderThan(o.Generation) })
	message, caveat := strings.CutSuffix(result.Message, MayPredate)
	quotes := func(text string) bool { return words.ToneOf(text) == words.Failure && strings.Contains(message, text) }
	if quotes(status.Remark()) || slices.ContainsFunc(conditions, func(c fields.Condition) bool { return c.Type != "Stalled" && quotes(c.Message) }) {
		return result
	}
	detail := failedCondition(o.Kind, conditions, message)
	if detail == "" {
		detail = failedPart(status, "", 0)
	}
	if _, text, _ := strings.Cut(detail, ": "); detail == "" || text != "" && strings.Contains(message, text) {
		return result
	}
	if result.Message = message + "; " + detail; caveat {
		result.Message += MayPredate
	}
	return result
}

// failedCondition returns the first message of a failure that has not been said.
func failedCondition(kind string, conditions []fields.Condition, said string) string {
	for _, c := range conditions {
		if !strings.Contains(said, c.Message) && readConditions(kind, []fields.Condition{c}).weight == failing {
			return c.Message
		}
	}
	return ""
}

// failedPart returns the name and message of the first map in a status that has a failed state.
func failedPart(holder *fields.Map, name string, depth int) string {
	if own := strings.TrimSpace(holder.Text("kind") + " " + holder.Text("name")); own != "" {
		name = own
	}
	keys := splitKeys(holder)
	hasFailed := func(k key) bool {
		return words.NamesState(k.last()) && words.PhaseTone(holder.Text(k.name)) == words.Failure
	}
	if depth > 0 && holder.Remark() != "" && slices.ContainsFunc(keys, hasFailed) {
		return name + ": " + holder.Remark()
	}
	// An earlier run or operation says nothing of a present failure.
	for _, k := range keys {
		if depth == maxPartDepth || words.IsAboutLastRun(k.first()) || k.first() == "operation" {
			continue
		}
		for _, part := range partsAt(holder, k.name) {
			if depth == 0 {
				name = k.name
			}
			if detail := failedPart(fields.Lenient(part), name, depth+1); detail != "" {
				return detail
			}
		}
	}
	return ""
}

// DeletionObstacle returns what the status of an object that is being deleted says about that, or "".
func DeletionObstacle(o *fields.Object) string {
	status := o.Root.Lenient("status")
	for _, c := range status.Conditions() {
		isAboutIt := words.IsAboutDeletion(c.Type) && c.IsTrue() || words.IsAboutDeletion(c.Reason) || words.IsAboutDeletion(c.Message)
		if isAboutIt && c.Message != "" {
			return c.Message
		}
	}
	if remark := status.Remark(); words.IsAboutDeletion(remark) || words.IsAboutDeletion(status.Text("phase")+" "+status.Text("state")) {
		return remark
	}
	return ""
}
