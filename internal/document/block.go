package document

import (
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// blockReader is a short cut through the bulk of a dump: block maps and lists
// of one-line ASCII scalars. Any other entry goes to the YAML library, and on
// any failure so does the whole document, so the library alone decides what is
// an error. Without it, a run on a YAML dump takes about twice the CPU time.
type blockReader struct {
	yamlReader
	blockLine
	text string
}

// blockLine is the unread part of a line that is neither blank nor a comment.
type blockLine struct {
	rest         string
	indent       int // of rest, or -1 at the end of the text
	number       int32
	offset, next int // of rest, and of the next line
}

// fromBlock reads a map, which is a list's only item if dashed is set.
func (p *parser) fromBlock(f fragment, dashed bool) (result Parsed, ok bool) {
	if f.at.Column != 1 || startsFlow(f.text) || len(f.text) > maxObjectBytes {
		return Parsed{}, false
	}
	r := blockReader{yamlReader: yamlReader{builder: p.newBuilder()}, text: f.text}
	r.number = f.at.Line - 1
	if r.advance(); dashed {
		r.passDash()
	}
	at := r.here()
	value := r.blockMap(rootPath, 1)
	result = r.finish(value, at)
	return result, result.Failure == nil && r.indent < 0 && len(value) > 0
}

func (r *blockReader) here() Place { return Place{r.number, int32(r.indent) + 1} }

func (r *blockReader) advance() {
	for r.next < len(r.text) {
		line, _, _ := strings.Cut(r.text[r.next:], "\n")
		indent := indentOf(line)
		r.blockLine = blockLine{strings.TrimRight(line[indent:], " "), indent, r.number + 1, r.next + indent, r.next + len(line) + 1}
		if r.rest != "" && (r.rest[0] != '#' || !isPrintable(r.rest)) {
			return
		}
	}
	r.rest, r.indent, r.offset = "", -1, len(r.text)
}

func (r *blockReader) passDash() {
	if strings.HasPrefix(r.rest, "- ") {
		n := 1 + indentOf(r.rest[1:])
		r.rest, r.indent, r.offset = r.rest[n:], r.indent+n, r.offset+n
	}
}

// block reads the map or list that starts here.
func (r *blockReader) block(path pathHash, depth int) any {
	if depth > maxDepth {
		r.fail(r.here(), errDepth)
		return nil
	}
	if !startsItem(r.rest) {
		return r.blockMap(path, depth)
	}
	first := len(r.open)
	for indent := r.indent; r.indent == indent && startsItem(r.rest) && r.failure == nil; {
		child := path.index(len(r.open) - first)
		if start := r.blockLine; !r.simpleItem(child, depth) {
			if list := r.ask(start, yaml.SequenceNode); list != nil {
				r.item(list.Content[0], child, depth)
			}
		}
	}
	return r.closeList(first, depth)
}

func (r *blockReader) blockMap(path pathHash, depth int) map[string]any {
	first := len(r.open)
	for indent := r.indent; r.indent == indent && indent >= 0 && r.failure == nil; {
		if start := r.blockLine; !r.simpleEntry(path, depth) {
			if mapping := r.ask(start, yaml.MappingNode); mapping != nil {
				r.entries(mapping, path, depth)
			}
		}
	}
	return r.closeMap(first, depth)
}

func (r *blockReader) simpleItem(path pathHash, depth int) bool {
	indent := r.indent
	r.passDash()
	at := r.here()
	var value any
	if _, _, isKey := cutKey(r.rest); isKey {
		value = r.block(r.mark(path, at), depth+1)
	} else if scalar, ok := r.simpleValue(indent, depth+1); ok {
		value = scalar
		r.mark(path, at)
	} else {
		return false
	}
	r.open = append(r.open, member{value: value})
	return true
}

func (r *blockReader) simpleEntry(path pathHash, depth int) bool {
	indent, at := r.indent, r.here()
	key, rest, ok := cutKey(r.rest)
	if !ok {
		return false
	}
	var value any
	if rest == "" {
		if r.advance(); r.indent > indent || r.indent == indent && startsItem(r.rest) {
			value = r.block(path.key(key), depth+1)
		}
	} else {
		r.rest, r.indent = rest, indent+len(r.rest)-len(rest)
		if value, ok = r.simpleValue(indent, depth+1); !ok {
			return false
		}
	}
	r.mark(path.key(key), at)
	r.open = append(r.open, member{key: key, value: value, at: at})
	return true
}

// simpleValue reads a value that ends with its line, within a map or list at parentIndent.
func (r *blockReader) simpleValue(parentIndent, depth int) (any, bool) {
	text, at := r.rest, r.here()
	if r.advance(); r.indent > parentIndent || depth > maxDepth {
		return nil, false
	}
	switch text {
	case "{}":
		return r.closeMap(len(r.open), depth), true
	case "[]":
		return r.closeList(len(r.open), depth), true
	}
	n, rest, ok := cutScalar(text)
	if !ok || rest != "" {
		return nil, false
	}
	return r.scalar(&n, at), true
}

// ask has the library parse the entry or item at start, with all that is indented under it.
func (r *blockReader) ask(start blockLine, kind yaml.Kind) *yaml.Node {
	r.blockLine = start
	for r.advance(); r.indent > start.indent; {
		r.advance()
	}
	text := strings.Repeat(" ", start.indent) + r.text[start.offset:r.offset-max(r.indent, 0)]
	r.start = Place{start.number, 1}
	n, failure := parseYAML(fragment{text, r.start})
	// An alias would have to draw on the budget of its stream.
	if failure == nil && n.Kind == kind && isPartOfBlock(n, text) && (extents{}).admit(n, &aliasBudget{}) == nil {
		return n
	}
	r.fail(r.start, errSyntax)
	return nil
}

// isPartOfBlock rules out what may only start a document or a value.
func isPartOfBlock(n *yaml.Node, text string) bool {
	return n.Style == 0 && n.Anchor == "" && !strings.ContainsAny(strings.TrimLeft(text, " ")[:1], "!#%") && !strings.HasPrefix(text, byteOrderMark)
}

// cutKey splits "key: rest".
func cutKey(line string) (key, rest string, ok bool) {
	const maxKeyBytes = 1000 // YAML's limit is 1024
	n, rest, ok := cutScalar(line)
	if !ok || rest != ":" && !strings.HasPrefix(rest, ": ") || n.Value == "<<" || len(n.Value) > maxKeyBytes {
		return "", "", false
	}
	key, err := scalarKey(&n)
	return key, strings.TrimLeft(rest[1:], " "), err == nil
}

// cutScalar cuts off a scalar that is printable ASCII and has no escape.
func cutScalar(line string) (n yaml.Node, rest string, ok bool) {
	n.Kind = yaml.ScalarNode
	switch line[0] {
	case '"', '\'':
		n.Style = yaml.DoubleQuotedStyle
		n.Value, rest, ok = strings.Cut(line[1:], line[:1])
		return n, rest, ok && isPrintable(n.Value) && !strings.Contains(n.Value, `\`)
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`':
		return n, "", false
	}
	if n.Value, _, ok = strings.Cut(line, ": "); !ok {
		n.Value = strings.TrimSuffix(line, ":")
	}
	return n, line[len(n.Value):], !startsItem(line) && isPrintable(n.Value) && !strings.HasSuffix(n.Value, " ") && !strings.Contains(n.Value, " #")
}

func isPrintable(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}
