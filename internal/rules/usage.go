package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/livediff/livediff/internal/glob"
	"github.com/livediff/livediff/internal/ownership"
	"github.com/livediff/livediff/internal/paths"
	"github.com/livediff/livediff/internal/tree"
)

// Usage notes which rules find something to act on. It is safe for concurrent use.
type Usage []ruleUsage

type ruleUsage struct {
	*Rule
	selected atomic.Bool
	managed  atomic.Bool
	reached  []atomic.Bool // by directive
}

// Usage returns a record in which no rule has been used.
func (s Set) Usage() Usage {
	usage := make(Usage, len(s))
	for i, rule := range s {
		usage[i].Rule, usage[i].reached = rule, make([]atomic.Bool, len(rule.directives))
	}
	return usage
}

// Note records what the rules find in a pair, whose checked content is given.
func (u Usage) Note(subject *Subject, entries []ownership.Entry, contents ...tree.Map) {
	for i := range u {
		use := &u[i]
		if use.optional || !use.match.Matches(subject) {
			continue
		}
		use.selected.Store(true)
		if slices.ContainsFunc(entries, func(e ownership.Entry) bool { return glob.Any(use.managers, e.Manager) }) {
			use.managed.Store(true)
		}
		for j, directive := range use.directives {
			if !use.reached[j].Load() && slices.ContainsFunc(contents, directive.reaches) {
				use.reached[j].Store(true)
			}
		}
	}
}

func (d *Directive) reaches(content tree.Map) bool {
	return d.pattern.Matches(content, d.Action == Retype)
}

// Unused describes each rule, or part of one, that matched nothing.
func (u Usage) Unused() []string {
	var messages []string
	for i := range u {
		use := &u[i]
		if use.optional {
			continue
		}
		if !use.selected.Load() {
			messages = append(messages, fmt.Sprintf("rule %s matched no object%s", use.Label, use.match.Hint()))
			continue
		}
		if len(use.managers) > 0 && !use.managed.Load() {
			messages = append(messages, fmt.Sprintf("rule %s: no object has a field managed by %s (the live objects need their managedFields)", use.Label, strings.Join(use.managers, " or ")))
		}
		for j, directive := range use.directives {
			if !use.reached[j].Load() {
				messages = append(messages, fmt.Sprintf("rule %s: %s matched no field%s", use.Label, directive.text, directive.hint()))
			}
		}
	}
	return messages
}

// Hint names the likely slip in a selector that matched nothing, after a semicolon.
func (s Selector) Hint() string {
	for _, group := range s.Groups {
		if group == "core" || group == "v1" {
			return `; the core group is written ""`
		}
		if name, _, versioned := strings.Cut(group, "/"); versioned {
			return fmt.Sprintf("; a group has no version: write %q", name)
		}
	}
	for _, kind := range s.Kinds {
		if kind != "" && 'a' <= kind[0] && kind[0] <= 'z' {
			return "; a kind is singular and capitalized, as in Deployment"
		}
	}
	return ""
}

func (d *Directive) hint() string {
	keys := d.pattern.Keys()
	if keys[0] == "status" {
		return "; status never counts, so it needs no rule"
	}
	// The keys of these maps are where dots and slashes turn up.
	i := slices.IndexFunc(keys, func(key string) bool {
		return slices.Contains([]string{"annotations", "labels", "matchLabels", "nodeSelector", "data", "limits", "requests"}, key)
	})
	if i < 0 || len(keys) <= i+2 {
		if slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, "*") }) {
			return "; a glob of keys has no quotes and is not in a JSON pointer, as in .metadata.annotations[checksum/*]"
		}
		return ""
	}
	if parent, _, ok := strings.Cut(d.text, "/"+keys[i]+"/"); ok && d.text[0] == '/' {
		return fmt.Sprintf(`; in a JSON pointer a "/" inside a key is written ~1, as in %s/%s/%s`, parent, keys[i], paths.EscapeKey(strings.Join(keys[i+1:], "/")))
	}
	parent, key, _ := strings.Cut(d.text, "."+keys[i]+".")
	if strings.Contains(key, "*") {
		return fmt.Sprintf("; a glob with dots is written in brackets, as in %s.%s[%s]", parent, keys[i], key)
	}
	parent, _, _ = strings.Cut(d.text, "."+keys[i])
	return fmt.Sprintf("; a key with dots is written in brackets, as in %s%s", parent, paths.Of(keys[i], strings.Join(keys[i+1:], ".")))
}
