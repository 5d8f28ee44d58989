package outline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/livediff/livediff/diff"
	"github.com/livediff/livediff/internal/display"
)

// warningsOf returns a result's warnings and what was left unchecked, less what a refusal or a stall says again.
func (d *Outline) warningsOf(result *diff.Result) []diff.Warning {
	if d.History {
		return result.Warnings
	}
	unchecked := result.Unchecked()
	if len(unchecked) == 0 && !slices.ContainsFunc(result.Warnings, mayRepeatRefusal) {
		return result.Warnings
	}
	refusedAt := map[string]bool{}
	for _, refusal := range result.Refusals() {
		refusedAt[refusal.Path.String()] = true
	}
	for _, stall := range result.Stalls() {
		refusedAt[stall.Path.String()] = refusedAt[stall.Path.String()] || stall.Reason == diff.StalledSkipped
	}
	return slices.DeleteFunc(slices.Concat(result.Warnings, unchecked), func(w diff.Warning) bool {
		return refusedAt[w.Path.String()] && mayRepeatRefusal(w)
	})
}

func mayRepeatRefusal(w diff.Warning) bool {
	return w.Code == diff.WarnInvalid || w.Code == diff.WarnUnknownField || w.Code == diff.WarnPruned || w.Code == diff.WarnSkippedChange
}

func (d *Outline) countWarnings() map[diff.Warning]int {
	counts := map[diff.Warning]int{}
	for _, result := range d.Results {
		for _, warning := range d.warningsOf(result) {
			if warning.Path.String() == "" {
				counts[warning]++
			}
		}
	}
	return counts
}

// folds reports whether a warning is said once for all objects, because it holds
// for many or tends to. An explanation leaves each with its object.
func (d *Outline) folds(w diff.Warning) bool {
	return !d.Explain && (w.Code == diff.WarnNoRecord || w.Code == diff.WarnNoSchema || w.Code == diff.WarnExcluded || w.Code == diff.WarnHook ||
		(w.Code == diff.WarnUnchecked && w.Path.String() == "") || d.common[w] >= minSharers)
}

func (d *Outline) ownWarnings(result *diff.Result) []diff.Warning {
	return slices.DeleteFunc(slices.Clone(d.warningsOf(result)), d.folds)
}

// Notes returns the warnings about no one object: the report's, and the folded ones.
func (d *Outline) Notes() []diff.Warning {
	var topics []diff.Warning
	subjects := map[diff.Warning][]diff.Key{}
	for _, result := range d.Results {
		for _, topic := range d.warningsOf(result) {
			if !d.folds(topic) || topic.Code == diff.WarnExcluded && slices.ContainsFunc(result.Warnings, isHook) {
				continue
			}
			if topic.Code == diff.WarnNoRecord || topic.Code == diff.WarnNoSchema {
				topic = diff.Warning{Code: topic.Code}
			}
			if subjects[topic] == nil {
				topics = append(topics, topic)
			}
			subjects[topic] = append(subjects[topic], result.Key)
		}
	}
	// Hooks go first, and those that run before the deploy before the others.
	rank := func(w diff.Warning) int {
		if !isHook(w) {
			return 2
		} else if strings.Contains(strings.ToLower(w.Message), "pre") {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(topics, func(a, b diff.Warning) int { return rank(a) - rank(b) })
	var notes []diff.Warning
	for _, w := range d.Warnings {
		notes = append(notes, diff.Warning{Code: w.Code, Message: warningText(w)})
	}
	for _, topic := range topics {
		notes = append(notes, diff.Warning{Code: topic.Code, Message: warningText(diff.Warning{Code: topic.Code, Message: foldedMessage(topic, subjects[topic])})})
	}
	return notes
}

func isHook(w diff.Warning) bool { return w.Code == diff.WarnHook }

func foldedMessage(topic diff.Warning, keys []diff.Key) string {
	keys = slices.Compact(keys)
	count := display.Count(len(keys), "object")
	some := display.Some(shortNames(keys))
	switch topic.Code {
	case diff.WarnNoRecord:
		return fmt.Sprintf("no record of the last apply for %s: a field removed from a manifest cannot be seen", count)
	case diff.WarnNoSchema:
		kinds := make([]string, len(keys))
		for i, key := range keys {
			kinds[i] = diff.Key{Group: key.Group, Kind: key.Kind}.String()
		}
		some = display.Some(slices.Compact(kinds))
		return fmt.Sprintf("no schema for %s (%s): defaults are unknown without the CRD", some, count)
	case diff.WarnHook:
		names := shortNames(keys[:min(len(keys), maxNameLines)])
		some = strings.Join(names, ", ") + display.AndMore(len(keys)-len(names))
	case diff.WarnExcluded:
		return fmt.Sprintf("not compared: %s: %s", some, topic.Message)
	}
	return some + ": " + topic.Message
}
