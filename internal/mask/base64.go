package mask

import (
	"encoding/base64"
	"iter"
	"strings"
	"unicode/utf8"
)

const (
	// A shorter text is hardly base64 by intent.
	minEncoded = 16
	// Encoders wrap at 64 or 76 characters, and Ruby's at 60.
	minWrapped = 60
)

var base64Alphabet, base64Digits = newAlphabet("+/="), newAlphabet("+/")

// decodeBase64 returns the text that a text encodes, if it encodes one.
func decodeBase64(text string) (string, bool) {
	if text == "" || len(text)%4 != 0 || !base64Alphabet.spells(text) {
		return "", false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), err == nil && utf8.Valid(decoded)
}

// encodedParts yields each part of a text that is base64, and the text that it
// encodes. A part may be a file in cloud-init, a data URL or a header's value.
func encodedParts(text string) iter.Seq2[span, string] {
	return func(yield func(span, string) bool) {
		for from := 0; from+minEncoded <= len(text); {
			// Looking back from the least end passes over most of a text unread.
			start := from + minEncoded - len("==")
			for start > from && base64Digits[text[start-1]] {
				start--
			}
			if start > from {
				from = start
				continue
			}
			at := span{from, endOfEncoded(text, from)}
			if from = at.to; at.to-at.from < minEncoded {
				continue
			}
			if decoded, ok := decodeBase64(strings.Join(strings.Fields(text[at.from:at.to]), "")); ok && !yield(at, decoded) {
				return
			}
		}
	}
}

// endOfEncoded follows base64 over the lines on which it is wrapped.
func endOfEncoded(text string, from int) int {
	end := endOfDigits(text, from)
	for end-from >= minWrapped && (end-from)%4 == 0 && text[end-1] != '=' && startsLineBreak(text[end:]) {
		next := len(text) - len(strings.TrimLeft(text[end:], "\r\n \t"))
		nextEnd := endOfDigits(text, next)
		if nextEnd == next || (nextEnd-next)%4 != 0 || (nextEnd < len(text) && !startsLineBreak(text[nextEnd:])) {
			break
		}
		from, end = next, nextEnd
	}
	return end
}

// endOfDigits takes in the padding.
func endOfDigits(text string, end int) int {
	for end < len(text) && base64Digits[text[end]] {
		end++
	}
	for end < len(text) && text[end] == '=' {
		end++
	}
	return end
}

func startsLineBreak(text string) bool { return text != "" && (text[0] == '\n' || text[0] == '\r') }
