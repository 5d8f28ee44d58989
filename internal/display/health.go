package display

import (
	"strconv"
	"strings"

	"github.com/livediff/livediff/health"
)

// Grounds returns a verdict's reason and message as one phrase.
func Grounds(verdict health.Result) string {
	switch {
	case strings.HasPrefix(verdict.Message, verdict.Reason):
		return verdict.Message
	case verdict.Message == "":
		return verdict.Reason
	}
	return verdict.Reason + ": " + verdict.Message
}

// Cause returns a cause as one phrase, as in "Pod web-1 and 2 more: Evicted: low on memory".
func Cause(cause health.Cause) string {
	subject := cause.Kind + " " + cause.Name
	if cause.Count > 1 {
		subject += " and " + strconv.Itoa(cause.Count-1) + " more"
	}
	return subject + ": " + Grounds(health.Result{Reason: cause.Reason, Message: cause.Message})
}
