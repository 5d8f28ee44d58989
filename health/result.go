package health

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Result is a verdict and the grounds for it.
type Result struct {
	Status Status `json:"status"`
	// Reason is a short cause, such as ProgressDeadlineExceeded. It is the
	// controller's own where there is one.
	Reason string `json:"reason,omitempty"`
	// Message is for people: one line of at most 512 bytes.
	Message string `json:"message,omitempty"`
	// Basis is empty when no layer had anything to judge.
	Basis Basis `json:"basis,omitempty"`
	// ResourceVersion is that of the object judged.
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

// Basis names the layer that decided a verdict.
type Basis string

// The layers, in the order in which they are asked.
const (
	BasisMetadata Basis = "Metadata" // The object is being deleted, or has no readable kind or metadata.
	BasisCustom   Basis = "Custom"   // One of the caller's functions or rules.
	BasisBuiltin  Basis = "Builtin"  // The code for one of Kubernetes' own kinds.
	BasisRule     Basis = "Rule"     // What this package knows about a custom kind.
	BasisGeneric  Basis = "Generic"  // The conventions that most operators follow.
	BasisCause    Basis = "Cause"    // Another object of the set; only [Assessment.Strict] gives it.
)

const (
	maxReason  = 128
	maxMessage = 512
)

func newResult(status Status, reason, message string) Result {
	return Result{Status: status, Reason: reason, Message: message}
}

// oneLine makes a controller's text fit to print: they write stack traces and
// terminal colours into their messages.
func oneLine(text string, limit int) string {
	if len(text) <= limit && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	const ellipsis = "..."
	var line strings.Builder
	gap := false
	for _, r := range text {
		if r == ' ' || !unicode.IsPrint(r) {
			gap = line.Len() > 0
			continue
		}
		if gap {
			line.WriteByte(' ')
			gap = false
		}
		line.WriteRune(r)
		if line.Len() > limit {
			long, end := line.String(), limit-len(ellipsis)
			for !utf8.RuneStart(long[end]) {
				end--
			}
			return long[:end] + ellipsis
		}
	}
	return line.String()
}
