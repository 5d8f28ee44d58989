package main

import (
	"bytes"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	agreedInvalid   = agreement("refused: invalid")
	agreedImmutable = agreement("refused: an immutable field changes")
	agreedConflict  = agreement("refused: another manager holds a field")

	missedRefusal   = fault("a refusal is not foreseen")
	missedImmutable = fault("an immutable field is not flagged")
	missedConflict  = fault("a conflict's manager is not named")

	fluxDryRun       = cause(1, "unchecked: Flux's dry run, before it undoes an edit by kubectl")
	refusedElsewhere = cause(2, "refused by both, at different places")
)

// saysImmutable matches the ways in which the server says that a value is
// refused for differing from the old one.
var saysImmutable = regexp.MustCompile(`(?i)is immutable|(may|can|must) ?not (be )?(change|update|modif|add or remove)|updates to .* are forbidden|updates may not|not be less than (previous|status)|only additions to|only deletion is allowed|can only be modified`)

var conflictWith = regexp.MustCompile(`conflicts? with ("[^"]+")`)

// unchecked is a row of data/unchecked.yaml.
type unchecked struct {
	Name    string  `json:"name"`
	Ceiling float64 `json:"ceiling"`
	// Before, if set, is the first release that the row does not hold for.
	Before int `json:"before"`
	// Versions, if set, matches the API versions that the row holds for.
	Versions *regexp.Regexp `json:"versions"`
	// With, if set, is a field that the manifest or the live object must have.
	With string `json:"with"`
	// WithEmpty, if set, is a field that the manifest must have as an empty map.
	WithEmpty string `json:"withEmpty"`
	// Match holds patterns for a cause, written as "Kind field: message".
	Match []*regexp.Regexp `json:"match"`
}

func (u unchecked) holdsFor(c *trial) bool {
	return (u.Before == 0 || c.minor < u.Before) && (u.Versions == nil || u.Versions.MatchString(get[string](c.Desired, "apiVersion"))) &&
		(u.With == "" || bytes.Contains(encode([]any{c.Desired, c.Live}), encode(u.With))) &&
		(u.WithEmpty == "" || reflect.DeepEqual(c.Desired[u.WithEmpty], object{}))
}

func (c *trial) text(cause metav1.StatusCause) string {
	return fmt.Sprintf("%s %s: %s", c.Desired["kind"], cause.Field, strings.ReplaceAll(cause.Message, "\n", " "))
}

func (c *trial) about(o outcome, cause metav1.StatusCause) finding {
	return finding{o, pathOfField(cause.Field), abridge(c.text(cause), 400)}
}

// judgeRefusal asks only that livediff gives some refusal, since the server
// stops at the first stage that fails.
func (c *trial) judgeRefusal(p prediction) verdict {
	if p.refusals == nil {
		return c.judgeMiss(p)
	}
	if conflicts := c.judgeConflicts(p); conflicts != nil {
		return conflicts
	}
	// With one bad value, the server may also call each value derived from it changed.
	onlyImmutable := c.Live != nil && !slices.ContainsFunc(c.Refusal, func(cause metav1.StatusCause) bool {
		return !saysImmutable.MatchString(firstLine(cause.Message))
	})
	switch {
	case onlyImmutable && p.immutable != nil:
		return verdict{{outcome: agreedImmutable}}
	case slices.ContainsFunc(c.Refusal, func(cause metav1.StatusCause) bool { return isNear(cause, p.refusals) }):
		return verdict{{outcome: agreedInvalid}}
	}
	elsewhere := c.about(refusedElsewhere, c.Refusal[0])
	elsewhere.detail += fmt.Sprintf("; livediff: %v: %s", p.refusals[0].at, p.refusals[0].message)
	return verdict{elsewhere}
}

// judgeMiss excuses a refusal only if each of its causes is known to go unchecked.
func (c *trial) judgeMiss(p prediction) (v verdict) {
	if p.err != nil {
		return verdict{{failed, nil, p.err.Error() + "; the server: " + abridge(c.text(c.Refusal[0]), 200)}}
	}
	if c.meetsKubectlEdit() {
		return verdict{c.about(fluxDryRun, c.Refusal[0])}
	}
	for _, refused := range c.Refusal {
		if c.followsFromAnother(refused) {
			continue
		}
		i := slices.IndexFunc(c.unchecked, func(u unchecked) bool {
			return u.holdsFor(c) && slices.ContainsFunc(u.Match, func(pattern *regexp.Regexp) bool { return pattern.MatchString(c.text(refused)) })
		})
		switch {
		case i >= 0:
			why := cause(c.unchecked[i].Ceiling, "unchecked: "+c.unchecked[i].Name)
			if !slices.ContainsFunc(v, func(f finding) bool { return f.outcome == why }) {
				v = append(v, c.about(why, refused))
			}
		case c.Live != nil && saysImmutable.MatchString(firstLine(refused.Message)):
			return verdict{c.about(missedImmutable, refused)}
		default:
			return verdict{c.about(missedRefusal, refused)}
		}
	}
	return v
}

// meetsKubectlEdit holds where Flux is refused inside a top-level list or map of the
// spec that kubectl has edited. livediff validates the object after Flux has undone the edit.
func (c *trial) meetsKubectlEdit() bool {
	return c.Workflow == "flux" && slices.ContainsFunc(get[[]any](c.Live, "metadata", "managedFields"), func(entry any) bool {
		return strings.HasPrefix(get[string](entry, "manager"), "kubectl") && !slices.ContainsFunc(c.Refusal, func(cause metav1.StatusCause) bool {
			keys := keysOf(pathOfField(cause.Field))
			return len(keys) < 2 || get[any](entry, "fieldsV1", "f:"+keys[0], "f:"+keys[1]) == nil
		})
	})
}

// followsFromAnother holds for a mount whose volume the server has refused, and so forgotten.
func (c *trial) followsFromAnother(cause metav1.StatusCause) bool {
	return strings.Contains(cause.Field, ".volumeMounts[") && strings.HasPrefix(cause.Message, "Not found") &&
		slices.ContainsFunc(c.Refusal, func(other metav1.StatusCause) bool { return strings.Contains(other.Field, "spec.volumes[") })
}

// judgeConflicts returns nil unless the server reports conflicts.
func (c *trial) judgeConflicts(p prediction) (v verdict) {
	for _, cause := range c.Refusal {
		for _, match := range conflictWith.FindAllStringSubmatch(cause.Message, -1) {
			naming := slices.DeleteFunc(slices.Clone(p.refusals), func(r foreseen) bool {
				return !strings.Contains(r.message, strings.Trim(match[1], `"`))
			})
			if !isNear(cause, naming) {
				return verdict{c.about(missedConflict, cause)}
			}
			v = verdict{{outcome: agreedConflict}}
		}
	}
	return v
}

// isNear holds if a refusal is at the cause's field, inside it, or at its parent
// or a sibling. The server's paths are loose, and often those of its internal
// types, so it is also enough that they end alike.
func isNear(cause metav1.StatusCause, refusals []foreseen) bool {
	theirs := keysOf(pathOfField(strings.ToLower(cause.Field)))
	return slices.ContainsFunc(refusals, func(r foreseen) bool {
		ours := keysOf(pathOfField(strings.ToLower(strings.Join(keysOf(r.at), "."))))
		shared := min(len(ours), len(theirs), max(1, len(theirs)-1))
		return slices.Equal(ours[:shared], theirs[:shared]) ||
			slices.ContainsFunc(ours[max(0, len(ours)-2):], func(key string) bool { return slices.Contains(theirs[max(1, len(theirs)-2):], key) })
	})
}

func keysOf(at path) (keys []string) {
	for _, step := range at {
		if key, isKey := step.(string); isKey {
			keys = append(keys, key)
		}
	}
	return keys
}

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

// pathOfField keeps only the names of fields.
func pathOfField(field string) (at path) {
	for _, name := range strings.FieldsFunc(subscript.ReplaceAllString(field, ""), func(r rune) bool { return r == '.' }) {
		if name != "<nil>" && name != "patch" {
			at = append(at, name)
		}
	}
	return at
}

// abridge keeps both ends, since the server quotes a value before its reason.
func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:limit/2] + " ... " + text[len(text)-limit/2:]
}
