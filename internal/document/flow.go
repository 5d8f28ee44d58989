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
	for i := open + 1; ; i++ {
		next := strings.IndexByte(text[i:], text[open])
		if next < 0 {
			return len(text)
		}
		i += next
		if backslashes := i - len(strings.TrimRight(text[:i], `\`)); backslashes%2 == 0 || text[open] == '\'' {
			return i
		}
	}
}

// flowLayout is what the brackets of a JSON or flow-style value tell.
type flowLayout struct {
	// end is the offset after the bracket that closes the first one, or else the text's length.
	end    int
	closed bool
	// items holds the start of each item of the top-level "items" or bare array, then
	// the end of the last. itemsKey is an offset on the line of their key.
	items    []int
	itemsKey int
}

func layoutOf(text string) flowLayout {
	var (
		layout             flowLayout
		bounds             []int
		listDepth          int
		afterKey, isSought = true, true
	)
	for i, depth := range punctuation(text) {
		c := text[i]
		switch {
		case depth > 2 || !isSought:
		case tooFine(bounds):
			isSought = false
		case bounds == nil && c == '[' && afterKey:
			bounds, listDepth = []int{i + 1}, depth
		case bounds == nil:
			afterKey = c == ':' && depth == 1 && isItemsKey(text[layout.itemsKey:i])
			layout.itemsKey = i + 1
		case c == ',' && depth == listDepth+1:
			bounds = append(bounds, i+1)
		case depth == listDepth:
			bounds = append(bounds, i)
			layout.items, isSought = bounds, false
		}
		if depth == 0 && (c == '}' || c == ']') {
			layout.end, layout.closed = i+1, true
			return layout
		}
	}
	layout.end = len(text)
	return layout
}
