package display

import "strings"

// Grounds returns a verdict's reason and message as one phrase.
func Grounds(reason, message string) string {
	switch {
	case strings.HasPrefix(message, reason):
		return message
	case message == "":
		return reason
	}
	return reason + ": " + message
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
