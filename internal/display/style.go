package display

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

// OfHealth returns the style of a verdict.
func OfHealth[Status ~string](status Status) Style {
	switch status {
	case "Healthy":
		return Green
	case "Progressing", "Missing":
		return Yellow
	case "Degraded", "Unknown":
		return Alarm
	case "Suspended":
		return Cyan
	default:
		return Faint
	}
}
