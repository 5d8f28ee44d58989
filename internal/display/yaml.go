package display

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// YAML respells one YAML document so that it is as safe to print as a [Line].
// Only the spelling of strings changes, never their value.
func YAML(text []byte) ([]byte, error) {
	if isSafe(string(text)) {
		return text, nil
	}
	var root yaml.Node
	if yaml.Unmarshal(text, &root) != nil {
		return nil, errors.New("the YAML does not read back") // the parser's error may quote it
	}
	quoteUnsafe(&root)
	var quoted bytes.Buffer
	encoder := yaml.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	if err := errors.Join(encoder.Encode(&root), encoder.Close()); err != nil {
		return nil, fmt.Errorf("encoding YAML: %w", err)
	}
	// All that is unsafe now stands in double quotes, where YAML has Go's escapes.
	return []byte(safeLines(quoted.String())), nil
}

// safeLines makes each line of text a [Line].
func safeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

func isSafe(text string) bool { return safeLines(text) == text }

func quoteUnsafe(node *yaml.Node) {
	// A key such as "::a:" makes a command together with its colon.
	if node.Kind == yaml.ScalarNode && (!isSafe(node.Value) || strings.HasPrefix(node.Value, "::")) {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteUnsafe(child)
	}
}
