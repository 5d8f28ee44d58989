package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Limits on a rule file. Aliases count each time they are used, so that a small
// file cannot stand for a huge one.
const (
	maxBytes = 4 << 20
	maxDepth = 32
	nodeCost = 16
)

// parser reads YAML nodes and keeps the first fault. After one, every reader
// returns nothing, so callers check once at the end.
type parser struct {
	filename string
	spent    int
	err      error
}

func (p *parser) fail(at *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%s:%d:%d: %s", p.filename, at.Line, at.Column, fmt.Sprintf(format, args...))
	}
}

// document returns the top node of the one document in text, or nil if there is none.
func (p *parser) document(text []byte) *yaml.Node {
	if len(text) > maxBytes {
		p.err = fmt.Errorf("%s: larger than %d MiB", p.filename, maxBytes>>20)
		return nil
	}
	var top *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); p.err == nil; {
		var document yaml.Node
		switch err := decode(decoder, &document); {
		case errors.Is(err, io.EOF):
			return top
		case err != nil:
			p.err = fmt.Errorf("%s%s: not valid YAML", p.filename, lineOf(err))
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case top != nil:
			p.fail(document.Content[0], "expected one YAML document")
		default:
			top = document.Content[0]
		}
	}
	return nil
}

// decode turns the YAML parser's own panics into errors.
func decode(decoder *yaml.Decoder, document *yaml.Node) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the YAML parser panicked")
		}
	}()
	return decoder.Decode(document)
}

// lineOf takes only the line number from a parser's error: the rest may quote the input.
func lineOf(err error) string {
	rest, _ := strings.CutPrefix(err.Error(), "yaml: line ")
	digits, _, _ := strings.Cut(rest, ":")
	if line, err := strconv.Atoi(digits); err == nil {
		return ":" + strconv.Itoa(line)
	}
	return ""
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }

// resolve follows an alias, and counts the node towards maxBytes.
func (p *parser) resolve(n *yaml.Node) *yaml.Node {
	at := n
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if p.spent += nodeCost + len(n.Value); p.spent > maxBytes {
		p.fail(at, "the rules are larger than %d MiB once aliases are expanded", maxBytes>>20)
	}
	return n
}

// mapping is a YAML map whose keys are known and distinct.
type mapping struct {
	node   *yaml.Node
	keys   []*yaml.Node
	values map[string]*yaml.Node
}

func (p *parser) mapping(n *yaml.Node, what string, allowed ...string) mapping {
	m := mapping{node: n, values: map[string]*yaml.Node{}}
	if n = p.resolve(n); n.Kind != yaml.MappingNode {
		p.fail(m.node, "%s must be a map", what)
	}
	for i := 0; i+1 < len(n.Content) && p.err == nil; i += 2 {
		switch key := p.resolve(n.Content[i]); {
		case key.Kind != yaml.ScalarNode || !slices.Contains(allowed, key.Value):
			p.fail(key, "unknown key %.40q in %s; expected one of %s", key.Value, what, strings.Join(allowed, ", "))
		case m.values[key.Value] != nil:
			p.fail(key, "%s is given twice", key.Value)
		default:
			m.keys = append(m.keys, key)
			m.values[key.Value] = n.Content[i+1]
		}
	}
	return m
}

// oneOf returns the single key of m that is among names.
func (p *parser) oneOf(m mapping, what string, names ...string) string {
	found := ""
	for _, key := range m.keys {
		switch {
		case !slices.Contains(names, key.Value):
		case found != "":
			p.fail(key, "%s cannot stand beside %s", key.Value, found)
		default:
			found = key.Value
		}
	}
	if found == "" {
		p.fail(m.node, "%s needs one of %s", what, strings.Join(names, ", "))
	}
	if p.err != nil {
		return ""
	}
	return found
}

// list reads a YAML list with at least one item.
func (p *parser) list(n *yaml.Node, what string) []*yaml.Node {
	resolved := p.resolve(n)
	if resolved.Kind != yaml.SequenceNode || len(resolved.Content) == 0 {
		p.fail(n, "%s must be a list of one or more items", what)
	}
	if p.err != nil {
		return nil
	}
	return resolved.Content
}

// text reads a scalar as it was written.
func (p *parser) text(n *yaml.Node, what string) string {
	resolved := p.resolve(n)
	if resolved.Kind != yaml.ScalarNode || isNull(resolved) {
		p.fail(n, "%s must be a string", what)
	}
	if p.err != nil {
		return ""
	}
	return resolved.Value
}

// texts reads a scalar or a list of them. A nil node gives nil.
func (p *parser) texts(n *yaml.Node, what string) []string {
	if n == nil {
		return nil
	}
	if p.resolve(n).Kind != yaml.SequenceNode {
		return []string{p.text(n, what)}
	}
	var all []string
	for _, item := range p.list(n, what) {
		all = append(all, p.text(item, "each item of "+what))
	}
	return all
}

func (p *parser) boolean(n *yaml.Node, what string) bool {
	text := strings.ToLower(p.resolve(n).Value)
	if text != "true" && text != "false" {
		p.fail(n, "%s must be true or false", what)
	}
	return text == "true"
}
