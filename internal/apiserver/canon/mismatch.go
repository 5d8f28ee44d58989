package canon

import "fmt"

// Mismatch is a value of the wrong type. Both types are worded as by tree.Describe.
type Mismatch struct{ Want, Found string }

func (m Mismatch) Error() string { return fmt.Sprintf("expected %s, found %s", m.Want, m.Found) }

// WithAdvice adds how to mend the mistake in YAML that usually causes the mismatch.
func (m Mismatch) WithAdvice() string {
	isBare := func(form string) bool { return form == "a number" || form == "an integer" || form == "a boolean" }
	switch {
	case m.Want == "a string" && isBare(m.Found):
		return m.Error() + ": put it in quotes"
	case m.Found == "a string" && isBare(m.Want):
		return m.Error() + ": if it is one, write it without quotes"
	case m.Want == "a list" && m.Found == "a map":
		return m.Error() + `: start each item with "- "`
	}
	return m.Error()
}
