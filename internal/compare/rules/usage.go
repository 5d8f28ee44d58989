package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/livediff/livediff/internal/apiserver/ownership"
	"github.com/livediff/livediff/internal/base/glob"
	"github.com/livediff/livediff/internal/tree"
	"github.com/livediff/livediff/internal/tree/paths"
)

// Usage notes which rules find something to act on. It is safe for concurrent
// use, and a nil Usage notes nothing.
type Usage struct {
	set    Set
	groups map[*group]*groupUsage
	// managed marks the rules whose managers were seen, and reached the directives that matched,
	// by order.
	managed map[*Rule]*atomic.Bool
	reached []atomic.Bool
}

type groupUsage struct {
	selected atomic.Bool
	// unreached counts the required directives that have not matched yet.
	unreached atomic.Int64
}

// Usage returns a record in which no rule has been used.
func (s Set) Usage() *Usage {
	u := &Usage{set: s, groups: map[*group]*groupUsage{}, managed: map[*Rule]*atomic.Bool{}}
	for _, g := range s.groups {
		u.groups[g] = new(groupUsage)
	}
	directives := 0
	for _, rule := range s.rules {
		if directives += len(rule.directives); rule.optional {
			continue
		}
		u.groups[rule.group].unreached.Add(int64(len(rule.directives)))
		if len(rule.managers) > 0 {
			u.managed[rule] = new(atomic.Bool)
		}
	}
	u.reached = make([]atomic.Bool, directives)
	return u
}

// Note records what the rules find in a pair, whose checked content is given.
func (u *Usage) Note(subject *Subject, entries []ownership.Entry, contents ...tree.Map) {
	if u == nil {
		return
	}
	for g := range u.set.selecting(subject) {
		use := u.groups[g]
		use.selected.Store(true)
		for _, rule := range g.special {
			isNamed := func(e ownership.Entry) bool { return glob.Any(rule.managers, e.Manager) }
			if managed := u.managed[rule]; managed != nil && !managed.Load() && slices.ContainsFunc(entries, isNamed) {
				managed.Store(true)
			}
		}
		for i, content := range contents {
			if use.unreached.Load() > 0 && (i == 0 || !tree.SameMap(content, contents[i-1])) {
				g.tries.start(nil).eachBelow(content, func(directives []*Directive) { u.reach(directives, use) })
			}
		}
	}
}

func (u *Usage) reach(directives []*Directive, use *groupUsage) {
	if u.reached[directives[0].order].Load() {
		return // they are always reached together
	}
	for _, d := range directives {
		if !u.reached[d.order].Swap(true) && !d.Rule.optional {
			use.unreached.Add(-1)
		}
	}
}

// Unused describes each rule, or part of one, that matched nothing.
func (u *Usage) Unused() []string {
	var messages []string
	for _, rule := range u.set.rules {
		if rule.optional {
			continue
		}
		if !u.groups[rule.group].selected.Load() {
			messages = append(messages, fmt.Sprintf("rule %s matched no object%s", rule.Label, rule.match.Hint()))
			continue
		}
		if managed := u.managed[rule]; managed != nil && !managed.Load() {
			messages = append(messages, fmt.Sprintf("rule %s: no object has a field managed by %s (the live objects need their managedFields)", rule.Label, strings.Join(rule.managers, " or ")))
		}
		for _, directive := range rule.directives {
			if !u.reached[directive.order].Load() {
				messages = append(messages, fmt.Sprintf("rule %s: %s matched no field%s", rule.Label, directive.text, directive.hint()))
			}
		}
	}
	return messages
}

// Hint names the likely mistake in a selector that matched nothing, after a semicolon.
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
