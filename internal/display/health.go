package display

import (
	"strconv"
	"strings"
)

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

// AndMore names the first of count objects, as in "Pod web-1 and 2 more".
func AndMore(kind, name string, count int) string {
	if count > 1 {
		name += " and " + strconv.Itoa(count-1) + " more"
	}
	return kind + " " + name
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
