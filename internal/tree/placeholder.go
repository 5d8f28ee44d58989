package tree

import (
	"slices"
	"strings"
)

// What stands in for a secret value, here as in kubectl diff.
const (
	Masked       = "***"
	MaskedBefore = Masked + " (before)"
	MaskedAfter  = Masked + " (after)"
)

// IsEncrypted reports whether v is a value as SOPS writes it.
func IsEncrypted(v any) bool {
	text, _ := v.(string)
	return strings.HasPrefix(text, "ENC[") && strings.HasSuffix(text, "]")
}

const unknownPrefix = "<unknown, as "

// Unknown returns what to put in a manifest in place of a value that only the real deploy
// will know. why completes "the value is unknown, as". No check judges such a value, no
// patch carries it, and its object is Unknown unless something else differs.
func Unknown(why string) string { return unknownPrefix + why + ">" }

// WhyUnknown returns what [Unknown] was given, or "" for any other value.
func WhyUnknown(v any) string {
	text, _ := v.(string)
	if why, found := strings.CutPrefix(text, unknownPrefix); found && strings.HasSuffix(why, ">") {
		return why[:len(why)-1]
	}
	return ""
}

// IsUnknown reports whether a deployer will put a real value in v's place. A mask stays as it is.
func IsUnknown(v any) bool { return IsEncrypted(v) || WhyUnknown(v) != "" }

// IsPlaceholder reports whether v stands for a value and is not one.
func IsPlaceholder(v any) bool {
	return v == Masked || v == MaskedBefore || v == MaskedAfter || IsUnknown(v)
}

// HoldsPlaceholder reports whether v is a placeholder or has one at any depth.
func HoldsPlaceholder(v any) bool {
	switch v := v.(type) {
	case Map:
		for _, child := range v {
			if HoldsPlaceholder(child) {
				return true
			}
		}
		return false
	case []any:
		return slices.ContainsFunc(v, HoldsPlaceholder)
	}
	return IsPlaceholder(v)
}
