package rules

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/livediff/livediff/health/internal/fields"
	"github.com/livediff/livediff/internal/base/glob"
)

// test passes or fails on an object, or on one item of a list in it.
type test interface {
	run(in *scope) (evidence, bool)
}

// evidence is why a test passed.
type evidence struct {
	reason, message string
	current         bool // from a condition that names the object's generation
}

// scope is what a test looks at: the object, or an item under "where".
type scope struct {
	value      any
	item       *fields.Map // nil for the object, whose conditions are in its status
	subject    *fields.Object
	conditions []fields.Condition
	read       bool
}

// currentConditions leaves out those that describe an older generation.
func (s *scope) currentConditions() []fields.Condition {
	if !s.read {
		s.read = true
		holder := s.item
		if holder == nil {
			holder = s.subject.Root.Map("status")
		}
		s.conditions = slices.DeleteFunc(holder.Conditions(), func(c fields.Condition) bool {
			return c.OlderThan(s.subject.Generation)
		})
	}
	return s.conditions
}

// choice is "is" and "isNot". An empty list asks for nothing.
type choice struct {
	is, isNot []string
}

func (c choice) accepts(text string) bool {
	return (len(c.is) == 0 || glob.AnyFold(c.is, text)) && !glob.AnyFold(c.isNot, text)
}

type otherwise struct{}

func (otherwise) run(*scope) (evidence, bool) { return evidence{}, true }

type conditionTest struct {
	types   []string
	status  choice
	reasons []string
	absent  bool
}

func (t *conditionTest) run(in *scope) (evidence, bool) {
	for _, c := range in.currentConditions() {
		if glob.AnyFold(t.types, c.Type) && t.status.accepts(c.Status) && (len(t.reasons) == 0 || glob.AnyFold(t.reasons, c.Reason)) {
			reason, message := c.Explain()
			return evidence{reason: reason, message: message, current: c.Generation > 0}, !t.absent
		}
	}
	if !t.absent {
		return evidence{}, false
	}
	return evidence{reason: "NoStatus", message: "waiting for the " + t.types[0] + " condition"}, true
}

// existsTest asks whether a field has content.
type existsTest struct {
	field *path
	want  bool
}

func (t *existsTest) run(in *scope) (evidence, bool) {
	for _, h := range t.field.find(in.value) {
		if hasContent(h.value) {
			return t.describe(h.value), t.want
		}
	}
	if t.want {
		return evidence{}, false
	}
	return evidence{reason: "NoStatus", message: "waiting for the controller to report " + t.field.text}, true
}

// hasContent is false for null, "", [] and a map of only those, which is how a
// Go struct's zero value is often stored.
func hasContent(v any) bool {
	entries, isMap := v.(map[string]any)
	if !isMap {
		return !fields.Empty(v)
	}
	for _, entry := range entries {
		if !fields.Empty(fields.Plain(entry)) {
			return true
		}
	}
	return false
}

func (t *existsTest) describe(v any) evidence {
	if !t.want {
		return evidence{}
	}
	if list, ok := v.([]any); ok {
		v = fields.Plain(list[0])
	}
	text, _ := fields.Text(v)
	if detail, ok := v.(map[string]any); ok {
		text = fields.Lenient(detail).Remark()
	}
	if text == "" {
		return evidence{message: t.field.text + " is set"}
	}
	return evidence{message: t.field.text + ": " + text}
}

type valueTest struct {
	field *path
	choice
}

func (t *valueTest) run(in *scope) (evidence, bool) {
	for _, h := range t.field.find(in.value) {
		text := scalar(in, t.field, h.value)
		if !t.accepts(text) {
			continue
		}
		found := evidence{message: t.field.text + " is " + text}
		// The siblings of a spec or metadata field hold no status message.
		if top := t.field.keys[0]; top != "spec" && top != "metadata" {
			found.message = cmp.Or(fields.Lenient(h.holder).Remark(), found.message)
			if _, isWord := h.value.(string); isWord {
				found.reason = fields.AsReason(text)
			}
		}
		return found, true
	}
	return evidence{}, false
}

// orderTest compares a field with a number, or with another field.
type orderTest struct {
	field *path
	sign  int // -1 for lessThan, +1 for greaterThan
	other *path
	limit float64
}

func (t *orderTest) run(in *scope) (evidence, bool) {
	limit, name := t.limit, ""
	if t.other != nil {
		hits := t.other.find(in.value)
		if len(hits) == 0 {
			return evidence{}, false
		}
		limit, name = number(in, t.other, hits[0].value), t.other.text+", which is "
	}
	hits := t.field.find(in.value)
	if len(hits) == 0 {
		hits = []hit{{value: int64(0)}} // Controllers leave out a counter at zero.
	}
	for _, h := range hits {
		if have := number(in, t.field, h.value); cmp.Compare(have, limit) == t.sign {
			relation := ", more than "
			if t.sign < 0 {
				relation = ", less than "
			}
			return evidence{message: t.field.text + " is " + spell(have) + relation + name + spell(limit)}, true
		}
	}
	return evidence{}, false
}

func number(in *scope, p *path, v any) float64 {
	text, _ := fields.Text(v)
	n, ok := parseNumber(text)
	if !ok {
		in.subject.Root.RejectAt(p.text, v, "a number")
	}
	return n
}

func parseNumber(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func spell(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// differsTest passes if both fields have values, and not all are the same.
type differsTest struct {
	field, other *path
}

func (t *differsTest) run(in *scope) (evidence, bool) {
	ours, theirs := t.field.find(in.value), t.other.find(in.value)
	if len(ours) == 0 || len(theirs) == 0 {
		return evidence{}, false
	}
	first := scalar(in, t.other, theirs[0].value)
	differs := slices.ContainsFunc(ours, func(h hit) bool { return scalar(in, t.field, h.value) != first }) ||
		slices.ContainsFunc(theirs, func(h hit) bool { return scalar(in, t.other, h.value) != first })
	if !differs {
		return evidence{}, false
	}
	return evidence{message: t.field.text + " differs from " + t.other.text}, true
}

func scalar(in *scope, p *path, v any) string {
	text, ok := fields.Text(v)
	if !ok {
		in.subject.Root.RejectAt(p.text, v, "a string, number or boolean")
	}
	return text
}

// itemTest passes if any item of a list, or any value of a map, passes.
type itemTest struct {
	list  *path
	where test
}

func (t *itemTest) run(in *scope) (evidence, bool) {
	for _, h := range t.list.find(in.value) {
		if _, isScalar := fields.Text(h.value); isScalar {
			in.subject.Root.RejectAt(t.list.text, h.value, "a list or a map")
		}
		for _, item := range children(h.value) {
			entry, ok := fields.Plain(item).(map[string]any)
			if !ok {
				continue
			}
			holder := fields.Root(entry, &in.subject.Fault)
			if found, ok := t.where.run(&scope{value: entry, item: &holder, subject: in.subject}); ok {
				if name := holder.Text("name"); name != "" && found.message != "" {
					found.message = name + ": " + found.message
				}
				return found, true
			}
		}
	}
	return evidence{}, false
}

// allTest gives the evidence of its first part that has any.
type allTest []test

func (t allTest) run(in *scope) (evidence, bool) {
	var first evidence
	for _, part := range t {
		found, ok := part.run(in)
		if !ok {
			return evidence{}, false
		}
		first = cmp.Or(first, found)
	}
	return first, true
}

type anyTest []test

func (t anyTest) run(in *scope) (evidence, bool) {
	for _, part := range t {
		if found, ok := part.run(in); ok {
			return found, true
		}
	}
	return evidence{}, false
}

type notTest struct{ test }

func (t notTest) run(in *scope) (evidence, bool) {
	_, ok := t.test.run(in)
	return evidence{}, !ok
}
