// Package rules reads health rules from YAML and applies them. It also holds
// the embedded rules for well-known custom kinds.
package rules

import (
	"cmp"
	"iter"
	"slices"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/health/internal/verdict"
	"github.com/livediff/livediff/internal/base/glob"
)

// Set is a list of rules, tried in order. It is never modified once parsed.
type Set []Rule

// Rule is an ordered list of verdicts for the kinds that it matches.
type Rule struct {
	// Groups and Kinds hold globs. An empty list matches all.
	Groups, Kinds []string
	lines         []line
}

// line is one "verdict: test".
type line struct {
	status  verdict.Status
	test    test
	reason  string
	message template
	source  string // file:line
	// evenIfStale is for controllers that set observedGeneration only on success.
	evenIfStale bool
}

// Covers reports whether any rule matches a kind.
func (s Set) Covers(group, kind string) bool {
	return slices.ContainsFunc(s, func(r Rule) bool { return r.matches(group, kind) })
}

func (r *Rule) matches(group, kind string) bool {
	return (len(r.Kinds) == 0 || glob.AnyFold(r.Kinds, kind)) && (len(r.Groups) == 0 || glob.AnyFold(r.Groups, group))
}

// Omissions yields, for each verdict of each rule, its file and line and the
// set without it. It lets a test prove that each is needed.
func (s Set) Omissions() iter.Seq2[string, Set] {
	return func(yield func(string, Set) bool) {
		for i, rule := range s {
			for j, l := range rule.lines {
				rest := slices.Clone(s)
				rest[i].lines = slices.Delete(slices.Clone(rule.lines), j, j+1)
				if !yield(l.source, rest) {
					return
				}
			}
		}
	}
}

// Judge returns the verdict of the first test that passes, and whether that holds whatever
// generation the status claims. A field of the wrong shape decides too, and sets o's Fault.
func (s Set) Judge(o *fields.Object) (result verdict.Result, current, ok bool) {
	if !s.Covers(o.Group, o.Kind) {
		return verdict.Result{}, false, false
	}
	root := &scope{value: o.Root.Fields(), subject: o}
	for i := range s {
		if !s[i].matches(o.Group, o.Kind) {
			continue
		}
		for _, l := range s[i].lines {
			if found, ok := l.test.run(root); ok {
				return l.result(found, root), (l.evenIfStale || found.current) && l.status != verdict.Healthy, true
			}
		}
	}
	return verdict.Result{}, false, o.Fault != ""
}

func (l *line) result(found evidence, root *scope) verdict.Result {
	isWell := l.status == verdict.Healthy || l.status == verdict.None
	switch {
	case root.subject.IsSecret(): // No value of a Secret gets into a verdict.
		found = evidence{}
	case isWell:
		found.message = ""
	case found.message == "":
		found.message = root.subject.Root.Lenient("status").Remark()
	}
	message := cmp.Or(l.message.fill(root), found.message)
	if message == "" && !isWell {
		message = "by the rule at " + l.source
	}
	return l.status.With(cmp.Or(l.reason, found.reason), message)
}
