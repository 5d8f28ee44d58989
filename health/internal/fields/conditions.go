package fields

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/livediff/livediff/internal/tree"
)

// Condition is one item of a list of conditions. The zero value stands for an
// absent one, which is neither true nor false.
type Condition struct {
	Type, Status, Reason, Message, Severity string
	// Since is its lastTransitionTime, which sorts as text.
	Since string
	// Generation is the condition's own observedGeneration, or 0.
	Generation int64
}

// IsTrue reports whether the status is True.
func (c Condition) IsTrue() bool { return strings.EqualFold(c.Status, "True") }

// IsFalse reports whether the status is False.
func (c Condition) IsFalse() bool { return strings.EqualFold(c.Status, "False") }

// OlderThan reports whether the condition says that it describes an earlier generation.
func (c Condition) OlderThan(generation int64) bool {
	return c.Generation > 0 && c.Generation < generation
}

// Explain returns the condition's own reason and message, or else its type and status.
func (c Condition) Explain() (reason, message string) {
	return cmp.Or(c.Reason, c.Type), cmp.Or(c.Message, c.Type+" is "+cmp.Or(c.Status, "not set"))
}

// Condition reads m as a condition.
func (m *Map) Condition() Condition {
	c := Condition{Type: m.String("type"), Reason: m.Text("reason"), Message: m.Text("message"), Severity: m.Text("severity")}
	c.Since = m.Text("lastTransitionTime")
	c.Generation, _ = Int(m.Get("observedGeneration"))
	// An unquoted True in YAML is a boolean.
	switch m.Get("status") {
	case true:
		c.Status = "True"
	case false:
		c.Status = "False"
	default:
		c.Status = m.String("status")
	}
	return c
}

// IsCondition reports whether m is itself a condition.
func (m *Map) IsCondition() bool {
	_, hasType := m.Get("type").(string)
	return hasType && IsTruth(m.Text("status")) && !m.Has("conditions")
}

// IsTruth reports whether text is a condition's status.
func IsTruth(text string) bool {
	return strings.EqualFold(text, "true") || strings.EqualFold(text, "false") || strings.EqualFold(text, "unknown")
}

// Conditions reads the field "conditions" of a custom resource: a list, a
// map by type, or a lone condition, which may also be m itself. Where a type repeats, as in a history, only the last one counts.
func (m *Map) Conditions() []Condition {
	if m.IsCondition() {
		return []Condition{m.Condition()}
	}
	var all []Condition
	if keyed, ok := m.Get("conditions").(map[string]any); ok {
		byType := m.Map("conditions")
		if byType.Text("type") != "" && byType.Text("status") != "" {
			return []Condition{byType.Condition()}
		}
		for _, key := range tree.SortedKeys(keyed) {
			c := byType.Map(key).Condition()
			c.Type = cmp.Or(c.Type, key)
			all = append(all, c)
		}
		return all
	}
	list := m.List("conditions")
	seen := map[string]bool{}
	all = make([]Condition, 0, list.Len())
	for i := list.Len() - 1; i >= 0; i-- {
		item := list.At(i)
		c := item.Condition()
		if c.Type == "" && c.Status != "" {
			c.Type = item.Text("name")
		}
		if c.Type == "" || !seen[c.Type] {
			seen[c.Type] = true
			all = append(all, c)
		}
	}
	slices.Reverse(all)
	return all
}

// Remark returns m's message, under any of the keys that operators use for one.
func (m *Map) Remark() string {
	for _, key := range [...]string{"message", "errorMessage", "error", "errorDescription", "failureMessage", "failureReason", "phaseReason", "statusMessage", "stateMessage", "msg", "reason", "description",
		"statusReason", "stateReason", "phaseMessage", "healthMessage", "Message", "statusDetails", "stateDetails", "stateDescription", "lastMessage"} {
		if text, ok := m.Get(key).(string); ok && text != "" {
			return text
		}
	}
	return ""
}

// AsReason returns a state if it is one word, as a reason must be, and "" if it is prose.
func AsReason(state string) string {
	if state == "" || strings.Contains(state, " ") || !unicode.IsLetter(rune(state[0])) {
		return ""
	}
	return state
}

// FindCondition returns the first condition of a type.
func (m *Map) FindCondition(name string) Condition {
	for item := range m.List("conditions").All {
		if item.String("type") == name {
			return item.Condition()
		}
	}
	return Condition{}
}
