package document

import (
	"iter"
	"strings"
)

// startsFlow reports whether text opens with a bracket, as JSON and flow-style
// YAML do. Two braces open a template.
func startsFlow(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{{")
}

// punctuation yields the offset of each bracket, comma and colon of JSON or
// flow-style YAML that is outside quotes and comments, and how many brackets
// enclose it. It only proposes where to cut; a parser judges the pieces.
func punctuation(text string) iter.Seq2[int, int] {
	return func(yield func(offset, depth int) bool) {
		depth := 0
		inWord := false // a quote within a plain scalar is a letter
		for i := 0; i < len(text); i++ {
			switch c := text[i]; c {
			case ' ', '\t':
			case '\n':
				i += indentOf(text[i+1:])
			case '"', '\'':
				if !inWord {
					i = closingQuote(text, i)
				}
			case '#':
				if i > 0 && text[i-1] > ' ' && inWord {
					continue
				}
				for i < len(text) && text[i] != '\n' {
					i++
				}
			case '{', '[', '}', ']', ',', ':':
				if c == '}' || c == ']' {
					depth--
				}
				if !yield(i, depth) {
					return
				}
				if c == '{' || c == '[' {
					depth++
				}
				inWord = false
			default:
				inWord = true
			}
		}
	}
}

// closingQuote returns the offset of the quote that ends the one at open, or len(text).
func closingQuote(text string, open int) int {
	quote := text[open]
	for i := open + 1; i < len(text); i++ {
		switch {
		case text[i] == quote:
			return i
		case text[i] == '\\' && quote == '"':
			i++
		}
	}
	return len(text)
}

// flowEnd returns the offset after the bracket that closes the first one, or else len(text) and false.
func flowEnd(text string) (end int, closed bool) {
	for i, depth := range punctuation(text) {
		if depth == 0 && (text[i] == '}' || text[i] == ']') {
			return i + 1, true
		}
	}
	return len(text), false
}
