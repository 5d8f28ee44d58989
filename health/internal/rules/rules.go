// Package rules reads health rules from YAML and applies them. It also holds
// the embedded rules for well-known custom kinds.
package rules

import (
	"cmp"
	"iter"
	"slices"

	"github.com/livediff/livediff/health/internal/fields"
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
	status  string
	test    test
	reason  string
	message template
	source  string // file:line
	// evenIfStale is for controllers that set observedGeneration only on success.
	evenIfStale bool
}

// Subject is the object being judged.
type Subject struct {
	Group, Kind string
	Generation  int64
	Root        *fields.Map
	// Fault is set when a test meets a field of the wrong shape.
	Fault *fields.Fault
	// Secret keeps every value of the object out of the verdict.
	Secret bool
}

// Verdict is what a rule decided.
type Verdict struct {
	Status, Reason, Message string
	// Current says that the verdict holds whatever generation the status claims.
	Current bool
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

// Judge returns the verdict of the first test that passes.
func (s Set) Judge(subject Subject) (Verdict, bool) {
	root := &scope{value: subject.Root.Fields(), subject: &subject}
	for i := range s {
		if !s[i].matches(subject.Group, subject.Kind) {
			continue
		}
		for j := range s[i].lines {
			l := &s[i].lines[j]
			if found, ok := l.test.run(root); ok {
				return l.verdict(found, root), true
			}
		}
	}
	return Verdict{}, false
}

func (l *line) verdict(found evidence, root *scope) Verdict {
	current := l.evenIfStale || found.current
	switch {
	case root.subject.Secret:
		found = evidence{}
	case l.status == "Healthy" || l.status == "None":
		found.message = ""
	case found.message == "":
		status, _ := root.subject.Root.Get("status").(map[string]any)
		found.message = remark(status)
	}
	v := Verdict{Status: l.status, Reason: cmp.Or(l.reason, found.reason), Message: cmp.Or(l.message.fill(root), found.message), Current: current}
	if v.Message == "" && l.status != "Healthy" && l.status != "None" {
		v.Message = "by the rule at " + l.source
	}
	return v
}
