package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// inline returns a value on one line. Strings are quoted, so that "1" differs from 1.
func inline(value any) string {
	switch v := value.(type) {
	case string:
		return strconv.Quote(v)
	case map[string]any:
		members := make([]string, 0, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			members = append(members, yamlString(key)+": "+inline(v[key]))
		}
		return "{" + strings.Join(members, ", ") + "}"
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = inline(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	if encoded, err := json.Marshal(value); err == nil {
		return string(encoded)
	}
	return fmt.Sprint(value) // NaN, in a report that was built by hand
}

// yamlLines lays a value out as YAML for a line diff. An encoder would not do:
// it wraps long lines, and puts a whole file on one if a line ends in a space.
func yamlLines(value any) []string { return appendYAML(nil, "", "", value) }

// appendYAML starts the value's first line with lead and the others with indent.
func appendYAML(lines []string, lead, indent string, value any) []string {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			lines = appendMember(lines, lead+yamlString(key)+":", indent, v[key])
			lead = indent
		}
		if len(v) > 0 {
			return lines
		}
	case []any:
		for _, item := range v {
			lines = appendYAML(lines, lead+"- ", indent+"  ", item)
			lead = indent
		}
		if len(v) > 0 {
			return lines
		}
	case string:
		if !strings.Contains(v, "\n") {
			return append(lines, lead+yamlString(v))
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
	return append(lines, lead+inline(value))
}

func appendMember(lines []string, label, indent string, value any) []string {
	if members, ok := value.(map[string]any); ok && len(members) > 0 {
		return appendYAML(append(lines, label), indent+"  ", indent+"  ", value)
	}
	if items, ok := value.([]any); ok && len(items) > 0 {
		return appendYAML(append(lines, label), indent, indent, value)
	}
	return appendYAML(lines, label+" ", indent+"  ", value)
}

// yamlString quotes s unless it plainly reads as a string.
func yamlString(s string) string {
	if isBare(s) {
		return s
	}
	return strconv.Quote(s)
}

func isBare(s string) bool {
	if s == "" || strings.HasSuffix(s, ":") || strings.ContainsFunc(s, needsQuotes) {
		return false
	}
	switch strings.ToLower(s) {
	case "true", "false", "null", "yes", "no", "on", "off", "y", "n":
		return false
	}
	if first := rune(s[0]); isLetter(first) || first == '/' {
		return true
	} else if isDigit(first) { // no number or date has one of these, as 100m and 1Gi do
		return strings.ContainsAny(s, "hikmsGM/")
	}
	return len(s) > 2 && s[:2] == "--" && isLetter(rune(s[2]))
}

func needsQuotes(r rune) bool {
	return !isLetter(r) && !isDigit(r) && !strings.ContainsRune("-_./:=@+", r)
}
func isLetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// textLines splits a string at its line ends.
func textLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
}
