package document

import (
	"errors"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// The failure for a template, and the remark for a value that may be one.
var (
	ErrTemplate   = errors.New(`an unrendered template ("{{ }}"): render it first, for example with helm template`)
	ErrHelmAction = errors.New("this value looks like an unrendered Helm template; it is compared as written")
)

// orTemplate blames a failure on a template action if one stands where a key
// or a value should. Braces in a block scalar are ordinary text.
func orTemplate(f fragment, failure *Problem) *Problem {
	blockIndent := -1
	for offset, line := range lines(f.text) {
		indent := indentOf(line)
		if isBlank(line) || blockIndent >= 0 && indent > blockIndent {
			continue
		}
		bare := strings.TrimLeft(strings.TrimSpace(line), "- ")
		_, value, _ := strings.Cut(bare, ": ")
		value = strings.TrimSpace(value)
		if strings.HasPrefix(bare, "{{") || strings.HasPrefix(value, "{{") {
			return &Problem{f.from(offset).at, ErrTemplate}
		}
		blockIndent = -1
		if strings.HasPrefix(value, "|") || strings.HasPrefix(value, ">") || strings.HasPrefix(bare, "|") || strings.HasPrefix(bare, ">") {
			blockIndent = indent
		}
	}
	return failure
}

// isAction recognizes "{{ x }}", which YAML reads as a map whose key is a map.
func isAction(mapping, key *yaml.Node) bool {
	return key.Kind == yaml.MappingNode && key.Line == mapping.Line && key.Column == mapping.Column+1
}

// hasHelmAction finds Helm's own names in an action. That is no proof of a
// mistake: a value may be meant for a chart that renders it later.
func hasHelmAction(value string) bool {
	_, action, found := strings.Cut(value, "{{")
	return found && (strings.Contains(action, ".Values.") || strings.Contains(action, ".Release.") || strings.Contains(action, ".Chart."))
}
