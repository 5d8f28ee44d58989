package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// grade says how surely a text that equals a secret is a copy of it. Secrets also
// hold words such as "postgres" or "5432". To hide those everywhere would bury
// real changes, and would itself tell what the secret is.
type grade uint8

const (
	// common is a short word or number.
	common grade = iota + 1
	// telling is too long to turn up by chance within one object.
	telling
	// unguessable looks like a password or a token.
	unguessable
)

const (
	minTelling      = 6 // if it looks like a password
	minUnguessable  = 8
	minTellingWord  = 9
	minTokenInValue = 9 // "v1alpha1" is none
	maxToken        = 512
)

func gradeOf(value string) grade {
	switch random := len(value) >= minTelling && looksRandom(value); {
	case random && len(value) >= minUnguessable:
		return unguessable
	case random || len(value) >= minTellingWord:
		return telling
	}
	return common
}

// looksRandom reports whether a text has what names, addresses and versions lack:
// an odd symbol, or a run of letters mixed with digits.
func looksRandom(value string) bool {
	if strings.ContainsAny(value, "!#$%&*+=?@^~|\\") {
		return true
	}
	for run := range strings.FieldsFuncSeq(value, endsWord) {
		if len(run) >= minTelling && mixesLettersAndDigits(run) {
			return true
		}
	}
	return false
}

// looksLikeToken reports whether a value is one short line that looks random.
func looksLikeToken(v any) bool {
	text, _ := v.(string)
	return len(text) >= minTelling && len(text) <= maxToken && !strings.Contains(text, "\n") && looksRandom(text)
}

func endsWord(r rune) bool {
	if r < utf8.RuneSelf {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	}
	return !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func mixesLettersAndDigits(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
}
