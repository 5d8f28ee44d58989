package document

import (
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"
)

// keepBareTags marks as text each scalar with the bare tag, as in "! 12".
// kubectl honours that tag; the syntax tree drops it, but still points at it.
func keepBareTags(root *yaml.Node, text string) {
	for _, tag := range []string{"! ", "!\t", "!\n", "!<!>"} {
		if strings.Contains(text, tag) {
			(&cursor{text, 1, 1}).keepBareTags(root)
			return
		}
	}
}

// cursor moves forward through text, counting lines as YAML does.
type cursor struct {
	rest         string
	line, column int
}

func (c *cursor) keepBareTags(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Tag != "!!merge" {
		text := c.seek(n.Line, n.Column)
		if n.Anchor != "" {
			text = strings.TrimLeft(strings.TrimPrefix(text, "&"+n.Anchor), " \t")
		}
		if strings.HasPrefix(text, "!") {
			n.Tag, n.Style = "!!str", yaml.TaggedStyle
		}
	}
	for _, child := range n.Content {
		c.keepBareTags(child)
	}
}

func (c *cursor) seek(line, column int) string {
	for len(c.rest) > 0 && (c.line < line || c.line == line && c.column < column) {
		r, size := utf8.DecodeRuneInString(c.rest)
		c.rest, c.column = c.rest[size:], c.column+1
		if r == '\n' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
			c.line, c.column = c.line+1, 1
		}
	}
	return c.rest
}
