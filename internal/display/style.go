package display

import "strings"

// Style is a terminal's colour and weight, as SGR parameters.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
	Alarm  Style = "1;31"
	Notice Style = "1;33"
)

// Paint returns text as a [Line], in this style if color is set.
func (s Style) Paint(text string, color bool) string {
	text = Line(text)
	if !color || s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// Span is text in one style. It is made safe when it is painted.
type Span struct {
	Style Style
	Text  string
}

// Span returns text in this style.
func (s Style) Span(text string) Span { return Span{s, text} }

// Paint returns spans as one [Line]. A CI runner's command may not form where two meet.
func Paint(spans []Span, color bool) string {
	var out strings.Builder
	for _, s := range spans {
		out.WriteString(s.Style.Paint(s.Text, color))
	}
	return breakMarks(out.String(), `\x5b`)
}
