package layout

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/livediff/livediff/internal/tree"
)

// Inline returns a value on one line. Strings are quoted, so that "1" differs from 1.
func Inline(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case map[string]any:
		members := make([]string, 0, len(v))
		for _, key := range tree.SortedKeys(v) {
			members = append(members, YAMLString(key)+": "+Inline(v[key]))
		}
		return "{" + strings.Join(members, ", ") + "}"
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = Inline(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if encoded, err := json.Marshal(value); err == nil {
		return string(encoded)
	}
	return fmt.Sprint(value) // NaN, in a report that was built by hand
}

// YAMLLines lays a value out as YAML for a line diff. An encoder would not do:
// it wraps long lines, and puts a whole file on one if a line ends in a space.
func YAMLLines(value any) []string { return yamlWriter{}.value(nil, "", "", value) }

// CompactLines is like YAMLLines, with each map or list that is short on one line.
func CompactLines(value any) []string {
	return yamlWriter{flowWidth: MaxInlineWidth * 3 / 4}.value(nil, "", "", value)
}

type yamlWriter struct{ flowWidth int }

// Fits returns the room that is left of width after value, roughly, or less than zero.
func Fits(value any, width int) int {
	if !tree.IsContainer(value) {
		if text := tree.GetString(value); len(text) > width || strings.Contains(text, "\n") {
			return -1
		}
		return width - len(Inline(value)) - 2
	}
	for _, item := range tree.GetList(value) {
		if width = Fits(item, width); width < 0 {
			return -1
		}
	}
	for key, field := range tree.GetMap(value) {
		if width = Fits(field, width-len(key)-2); width < 0 {
			return -1
		}
	}
	return width - 2
}

// value starts the value's first line with lead and the others with indent.
func (l yamlWriter) value(lines []string, lead, indent string, value any) []string {
	if lead != "" && l.flows(value) {
		return append(lines, lead+Inline(value))
	}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range tree.SortedKeys(v) {
			lines = l.member(lines, lead+YAMLString(key)+":", indent, v[key])
			lead = indent
		}
		if len(v) > 0 {
			return lines
		}
	case []any:
		for _, item := range v {
			lines = l.value(lines, lead+"- ", indent+"  ", item)
			lead = indent
		}
		if len(v) > 0 {
			return lines
		}
	case string:
		if !strings.Contains(v, "\n") {
			return append(lines, lead+YAMLString(v))
		}
		body, ended := strings.CutSuffix(v, "\n")
		if lines = append(lines, lead+"|"); !ended {
			lines[len(lines)-1] += "-"
		}
		for text := range strings.SplitSeq(body, "\n") {
			lines = append(lines, indent+text)
		}
		return lines
	}
	return append(lines, lead+Inline(value))
}

func (l yamlWriter) flows(value any) bool {
	return tree.IsContainer(value) && Fits(value, l.flowWidth) >= 0
}

func (l yamlWriter) member(lines []string, label, indent string, value any) []string {
	if l.flows(value) {
		return append(lines, label+" "+Inline(value))
	}
	if len(tree.GetMap(value)) > 0 {
		return l.value(append(lines, label), indent+"  ", indent+"  ", value)
	}
	if len(tree.GetList(value)) > 0 {
		return l.value(append(lines, label), indent, indent, value)
	}
	return l.value(lines, label+" ", indent+"  ", value)
}

// YAMLString quotes s unless it plainly reads as a string.
func YAMLString(s string) string {
	if isBare(s) {
		return s
	}
	return strconv.Quote(s)
}

func isBare(s string) bool {
	if s == "" || strings.HasSuffix(s, ":") || strings.ContainsFunc(s, needsQuotes) || IsKeyword(s) {
		return false
	}
	if first := rune(s[0]); isLetter(first) || first == '/' {
		return true
	} else if isDigit(first) { // no number or date has one of these, as 100m and 1Gi do
		return strings.ContainsAny(s, "hikmsGM/")
	}
	return len(s) > 2 && s[:2] == "--" && isLetter(rune(s[2]))
}

// IsKeyword reports whether YAML 1.1 reads a word as a boolean or as null.
func IsKeyword(s string) bool {
	switch strings.ToLower(s) {
	case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
		return true
	}
	return false
}

func needsQuotes(r rune) bool {
	return !isLetter(r) && !isDigit(r) && !strings.ContainsRune("-_./:=@+", r)
}

// IsAlphanumeric reports whether r is an ASCII letter or digit.
func IsAlphanumeric(r rune) bool { return isLetter(r) || isDigit(r) }

func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// SplitLines splits a string at its line ends.
func SplitLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
}
