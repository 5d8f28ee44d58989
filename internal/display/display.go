// Package display makes text from an object safe to print: it cannot move a
// terminal's cursor, start a new line, or give a command to a CI runner.
package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"
)

// The runners of GitHub, Azure and TeamCity obey these marks anywhere in a line of a
// log. Jenkins and GitLab read [[ATTACHMENT|file]] and its like in JUnit.
var marks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(##(?i:vso|teamcity)?)\[|(\[)\[([A-Z]+\|)`) })

// Line returns s as one printable line. Tabs stay; other control characters,
// invisible ones and bytes that are not UTF-8 become Go escapes.
func Line(s string) string {
	if !utf8.ValidString(s) || strings.ContainsFunc(s, hidden) {
		s = escape(s)
	}
	s = breakMarks(s, `\x5b`)
	// GitHub's newer form is ::name::data, after any indentation.
	if rest, ok := strings.CutPrefix(strings.TrimSpace(s), "::"); ok && strings.Contains(rest, "::") {
		s = strings.Replace(s, ":", `\x3a`, 1)
	}
	return s
}

func hidden(r rune) bool { return r != '\t' && !strconv.IsPrint(r) }

func escape(s string) string {
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if hidden(r) || r == utf8.RuneError && size == 1 {
			quoted := strconv.Quote(s[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// breakMarks respells a bracket in each mark.
func breakMarks(s, bracket string) string {
	if !strings.Contains(s, "##") && !strings.Contains(s, "[[") {
		return s
	}
	return marks().ReplaceAllString(s, "${1}${2}"+bracket+"${3}")
}

// JSON writes v as indented JSON that is as safe to print as a [Line]. Only the
// spelling of strings differs from encoding/json's, never their value.
func JSON(w io.Writer, v any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return fmt.Errorf("encoding JSON: %w", err)
	}
	var out strings.Builder
	out.Grow(encoded.Len())
	text, copied := encoded.String(), 0
	for i, r := range text {
		if r <= '~' || !hidden(r) { // the encoder has escaped ASCII's controls
			continue
		}
		out.WriteString(text[copied:i])
		copied = i + utf8.RuneLen(r)
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	out.WriteString(text[copied:])
	_, err := io.WriteString(w, breakMarks(out.String(), `\u005b`))
	return err
}

// Count returns n and its noun, as in "1 object" and "2 objects".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some lists the first few names and counts the rest.
func Some(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:shown], ", ") + AndMore(len(names)-shown)
}

// AndMore is as in " and 2 more", or "" for none.
func AndMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", n)
}
