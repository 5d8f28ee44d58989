package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/livediff/livediff/internal/mask/credential"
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
	minNamedPhrase  = 12
	minPhrase       = 20
)

// gradeOf is told whether the value's name says that it is a credential.
func gradeOf(value string, isNamed bool) grade {
	switch random := len(value) >= minTelling && looksRandom(value); {
	case random && len(value) >= minUnguessable, isNamed && len(value) >= minNamedPhrase, isPhrase(value):
		return unguessable
	case random || len(value) >= minTellingWord:
		return telling
	}
	return common
}

// isPhrase reports whether a value is too long for a word, and is no address, path or file.
func isPhrase(value string) bool {
	return len(value) >= minPhrase && !strings.ContainsAny(value, "./:_\n")
}

// looksRandom reports whether a text has what names, addresses and versions lack:
// an odd symbol, or a run of letters mixed with digits.
func looksRandom(value string) bool {
	if strings.ContainsAny(value, "!#$%&*+=?@^~|\\") {
		return true
	}
	for run := range strings.FieldsFuncSeq(value, endsWord) {
		if len(run) >= minTelling && mixesLettersAndDigits(run) || len(run) >= minUnguessable && credential.HasRandomCase(run) {
			return true
		}
	}
	return false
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
