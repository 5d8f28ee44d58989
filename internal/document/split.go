package document

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// fragment is a stretch of a stream that can be parsed on its own.
type fragment struct {
	text string
	at   Place
}

// from returns what is left of f after n bytes.
func (f fragment) from(n int) fragment {
	passed := f.text[:n]
	if ends := strings.Count(passed, "\n"); ends > 0 {
		passed, f.at = passed[strings.LastIndexByte(passed, '\n')+1:], Place{f.at.Line + int32(ends), 1}
	}
	indent := indentOf(passed)
	f.at.Column += int32(indent + utf8.RuneCountInString(passed[indent:]))
	return fragment{f.text[n:], f.at}
}

func (f fragment) upTo(n int) fragment { return fragment{f.text[:n], f.at} }

// lines yields each line of text, with its line end, and the offset it starts at.
func lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		offset := 0
		for line := range strings.Lines(text) {
			if !yield(offset, line) {
				return
			}
			offset += len(line)
		}
	}
}

// source is the text of one document.
type source struct {
	fragment
	// flow is set if the text opens with a bracket.
	flow flowLayout
}

// splitDocuments yields the documents of a stream that are more than comments.
// Each is parsed apart, as kubectl does, so that a bad one spoils no other.
func splitDocuments(text string) iter.Seq[source] {
	return func(yield func(source) bool) {
		rest := fragment{text, Place{1, 1}}
		for {
			rest = skipPreamble(rest)
			end, next := nextMarker(rest.text, rest.at.Column == 1)
			if end > 0 && !yieldValues(rest.upTo(end), yield) || next == len(rest.text) {
				return
			}
			rest = rest.from(next)
		}
	}
}

// skipPreamble passes the blank lines, comments, version directive and byte
// order marks before a document. Joined files have a mark at each seam.
func skipPreamble(f fragment) fragment {
	for len(f.text) > 0 {
		f.text = strings.TrimPrefix(f.text, byteOrderMark)
		if !isBlank(f.text) && !strings.HasPrefix(f.text, "%YAML ") {
			break
		}
		_, rest, _ := strings.Cut(f.text, "\n")
		f = fragment{rest, Place{f.at.Line + 1, 1}}
	}
	return f
}

// indentOf counts the spaces that start a text. They are half of what kubectl prints.
func indentOf(text string) (n int) {
	for strings.HasPrefix(text[n:], "    ") {
		n += 4
	}
	for n < len(text) && text[n] == ' ' {
		n++
	}
	return n
}

// isBlank reports whether the first line of a text holds at most a comment.
func isBlank(line string) bool {
	line = strings.TrimLeft(line, " \t")
	return len(line) == 0 || line[0] == '\n' || line[0] == '#'
}

// nextMarker returns where the first "---" or "..." that starts a line begins and ends.
func nextMarker(text string, atLineStart bool) (begin, end int) {
	for offset, line := range lines(text) {
		if line[0] == ' ' || offset == 0 && !atLineStart {
			continue
		}
		bare := strings.TrimPrefix(line, byteOrderMark)
		if (strings.HasPrefix(bare, "---") || strings.HasPrefix(bare, "...")) && (isBlank(bare[3:]) || bare[3] == ' ') {
			return offset, offset + len(line) - len(bare) + 3
		}
	}
	return len(text), len(text)
}

// yieldValues yields a document, or each value of it if it is concatenated JSON.
func yieldValues(doc fragment, yield func(source) bool) bool {
	var flow flowLayout
	for startsFlow(doc.text) {
		flow = layoutOf(doc.text)
		if !strings.ContainsAny(doc.text[flow.end:], "{[") { // a lone dump's lines need not be counted
			break
		}
		next := skipPreamble(doc.from(flow.end))
		if !startsFlow(next.text) {
			break
		}
		if !yield(source{doc.upTo(flow.end), flow}) {
			return false
		}
		doc = next
	}
	return yield(source{doc, flow})
}
